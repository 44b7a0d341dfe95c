"""A rename in a hot reload does not disturb what is going on."""

import re

import numpy as np
import pytest

from server.sim.realm import Realm
from tests.support.yaml_worlds import baked_yaml
from world.core.values import string_id

pytestmark = pytest.mark.slow

WORLD = """
abilities:
  bow: {range: 30, damage: 1, cooldown: 0.2, projectile: arrow}
  fire: {range: 30, damage: 1, cooldown: 0.2, ground_target: true, area: 3, duration: 60}
projectiles:
  arrow: {speed: 2}
squads:
  band: {members: [archer], vars: {morale: {default: 0}}, brain: leader}
mobs:
  archer: {faction: a, enemies: b, sight: 30, abilities: [bow, fire], brain: shooter}
  post: {faction: b, speed: 0, health: 100000}
brains:
  leader: {enter: morale += 1}
  shooter:
    rules:
      - when: count(enemies) > 0
        learn: {name: aim, opponent: nearest(enemies)}
        choose:
          - do: cast(bow, nearest(enemies)); wait(0.5)
          - do: cast(fire, nearest(enemies))
scenes:
  fair: {vars: {opened: 0}, triggers: {opening: {once: true, do: opened += 1}}}
zones:
  field:
    map: {size: [40, 10]}
    spawns: [{squad: band, at: [5, 5]}, {mob: post, at: [20, 5]}]
"""
NAMES = {"bow": "sling", "fire": "blaze", "arrow": "stone", "band": "gang", "morale": "spirit"}
NAMES |= {"archer": "slinger", "post": "pole", "fair": "fete", "opening": "start"}


def renamed():
    text = re.sub(r"\w+", lambda word: NAMES.get(word[0], word[0]), WORLD)
    for old, new in NAMES.items():
        text = text.replace(f"{new}: {{", f"{new}: {{was: {old}, ")
    return baked_yaml(text)


def test_a_fight_goes_on_as_if_nothing_had_been_renamed():
    realms = [Realm(baked_yaml(WORLD), 1) for _ in range(2)]
    for realm, templates in zip(realms, (baked_yaml(WORLD), renamed()), strict=True):
        for _ in range(300):
            realm.zones[0].step()
        tables = realm.zones[0].tables
        assert tables.clock.ground_area_count and tables.lessons["tries"].any()
        assert realm.reload(templates) == []
        for _ in range(200):
            assert realm.zones[0].step().script_faults == []
    plain, patched = (each.zones[0].tables for each in realms)
    for table, field in ("entities", "handle"), ("entities", "health"), ("bodies", "x"):
        assert np.array_equal(getattr(plain, table)[field], getattr(patched, table)[field])
    assert np.array_equal(plain.variables, patched.variables)
    assert sorted(plain.lessons["tries"]) == sorted(patched.lessons["tries"])
    assert set(patched.lessons["kind"].tolist()) == {0, string_id("slinger")}
