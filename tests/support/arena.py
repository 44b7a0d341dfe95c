"""A small world that tests step tick by tick, with direct access to its tables."""

import json
import math
import tempfile
from itertools import count
from pathlib import Path

from ai.actions.dispatch import ACTIONS
from protocol.commands import read_request
from server.sim.data.inputs import Join, Leave, PlayerCommand
from server.sim.data.report import ReportedEvent
from server.sim.template.zone_template import bake_world, check_world
from server.sim.zone.instance import ZoneInstance
from world.events.outbox import OutboundType
from world.movement.legs import set_position
from world.movement.spatial_grid import update_positions

HUNTER = {
    "states": {
        "roam": {
            "rules": [{"event": ["enemy_spotted", "attacked", "called"], "do": "goto(fight)"}]
        },
        "fight": {
            "enter": "call_for_help(10)",
            "rules": [
                {"when": "not exists(target) or distance(home) > 40", "do": "goto(retreat)"},
                {"do": "attack(target)"},
            ],
        },
        "retreat": {"enter": "go_home(); goto(roam)"},
    }
}
WOLF = {
    "health": 80,
    "speed": 6,
    "sight": 12,
    "faction": "wolves",
    "enemies": ["heroes"],
    "abilities": ["bite"],
    "brain": "brain",
}


def world_data(*, brain=HUNTER, wolf=None, wolves=((10, 10),), player=None, zone=None, **more):
    """Return a world with one kind of mob, the wolf, and one brain. Any part can be replaced."""
    walls = [{"rect": list(rect)} for rect in more.pop("walls", [])]
    spawn = more.pop("spawn", {})
    return {
        "format": 1,
        "player": {
            "health": 200,
            "speed": 5,
            "faction": "heroes",
            "abilities": ["sword"],
            "items": {"melon": 2},
            **(player or {}),
        },
        "abilities": {
            "sword": {"range": 2, "damage": 15, "cooldown": 1},
            "bite": {"range": 1, "damage": 8, "cooldown": 1.5},
            **more.pop("abilities", {}),
        },
        "items": {"melon": {"heals": 40}, "pelt": {}, **more.pop("items", {})},
        "mobs": {"wolf": {**WOLF, **(wolf or {})}, **more.pop("mobs", {})},
        "brains": {"brain": brain, **more.pop("brains", {})},
        "zones": {
            "field": {
                "map": {"size": [200, 40], "obstacles": walls},
                "entry": [198, 38],
                "max_summons": 20,
                "max_drops": 20,
                "spawns": [{"mob": "wolf", "at": list(at), **spawn} for at in wolves],
                **(zone or {}),
            }
        },
        **more,
    }


def write_world(folder, data):
    Path(folder, "world.yaml").write_text(json.dumps(data, indent=1))
    return Path(folder)


def bake(data):
    with tempfile.TemporaryDirectory() as folder:
        return bake_world(check_world(write_world(folder, data), strict=False))


def outbound_events(report):
    return [ReportedEvent(*each) for each in report.outbound_events.tolist()]


class Arena:
    def __init__(self, template=None, seed=1, **world):
        self.zone = ZoneInstance(template or bake(world_data(**world))[0], 1, seed)
        self.tables = self.zone.tables
        self.counters = self.tables.counters
        self.rate = self.zone.template.spec.tick_rate
        self.outbox = []  # (tick, outbound event)
        self._characters = count(1, 2)

    def mobs(self, kind="wolf"):
        number = 1 + list(self.zone.template.spec.mobs).index(kind)
        rows = enumerate(self.tables.entities[: self.tables.clock.rows_used])
        return [Actor(self, row) for row, entity in rows if entity.id and entity.kind == number]

    @property
    def wolf(self):
        return self.mobs()[0]

    def join(self, x, y):
        character = next(self._characters)
        self.step(Join(character, f"hero{character}"))
        hero = Actor(self, self.zone.players[character].row)
        hero.put(x, y)
        return hero

    def step(self, *inputs):
        report = self.zone.step(inputs)
        self.outbox += [(self.zone.tick, each) for each in outbound_events(report)]
        return report

    def run(self, seconds):
        for _ in range(round(seconds * self.rate)):
            self.step()

    def until(self, condition, within):
        """Step until `condition` is true, and return the simulated seconds that it took."""
        for ticks in range(round(within * self.rate) + 1):
            if condition():
                return ticks / self.rate
            self.step()
        raise AssertionError(f"it did not hold within {within} s")

    def throughout(self, condition, seconds):
        for ticks in range(round(seconds * self.rate)):
            self.step()
            assert condition(), f"it stopped holding after {ticks + 1} ticks"

    @property
    def said(self):
        return [
            self.zone.values.text(each.choice)
            for _, each in self.outbox
            if each.what == OutboundType.SAID
        ]

    def hit_ticks(self, attacker):
        return [
            t
            for t, each in self.outbox
            if each.what == OutboundType.HIT and each.other == attacker.id
        ]


class Actor:
    def __init__(self, arena, row):
        self.arena, self.row, self._tables = arena, row, arena.tables
        self.entity = self._tables.entities[row]
        self.id = int(self.entity.id)

    def do(self, command, **arguments):
        """Send a command and run one tick. Return the reason for a refusal, or None."""
        (answer,) = self.arena.step(self.order(command, **arguments)).answers
        return answer.refusal and answer.refusal.reason

    def order(self, command, **arguments):
        return PlayerCommand(self.id, 0, read_request(command, arguments))

    def leave(self):
        self.arena.step(Leave(self.id))

    def put(self, x, y):
        set_position(self._tables, self.row, float(x), float(y))
        update_positions(self._tables)

    def distance(self, other):
        return math.dist(self.at, other.at if isinstance(other, Actor) else other)

    @property
    def at(self):
        return float(self._tables.bodies[self.row].x), float(self._tables.bodies[self.row].y)

    @property
    def home(self):
        return float(self.entity.home_x), float(self.entity.home_y)

    @property
    def alive(self):
        return self.entity.id == self.id and self.entity.handle != 0

    @property
    def health(self):
        return self.entity.health if self.alive else 0

    @property
    def state(self):
        return self.arena.zone.template.listing.state_sources[
            self._tables.brain_states[self.row].state
        ].name

    @property
    def tasks(self):
        slots = range(self._tables.task_queues[self.row].task_count)
        return [list(ACTIONS)[self._tables.tasks[slot, self.row].action] for slot in slots]

    @property
    def items(self):
        return self.arena.zone.inventory(self.row)

    def targets(self, other):
        return other.alive and self._tables.brain_states[self.row].target == other.entity.handle
