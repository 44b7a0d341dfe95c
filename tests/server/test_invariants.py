"""Seeded players stir the melee world, while `tests.invariants` checks every tick."""

import copy
import json
import random
import re
import shutil
import tempfile
from collections import Counter
from functools import cache
from itertools import count

import msgpack
import pytest
from ruamel.yaml import YAML

from protocol.commands import REQUESTS, read_request
from server.host import Host
from server.step.blueprint import bake_world, check_world
from server.step.reloading.carrying import carry_over
from server.step.snapshots import restore_snapshot, state_hash, take_snapshot
from server.step.zone import RunningZone
from tests.arena import ROOT, Actor, Arena, bake, happenings, world_data, write_world
from tests.invariants import PEACE_SECONDS, Checker, Client, Violation
from world.catalog import NEVER
from world.journal import What
from world.lists import PLAYERS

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


NEVER_REFUSED = "stop", "say", "shout"
FEATURES = [
    *(("accepted", name) for name in COMMANDS if name != "resync"),
    *(("refused", name) for name in COMMANDS if name not in ("resync", *NEVER_REFUSED)),
    *(("hit", name) for name in ("sword", "bolt", "blast", "stomp", "poison", "jeer", "kick")),
    *(("healed", name) for name in ("mend", "chant", "mending", "heal")),
    *(("effect", name) for name in ("poison", "chilled", "rooted", "dazed", "enraged")),
    *(("interrupted", name) for name in ("bolt", "blast", "mend")),
    *(("cue", name) for name in ("blink", "wave", "taken", "toll", "marked", "split", "thanks")),
    *(("cue", name) for name in ("waypoint", "back", "foiled")),
    *(("died", name) for name in ("player", "wolf", "slime", "imp", "hare")),
    *(("state", name) for name in ("roam", "rest", "fight", "battle", "lair", "following")),
    *("evading", "mobs in parties", "summons", "script faults", "leaves", "checksums"),
    *("peace", "sightings", "blows", "areas", "loot", "beats"),
]


def test_the_invariants_hold_under_random_play_that_uses_every_feature():
    tally = Counter()
    for seed in range(2):
        game = Game(seed)
        game.play(1200)
        game.wind_down()
        tally += game.tally + game.checker.checked
        assert game.host.zone.tables.counters.worst_route_wait > 0
    assert [feature for feature in FEATURES if not tally[feature]] == []


def play_beside_a_chain_of_snapshots(seed, ticks):
    game = Game(seed)
    original = game.host.zone
    twin, step = restore_snapshot(melee(), take_snapshot(original)), original.step
    inputs = []
    original.step = lambda given: inputs.extend(given) or step(given)
    for _ in range(ticks):
        inputs.clear()
        game.stir()
        report, again = game.tick(), twin.step(inputs)
        assert (again.answers, happenings(again)) == (report.answers, happenings(report))
        assert state_hash(twin) == state_hash(original), f"at tick {original.tick}"
        twin = restore_snapshot(melee(), take_snapshot(twin))
    return game


def test_going_on_from_a_snapshot_of_any_tick_changes_no_later_hash():
    game = play_beside_a_chain_of_snapshots(seed=3, ticks=300)
    assert game.tally["script faults"] and game.tally["summons"] and game.tally["mobs in parties"]


# Each of these spoils a game in one way.


def actors(game, name):
    now, arena = game.checker.now, Arena.__new__(Arena)
    arena.tables = game.host.zone.tables
    return [Actor(arena, row) for row in now.living.values() if now.entries[row].name == name]


def evade_for_ever(game, tables):
    for dummy in actors(game, "dummy"):
        dummy.entity.evading = True


def strand_a_mob(game, tables):
    row = actors(game, "dummy")[0].row
    tables.agendas[row].task_count, tables.act_at[row] = 1, NEVER


def stand_in_a_wall(game, tables):
    actors(game, "dummy")[0].put(14.25, 10)


def leap_a_wall(game, tables):
    actors(game, "dummy")[0].put(16, 10)


def see_through_a_wall(game, tables):
    row, wolf = actors(game, "dummy")[0].row, actors(game, "shaman")[0]
    tables.minds[row].threat_count = 1
    tables.threats[0, row].handle, tables.threats[0, row].seen = wolf.entity.handle, True


def strike_through_a_wall(game, tables):
    dummy, wolf = actors(game, "dummy")[0], actors(game, "shaman")[0]
    bite = game.host.zone.values.number_for("bite")
    tables.journal.happenings[0] = What.HIT, dummy.row, dummy.id, wolf.id, bite, 1.0, 0, 0, 0
    tables.journal.tally.count = 1


def fill_a_berth_twice(game, tables):
    tables.berths[actors(game, "dummy")[0].entity.berth].due_at = 0


def free_a_taken_row(game, tables):
    tables.free_rows[tables.clock.free_count] = actors(game, "dummy")[0].row
    tables.clock.free_count += 1


def unlist_a_player(game, tables):
    tables.list_lengths[PLAYERS] -= 1


def lead_a_party_from_outside(game, tables):
    tables.ties[actors(game, "dummy")[0].row].leader = actors(game, "player")[0].row


def orphan_a_summon(game, tables):
    tables.ties[actors(game, "dummy")[0].row].summoner = 1


def misinform_a_client_of_health(game, tables):
    game.clients[0].replica.entities[game.clients[0].id].health += 1


def spoil_a_clients_checksum(game, tables):
    game.clients[0].replica.checksum = lambda: -1


def hide_an_entity_from_a_client(game, tables):
    del game.clients[0].replica.entities[game.clients[0].id]


def misinform_a_client_of_its_items(game, tables):
    game.clients[0].inventory["coin"] += 1


def misinform_a_client_of_its_party(game, tables):
    game.clients[0].party = [1, 3]


def copy_an_item(game, tables):
    tables.stacks[0, actors(game, "wolf")[0].row].count += 1


def make_an_item_for_no_cause(game, tables):
    copy_an_item(game, tables)
    tables.ledgers[0].made += 1


def lose_an_item_for_no_cause(game, tables):
    tables.stacks[0, actors(game, "wolf")[0].row].count -= 1
    tables.ledgers[0].gone += 1


def hasten_a_timer(game, tables):
    tables.timers[0, actors(game, "hare")[0].row].period /= 2


def lose_a_timer(game, tables):
    tables.memories[actors(game, "hare")[0].row].timer_count = 0


FAULTS = {
    "fights": [evade_for_ever, strand_a_mob],
    "walls": [stand_in_a_wall, leap_a_wall, see_through_a_wall, strike_through_a_wall],
    "bodies": [
        fill_a_berth_twice,
        free_a_taken_row,
        unlist_a_player,
        lead_a_party_from_outside,
        orphan_a_summon,
    ],
    "views": [
        misinform_a_client_of_health,
        spoil_a_clients_checksum,
        hide_an_entity_from_a_client,
        misinform_a_client_of_its_items,
        misinform_a_client_of_its_party,
    ],
    "items": [copy_an_item, make_an_item_for_no_cause, lose_an_item_for_no_cause],
    "timers": [hasten_a_timer, lose_a_timer],
}


@pytest.mark.parametrize(
    ("invariant", "spoil"), [(name, each) for name in FAULTS for each in FAULTS[name]]
)
def test_the_checker_notices_a_state_spoilt_by_hand(invariant, spoil):
    game = Game(0)
    game.clients.append(Client(game.host, 1, "ada"))
    for _ in range(RATE + 5):
        game.tick()
    spoil(game, game.host.zone.tables)
    with pytest.raises(Violation) as raised:
        for _ in range(35 * RATE):
            game.tick()
    assert raised.value.invariant == invariant


# Edited worlds. Going from one to another adds whatever only the first had removed.

REMOVABLE = [
    *("shaman", "slime", "sentry", "squire", "dummy", "imp"),  # mobs
    *("melon", "tonic", "spark", "coin", "pelt"),  # items
    *("poison", "chilled", "rooted", "dazed", "mending", "enraged"),  # effects
    *("dart", "blast", "kick", "jeer", "mend", "bash", "snare", "stomp", "chant"),  # abilities
    *("desperate", "battle", "helping", "following"),  # states
    *("clock", "warning", "tithe", "peace", "revenge", "den", "trap", "shrine"),  # of the zone
]
NEW_OBSTACLES = [
    {"rect": [22, 4, 0.5, 12]},
    {"circle": [8, 16, 2]},
    {"rect": [26, 23, 8, 3]},
    {"rect": [35, 0, 0.5, 23.2]},  # cuts the ground in two
]


@cache
def melee_data():
    data = {}
    for name in ("world", "creatures", "brains"):
        data |= YAML(typ="safe").load(MELEE / f"{name}.yaml")
    del data["include"]
    return data


def without(node, word, key=None):
    """With no definition of that name, and no rule, spawn, trigger or list that mentions it."""

    def mentions(part):
        return re.search(rf"\b{word}\b", json.dumps(part))

    if isinstance(node, list):
        return [each for each in node if not mentions(each)]
    if not isinstance(node, dict):
        return node
    return {
        name: without(value, word, name)
        for name, value in node.items()
        if name != word and value != word and not (key == "triggers" and mentions(value))
    }


def shuffled(chance, things):
    if isinstance(things, dict):
        return dict(shuffled(chance, list(things.items())))
    return chance.sample(things, len(things))


def edit_brains(chance, brains):
    hunter = brains["hunter"]
    if chance.random() < 0.3:
        brains["hunter"] = hunter = json.loads(re.sub(r"\bfight\b", "brawl", json.dumps(hunter)))
    calm = hunter["states"]["calm"]
    calm["states"], hunter["vars"] = (shuffled(chance, x) for x in (calm["states"], hunter["vars"]))
    if chance.random() < 0.4:
        rest = calm["states"]["rest"]
        rest["states"] = {"doze": {"enter": rest.pop("enter")}}
    if chance.random() < 0.4:
        calm["states"]["roam"]["enter"] = "wander(3); goto(rest)"
    brains["companion"]["rules"] = shuffled(chance, brains["companion"]["rules"])
    if chance.random() < 0.4:
        brains["guard"]["rules"].insert(0, {"event": "attacked", "once": True, "do": "cue(ouch)"})


def edit_bodies(chance, data):
    for body in [data["player"], *data["mobs"].values()]:
        if "abilities" in body and chance.random() < 0.5:
            body["abilities"] = shuffled(chance, body["abilities"])
        for key, values in ("health", (20, 70)), ("radius", (0.25, 0.9)), ("speed", (3, 6)):
            if chance.random() < 0.1:
                body[key] = chance.choice(values)
    if chance.random() < 0.3:
        data["brains"]["turret"] = {"rules": [{"when": "exists(target)", "do": "attack(target)"}]}
        data["mobs"]["dummy"] |= {"brain": "turret", "abilities": ["bolt"]}


def edit_zone(chance, zone):
    kept = [each for each in zone["map"]["obstacles"] if chance.random() < 0.85]
    if chance.random() < 0.6:
        zone["map"]["obstacles"] = kept + chance.sample(NEW_OBSTACLES, chance.randint(0, 2))
    for key in ("spawns", "regions", "triggers"):
        zone[key] = shuffled(chance, zone[key])
    for spawn in zone["spawns"]:
        if chance.random() < 0.2:
            spawn |= {"count": chance.randint(1, 3), "respawn": chance.randint(0, 4)}
        if chance.random() < 0.15:
            spawn["spread"] = 0 if spawn["at"] == "anywhere" else 1


@cache
def edited(seed):
    chance, data = random.Random(seed), copy.deepcopy(melee_data())
    edit_brains(chance, data["brains"])
    edit_bodies(chance, data)
    edit_zone(chance, data["zones"]["pit"])
    for word in chance.sample(REMOVABLE, chance.randint(2, 8)):
        data = without(data, word)
    for key in ("abilities", "effects", "items", "mobs", "brains"):
        data[key] = shuffled(chance, data[key])
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(MELEE / "tricks.py", folder)
        return bake_world(check_world(write_world(folder, data), strict=False), [melee()])[0]


def play_through_reloads(seed, editions, reloads):
    game = Game(seed)
    for _ in range(reloads):
        game.play(game.chance.choice([0, 1, 10, 40, 80]))
        game.stir()  # commands may be waiting as the world changes
        game.reload(game.chance.choice([melee(), *editions]))
    game.wind_down()
    return game


def test_the_invariants_hold_through_live_reloads():
    game = play_through_reloads(0, [edited(number) for number in range(6)], 45)
    assert game.tally["losses"] > 10
    assert all(game.checker.checked[each] for each in ("peace", "blows", "beats"))


def test_a_reload_copes_with_a_player_in_the_row_of_a_mob_that_had_spent_a_rule():
    brain = {"rules": [{"once": True, "do": "wait(0.1); despawn()"}]}
    world = {"brain": brain, "zone": {"triggers": {"bell": {"do": "cue(ding)"}}}}
    arena = Arena(**world)
    row = arena.wolf.row
    arena.until(lambda: not arena.mobs(), within=2)
    hero = arena.join(5, 5)
    assert hero.row == row
    zone, losses = carry_over(arena.zone, bake(world_data(**world))[0])
    assert (list(zone.players), losses) == ([hero.id], [])


def test_summons_go_with_a_summoner_that_a_reload_removes():
    world = {"brain": {"enter": "summon(imp, 2)"}, "mobs": {"imp": {}}}
    arena = Arena(**world)
    assert len(arena.mobs("imp")) == 2
    zone, _ = carry_over(arena.zone, bake(world_data(wolves=[], **world))[0])
    zone.step()
    assert zone.tables.counters.mobs == 0


@pytest.mark.parametrize("manner", ["shout", "whisper"])
def test_parting_words_keep_their_speakers_name_when_a_newcomer_takes_the_row(manner):
    host, frames = Host(Arena(wolves=[]).zone), []
    host.join(1, "ada", frames.append)
    bob = host.join(3, "bob", lambda _: None)
    host.tick()
    arguments = {"text": "bye"} | ({"target": 1} if manner == "whisper" else {})
    host.order(bob, 0, read_request(manner, arguments))
    host.leave(bob)
    host.join(5, "eve", lambda _: None)
    host.tick()
    assert ["said", 3, "bye", manner, "bob"] in msgpack.unpackb(frames[-1])[5]
