"""A world whose names and texts are awkward in generated code."""

WORLD = r'''
name: 'Odd */ """ world'
scripts: [tricks.py]
modules: [mail]
items: {coin: {}, stew: {}, iron sword: {}, iron_sword: {}, "9 \"lives\\": {}, épée: {}}
player:
  items: {coin: 5}
  vars:
    mana: {default: 50, seen_by: owner}
    mood: {default: calm, one_of: [calm, cross], seen_by: everyone}
    func: {default: true, seen_by: owner}
    secret: 7
    laps: {type: list, of: number, seen_by: owner}
commands:
  craft:
    help: "Make it. */ \"\"\" \\\nprint(1)"
    args:
      count: {type: whole, default: 2}
      recipe: {type: item, one_of: [stew]}
    do: exchange(create(recipe, count)); mana -= 5; send(self, crafted, what=recipe, many=count)
  free: {args: {var: text, str: truth}, do: 'send(self, crafted, what=coin, signal=var)'}
  list: {do: trick()}
zones:
  yard:
    map: {size: [20, 20]}
    vars: {weather: {default: fair, seen_by: everyone}}
    triggers: {greet: {event: joined, do: "send(source, greeted, at=point(1, 2))"}}
'''
SCRIPT = """
from teem import action


@action
def trick(mob):
    mob.send(mob, "tricked", cards=[1, 2])
"""


def write_awkward_world(folder):
    folder.mkdir()
    (folder / "world.yaml").write_text(WORLD, "utf-8")
    (folder / "tricks.py").write_text(SCRIPT)
    return folder
