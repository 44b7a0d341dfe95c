"""Seeded random players in the melee world, with the invariant checker beside them."""

import random
from collections import Counter
from functools import cache
from itertools import count

from protocol.commands import REQUESTS, read_request
from server.host import Host
from server.step.blueprint import bake_world, check_world
from server.step.reloading.renumbering import carry_over
from server.step.zone import RunningZone
from tests.arena import ROOT, happenings
from tests.invariants import PEACE_SECONDS, Checker, Client
from world.journal import What

MELEE = ROOT / "tests" / "worlds" / "melee"
RATE = 20

ABILITIES = ["sword", "dart", "blast", "jeer", "mend", "bash", "snare", "bite", *["kick"] * 3]
ITEMS = ["melon", "melon", "coin", "coin", "tonic", "pelt", "spark", "unheard"]
REMARKS = ["join me", "pay up", "sorry", "hello"]
WEIGHTS = {"attack": 5, "cast": 8, "move_to": 4, "pick_up": 3, "invite": 2, "accept": 2, "give": 2}
COMMANDS = [name for name in REQUESTS if name != "ping"]  # which never gets past the connection


@cache
def melee():
    return bake_world(check_world(MELEE))[0]


class Game:
    """Players who come, go and give any command, mostly about what their replicas show them."""

    def __init__(self, seed, blueprint=None):
        self.chance, self.characters = random.Random(seed), count(1, 2)
        self.host, self.clients = Host(RunningZone(blueprint or melee(), 1, seed)), []
        self.checker, self.tally = Checker(self.host, self.clients), Counter()
        self.stale_ids, self.casters = [0, 2**31], set()

    def play(self, ticks):
        for _ in range(ticks):
            self.stir()
            self.tick()

    def wind_down(self):
        while self.clients:
            self.leave(self.clients[0])
        for _ in range((PEACE_SECONDS + 1) * RATE):
            self.tick()

    def reload(self, blueprint):
        zone, losses = carry_over(self.host.zone, blueprint)
        self.host.replace_zone(zone)
        self.checker.reloaded()
        self.tally["losses"] += len(losses)

    def stir(self):
        chance = self.chance
        for client in self.clients:
            while chance.random() < 0.12:
                self._order(
                    client, chance.choices(COMMANDS, [WEIGHTS.get(c, 1) for c in COMMANDS])[0]
                )
        if self.clients and chance.random() < 0.015:
            self.leave(chance.choice(self.clients))
        if not self.host.is_full and chance.random() < 0.3:
            character = next(self.characters)
            self.clients.append(Client(self.host, character, f"hero{character}"))

    def leave(self, client):
        self.host.leave(client.link)
        self.clients.remove(client)
        self.stale_ids.append(client.id)
        self.tally["leaves"] += 1
        self.tally["checksums"] += client.checksums

    def tick(self):
        report = self.host.tick()
        self.checker.check(report)
        self._count(report)
        return report

    def _order(self, client, name):
        if name == "resync":
            self.host.resync(client.link, 0)
        else:
            command = read_request(name, self._arguments(client, name))
            self.host.order(client.link, COMMANDS.index(name), command)

    def _arguments(self, client, name):
        chance = self.chance
        makers = {
            "x": lambda: chance.uniform(-3, 47),
            "y": lambda: chance.uniform(-3, 33),
            "target": lambda: self._target(client, name),
            "tasks": lambda: chance.choice(["replace", "replace", "front", "back"]),
            "using": lambda: chance.choice([None, ["sword"], chance.sample(ABILITIES, 2)]),
            "ability": lambda: chance.choice(ABILITIES),
            "item": lambda: chance.choice(ITEMS),
            "count": lambda: chance.choice([1, 1, 1, 2, 1000]),
            "seconds": chance.random,
            "text": lambda: chance.choice([*REMARKS, f"remark {chance.random()}"]),
        }
        return {field: makers[field]() for field in REQUESTS[name].__dataclass_fields__}

    def _target(self, client, name):
        """Usually a near one of the right sort."""
        chance, known = self.chance, client.replica.entities
        if not known or chance.random() < 0.2:
            return chance.choice(chance.choice([self.stale_ids, [*known, client.id]]))
        if name in ("whisper", "invite", "accept") and chance.random() < 0.3:
            return chance.choice(self.clients).name.upper()
        if name == "accept":
            return None
        if name == "cast" and (casters := known.keys() & self.casters) and chance.random() < 0.7:
            return min(casters)
        sorts = {"pick_up": {"item"}, "invite": {"player", "squire"}, "give": {"player", "squire"}}
        others = [each for each in known.values() if each.id != client.id]
        fit = [each for each in others if each.kind in sorts.get(name, {each.kind} - {"item"})]
        fit.sort(key=known[client.id].distance_to)
        return chance.choice(fit[:3]).id if fit else client.id

    def _count(self, report):
        tally, now = self.tally, self.checker.now
        for _, sequence, refusal in report.answers:
            tally["refused" if refusal else "accepted", COMMANDS[sequence]] += 1
        for each in happenings(report):
            what = What(each.what)
            if what in (
                What.HIT,
                What.HEALED,
                What.CASTING,
                What.INTERRUPTED,
                What.EFFECT,
                What.CUE,
            ):
                tally[what.name.lower(), now.text(each.choice)] += 1
            elif what == What.DIED:
                tally["died", self.checker.before.entries[each.row].name] += 1
        self.casters = {now.ids[row] for row in now.mobs if now.agendas["casting"][row]}
        sources = self.host.zone.blueprint.listing.state_sources
        for row in now.mobs:
            if (state := now.minds["state"][row]) >= 0:
                tally["state", sources[state].name] += 1
            tally["evading"] += int(now.entities["evading"][row])
            tally["mobs in parties"] += int(now.ties["leader"][row] >= 0)
            tally["summons"] += int(now.ties["summoner"][row] != 0)
        tally["script faults"] += len(report.script_faults)
