"""A world with an archer, for tests of projectiles."""

from tests.support.ai.movement import on_map
from tests.support.sandbox import merged, parsed

ARCHERY = """
projectiles: {arrow: {speed: 20}}
abilities: {shoot: {range: 30, damage: 10, cooldown: 0, projectile: arrow}}
player: {abilities: [sword, shoot]}
mobs: {wolf: {abilities: [shoot], sight: 60, speed: 0}}
"""


def archery(brain="", shoot=None, arrow=None, more="", wolf=None, **setting):
    own = {"abilities": {"shoot": shoot or {}}, "projectiles": {"arrow": arrow or {}}}
    own["mobs"] = {"wolf": wolf or {}}
    return on_map(brain, repr(merged(merged(parsed(ARCHERY), own), parsed(more))), **setting)
