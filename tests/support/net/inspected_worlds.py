"""Small worlds for the inspector's tests."""

from contextlib import asynccontextmanager

from server.sim.template.zone_template import bake_world, check_world
from tests.support.net.clients import TOKEN, serving

WORLD = """\
mobs: {wolf: {brain: wolf}}
zones: {field: {map: {size: [30, 30]}, spawns: [{mob: wolf, at: [9, 9]}]}}
brains:
  wolf:
    states:
      roam:
        rules:
          - {when: time > 9000, do: cue(yawn)}
          - {when: time > 0.5, do: goto(hunt)}
      hunt:
        rules:
          - {do: wait(100)}
"""

STEPS = [
    {"do": "hurt(5, grey)"},
    {"wait": 31},
    {"as": "hero", "do": "say('Here, boy'); move_to(12, 10)"},
    {"expect": "grey.state == retreat", "within": 9},
]
SCENARIO = {
    "map": {"size": [60, 20]},
    "actors": {"grey": {"mob": "wolf", "at": [10, 10]}, "hero": {"player": True, "at": [40, 10]}},
    "steps": STEPS,
}


@asynccontextmanager
async def paused(folder, text=WORLD):
    """Serve a world, paused at its first tick.

    Yield the server, and a function that replaces text in the world's file and reloads it.
    """

    async def edit(old, new):
        file.write_text(file.read_text().replace(old, new))
        await server.tick_loop.reload_from_files()

    (file := folder / "world.yaml").write_text(text)
    world = bake_world(check_world(folder))
    async with serving(world=world, admin_token=TOKEN, is_dev_mode=True) as server:
        server.tick_loop.set_pace(True, 1)
        yield server, edit
