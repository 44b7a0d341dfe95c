"""Declining an invitation or an offer to trade. The chat service tells the one who made it."""

from collections.abc import Mapping

import numpy as np

from server.sim.data.inputs import ZonePlayer
from world.core.constants import NONE
from world.core.outcomes import Outcome
from world.gameplay.trades import end_trade, trade_partner
from world.state.zone import Zone


def decline_invitation(zone: Zone, row: int, inviter: int) -> Outcome:
    invitations = np.asarray(zone.invitations)[:, row]
    is_meant = (invitations["id"] == inviter) & (invitations["until"] > zone.clock.tick)
    invitations["until"][is_meant] = 0
    return Outcome.DONE if is_meant.any() else Outcome.NOT_INVITED


def decline_trade(zone: Zone, players: Mapping[int, ZonePlayer], row: int, partner: int) -> Outcome:
    other, handle = players.get(partner), zone.entities[row].handle
    if not (other and handle and zone.trades[other.row].partner == handle):
        return Outcome.NO_TRADE
    if trade_partner(zone, other.row) != NONE:
        return Outcome.NO_TRADE  # it has been taken up, and `cancel_trade` ends it
    end_trade(zone, other.row)
    return Outcome.DONE
