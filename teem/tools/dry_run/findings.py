"""What a patch would do to one character."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from server.sim.characters.compatibility import partition_variables
from server.sim.characters.renaming import RenameLog, update_names
from server.sim.data.character import Character
from server.sim.data.instances import zone_in_key
from server.sim.template.zone_template import ZoneTemplate
from teem.tools.dry_run.report import Fate, Finding
from teem.tools.dry_run.stored_names import StoredNames
from world.content.resolved.engine_variables import (
    QUEST_COUNT,
    QUEST_PROGRESS,
    QUESTS_DONE,
    WATCHED_QUEST_COUNT,
)
from world.content.resolved.namespaces import MOBS, TIMERS
from world.content.specs.world import WorldSpec
from world.core.constants import PLAYER_KIND
from world.core.containers import ItemContainer
from world.core.values import ValueType, string_id
from world.parsing.diagnostics import KeyPath

_QUEST_VARIABLES = QUEST_PROGRESS, QUESTS_DONE, QUEST_COUNT, WATCHED_QUEST_COUNT
_NOUNS = {"vars": "variable", "abilities": "ability", "classes": "class", "properties": "property"}
_PROPERTY_KEY = re.compile(r"(.+)#[0-9]+\.(.+)")


class CharacterInspector:
    def __init__(self, template: ZoneTemplate, names: StoredNames, now: float) -> None:
        """`now` is the real time, in seconds since 1970."""
        self._template, self._spec, self._names, self._now = template, template.spec, names, now
        self._effects, self._abilities = (
            set(map(string_id, each)) for each in (self._spec.effects, self._spec.abilities)
        )
        self._facts = set(map(string_id, template.compiler.symbols.facts))
        variables = template.roster[PLAYER_KIND].variables.values()
        self.has_containers = any(each.value_type is ValueType.CONTAINER for each in variables)
        self._mobs = {each.name: each for each in template.roster if each.keys[:1] == MOBS}

    def renames(self, whole: Character) -> Iterator[Finding]:
        renames = self._template.renames
        if renames := renames.undoing(whole.renames) if whole.renames else renames:
            declared = self._template.roster[PLAYER_KIND].variables
            update_names(whole, log := RenameLog(renames), declared)
            for (path, old), new in log.asked.items():
                if old != new and path == TIMERS:
                    yield Finding(Fate.RENAMED, self._names.timer(int(old)))
                elif old != new:
                    what = describe_rename(path, self._names.name(old), self._names.name(new))
                    yield Finding(Fate.RENAMED, what)

    def losses(self, saved: Character) -> Iterator[Finding]:
        """Yield what a login would drop. The character must have its current names."""
        for what in (*self._lost_places(saved), *self._lost_state(saved)):
            yield Finding(Fate.LOST, what)
        for name, _ in saved.abilities:
            if name not in self._abilities:
                yield Finding(Fate.LOST, f"learnt ability {self._names.name(name)}")
        for name, _ in saved.mind.get("facts", ()):
            if name not in self._facts:
                yield Finding(Fate.LOST, f"fact {self._names.name(name)}")
        yield from self._of_quests(saved)
        for summon in (each for each in saved.summons if each["mob"] in self._mobs):
            has, declared = Character(**summon["has"]), self._mobs[summon["mob"]].variables
            for name in partition_variables(has, declared, (), self._spec)[1]:
                yield Finding(Fate.LOST, f"variable {name!r} of the summon {summon['mob']!r}")

    def set_aside(self, before: Character, after: Character) -> Iterator[Finding]:
        """Compare a character's set-aside data before a login and after it."""
        was, stays = self._holdings(before), self._holdings(after)
        for what, (count, is_counted) in stays.items():
            earlier = was.get(what, (0, False))[0]
            fate = Fate.SET_ASIDE if count > earlier else Fate.STILL_ASIDE
            yield Finding(fate, what, (count - earlier if count > earlier else count) * is_counted)
        for what in was.keys() - stays.keys():
            yield Finding(Fate.RESTORED, what, was[what][0] * was[what][1])

    def stranded_items(self, migrated: Character) -> Iterator[Finding]:
        """Yield the items that stay in a character's containers, but cannot be taken out."""
        for name, value in migrated.variables.items():
            for item, count in undefined_items(value, self._spec).items():
                yield Finding(Fate.SET_ASIDE, f"item {item!r} in {name!r}", count)

    def _of_quests(self, saved: Character) -> Iterator[Finding]:
        logs = (saved.variables.get(each) for each in (QUEST_PROGRESS, QUESTS_DONE))
        for key, progress in (pair for log in logs if log for pair in log["map"]):
            name, _, step = key.partition("\t")
            if (quest := self._spec.quests.get(name)) is None:
                yield Finding(Fate.SET_ASIDE, f"quest {name!r}")
            elif step and progress and step not in quest.step_names:
                goal = " ".join(step.split("\t")[:2]).strip()
                yield Finding(Fate.LOST, f"progress at the step `{goal}` of the quest {name!r}")

    def _holdings(self, aside: Character) -> dict[str, tuple[int, bool]]:
        """Return how many of each thing there are, and whether that is worth showing."""
        counted = Counter({f"item {name!r}": count for name, count in aside.items.items()})
        counted.update(f"item {each['item']!r}" for each in aside.singles)
        counted.update(f"summon {each['mob']!r}" for each in aside.summons)
        others = Counter(
            _describe_value(key.rstrip("~"))
            for key, value in aside.variables.items()
            if not (self._names.is_default(key, value) or key in _QUEST_VARIABLES)
        )
        found = {what: (count, True) for what, count in counted.items()}
        return found | {what: (count, False) for what, count in others.items()}

    def _lost_places(self, saved: Character) -> Iterator[str]:
        spec = self._spec
        if saved.zone and (zone := zone_in_key(saved.zone, spec.zones)) not in spec.zones:
            yield f"position in the zone {zone!r}"
        if saved.class_name and saved.class_name not in spec.classes:
            yield f"class {saved.class_name!r}"
        for zone, until in saved.lockouts.items():
            if until > self._now and zone not in spec.private_zones:
                yield f"lockout from {zone!r}"
        for each in saved.singles:
            if (
                each["slot"]
                and (item := spec.items.get(each["item"]))
                and item.slot != each["slot"]
            ):
                yield f"wearing {each['item']!r} in the slot {each['slot']!r}"

    def _lost_state(self, saved: Character) -> Iterator[str]:
        template = self._template
        for name in (each["name"] for each in saved.effects):
            if name not in self._effects:
                yield f"effect {self._names.name(name)}"
        for name in (each["name"] for each in saved.timers):
            if template.renamed_timers.get(name, name) not in template.timer_names:
                yield self._names.timer(name)
        for name in saved.cooldowns.keys() - self._spec.abilities.keys():
            yield f"cooldown of the ability {name!r}"


def undefined_items(value: Any, spec: WorldSpec) -> dict[str, int]:
    """Return the items in a saved container that the world lacks. Any other value has none."""
    if not (isinstance(value, dict) and "container" in value):
        return {}
    counts = ItemContainer(**value["container"]).counts
    return {item: count for item, count in counts.items() if item not in spec.items}


def describe_rename(path: KeyPath, old: str, new: str) -> str:
    noun = _NOUNS.get(str(path[-1])) or str(path[-1]).removesuffix("s")
    is_owned = len(path) > 2  # as the variables of a mob, or the values of a variable
    return (f"{path[-2]}'s " if is_owned else "") + f"{noun} {old} to {new}"


def _describe_value(key: str) -> str:
    if found := _PROPERTY_KEY.fullmatch(key):
        return f"property {found[2]!r} of {found[1]!r}"
    name, _, limit = key.partition(">")
    return f"variable {name!r}" + f", as far as it is over {limit}" * bool(limit)
