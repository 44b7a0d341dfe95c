"""What a step's happenings are on the wire, and who is told of each."""

import math
from collections.abc import Callable

from server.step.commands import command_behind
from server.step.zone import RunningZone
from server.views.views import Views
from world.journal import What
from world.outcomes import Outcome

Tell = Callable[..., None]  # a character, then an event


class Teller:
    def __init__(self, zone: RunningZone, views: Views, tell: Tell) -> None:
        self._zone, self._views, self._tell = zone, views, tell
        self._text, self._rate = zone.values.text, zone.blueprint.spec.tick_rate

    def pass_on(
        self, what: int, row: int, subject: int, other: int, choice: int, amount: float
    ) -> None:
        """Takes the fields of a `world.zone.Happening`."""
        if what < What.SAID:
            self._views.announce(
                row, subject, *self._of_a_fight(what, subject, other, choice, amount)
            )
        elif what <= What.CUE:
            self._pass_on_speech(what, row, subject, other, self._text(choice))
        elif what == What.INVITED:
            self._tell(subject, "invited", other, self._text(choice))
        elif what == What.TASK_FAILED:
            self._tell(subject, "task_failed", command_behind(choice), Outcome(other).reason)

    def _of_a_fight(
        self, what: int, subject: int, other: int, choice: int, amount: float
    ) -> tuple[object, ...]:
        if what in (What.HIT, What.HEALED):
            number = int(amount) if amount.is_integer() else amount
            return (
                "hit" if what == What.HIT else "healed",
                subject,
                other,
                self._text(choice),
                number,
            )
        if what == What.DIED:
            return "died", subject, other
        if what == What.CASTING:
            return "casting", subject, self._text(choice), other, amount / self._rate
        if what == What.INTERRUPTED:
            return "interrupted", subject, self._text(choice)
        return "affected", subject, self._text(choice), amount / self._rate

    def _pass_on_speech(self, what: int, row: int, subject: int, other: int, text: str) -> None:
        tables, spec = self._zone.tables, self._zone.blueprint.spec
        event: tuple[object, ...] = "cue" if what == What.CUE else "said", subject, text
        if what in (What.SHOUTED, What.WHISPERED):
            name = self._text(tables.ties[row].name) if subject else None
            event += "shout" if what == What.SHOUTED else "whisper", name
        if what == What.WHISPERED:
            self._tell(other, *event)
        elif subject and what != What.SHOUTED:
            self._views.announce(row, subject, *event)
        else:
            reach = spec.shout_range if what == What.SHOUTED else spec.player.view
            has_place = subject or self._zone.blueprint.roster[tables.entities[row].kind].at
            body = tables.bodies[row]
            self._views.proclaim(body.x, body.y, reach if has_place else math.inf, *event)
