"""Crashes at any tick of random play: all persistent state is as it was at that tick."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from server.sim.data.character import Character
from server.sim.data.inputs import Join
from server.sim.template.zone_template import bake_world, check_world
from server.sim.zone import checkpoint_selection
from server.sim.zone.instance import ZoneInstance
from teem.common.engine import find_world
from tests.support.melee import MeleeGame
from tests.support.persistence.crashes import crashed, salvaged, saved_checkpoint
from world.core.constants import NEVER, NONE
from world.core.roles import Role
from world.core.values import ValueType
from world.entities.handles import row_of
from world.events.event_queue import queued_events
from world.events.event_types import COMBAT_EVENTS, ROUTINE_EVENTS


def living(zone):
    """By what tells an entity from the others on both sides of a crash."""
    entities = np.asarray(zone.tables.entities)
    rows = np.flatnonzero(entities["handle"]).tolist()
    spawn_slots, handles = entities["spawn_slot"].tolist(), entities["handle"].tolist()
    return {(spawn_slots[r], handles[r] if spawn_slots[r] == NONE else 0): r for r in rows}


def lasting(zone, row, is_fighting):
    """What rules can read of it, less what a fight that resets would change."""
    tables, has, who = (
        zone.tables,
        zone.characters.take(row),
        {r: k for k, r in living(zone).items()},
    )
    variables = zone.kind_of(row).variables.values()
    found = {
        "variables": has.variables,
        "entities": [
            who.get(row_of(tables, int(tables.variables[slot, row])))
            for slot, each in enumerate(variables)
            if each.value_type is ValueType.ENTITY
        ],
        "items": (zone.inventory(row), [each | {"id": 0} for each in has.singles]),
        "gains": has.gains,
        "timers": [each for each in has.timers if not (is_fighting and each["silent"])],
        "facts": tables.facts[:][: tables.memories[row].fact_count, row].tolist(),
        "events": [
            (each.event, each.which, each.detail, each.repeats)
            for each in queued_events(tables, row)
            if not each.event & (ROUTINE_EVENTS | COMBAT_EVENTS)
        ],
        "party": [who.get(each) for each in zone.party(row)],
        "summoner": tables.relations[row].summoner,
        "once": tables.brain_states[row].spent_rules,
        "life": has.life,
    }
    return found if is_fighting else found | {"health": has.health, "effects": has.effects}


def check_alike(before, after):
    """Returns how many entities were saved, and how many were respawned."""
    old, new, tally = living(before), living(after), Counter()
    is_due = before.tables.spawn_slots["due_at"] <= before.tick
    assert old.keys() == {key for key in new if key in old or not is_due[key[0]]}
    for key, row in old.items():
        is_fighting = (
            before.tables.brain_states[row].threat_count or before.tables.entities[row].evading
        )
        assert lasting(after, new[key], is_fighting) == lasting(before, row, is_fighting), key
        is_same = after.tables.entities[new[key]].handle == before.tables.entities[row].handle
        tally["saved" if is_same else "afresh"] += 1
    assert after.players == before.players and after.tick == before.tick
    for name in ("doors", "deaths", "influence", "lessons"):
        assert np.array_equal(getattr(after.tables, name), getattr(before.tables, name)), name
    waits = (np.where(is_due, NEVER, each.tables.spawn_slots["due_at"]) for each in (before, after))
    assert np.array_equal(*waits)
    return tally


@pytest.mark.parametrize("seed", [1, 2])
def test_random_play_goes_on_through_crashes_with_every_invariant_kept(seed, monkeypatch):
    monkeypatch.setattr(checkpoint_selection, "MAX_ALWAYS_SAVED", 400 * (seed % 2))
    game, tally = MeleeGame(seed), Counter()
    for _ in range(12):
        game.play(game.rng.randint(1, 50))
        before = game.host.zone
        after = crashed(before)
        tally += check_alike(before, after)
        game.host.replace_zone(after)
        game.checker.crashed()
    assert tally["saved"] > 50 and (tally["afresh"] == 0 if seed % 2 else tally["afresh"] > 10)


@pytest.mark.parametrize("name", ["meadow", "gallery", "valley"])
def test_the_shipped_worlds_go_on_through_crashes(name):
    zone, tally = ZoneInstance(bake_world(check_world(find_world(name)))[0], 1, 3), Counter()
    zone.step([Join(3, "ann")])
    for ticks in (1, 37, 150, 150):
        for _ in range(ticks):
            zone.step()
        before, zone = zone, crashed(zone)
        tally += check_alike(before, zone)
    assert tally["saved"] > 20


def test_a_character_reads_the_same_from_a_checkpoint_as_from_its_zone():
    game = MeleeGame(3)
    for _ in range(6):
        game.play(40)
        zone = game.host.zone
        stored = {each.id: each.state for each in saved_checkpoint(zone).holders(Role.PLAYER)}
        assert stored == {key: zone.characters.take(each.row) for key, each in zone.players.items()}
    assert any(replace(each, at=None) != Character() for each in stored.values())


def held_by_spawns_and_piles(zone):
    entities = np.asarray(zone.tables.entities)
    is_kept = (entities["role"] == Role.PILE) | (entities["spawn_slot"] != NONE)
    rows = np.flatnonzero((entities["handle"] != 0) & is_kept).tolist()
    return sum((Counter(zone.inventory(row)) for row in rows), Counter())


def test_with_no_copy_of_the_world_the_items_of_spawns_and_piles_are_salvaged():
    game = MeleeGame(1)
    for _ in range(8):
        game.play(30)
        zone, _ = salvaged(game.host.zone)
        assert held_by_spawns_and_piles(zone) == held_by_spawns_and_piles(game.host.zone)
        zone.step()
