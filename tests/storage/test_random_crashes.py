"""Recovery in the crowded world, from any tick of random play."""

from collections import Counter

import numpy as np
import pytest

from server.step.saving.checkpoints import take_checkpoint
from server.step.saving.recovering import recover
from server.step.snapshots import restore_snapshot, take_snapshot
from server.step.zone import RunningZone
from tests.melee import Game, melee
from world.catalog import NONE
from world.roles import Role


def held_by_the_zone(zone):
    """Summoned mobs go in a crash, and players come back from their own saves."""
    entities = np.asarray(zone.tables.entities)
    is_summoned = (entities["role"] == Role.MOB) & (entities["berth"] == NONE)
    rows = np.flatnonzero(
        (entities["handle"] != 0) & (entities["role"] != Role.PLAYER) & ~is_summoned
    )
    return sum((Counter(zone.inventory(row)) for row in rows.tolist()), Counter())


@pytest.mark.parametrize("seed", [1])
def test_recovery_copies_and_loses_nothing(seed):
    game = Game(seed)
    for _ in range(12):
        snapshot = take_snapshot(game.host.zone)
        game.play(20)
        zone = game.host.zone
        checkpoint = take_checkpoint(melee(), zone.values, [])
        for other in (restore_snapshot(melee(), snapshot), RunningZone(melee(), 1, seed)):
            assert recover(other, checkpoint) == []
            assert held_by_the_zone(other) == held_by_the_zone(zone)
            other.step()
