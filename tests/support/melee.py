"""Seeded random players in the melee world, with the invariant checker beside them."""

import random
from collections import Counter
from functools import cache
from itertools import count

from protocol.commands import REQUESTS, read_request
from server.sim.hot_reload.migration import migrate_zone
from server.sim.template.zone_template import bake_world, check_world
from server.sim.zone.instance import ZoneInstance
from server.zones.host import ZoneHost
from tests.support.arena import outbound_events
from tests.support.invariants.checker import PEACE_SECONDS, InvariantChecker
from tests.support.invariants.replication import Client
from tests.support.paths import WORLDS
from world.events.outbox import OutboundType

MELEE = WORLDS / "melee"
RATE = 20

ABILITIES = ["sword", "dart", "blast", "jeer", "mend", "bash", "snare", "bite", *["kick"] * 3]
ABILITIES += ["sling"] * 2
ITEMS = ["melon", "melon", "coin", "coin", "tonic", "pelt", "spark", "unheard"]
ITEMS += ["pebble", "sabre", "boots", "charm", "token"]
REMARKS = ["join me", "pay up", "sorry", "hello"]
WEIGHTS = {"attack": 5, "cast": 8, "move_to": 4, "pick_up": 3, "invite": 2, "accept": 2, "give": 2}
WEIGHTS |= {"steer": 4, "interact": 3, "equip": 2, "trade": 4, "command": 9}
COMMANDS = [name for name in REQUESTS if name not in ("ping", "walls", "party_say", "who")]
# The weights of what a player does about a conversation, or a trade, that it is in.
IN_TALK = {"choose": 8, "end_talk": 1, "command": 1}
IN_TRADE = {"trade": 6, "confirm_trade": 9, "cancel_trade": 0.5, "command": 2}
IN_TRADE |= {"equip": 1, "unequip": 1, "drop": 1}


@cache
def melee():
    return bake_world(check_world(MELEE))[0]


class MeleeGame:
    """Players who come, go and give any command, mostly about what their replicas show them."""

    def __init__(self, seed, template=None):
        self.chance, self.characters = random.Random(seed), count(1, 2)
        self.host, self.clients = ZoneHost(ZoneInstance(template or melee(), 1, seed)), []
        self.checker, self.tally = InvariantChecker(self.host, self.clients), Counter()
        self.stale_ids, self.casters = [0, 2**31], set()
        self.given = []  # for each sequence number, what to count its answer as

    def play(self, ticks):
        for _ in range(ticks):
            self.stir()
            self.tick()

    def wind_down(self):
        while self.clients:
            self.leave(self.clients[0])
        for _ in range((PEACE_SECONDS + 1) * RATE):
            self.tick()

    def reload(self, template):
        zone, losses = migrate_zone(self.host.zone, template)
        self.host.replace_zone(zone)
        self.checker.reloaded()
        self.tally["losses"] += len(losses)

    def stir(self):
        chance = self.chance
        for client in self.clients:
            while chance.random() < 0.17:
                self._order(client, self._pick({name: WEIGHTS.get(name, 1) for name in COMMANDS}))
            while client.dialogue and chance.random() < 0.2:
                self._order(client, self._pick(IN_TALK))
            while client.trade and client.trade["theirs"] and chance.random() < 0.5:
                self._order(client, self._pick(IN_TRADE))
            if client.suitor and chance.random() < 0.5:
                self._order(client, "trade")
                client.suitor = None
        if self.clients and chance.random() < 0.015:
            self.leave(chance.choice(self.clients))
        if not self.host.is_full and chance.random() < 0.3:
            character = next(self.characters)
            self.clients.append(Client(self.host, character, f"hero{character}"))

    def leave(self, client):
        self.host.leave(client.link)
        self.clients.remove(client)
        self.checker.passers += client.id not in self.checker.now.rows
        self.stale_ids.append(client.id)
        self.tally["leaves"] += 1
        self.tally["checksums"] += client.checksums

    def tick(self):
        report = self.host.tick()
        self.checker.check(report)
        self._count_answers(report)
        self._count(report)
        return report

    def _pick(self, weights):
        return self.chance.choices(list(weights), weights.values())[0]

    def _order(self, client, name):
        if name == "resync":
            self.host.resync(client.link, 0)
        else:
            arguments = self._arguments(client, name)
            variety = "timed steer" if arguments.get("tick") else arguments.get("name")
            self.given.append([name, variety] if variety else [name])
            self.host.order(client.link, len(self.given) - 1, read_request(name, arguments))

    def _arguments(self, client, name):
        chance = self.chance
        if name == "command":
            return self._world_command(client)
        makers = {
            "x": lambda: chance.uniform(-3, 47),
            "y": lambda: chance.uniform(-3, 33),
            "target": lambda: self._target(client, name),
            "tasks": lambda: chance.choice(["replace", "replace", "front", "back"]),
            "using": lambda: chance.choice([None, ["sword"], chance.sample(ABILITIES, 2)]),
            "ability": lambda: chance.choice(ABILITIES),
            "item": lambda: (
                self._item(client) if name != "trade" or chance.random() < 0.9 else None
            ),
            "count": lambda: chance.choice([1, 1, 1, 2, 1000, *[0] * (name == "trade")]),
            "dx": lambda: chance.choice([0, 1, -1, 1e-300, chance.uniform(-9, 9)]),
            "dy": lambda: chance.choice([0, 1, -1, 1e6, chance.uniform(-9, 9)]),
            "tick": lambda: chance.choice(
                [None, max(self.host.zone.tick + chance.randint(-2, 5), 0)]
            ),
            "turn": lambda: self._latest(client.dialogue, "turn"),
            "choice": lambda: chance.randint(
                0, len(client.dialogue["choices"]) if client.dialogue else 0
            ),
            "revision": lambda: self._latest(client.trade, "revision"),
            "seconds": chance.random,
            "text": lambda: chance.choice([*REMARKS, f"remark {chance.random()}"]),
        }
        return {field: makers[field]() for field in REQUESTS[name].__dataclass_fields__}

    def _latest(self, affair, key):
        return max((affair[key] if affair else 1) - (self.chance.random() < 0.1), 1)

    def _item(self, client):
        """Usually one that it holds; by id, now and then another's."""
        chance, luck = self.chance, self.chance.random()
        holder = client if luck > 0.05 else chance.choice(self.clients)
        if luck < 0.4 and holder.singles:
            return chance.choice(holder.singles)["id"]
        return chance.choice(list(client.inventory) if luck < 0.7 and client.inventory else ITEMS)

    def _world_command(self, client):
        """Of the unedited world, so after a reload it may be unknown, or take other arguments."""
        chance, spec = self.chance, melee().spec
        name = chance.choice(list(spec.commands))
        makers = {
            "number": lambda: chance.uniform(-2.2, 2.2),
            "whole": lambda: chance.randint(1, 4),
            "truth": lambda: chance.random() < 0.5,
            "text": lambda: chance.choice(["", "Sir", "é😀", f"the {chance.randrange(999)}th"]),
            "entity": lambda: self._target(client, name),
            "place": lambda: [chance.uniform(-3, 47), chance.randint(-3, 33)],
            "item": lambda: self._item(client),
            "own_item": lambda: self._item(client),
            "ability": lambda: chance.choice(ABILITIES),
            "effect": lambda: chance.choice(list(spec.effects)),
            "mob": lambda: chance.choice(list(spec.mobs)),
        }
        arguments = {}
        for word, argument in spec.commands[name].args.items():
            if chance.random() < 0.03:
                arguments[word] = chance.choice(list(makers.values()))()
            elif argument.default is None or chance.random() < 0.5:
                choices = argument.one_of
                arguments[word] = chance.choice(choices) if choices else makers[argument.type]()
        return {"name": name, "arguments": arguments}

    def _target(self, client, name):
        """Usually a near one of the right sort."""
        chance, known = self.chance, client.replica.entities
        partner = client.suitor or (client.trade and client.trade["partner"])
        if name == "trade" and partner and chance.random() < 0.9:
            return partner
        if not known or chance.random() < 0.2:
            return chance.choice(chance.choice([self.stale_ids, [*known, client.id]]))
        if name in ("whisper", "invite", "accept", "trade") and chance.random() < 0.3:
            return chance.choice(self.clients).name.upper()
        if name == "accept":
            return None
        if name == "cast" and (casters := known.keys() & self.casters) and chance.random() < 0.7:
            return min(casters)
        sorts = {"pick_up": {"item"}, "invite": {"player", "squire"}, "give": {"player", "squire"}}
        sorts |= {"trade": {"player"}, "interact": {"pedlar", "squire"}, "filch": {"player"}}
        others = [each for each in known.values() if each.id != client.id]
        fit = [each for each in others if each.kind in sorts.get(name, {each.kind} - {"item"})]
        fit.sort(key=known[client.id].distance_to)
        return (
            chance.choice(fit[: 1 if name in ("trade", "interact", "filch") else 3]).id
            if fit
            else client.id
        )

    def _count_answers(self, report):
        tally = self.tally
        for _, sequence, refusal in report.answers:
            for name in self.given[sequence]:
                tally["refused" if refusal else "accepted", name] += 1
            if refusal:
                tally["reason", refusal.reason] += 1
        for name, _ in self.checker.messages:
            tally["message", name] += 1

    def _count(self, report):
        tally, now = self.tally, self.checker.now
        for each in outbound_events(report):
            what = OutboundType(each.what)
            if what in (
                OutboundType.HIT,
                OutboundType.HEALED,
                OutboundType.CASTING,
                OutboundType.INTERRUPTED,
                OutboundType.EFFECT,
                OutboundType.CUE,
            ):
                tally[what.name.lower(), now.text(each.choice)] += 1
                if what == OutboundType.HIT and each.other in now.rows:
                    tally["hit by", now.entries[now.rows[each.other]].name] += 1
            elif what == OutboundType.DIED:
                tally["died", self.checker.before.entries[each.row].name] += 1
        self.casters = {now.ids[row] for row in now.mobs if now.task_queues["casting"][row]}
        sources = self.host.zone.template.listing.state_sources
        for row in now.mobs:
            if (state := now.brain_states["state"][row]) >= 0:
                tally["state", sources[state].name] += 1
            tally["evading"] += int(now.entities["evading"][row])
            tally["mobs in parties"] += int(now.relations["leader"][row] >= 0)
            tally["summons"] += int(now.relations["summoner"][row] != 0)
        tally["script faults"] += len(report.script_faults)
