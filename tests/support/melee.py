"""Seeded random players in the melee world, with the invariant checker run after each tick."""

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
    """Players who join, leave and send any command, mostly about what their replicas show."""

    def __init__(self, seed, template=None):
        self.rng, self.characters = random.Random(seed), count(1, 2)
        self.host, self.clients = ZoneHost(ZoneInstance(template or melee(), 1, seed)), []
        self.checker, self.tally = InvariantChecker(self.host, self.clients), Counter()
        self.stale_ids, self.casters = [0, 2**31], set()
        self.sent = []  # by sequence number: the names under which to count its answer

    def play(self, ticks):
        for _ in range(ticks):
            self.stir()
            self.tick()

    def wind_down(self):
        """Remove every player, and run until every fight should be over."""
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
        """Queue one tick's random commands, joins and leaves."""
        rng = self.rng
        for client in self.clients:
            while rng.random() < 0.17:
                self._order(client, self._pick({name: WEIGHTS.get(name, 1) for name in COMMANDS}))
            while client.dialogue and rng.random() < 0.2:
                self._order(client, self._pick(IN_TALK))
            while client.trade and client.trade["theirs"] and rng.random() < 0.5:
                self._order(client, self._pick(IN_TRADE))
            if client.trade_requester and rng.random() < 0.5:
                self._order(client, self._pick({"trade": 9, "decline_trade": 1}))
                client.trade_requester = None
        if self.clients and rng.random() < 0.015:
            self.leave(rng.choice(self.clients))
        if not self.host.is_full and rng.random() < 0.3:
            character = next(self.characters)
            self.clients.append(Client(self.host, character, f"hero{character}"))

    def leave(self, client):
        self.host.leave(client.link)
        self.clients.remove(client)
        self.checker.transient_players += client.id not in self.checker.now.rows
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
        return self.rng.choices(list(weights), weights.values())[0]

    def _order(self, client, name):
        if name == "resync":
            self.host.resync(client.link, 0)
        else:
            arguments = self._arguments(client, name)
            variety = "timed steer" if arguments.get("tick") else arguments.get("name")
            self.sent.append([name, variety] if variety else [name])
            self.host.queue_command(client.link, len(self.sent) - 1, read_request(name, arguments))

    def _arguments(self, client, name):
        rng = self.rng
        if name == "command":
            return self._world_command(client)
        makers = {
            "x": lambda: rng.uniform(-3, 47),
            "y": lambda: rng.uniform(-3, 33),
            "target": lambda: self._target(client, name),
            "tasks": lambda: rng.choice(["replace", "replace", "front", "back"]),
            "using": lambda: rng.choice([None, ["sword"], rng.sample(ABILITIES, 2)]),
            "ability": lambda: rng.choice(ABILITIES),
            "item": lambda: self._item(client) if name != "trade" or rng.random() < 0.9 else None,
            "count": lambda: rng.choice([1, 1, 1, 2, 1000, *[0] * (name == "trade")]),
            "dx": lambda: rng.choice([0, 1, -1, 1e-300, rng.uniform(-9, 9)]),
            "dy": lambda: rng.choice([0, 1, -1, 1e6, rng.uniform(-9, 9)]),
            "tick": lambda: rng.choice([None, max(self.host.zone.tick + rng.randint(-2, 5), 0)]),
            "turn": lambda: self._latest(client.dialogue, "turn"),
            "choice": lambda: rng.randint(
                0, len(client.dialogue["choices"]) if client.dialogue else 0
            ),
            "revision": lambda: self._latest(client.trade, "revision"),
            "seconds": rng.random,
            "seen_at": lambda: None,  # no ability here is aimed
            "text": lambda: rng.choice([*REMARKS, f"remark {rng.random()}"]),
        }
        return {field: makers[field]() for field in REQUESTS[name].__dataclass_fields__}

    def _latest(self, state, key):
        """Return a dialogue's turn or a trade's revision. One time in ten, return a stale one."""
        return max((state[key] if state else 1) - (self.rng.random() < 0.1), 1)

    def _item(self, client):
        """Pick an item, usually one that the client holds. An id is sometimes another player's."""
        rng, roll = self.rng, self.rng.random()
        holder = client if roll > 0.05 else rng.choice(self.clients)
        if roll < 0.4 and holder.singles:
            return rng.choice(holder.singles)["id"]
        return rng.choice(list(client.inventory) if roll < 0.7 and client.inventory else ITEMS)

    def _world_command(self, client):
        """Pick a custom command of the unedited world, with arguments.

        After a reload, the command may be unknown, or take other arguments.
        """
        rng, spec = self.rng, melee().spec
        name = rng.choice(list(spec.commands))
        makers = {
            "number": lambda: rng.uniform(-2.2, 2.2),
            "whole": lambda: rng.randint(1, 4),
            "truth": lambda: rng.random() < 0.5,
            "text": lambda: rng.choice(["", "Sir", "é😀", f"the {rng.randrange(999)}th"]),
            "entity": lambda: self._target(client, name),
            "place": lambda: [rng.uniform(-3, 47), rng.randint(-3, 33)],
            "item": lambda: self._item(client),
            "own_item": lambda: self._item(client),
            "ability": lambda: rng.choice(ABILITIES),
            "effect": lambda: rng.choice(list(spec.effects)),
            "mob": lambda: rng.choice(list(spec.mobs)),
        }
        arguments = {}
        for word, argument in spec.commands[name].args.items():
            if rng.random() < 0.03:
                arguments[word] = rng.choice(list(makers.values()))()
            elif argument.default is None or rng.random() < 0.5:
                choices = argument.one_of
                arguments[word] = rng.choice(choices) if choices else makers[argument.type]()
        return {"name": name, "arguments": arguments}

    def _target(self, client, name):
        """Pick a target, usually a nearby entity of a kind that suits the command."""
        rng, known = self.rng, client.replica.entities
        partner = client.trade_requester or (client.trade and client.trade["partner"])
        if name == "decline_invite" and client.inviter:
            return client.inviter
        if name in ("trade", "decline_trade") and partner and rng.random() < 0.9:
            return partner
        if not known or rng.random() < 0.2:
            return rng.choice(rng.choice([self.stale_ids, [*known, client.id]]))
        if name in ("whisper", "invite", "accept", "trade") and rng.random() < 0.3:
            return rng.choice(self.clients).name.upper()
        if name == "accept":
            return None
        if name == "cast" and (casters := known.keys() & self.casters) and rng.random() < 0.7:
            return min(casters)
        sorts = {"pick_up": {"item"}, "invite": {"player", "squire"}, "give": {"player", "squire"}}
        sorts |= {"trade": {"player"}, "interact": {"pedlar", "squire"}, "filch": {"player"}}
        others = [each for each in known.values() if each.id != client.id]
        fit = [each for each in others if each.kind in sorts.get(name, {each.kind} - {"item"})]
        fit.sort(key=known[client.id].distance_to)
        return (
            rng.choice(fit[: 1 if name in ("trade", "interact", "filch") else 3]).id
            if fit
            else client.id
        )

    def _count_answers(self, report):
        tally = self.tally
        for _, sequence, refusal in report.answers:
            for name in self.sent[sequence]:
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
