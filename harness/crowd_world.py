"""Writes the crowd world, the workload on which Teem's speed is measured.

    python -m harness.crowd_world MOBS FOLDER

The map is 1024 x 1024, with 600 obstacles. There are 100 kinds of mob, each with its own brain. One
mob in five hunts players; the rest wander without a pause, and flee. No mob is ever dormant.
"""

import json
import math
import random
import sys
from pathlib import Path

SIZE, KINDS = 1024, 100


def obstacle(rng: random.Random) -> dict:
    x, y, reach = rng.uniform(0, SIZE), rng.uniform(0, SIZE), rng.uniform(4, 14)
    sides = rng.randint(4, 7)
    angles = [(i + rng.uniform(0, 0.8)) * math.tau / sides for i in range(sides)]
    corners = [(angle, reach * rng.uniform(0.5, 1)) for angle in angles]
    ring = [[round(x + r * math.cos(a), 2), round(y + r * math.sin(a), 2)] for a, r in corners]
    return {"polygon": ring}


def hunter(kind: int) -> dict:
    roam = [
        {"event": ["enemy_spotted", "attacked", "called"], "do": "goto(fight)"},
        {"when": "idle", "do": "wander(16)"},
    ]
    fight = [
        {"when": f"not exists(target) or distance(home) > {30 + kind / 5}", "do": "goto(retreat)"},
        {"when": f"health_pct < {15 + kind / 10}", "do": "flee(target)"},
        {"do": "attack(target)"},
    ]
    states = {
        "roam": {"rules": roam},
        "fight": {"enter": "call_for_help(6)", "rules": fight},
        "retreat": {"enter": "go_home(); goto(roam)"},
    }
    return {"think_every": 0.5, "states": states}


def grazer(kind: int) -> dict:
    near = f"exists(nearest_enemy) and distance(nearest_enemy) < {4 + kind / 50}"
    rules = [{"when": near, "do": "flee(nearest_enemy)"}, {"when": "idle", "do": "wander(16)"}]
    return {"think_every": 0.5, "rules": rules}


def world(mob_count: int) -> dict:
    rng = random.Random(1)
    mobs, brains, spawns = {}, {}, []
    for kind in range(KINDS):
        hunts = kind % 5 == 0
        name = f"{'wolf' if hunts else 'deer'}_{kind}"
        brains[name] = hunter(kind) if hunts else grazer(kind)
        mobs[name] = {
            "health": 60,
            "speed": 4,
            "radius": 0.4,
            "sight": 8,
            "faction": "wolves" if hunts else "deer",
            "enemies": ["adventurers"],
            "abilities": ["bite"] if hunts else [],
            "brain": name,
        }
        spawns.append({"mob": name, "at": "anywhere", "count": mob_count // KINDS, "respawn": 5})
    ground = {"size": [SIZE, SIZE], "obstacles": [obstacle(rng) for _ in range(600)]}
    return {
        "format": 1,
        "name": "Crowd",
        "tick_rate": 20,
        "player": {
            "health": 2000,
            "speed": 4,
            "radius": 0.4,
            "view": 40,
            "faction": "adventurers",
            "abilities": ["sword"],
        },
        "abilities": {
            "sword": {"range": 2, "damage": 15, "cooldown": 1},
            "bite": {"range": 1, "damage": 5, "cooldown": 1.5},
        },
        "mobs": mobs,
        "brains": brains,
        "zones": {"plain": {"map": ground, "entry": "anywhere", "spawns": spawns}},
    }


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    folder = Path(sys.argv[2])
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "world.yaml").write_text(json.dumps(world(int(sys.argv[1])), indent=1))
