"""Client prediction: replays steering inputs on top of the last confirmed position."""

from dataclasses import dataclass

from protocol.wall_collision import ROUNDING, WallCollider

Point = tuple[float, float]


@dataclass(eq=False)
class SteerInput:
    """One steering command. It takes effect at the start of its tick, at time `tick - 1`."""

    tick: int
    direction: complex  # of length 1, or 0
    expected: Point = (0, 0)  # the position predicted, on sending, for the end of that tick


class Prediction:
    def __init__(self, walls: WallCollider, tick_rate: int, steer_seconds: float) -> None:
        self.speed = 0.0  # in units a second; the caller keeps it current
        self._walls, self._rate, self._steer_ticks = walls, tick_rate, steer_seconds * tick_rate
        self._confirmed_tick, self._confirmed = -1, 0j
        self._commands: list[SteerInput] = []

    def position_at(self, time: float) -> Point:
        point = self._confirmed
        ends = [*(each.tick - 1 for each in self._commands[1:]), time]
        for command, end in zip(self._commands, ends, strict=False):
            ticks = min(end, time, command.tick - 1 + self._steer_ticks) - max(
                command.tick - 1, self._confirmed_tick
            )
            if ticks > 0 and command.direction:
                point = self._walls.walk(point, command.direction, ticks * self.speed / self._rate)
        return point.real, point.imag

    def send(self, tick: int, dx: float, dy: float) -> SteerInput:
        """Record a new input. Inputs apply in order, so its tick is at least the previous one's."""
        vector, earlier = complex(dx, dy), self._commands[-1].tick if self._commands else 0
        command = SteerInput(max(tick, earlier), vector / abs(vector) if vector else 0j)
        self._commands.append(command)
        for each in self._commands:
            if each.tick == command.tick:
                each.expected = self.position_at(command.tick)
        return command

    def reconcile(
        self, command: SteerInput, tick: int, position: Point, was_accepted: bool
    ) -> None:
        """Apply the server's answer to an input.

        The position is exact. The tick is later than the requested one if the input arrived late.
        """
        if command in self._commands:
            for each in self._commands[self._commands.index(command) :]:
                each.tick = tick if each is command else max(each.tick, tick)
            if not was_accepted:
                self._commands.remove(command)
        self._confirm(tick, complex(*position))

    def observe(self, tick: int, position: Point) -> None:
        """Take a position from a frame.

        Frames round positions, so it is used only at the start or if something else moved the body.
        """
        is_off = abs(complex(*position) - complex(*self.position_at(tick))) > 2 * ROUNDING
        if tick > self._confirmed_tick and (is_off or self._confirmed_tick < 0):
            self._confirm(tick, self._walls.push_out(complex(*position)))

    def _confirm(self, tick: int, point: complex) -> None:
        if tick >= self._confirmed_tick:
            self._confirmed_tick, self._confirmed = tick, point
        while len(self._commands) > 1 and self._commands[1].tick <= self._confirmed_tick:
            del self._commands[0]
