"""A world with a wolf pack, for tests of squads."""

from tests.support.ai.movement import on_map
from tests.support.sandbox import merged, parsed, simulate

PACK = """
mobs:
  cub: {health: 100, speed: 6, sight: 12, faction: wolves, enemies: [heroes], abilities: [bite]}
squads:
  pack: {brain: pack, members: [{mob: cub, count: 3, role: van}, {mob: cub, count: 2, role: wing}]}
"""
FIGHT = "rules: [{when: exists(target), do: focus()}, {event: enemy_spotted, do: focus()}]"


SHAPES = {
    "line": [0, 2j, -2j, 4j, -4j],
    "column": [0, -2, -4, -6, -8],
    "wedge": [0, -1.4 + 1.4j, -1.4 - 1.4j, -2.8 + 2.8j, -2.8 - 2.8j],
    "ring": [0, 2, 2j, -2, -2j],
}


def pack(brain, more="", squad=None, at=(15, 20), spawn=None, own_map=True, **setting):
    own = {"brains": {"pack": parsed(brain)}, "squads": {"pack": squad or {}}}
    world = merged(merged(parsed(PACK), own), parsed(more))
    spawns = [{"squad": "pack", "at": at, **(spawn or {})}]
    return (on_map if own_map else simulate)("", repr(world), spawns=spawns, **setting)


def cubs(simulation, count=5):
    """Return the pack's members, in order of rank."""
    return [simulation.find(f"cub{n}", "cub") for n in range(count)]
