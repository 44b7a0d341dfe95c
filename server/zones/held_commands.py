"""The commands that a zone's players have sent, and that its step must not have yet.

A command is held if it names a later tick, or if it is a transaction that waits for answers. The
player's later commands are held behind it, so that they run in the order sent.
"""

from collections import defaultdict, deque

from server.sim.data.inputs import PlayerCommand

MAX_HELD_BEHIND = 100  # commands behind a transaction that waits


class HeldCommands:
    def __init__(self) -> None:
        self._waiting: dict[int, PlayerCommand] = {}  # by character, as is the next
        self._held = defaultdict[int, deque[tuple[int, PlayerCommand]]](deque)  # with due ticks

    def waiting(self, character: int) -> PlayerCommand | None:
        return self._waiting.get(character)

    def first(self, character: int) -> PlayerCommand | None:
        held = self._held.get(character)
        return self._waiting.get(character) or (held[0][1] if held else None)

    def has_any(self, character: int) -> bool:
        return character in self._waiting or character in self._held

    def is_full(self, character: int) -> bool:
        return character in self._waiting and len(self._held.get(character, ())) >= MAX_HELD_BEHIND

    def hold(self, order: PlayerCommand, due_tick: int) -> None:
        self._held[order.character].append((due_tick, order))

    def begin_wait(self, order: PlayerCommand) -> None:
        self._waiting[order.character] = order

    def end_wait(self, order: PlayerCommand) -> None:
        del self._waiting[order.character]

    def put_back(self, order: PlayerCommand) -> None:
        """Hold a command that the step has passed over, ahead of the others."""
        self._held[order.character].appendleft((0, order))

    def release(self, tick: int) -> list[PlayerCommand]:
        """Remove and return the commands that can run in this tick."""
        released = []
        for character in [each for each in self._held if each not in self._waiting]:
            held = self._held[character]
            while held and held[0][0] <= tick:
                released.append(held.popleft()[1])
            if not held:
                del self._held[character]
        return released

    def drop(self, character: int) -> list[PlayerCommand]:
        """Remove and return all of a player's commands, in order."""
        first = [self._waiting.pop(character)] if character in self._waiting else []
        return first + [order for _, order in self._held.pop(character, ())]
