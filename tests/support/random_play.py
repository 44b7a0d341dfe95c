"""A small, busy world, and random commands for its players."""

import random
from functools import cache

from protocol.commands import read_request
from tests.support.arena import HUNTER, bake, world_data


@cache
def busy_template():
    roam = {
        "rules": [
            *HUNTER["states"]["roam"]["rules"],
            {"when": "idle", "do": "wander(9); wait(random(0, 1))"},
        ]
    }
    grazer = {
        "rules": [
            {"when": "exists(nearest_enemy)", "do": 'say("eek"); flee(nearest_enemy)'},
            {"when": "idle", "do": "wander(20)"},
        ]
    }
    obstacles = [
        {"rect": [20, 5, 1, 22]},
        {"rect": [21, 27, 14, 1]},
        {"circle": [45, 12, 4]},
        {"polygon": [[5, 30], [15, 28], [9, 33], [14, 38]]},
        {"polygon": [[50, 30], [61, 25], [61, 27], [52, 31], [55, 41], [53, 41]]},
    ]
    spawns = [
        {"mob": "wolf", "at": "anywhere", "count": 8, "respawn": 0},
        {"mob": "deer", "at": "anywhere", "count": 25, "respawn": 1},
    ]
    deer = {
        "health": 15,
        "radius": 0.7,
        "sight": 5,
        "faction": "deer",
        "enemies": ["heroes"],
        "brain": "grazer",
    }
    data = world_data(
        brain={"states": {**HUNTER["states"], "roam": roam}},
        brains={"grazer": grazer},
        wolf={"health": 30, "sight": 7, "enemies": ["heroes", "deer"], "loot": {"melon": 0.5}},
        mobs={"deer": deer},
        player={"health": 30.5, "regen": 0.7, "view": 15, "respawn": 0.5},
        zone={
            "map": {"size": [60, 40], "obstacles": obstacles},
            "entry": "anywhere",
            "spawns": spawns,
            "max_players": 6,
            "max_summons": 0,
            "max_drops": 0,
        },
        route_budget=60,  # so that some routes always wait
    )
    return bake(data)[0]


def random_command(rng: random.Random, ids):
    tasks = rng.choice(["replace", "replace", "front", "back"])
    name, arguments = rng.choice(
        [
            ("move_to", {"x": rng.uniform(-5, 65), "y": rng.uniform(-5, 45), "tasks": tasks}),
            ("attack", {"target": rng.choice(ids), "tasks": tasks}),
            ("attack", {"target": rng.choice(ids)}),
            ("use", {"item": "melon", "tasks": tasks}),
            ("wait", {"seconds": rng.random(), "tasks": tasks}),
            ("say", {"text": "hello"}),
            ("stop", {}),
        ]
    )
    return read_request(name, arguments)
