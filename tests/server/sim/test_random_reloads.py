"""The invariants hold through live reloads of randomly edited content."""

import copy
import json
import random
import re
import shutil
import tempfile
from functools import cache

import msgpack
import pytest
from ruamel.yaml import YAML

from protocol.commands import read_request
from server.sim.hot_reload.migration import migrate_zone
from server.sim.template.zone_template import bake_world, check_world
from server.zones.host import ZoneHost
from tests.support.arena import Arena, bake, world_data, write_world
from tests.support.melee import MELEE, MeleeGame, melee

# Edited worlds. Going from one to another adds whatever only the first had removed.

REMOVABLE = [
    *("shaman", "slime", "sentry", "squire", "dummy", "imp"),  # mobs
    *("melon", "tonic", "spark", "coin", "pelt"),  # items
    *("poison", "chilled", "rooted", "dazed", "mending", "enraged"),  # effects
    *("dart", "blast", "kick", "jeer", "mend", "bash", "snare", "stomp", "chant"),  # abilities
    *("charm", "token", "feeble", "sling", "warden"),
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
    for name in ("world", "creatures", "brains", "dealings"):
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
        if name != word
        and not (name in ("hostile_to", "peaceful_to") and mentions(value))
        and value != word
        and not (key in ("triggers", "commands") and mentions(value))
    }


def shuffled(rng, things):
    if isinstance(things, dict):
        return dict(shuffled(rng, list(things.items())))
    return rng.sample(things, len(things))


def edit_brains(rng, brains):
    hunter = brains["hunter"]
    if rng.random() < 0.3:
        brains["hunter"] = hunter = json.loads(re.sub(r"\bfight\b", "brawl", json.dumps(hunter)))
    calm = hunter["states"]["calm"]
    calm["states"], hunter["vars"] = (shuffled(rng, x) for x in (calm["states"], hunter["vars"]))
    if rng.random() < 0.4:
        rest = calm["states"]["rest"]
        rest["states"] = {"doze": {"enter": rest.pop("enter")}}
    if rng.random() < 0.4:
        calm["states"]["roam"]["enter"] = "wander(3); goto(rest)"
    brains["companion"]["rules"] = shuffled(rng, brains["companion"]["rules"])
    if rng.random() < 0.4:
        brains["guard"]["rules"].insert(0, {"event": "attacked", "once": True, "do": "cue(ouch)"})


def edit_bodies(rng, data):
    for body in [data["player"], *data["mobs"].values()]:
        if "abilities" in body and rng.random() < 0.5:
            body["abilities"] = shuffled(rng, body["abilities"])
        for key, values in ("health", (20, 70)), ("radius", (0.25, 0.9)), ("speed", (3, 6)):
            if rng.random() < 0.1:
                body[key] = rng.choice(values)
    if rng.random() < 0.3:
        data["brains"]["turret"] = {"rules": [{"when": "exists(target)", "do": "attack(target)"}]}
        data["mobs"]["dummy"] |= {"brain": "turret", "abilities": ["bolt"]}


def edit_items(rng, items):
    for name in ("coin", "melon", "pebble"):
        items[name]["single"] = rng.random() < 0.25
    if rng.random() < 0.3:
        items["token"]["single"] = False
    if rng.random() < 0.4:
        items["boots"]["slot"] = rng.choice(["neck", "feet"])
    elif rng.random() < 0.4:
        items["boots"] = {"single": rng.random() < 0.5}
    if rng.random() < 0.4:
        items["sabre"]["properties"] |= {"weight": 3, "cursed": True}
    if rng.random() < 0.4:
        items["token"]["properties"]["lucky"] = rng.choice([7, "very"])
    if rng.random() < 0.3:
        items["charm"]["properties"]["glow"] = 2
    for item in items.values():
        item["properties"] = shuffled(rng, item.get("properties", {}))


def edit_variables(rng, data):
    player, zone = data["player"], data["zones"]["pit"]
    for name in ("xp", "level", "deaths"):
        if rng.random() < 0.3:
            player["stats"][name] = player["vars"].pop(name)
    if rng.random() < 0.3:
        player["vars"]["spirit"] = player["stats"].pop("spirit")
    if rng.random() < 0.3:
        player["vars"]["infamy"]["max"] = 2
    if rng.random() < 0.5:
        player["vars"]["quirk"] = {"type": rng.choice(["text", "place", "item", "number"])}
    for holder in (player, zone, data["mobs"]["pedlar"], data["brains"]["familiar"]):
        viewers = ["nobody", "everyone", *["owner"] * (holder is not zone)]
        for key in sorted(holder.keys() & {"vars", "stats"}):
            holder[key] = shuffled(rng, holder[key])
            for variable in holder[key].values():
                if isinstance(variable, dict) and rng.random() < 0.3:
                    variable["seen_by"] = rng.choice(viewers)


def edit_interactions(rng, data):
    commands, mobs, rules = data["commands"], data["mobs"], data["player"]["rules"]
    if rng.random() < 0.4:
        commands["forge"]["rules"][1]["do"][0] = "wait(1)"
    if rng.random() < 0.4:
        commands["bow"] = {"cooldown": 1, "do": "cue(bow)"}
    for command in commands.values():
        command["args"] = shuffled(rng, command.get("args", {}))
    kept = [name for name in shuffled(rng, commands) if name == "engrave" or rng.random() < 0.85]
    data["commands"] = {name: commands[name] for name in kept}
    rules.append({"event": "revived", "once": True, "do": "cue(again)"})
    data["player"]["rules"] = [each for each in shuffled(rng, rules) if rng.random() < 0.8]
    if rng.random() < 0.15:  # players then have no brain at all
        data["player"]["rules"], data["commands"] = [], {}
    counter = data["dialogues"]["stall"]["counter"]
    if rng.random() < 0.3:
        counter["choices"] = shuffled(rng, counter["choices"])
    if rng.random() < 0.3:
        data["dialogues"] = {"chat": {"only": {"say": "Hm."}}} | data["dialogues"]
        mobs["dummy"]["dialogue"] = "chat"
    elif rng.random() < 0.3:
        data["brains"] = without(data["brains"], "gossip")
        del data["dialogues"], mobs["pedlar"]["dialogue"]
    for name, key in ("warden", "hostile_to"), ("wolf", "peaceful_to"):
        if rng.random() < 0.4:
            del mobs[name][key]


def edit_zone(rng, zone):
    kept = [each for each in zone["map"]["obstacles"] if rng.random() < 0.85]
    if rng.random() < 0.6:
        zone["map"]["obstacles"] = kept + rng.sample(NEW_OBSTACLES, rng.randint(0, 2))
    for key in ("spawns", "regions", "triggers"):
        zone[key] = shuffled(rng, zone[key])
    for spawn in zone["spawns"]:
        if rng.random() < 0.2:
            spawn |= {"count": rng.randint(1, 3), "respawn": rng.randint(0, 4)}
        if rng.random() < 0.15:
            spawn["spread"] = 0 if spawn["at"] == "anywhere" else 1


@cache
def edited(seed):
    rng, data = random.Random(seed), copy.deepcopy(melee_data())
    edit_brains(rng, data["brains"])
    edit_bodies(rng, data)
    edit_items(rng, data["items"])
    if "slot" not in data["items"]["boots"]:
        del data["mobs"]["warden"]["wears"]
    edit_variables(rng, data)
    edit_interactions(rng, data)
    edit_zone(rng, data["zones"]["pit"])
    for word in rng.sample(REMOVABLE, rng.randint(2, 8)):
        data = without(data, word)
    for key in ("abilities", "effects", "items", "mobs", "brains"):
        data[key] = shuffled(rng, data[key])
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(MELEE / "tricks.py", folder)
        return bake_world(check_world(write_world(folder, data), strict=False), [melee()])[0]


def play_through_reloads(seed, editions, reloads):
    game = MeleeGame(seed)
    for _ in range(reloads):
        game.play(game.rng.choice([0, 1, 10, 40, 80]))
        game.stir()  # commands may be waiting as the world changes
        game.reload(game.rng.choice([melee(), *editions]))
    game.wind_down()
    return game


def test_the_invariants_hold_through_live_reloads():
    game = play_through_reloads(0, [edited(number) for number in range(6)], 30)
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
    zone, losses = migrate_zone(arena.zone, bake(world_data(**world))[0])
    assert (list(zone.players), losses) == ([hero.id], [])


def test_summons_go_with_a_summoner_that_a_reload_removes():
    world = {"brain": {"enter": "summon(imp, 2)"}, "mobs": {"imp": {}}}
    arena = Arena(**world)
    assert len(arena.mobs("imp")) == 2
    zone, _ = migrate_zone(arena.zone, bake(world_data(wolves=[], **world))[0])
    zone.step()
    assert zone.tables.counters.mobs == 0


@pytest.mark.parametrize("channel", ["shout", "whisper"])
def test_parting_words_keep_their_speakers_name_when_a_newcomer_takes_the_row(channel):
    host, frames = ZoneHost(Arena(wolves=[]).zone), []
    host.join(1, "ada", frames.append)
    bob = host.join(3, "bob", lambda _: None)
    host.tick()
    arguments = {"text": "bye"} | ({"target": 1} if channel == "whisper" else {})
    host.queue_command(bob, 0, read_request(channel, arguments))
    host.leave(bob)
    host.join(5, "eve", lambda _: None)
    host.tick()
    assert ["said", 3, "bye", channel, "bob"] in msgpack.unpackb(frames[-1])[5]
