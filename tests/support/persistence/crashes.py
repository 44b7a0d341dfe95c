"""Recovers a zone from its checkpoint, as after `kill -9`, without using a database."""

import msgpack

from server.sim.hot_reload.migration import migrate_zone
from server.sim.realm import new_zone
from server.sim.saves.checkpoints import open_checkpoint, take_checkpoint
from server.sim.saves.crash_recovery import recover_zone, restore_mob_health
from server.sim.saves.salvage import salvage_checkpoint


def saved_checkpoint(zone, guests=()):
    rows = [each.row for character, each in zone.players.items() if character not in guests]
    return open_checkpoint(msgpack.unpackb(msgpack.packb(take_checkpoint(zone, rows)())))


def crashed(zone, guests=()):
    checkpoint = saved_checkpoint(zone, guests)
    recovered, losses = migrate_zone(recover_zone(zone.template, checkpoint), zone.template)
    restore_mob_health(recovered, zone.template, checkpoint)
    assert losses == []
    return recovered


def salvaged(zone):
    """Recover a zone as if the stored copy of the world were damaged. Return it and the losses."""
    fresh = new_zone(zone.template, 5)
    return fresh, salvage_checkpoint(fresh, saved_checkpoint(zone))
