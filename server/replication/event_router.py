"""Converts a step's outbound events to wire events, and decides which clients get each."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ai.scripting.messages import unpack_message
from protocol.hello import fold_name
from server.replication.areas import describe_area
from server.replication.replicator import Replicator
from server.sim.commands.dispatcher import task_command_name
from server.sim.data.report import ReportedEvent
from server.sim.zone.instance import ZoneInstance
from world.events.outbox import OutboundType

MAX_ROUTED_SINGLY = 16  # events in a step; for so few, numpy's overhead outweighs its speed
SendToClient = Callable[..., None]  # takes a character, then an event
MessageFilter = Callable[[int, str, int, str], bool]  # recipient, event, sender's id, sender's name


class EventRouter:
    def __init__(
        self,
        zone: ZoneInstance,
        replicator: Replicator,
        tell: SendToClient,
        send: SendToClient,
        filter_message: MessageFilter,
    ) -> None:
        """`tell` puts an event in a client's frame, and `send` sends a message ahead of the frame.
        `filter_message` decides whether what one player addresses to another gets through."""
        self._filter = filter_message
        self._zone, self._replicator, self._tell, self._send = zone, replicator, tell, send
        self._text, self._rate = zone.values.text, zone.template.spec.tick_rate

    def route(self, outbound_events: NDArray[np.void]) -> None:
        """Route a step's events. Most are hits on an entity that has no other event in this tick.
        Their order does not matter, so they are encoded in bulk if there are many."""
        few = (
            self._route_in_bulk(outbound_events)
            if len(outbound_events) > MAX_ROUTED_SINGLY
            else outbound_events
        )
        for outbound in map(ReportedEvent._make, few.tolist()):
            self._route(outbound)

    def _route_in_bulk(self, outbound_events: NDArray[np.void]) -> NDArray[np.void]:
        """Drop the events that no client gets, broadcast the plain hits, and return the rest."""
        seen = self._replicator.filter_observed(outbound_events)
        is_to_a_mob = (seen["what"] == OutboundType.WHISPERED.value) & (seen["other"] % 2 == 0)
        if is_to_a_mob.any():
            seen = seen[np.flatnonzero(~is_to_a_mob)]
        is_hit = seen["what"] == OutboundType.HIT.value
        if is_hit.any():
            is_hit &= ~seen["flag"] & (seen["detail"] == 0)
            is_hit &= ~np.isin(seen["row"], seen["row"][~is_hit])
            hits, seen = seen[np.flatnonzero(is_hit)], seen[np.flatnonzero(~is_hit)]
            self._replicator.broadcast_hits(hits, self._text)
        return seen

    def _route(self, outbound: ReportedEvent) -> None:
        if outbound.what < OutboundType.SAID:
            self._replicator.broadcast(
                outbound.row, outbound.subject, *self._combat_event(outbound)
            )
        elif outbound.what <= OutboundType.CUE:
            self._route_speech(outbound)
        elif outbound.what == OutboundType.TASK_FAILED:
            command = task_command_name(
                self._zone.template.listing, outbound.choice, outbound.amount
            )
            refusal = self._zone.values.refusal(outbound.other)
            self._tell(outbound.subject, "task_failed", command, refusal.reason, refusal.text)
        elif outbound.what == OutboundType.MESSAGE:
            name, fields = unpack_message(self._text(outbound.choice))
            self._send(outbound.subject, "message", self._zone.tick, name, fields)
        elif outbound.what == OutboundType.LOOTED:
            self._tell(outbound.subject, "looted", outbound.other, self._text(outbound.choice))
        elif outbound.what == OutboundType.TRADED:
            self._tell(outbound.subject, "traded", outbound.other)
        else:
            name = "invited" if outbound.what == OutboundType.INVITED else "trade_offered"
            sender = outbound.other, self._text(outbound.choice)
            if not _is_player_id(outbound.other) or self._filter(outbound.subject, name, *sender):
                self._tell(outbound.subject, name, *sender)

    def _combat_event(self, outbound: ReportedEvent) -> tuple[object, ...]:
        what, _, subject, other, choice, amount = outbound[:6]
        if what in (OutboundType.HIT, OutboundType.HEALED):
            event: tuple[object, ...] = (
                OutboundType(what).name.lower(),
                subject,
                other,
                self._text(choice),
            )
            more = (outbound.flag, _short(outbound.detail))
            return *event, _short(amount), *more[: 2 if outbound.detail else outbound.flag]
        if what == OutboundType.MISSED:
            why = "immune" if outbound.flag else "miss"
            return "missed", subject, other, self._text(choice), why
        if what == OutboundType.RELEASED:
            return "released", subject
        if what == OutboundType.DIED:
            return "died", subject, other
        if what == OutboundType.CASTING:
            event = "casting", subject, self._text(choice), other, amount / self._rate
            return *event, *self._cast_details(outbound)
        if what == OutboundType.INTERRUPTED:
            return "interrupted", subject, self._text(choice)
        stacks = [int(outbound.detail)] * (outbound.detail > 1)
        return "affected", subject, self._text(choice), amount / self._rate, *stacks

    def _cast_details(self, cast: ReportedEvent) -> tuple[object, ...]:
        """Return whether a cast is a channel, and its area. Trailing defaults are left out."""
        ability = self._zone.template.spec.abilities[self._text(cast.choice)]
        if ability.is_telegraphed:
            return cast.flag, describe_area(ability, cast.x, cast.y, cast.detail)
        return (True,) * cast.flag

    def _route_speech(self, outbound: ReportedEvent) -> None:
        template, what, subject = self._zone.template, outbound.what, outbound.subject
        event: tuple[object, ...] = (
            "cue" if what == OutboundType.CUE else "said",
            subject,
            self._text(outbound.choice),
        )
        if what in (OutboundType.SHOUTED, OutboundType.WHISPERED):
            manner = "shout" if what == OutboundType.SHOUTED else "whisper"
            event += manner, self._text(outbound.name) if subject else None
        name = (
            self._text(outbound.name) if _is_player_id(subject) and what != OutboundType.CUE else ""
        )
        if what == OutboundType.WHISPERED:
            if not name or self._filter(outbound.other, "said", subject, name):
                self._tell(outbound.other, *event)
        elif subject and what != OutboundType.SHOUTED:
            self._replicator.broadcast(outbound.row, subject, *event, speaker=fold_name(name))
        else:
            reach = (
                template.spec.shout_range
                if what == OutboundType.SHOUTED
                else template.spec.player.view
            )
            has_place = subject or template.roster[self._zone.tables.entities[outbound.row].kind].at
            reach = reach if has_place else math.inf
            self._replicator.broadcast_in_range(
                outbound.x, outbound.y, reach, *event, speaker=fold_name(name)
            )


def _short(number: float) -> float:
    """Return a whole number as an integer, which takes fewer bytes."""
    return int(number) if number.is_integer() else number


def _is_player_id(entity_id: int) -> bool:
    return entity_id % 2 == 1
