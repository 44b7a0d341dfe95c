"""The three scenarios of the example world, played with its own creatures and brains."""

import pytest
from ruamel.yaml import YAML

from tests.support.arena import Arena, bake
from tests.support.paths import GLADE


def staged(name, seed):
    world, creatures, scenarios = (
        YAML(typ="safe").load(GLADE / f"{file}.yaml")
        for file in ("world", "creatures", "scenarios")
    )
    scenario = scenarios["scenarios"][name]
    grey, hero = scenario["actors"]["grey"], scenario["actors"]["hero"]
    world["player"]["speed"] = hero.get("speed", world["player"]["speed"])
    zones = {"stage": {"map": scenario["map"], "entry": hero["at"], "spawns": [grey]}}
    arena = Arena(bake({**creatures, "player": world["player"], "zones": zones})[0], seed)
    return arena, arena.wolf, arena.join(*hero["at"])


@pytest.mark.parametrize("seed", range(5))
def test_a_wolf_gives_up_a_long_chase(seed):
    arena, grey, hero = staged("a wolf gives up a long chase", seed)
    arena.until(lambda: grey.state == "fight", 1)
    hero.do("move_to", x=190, y=10)
    arena.until(lambda: grey.distance(grey.home) > 39, 10)
    arena.until(lambda: grey.state == "roam" and grey.distance(grey.home) < 9, 20)


@pytest.mark.parametrize("seed", range(5))
def test_a_wolf_does_not_see_through_a_wall(seed):
    arena, grey, hero = staged("a wolf does not see through a wall", seed)
    arena.throughout(lambda: grey.state == "roam" and hero.health == 200, 10)


@pytest.mark.parametrize("seed", range(5))
def test_a_hurt_wolf_eats_its_melon(seed):
    arena, grey, hero = staged("a hurt wolf eats its melon", seed)
    hero.do("attack", target=grey.id)
    arena.until(lambda: not grey.items and grey.health > 40, 10)
