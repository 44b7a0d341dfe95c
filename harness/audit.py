"""What the database holds at one instant, read as a takeover of every zone would read it."""

import json
from collections import Counter, defaultdict
from typing import NamedTuple

import psycopg

from server.persistence.queries.checkpoint_deltas import decode
from server.sim.saves.checkpoints import open_checkpoint
from world.core.roles import Role


class Audit(NamedTuple):
    items: Counter  # of all characters, and on the ground
    zones: dict  # by character: each zone that has it, or that its row names


def audit(db):
    with psycopg.connect(db, connect_timeout=2, target_session_attrs="primary") as connection:
        connection.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
        checkpoints = connection.execute(
            "SELECT name, state, checkpoint FROM zones JOIN checkpoint_bases ON zone = name"
        ).fetchall()
        rows = connection.execute(
            "SELECT 4 * account - 1, saved FROM characters"
            " UNION ALL SELECT character, saved FROM residents WHERE saved IS NOT NULL"
        ).fetchall()
        residents = connection.execute("SELECT character, zone FROM residents").fetchall()
    items, zones, playing = Counter(), defaultdict(set), set()
    for zone, base, delta in checkpoints:
        opened = open_checkpoint(decode(base, delta))
        for holder in (each for role in Role for each in opened.holders(role)):
            items += _counted(holder.has.items, holder.has.singles)
        for holder in opened.holders(Role.PLAYER):
            zones[holder.id].add(zone)
            playing.add(holder.id)
    for character, text in rows:
        saved = json.loads(text)
        zones[character].add(saved["zone"])
        if character not in playing:
            items += _counted(saved["items"], saved["singles"])
    for character, zone in residents:
        zones[character].add(zone)
    return Audit(items, dict(zones))


def _counted(stacks, singles):
    return Counter(stacks) + Counter(each["item"] for each in singles)
