"""Telling a member whom it is after."""

from ai.subjects import handle_for
from ai.zone import ThinkingZone
from world.catalog import NONE
from world.compiled import kernel
from world.entities import NOBODY, kind_of, row_of
from world.instincts import Order
from world.threat import pass_on_threat


@kernel
def pass_on_target(zone: ThinkingZone, squad: int, row: int) -> None:
    """To a member in touch, if it is under orders to fight."""
    rank = zone.ranks[0, row]
    is_fighting = rank.order == Order.ATTACK or rank.order == Order.FLANK
    victim = handle_for(zone, squad, rank.subject) if is_fighting else NOBODY
    if victim != rank.victim:
        rank.victim, zone.act_at[row] = victim, 0.0
    if row_of(zone, victim) != NONE and kind_of(zone, row).weapons:
        pass_on_threat(zone, squad, row, victim)
