"""A world with every sort of thing that is saved by name, and a patch that renames them all."""

import re

from tests.support.yaml_worlds import baked_yaml

WORLD = """
name: Patch
slots: [hand]
influence: {danger: {half_life: 0}}
player:
  abilities: [smash]
  teachable: [zap]
  stats: {might: {default: 5}}
  vars:
    gold: {default: 0}
    quest: {default: open, one_of: [open, taken]}
    wish: {type: item}
    rung: 0
    gifts: 0
  rules:
    - {event: joined, once: true, do: gold += 1}
    - {name: welcome, event: joined, once: true, do: gifts += 1}
    - {event: timer(egg), when: hero, do: rung += 1}
classes: {fighter: {}, mage: {health: 150}}
abilities:
  smash: {range: 30, damage: 1, cooldown: 500}
  zap: {range: 30, damage: 1}
effects: {blessed: {duration: 900, adds: {might: 100}}}
items:
  sword: {slot: hand, properties: {edge: 1}}
  pelt: {lasts: 900}
commands:
  earn:
    cooldown: 800
    do:
      - exchange(create(sword), create(pelt, 9))
      - equip(sword); worn(hand).edge = 7; gold += 500; might += 10; quest = "taken"; wish = pelt
      - learn(zap); apply(blessed); assert(hero); start_timer(egg, 5); lock_out(crypt, 9000)
      - summon(imp); drop(pelt, 2)
  stir:
    do:
      - signal(wake, zone.nearest(mobs, it.kind == wolf)); zone.tolls += 3
      - open_door(gate); mark(danger, 5)
  hit: {do: "cast(smash, zone.nearest(mobs, it.kind == wolf))"}
  down: {do: send_to_zone(crypt)}
  up: {do: leave_instance()}
mobs:
  imp: {speed: 0, items: {pelt: 1}, vars: {mood: {default: 0}}, brain: imp}
  wolf: {speed: 0, brain: wolf, vars: {howls: {default: 0}}}
brains:
  imp: {enter: mood += 4}
  wolf:
    states:
      idle: {rules: [{event: signal(wake), do: goto(alert)}]}
      alert: {enter: "howls += 1; exchange(create(pelt, 3)); wait(900)"}
zones:
  town:
    map: {size: [30, 10], doors: {gate: {rect: [20, 0, 1, 10]}}}
    entry: [5, 5]
    vars: {tolls: {default: 0}}
    regions: {square: {rect: [0, 0, 10, 10]}}
    triggers:
      greet: {event: joined, once: true, do: tolls += 100}
      count: {event: entered(square), do: tolls += 0}
    spawns: [{mob: wolf, at: [9, 5]}]
  crypt:
    instance: {per: party}
    map: {size: [30, 10]}
    entry: [6, 5]
"""
DECLARED = {
    **{"sword": "blade", "pelt": "hide", "gold": "crowns", "might": "brawn", "quest": "errand"},
    **{"smash": "bash", "zap": "shock", "blessed": "holy", "mage": "wizard", "earn": "work"},
    **{"imp": "sprite", "wolf": "warg", "mood": "temper", "howls": "cries", "alert": "wary"},
    **{"tolls": "fees", "greet": "hail", "danger": "peril", "town": "city", "crypt": "tomb"},
}
UNDECLARED = {
    **{"hand": "fist", "edge": "bite", "taken": "active", "hero": "champion", "egg": "bell"},
    **{"gate": "portcullis", "square": "plaza", "welcome": "greeting"},
}
FORMER_NAMES = """
was:
  slots: {fist: hand}
  properties: {bite: edge}
  values: {errand: {active: taken}}
  facts: {champion: hero}
  timers: {bell: egg}
  doors: {portcullis: gate}
  regions: {plaza: square}
"""


def rename_all(text):
    names = DECLARED | UNDECLARED
    return re.sub(r"\w+", lambda word: names.get(word[0], word[0]), text)


def _with_was(text):
    declarations, brains = text.split("brains:\n  sprite:")
    text = declarations + "brains:\n  BRAIN:" + brains.replace("\n  warg:", "\n  BRAIN2:")
    for old, new in DECLARED.items():
        text, count = re.subn(rf"\b{new}: {{(?!active)", f"{new}: {{was: {old}, ", text, count=1)
        if not count:
            text, count = re.subn(rf"\n  {new}:\n", f"\n  {new}:\n    was: {old}\n", text)
        assert count == 1, new
    text = text.replace("BRAIN2", "warg").replace("BRAIN", "sprite")
    return text.replace("name: greeting", "name: greeting, was: welcome") + FORMER_NAMES


RENAMED = _with_was(rename_all(WORLD))
WAYS = ["leave", "reload", "stop", "crash"]


def before(*edits):
    return baked_yaml(WORLD, *edits)


def after(*edits):
    return baked_yaml(RENAMED, *edits)


async def patch(start, run, how, templates):
    """Return a server that runs the patched world, with Ann in it."""
    if how == "reload":
        run.server.reload(templates)
    else:
        if how == "leave":
            run.leave("ann")
        await (run.stop() if how == "stop" else run.save(every_zone=True))
        run = await start(templates)
    await run.join("ann")
    return run


async def log_in_again(run):
    run.leave("ann")
    return await run.join("ann")


async def set_aside(run):
    """Return what is stored for Ann but does not fit. She is logged out to find it."""
    character = run.server.registry.by_name("ann").client.character
    run.leave("ann")
    return (await run.server.autosave.find(character)).aside
