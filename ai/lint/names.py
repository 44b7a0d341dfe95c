"""Checks of names that rules or clients could not use, and of names that nothing matches."""

import keyword
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from ai.compiler.symbols.scope import UNEQUAL_TEXTS, Usage
from ai.scripting.loader import Scripts
from world.content.checks.command_overrides import describe_clash
from world.content.loader import World
from world.core.values import ValueType
from world.parsing.diagnostics import KeyPath, did_you_mean
from world.parsing.findings import Findings


def check_names(world: World, scripts: Scripts) -> None:
    """Report names that rules cannot write, and commands that clash with built-in ones.

    A name that something other than a rule can use gets at most a warning.
    """
    findings, used_elsewhere = world.findings, set(_used_outside_rules(world))
    for keys, what in _declared_names(world):
        name = str(keys[-1])
        if (problem := _name_problem(name)) is None:
            continue
        message = f"{name!r} {problem}, so rules could not use this {what}; pick another name"
        if what != "property" and name not in used_elsewhere and not _is_quoted_in(scripts, name):
            findings.add(keys, message)
        elif keyword.iskeyword(name):
            findings.warn(keys, message)
    _check_parameters_are_used(world)
    for name, command in world.spec.commands.items():
        if name == "choose" and not world.spec.dialogues:
            continue  # without dialogues, the built-in `choose` is never needed
        keys, built_in = ("commands", name), world.built_in_commands.get(name)
        clash = (
            built_in and not findings.has_gap_in(keys) and describe_clash(name, built_in, command)
        )
        if built_in and clash:
            (findings.add if built_in.is_reserved else findings.warn)(keys, clash)


def check_comparisons(usages: Iterable[Usage], findings: Findings) -> None:
    for each in usages:
        if each.word == UNEQUAL_TEXTS:
            fix = "a variable is written without quotes"
            findings.add(each.keys, f"the texts {each.name} can never be equal; {fix}")


def _check_parameters_are_used(world: World) -> None:
    """Warn of a parameter that is written only once, as a misspelt one of a module's is."""
    params = world.spec.params
    written = str(world.sources.data) if params else ""
    words = Counter(re.findall(r"\\[nt]|\w+", written))  # an escape is no part of the next word
    for name in (each for each in params if words[each] == 1):
        hint = did_you_mean(name, params.keys() - {name})
        world.findings.warn(("params", name), f"no rule uses the parameter {name!r}{hint}")


def _name_problem(name: str) -> str | None:
    if keyword.iskeyword(name) or name in ("true", "false"):
        return "is a reserved word"
    if name.startswith("_"):
        return "begins with an underscore"
    return None if name.isidentifier() else "is not one word"


def _is_quoted_in(scripts: Scripts, name: str) -> bool:
    return scripts.may_reference(f'"{name}"') or scripts.may_reference(f"'{name}'")


def _declared_names(world: World) -> Iterator[tuple[KeyPath, str]]:
    """Yield the key path of each name that rules write unquoted, with a noun for what it names."""
    spec, zone_defs = world.spec, (*world.zones.values(), *world.scenarios.values())
    owners: dict[KeyPath, object] = {("player",): spec.player}
    for section in ("mobs", "brains", "items", "projectiles", "squads"):
        owners |= {(section, name): each for name, each in getattr(spec, section).items()}
    owners |= {keys: each for zone_def in zone_defs for each, keys in zone_def.settings}
    owners |= {keys: each for zone_def in zone_defs for each, keys in zone_def.actors.values()}
    words = {"vars": "variable", "stats": "stat", "needs": "need", "properties": "property"}
    words |= {"beliefs": "belief", "fuzzy": "fuzzy value", "actors": "actor"}
    yield from ((("params", name), "parameter") for name in spec.params)
    for keys, owner in owners.items():
        for key, what in (words | ({"params": "parameter"} if keys[0] == "brains" else {})).items():
            names = getattr(owner, key, None)
            for name in names if isinstance(names, dict) else ():
                if what != "actor" or name.isidentifier():  # reported by check_scenario
                    yield (*keys, key, name), what


def _used_outside_rules(world: World) -> Iterator[str]:
    """Yield the names that clients, costs, bounds, modifiers, needs and traits use."""
    spec = world.spec
    for entry in world.kinds:
        yield from (*getattr(entry.stats, "needs", ()), *getattr(entry.stats, "traits", ()))
        for name, variable in entry.variables.items():
            yield from [name] * (variable.seen_by != "nobody")
            yield from (each for each in variable.bounds.values() if isinstance(each, str))
    for ability in spec.abilities.values():
        yield from ability.cost
    for each in (*spec.items.values(), *spec.effects.values()):
        yield from (*each.adds, *each.multiplies)


def check_unmatched_names(
    usages: list[Usage], in_scenarios: str, scripts: Scripts, findings: Findings
) -> None:
    """Report timers, signals, facts and squad messages that are only set or only read.

    They are declared by use, so a misspelt name shows as a use with no counterpart.
    """

    def unmatched(of_type: ValueType, word: str, by_that_word: bool) -> Iterator[tuple[Usage, str]]:
        named = [each for each in usages if each.type is of_type]
        partners = sorted({each.name for each in named if (each.word == word) != by_that_word})
        for each in named:
            is_used = (
                each.name in partners
                or scripts.may_reference(each.name)
                or each.name in in_scenarios
            )
            if (each.word == word) == by_that_word and not is_used:
                yield each, f"{each.name!r}{did_you_mean(each.name, partners)}"

    for usage, name in unmatched(ValueType.TIMER, "start_timer", False):
        if "?" in name or not findings.faults:  # an invalid line may be what starts it
            findings.add(usage.keys, f"nothing starts the timer {name}")
    tested = sorted({each.name for each in usages if each.word == "test"})
    for each in () if findings.faults else usages:
        is_read = (
            each.name in tested or scripts.may_reference(each.name) or each.name in in_scenarios
        )
        if each.word == "assert" and each.type is ValueType.FACT and not is_read:
            findings.warn(
                each.keys, f"nothing tests the fact {each.name!r}{did_you_mean(each.name, tested)}"
            )
    for lack, unanswered in (
        ("listens for the signal", unmatched(ValueType.SIGNAL, "signal", True)),
        ("sends the signal", unmatched(ValueType.SIGNAL, "signal", False)),
        ("tells", unmatched(ValueType.NEWS, "tell", False)),
    ):
        for usage, name in unanswered:
            findings.warn(usage.keys, f"nothing {lack} {name}")
