"""Reads a cluster's database at one instant, as a takeover of every zone would read it."""

import json
from collections import Counter, defaultdict
from typing import NamedTuple

import psycopg

from server.persistence.queries.checkpoint_deltas import decode
from server.sim.saves.checkpoints import open_checkpoint
from world.core.roles import Role


class Audit(NamedTuple):
    items: (
        Counter  # by name: in bags, on the ground, and in the containers of variables and records
    )
    zones: dict  # by character: each zone whose checkpoint has it, or that its rows name


def audit(db):
    """Count every item, and find each character's zones, in one read transaction."""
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
        records = connection.execute("SELECT fields FROM records").fetchall()
    items, zones, playing = Counter(), defaultdict(set), set()
    for zone, base, delta in checkpoints:
        opened = open_checkpoint(decode(base, delta))
        for holder in (each for role in Role for each in opened.holders(role)):
            items += _count_items(holder.state.items, holder.state.singles)
            items += _count_contained(holder.state.variables)
        for holder in opened.holders(Role.PLAYER):
            zones[holder.id].add(zone)
            playing.add(holder.id)
    for character, text in rows:
        saved = json.loads(text)
        zones[character].add(saved["zone"])
        if character not in playing:
            items += _count_items(saved["items"], saved["singles"])
            items += _count_contained(saved["variables"])
    for (fields,) in records:
        items += _count_contained(json.loads(fields))
    for character, zone in residents:
        zones[character].add(zone)
    return Audit(items, dict(zones))


def _count_contained(values):
    """Count the items in those of some variables, or of a record's fields, that are containers."""
    containers = (
        e["container"] for e in values.values() if isinstance(e, dict) and "container" in e
    )
    return sum((_count_items(each["items"], each["singles"]) for each in containers), Counter())


def _count_items(stacks, instances):
    return Counter(stacks) + Counter(each["item"] for each in instances)
