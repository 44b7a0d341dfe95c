"""Seeded random play in the world `wilds`, with its invariants."""

import copy
import random
from collections import Counter
from functools import cache

import numpy as np
import shapely

from ai.actions.dispatch import ACTIONS
from protocol.commands import read_request
from server.sim.zone.instance import ZoneInstance
from server.zones.host import ZoneHost
from tests.support.arena import bake
from tests.support.invariants.replication import Client
from tests.support.paths import WORLDS
from tests.support.sandbox import parsed
from world.core.roles import Role

DATA = parsed((WORLDS / "wilds" / "world.yaml").read_text())
EPSILON = 1e-3


@cache
def wilds(edition=0):
    """Return the zone's template. Each edition above 0 removes or changes some content."""
    data = copy.deepcopy(DATA)
    zone, pack = data["zones"]["wilds"], data["squads"]["pack"]
    if edition == 1:
        del data["projectiles"]["wisp"], data["abilities"]["hex"]["projectile"], zone["far_mobs"]
        del data["abilities"]["hex"]["aim"], data["brains"]["wisp"]
        pack["members"].reverse()
    elif edition == 2:
        del data["squads"], data["mobs"]["cub"], data["brains"]["cub"], data["brains"]["pack"]
        zone["spawns"], zone["far_mobs"] = zone["spawns"][:0:-1], {"think_every": 2, "beyond": 9}
        zone["routes"]["about"]["points"].pop()
    elif edition == 3:
        zone["map"]["terrain"]["lava"]["areas"].append({"circle": [44, 22, 2]})
        pack["members"][1]["count"], zone["max_projectiles"] = 5, 1
        data["projectiles"] = dict(reversed(data["projectiles"].items()))
    elif edition == 4:
        data = {
            "zones": {"wilds": {"map": {"size": [70, 40]}}},
            "player": {"view": 18, "vars": DATA["player"]["vars"]},
        }
    return bake(data)[0]


class Wilds:
    def __init__(self, seed):
        self.chance, self.host = random.Random(seed), ZoneHost(ZoneInstance(wilds(), 1, seed))
        self.clients = [Client(self.host, 1 + 2 * n, f"hero{n}") for n in range(3)]
        self.tally = Counter()

    def play(self, ticks):
        for _ in range(ticks):
            for client in self.clients:
                if self.chance.random() < 0.04:
                    self.host.queue_command(
                        client.link, 0, read_request(*self._any_command(client))
                    )
            before = self._bodies()
            self.host.tick()
            self._check(before, self._bodies())

    def _any_command(self, client):
        rng = self.chance
        target = rng.choice([client.id, *client.replica.entities])
        return rng.choice(
            [
                *[("move_to", {"x": rng.uniform(0, 70), "y": rng.uniform(0, 40)})] * 2,
                ("cast", {"ability": rng.choice(["shoot", "shoot", "salve"]), "target": target}),
                ("attack", {"target": target}),
            ]
        )

    def _bodies(self):
        tables = self.host.zone.tables
        return np.asarray(tables.entities).copy(), tables.bodies["x"] + 1j * tables.bodies["y"]

    def _check(self, before, after):
        zone, (old, old_at), (new, at) = self.host.zone, before, after
        is_same = (old["handle"] == new["handle"]) & (new["handle"] != 0)
        rows = np.flatnonzero(is_same & np.isin(new["role"], [Role.MOB, Role.PROJECTILE]))
        is_mob, strides = new["role"][rows] == Role.MOB, np.abs(at - old_at)[rows]
        is_by_gate = np.abs(at[rows] - 34 - 18.5j) < 3  # a closing gate pushes bodies out
        is_free = is_by_gate | old["evading"][rows]  # an evading mob may teleport
        most = zone.tables.catalog.kinds["speed"][new["kind"][rows]] / 20 + EPSILON
        assert (is_free | (strides <= most)).all(), f"too fast at {zone.tick}"
        ends = np.stack([old_at[rows], at[rows]], axis=1)
        steps = shapely.linestrings(ends.real, ends.imag)
        ground, lava = zone.template.map.ground, zone.template.map.features.terrain.get("lava")
        assert (is_free | shapely.covers(ground.buffer(EPSILON), steps)).all(), (
            f"a wall at {zone.tick}"
        )
        if lava:
            feet = shapely.points(at[rows].real, at[rows].imag)[is_mob]
            assert (shapely.distance(lava.area, feet) > 0.19).all(), f"in lava at {zone.tick}"
        truth = dict(zip(new["id"].tolist(), at.tolist(), strict=True))
        for client in self.clients:
            assert client.complaints == []
            for id, entity in client.replica.entities.items():
                assert abs(complex(*entity.position) - truth[id]) < 0.03, f"{entity} at {zone.tick}"
        busy = (new["handle"] != 0) & (zone.tables.task_queues["task_count"] > 0)
        actions = np.asarray(zone.tables.tasks)["action"][0, busy]
        self.tally.update(list(ACTIONS)[each] for each in set(actions))
