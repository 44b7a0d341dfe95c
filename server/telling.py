"""What a step's happenings are on the wire, and who is told of each."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ai.scripts.messages import unpack_message
from protocol.hello import folded
from server.step.commands import command_behind
from server.step.inputs import Happened
from server.step.zone import RunningZone
from server.views.views import Views
from world.journal import What

Tell = Callable[..., None]  # a character, then an event
Screen = Callable[[int, str, int, str], bool]  # a recipient, an event, its sender's id and name


class Teller:
    def __init__(
        self, zone: RunningZone, views: Views, tell: Tell, send: Tell, screen: Screen
    ) -> None:
        """`tell` puts an event in a client's frame, and `send` gives it a message before that.
        `screen` says whether what one player addresses to another gets through."""
        self._screen = screen
        self._zone, self._views, self._tell, self._send = zone, views, tell, send
        self._text, self._rate = zone.values.text, zone.blueprint.spec.tick_rate

    def pass_on(self, happenings: NDArray[np.void]) -> None:
        """Nearly all are hits on one to whom nothing else befell, whose order needs no care."""
        seen = self._views.witnessed(happenings)
        is_to_a_mob = (seen["what"] == What.WHISPERED.value) & (seen["other"] % 2 == 0)
        if is_to_a_mob.any():
            seen = seen[np.flatnonzero(~is_to_a_mob)]
        is_hit = seen["what"] == What.HIT.value
        if is_hit.any():
            is_hit &= ~np.isin(seen["row"], seen["row"][~is_hit])
            hits, seen = seen[np.flatnonzero(is_hit)], seen[np.flatnonzero(~is_hit)]
            self._views.announce_hits(hits, self._text)
        for news in map(Happened._make, seen.tolist()):
            self._pass_on(news)

    def _pass_on(self, news: Happened) -> None:
        if news.what < What.SAID:
            self._views.announce(news.row, news.subject, *self._of_a_fight(news))
        elif news.what <= What.CUE:
            self._pass_on_speech(news)
        elif news.what == What.TASK_FAILED:
            command = command_behind(self._zone.blueprint.listing, news.choice, news.amount)
            refusal = self._zone.values.refusal(news.other)
            self._tell(news.subject, "task_failed", command, refusal.reason, refusal.text)
        elif news.what == What.MESSAGE:
            name, fields = unpack_message(self._text(news.choice))
            self._send(news.subject, "message", self._zone.tick, name, fields)
        elif news.what == What.TRADED:
            self._tell(news.subject, "traded", news.other)
        else:
            name = "invited" if news.what == What.INVITED else "trade_offered"
            sender = news.other, self._text(news.choice)
            if not _is_players(news.other) or self._screen(news.subject, name, *sender):
                self._tell(news.subject, name, *sender)

    def _of_a_fight(self, news: Happened) -> tuple[object, ...]:
        what, _, subject, other, choice, amount = news[:6]
        if what in (What.HIT, What.HEALED):
            number = int(amount) if amount.is_integer() else amount
            return What(what).name.lower(), subject, other, self._text(choice), number
        if what == What.DIED:
            return "died", subject, other
        if what == What.CASTING:
            return "casting", subject, self._text(choice), other, amount / self._rate
        if what == What.INTERRUPTED:
            return "interrupted", subject, self._text(choice)
        return "affected", subject, self._text(choice), amount / self._rate

    def _pass_on_speech(self, news: Happened) -> None:
        blueprint, what, subject = self._zone.blueprint, news.what, news.subject
        event: tuple[object, ...] = (
            "cue" if what == What.CUE else "said",
            subject,
            self._text(news.choice),
        )
        if what in (What.SHOUTED, What.WHISPERED):
            manner = "shout" if what == What.SHOUTED else "whisper"
            event += manner, self._text(news.name) if subject else None
        name = self._text(news.name) if _is_players(subject) and what != What.CUE else ""
        if what == What.WHISPERED:
            if not name or self._screen(news.other, "said", subject, name):
                self._tell(news.other, *event)
        elif subject and what != What.SHOUTED:
            self._views.announce(news.row, subject, *event, speaker=folded(name))
        else:
            reach = (
                blueprint.spec.shout_range if what == What.SHOUTED else blueprint.spec.player.view
            )
            has_place = subject or blueprint.roster[self._zone.tables.entities[news.row].kind].at
            reach = reach if has_place else math.inf
            self._views.proclaim(news.x, news.y, reach, *event, speaker=folded(name))


def _is_players(entity_id: int) -> bool:
    return entity_id % 2 == 1
