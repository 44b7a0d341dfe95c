"""The commands that a zone's players have sent, and that its step must not have yet.

A command is held if it names a later tick, or if it is a transaction that waits for answers. The
player's later commands are held behind it, so that they run in the order sent.
"""

from collections import defaultdict, deque
from collections.abc import Container

from server.sim.data.inputs import PlayerCommand
from server.sim.data.report import StepReport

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

    def end_wait(self, order: PlayerCommand) -> None:
        del self._waiting[order.character]

    def take_back(self, report: StepReport, present: Container[int]) -> list[PlayerCommand]:
        """Hold the commands that a step could not run yet. Return those of players who left."""
        waiting = [each for each, _ in report.waiting if isinstance(each, PlayerCommand)]
        self._waiting |= {each.character: each for each in waiting if each.character in present}
        for order in (each for each in report.deferred[::-1] if each.character in present):
            self._held[order.character].appendleft((0, order))
        return [each for each in (*waiting, *report.deferred) if each.character not in present]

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
