"""Checks of a world's gameplay declarations: variables, equipment, commands and dialogues."""

import keyword
import re
from collections.abc import Iterable
from itertools import takewhile

from world.content.checks.command_arguments import allowed_names, argument_error
from world.content.resolved.engine_variables import is_engine_variable
from world.content.resolved.kinds import KindEntry
from world.content.specs.abilities import HEALTH_COST
from world.content.specs.commands import ArgumentSpec, TransactionSpec
from world.content.specs.creatures import MAX_ABILITIES, MobSpec
from world.content.specs.dialogues import START, PageSpec
from world.content.specs.effects import ModifierSourceSpec
from world.content.specs.items import ItemSpec
from world.content.specs.variables import (
    BUILT_IN_STATS,
    MAX_PUBLIC_VARIABLES,
    MAX_VARIABLES,
    VariableSpec,
)
from world.content.specs.world import WorldSpec
from world.core.outcomes import EXPLANATIONS, Outcome
from world.core.roles import Role
from world.core.values import MAX_INSTANCES_HELD, MAX_STACKS, ValueType
from world.parsing.diagnostics import KeyPath, unknown_name
from world.parsing.findings import Findings, Problems, check_known

_SHOWN_COLLECTIONS = (Role.PLAYER, "owner"), (Role.CONTROLLER, "everyone")


def check_declarations(spec: WorldSpec, kinds: list[KindEntry], findings: Findings) -> None:
    stats = [*BUILT_IN_STATS, *dict.fromkeys(name for each in kinds for name in each.stats.stats)]
    variables = {name for each in kinds for name in each.variables}
    problems = [*_check_properties(spec), *_check_refusals(spec)]
    for section in ("effects", "items"):
        for name, each in getattr(spec, section).items():
            problems += _check_modifiers(each, stats, variables, (section, name))
    for name, item in spec.items.items():
        for keys, message in check_known("slot", [item.slot], spec.slots, ("items", name, "slot")):
            problems.append((keys, f"{message} (the world lists them under `slots`)"))
    for name, command in spec.commands.items():
        problems += check_command(("commands", name), command, spec)
        problems += check_known("zone", command.zone, spec.zones, ("commands", name, "zone"))
    for name, pages in spec.dialogues.items():
        if not findings.has_gap_in(("dialogues", name)):
            problems += _check_dialogue(pages, ("dialogues", name))
    for keys, message in problems:
        findings.add(keys, message)
    for name in (name for name, text in spec.refusals.items() if re.search(r"\{.+\}", text)):
        findings.warn(
            ("refusals", name),
            "a refusal's braces are not filled in; to include values, use `send`",
        )
    check_kinds(spec, kinds, findings)


def check_kinds(spec: WorldSpec, kinds: Iterable[KindEntry], findings: Findings) -> None:
    """Check each kind's variables, items, needs and traits. An inherited error is reported once."""
    reported = set[tuple[KeyPath, str]]()
    for entry in kinds:
        if entry.role is not Role.PILE and not findings.has_gap_in(entry.keys):
            problems = *_check_variables(spec, entry), *_check_starting_items(spec, entry)
            for keys, message in (*problems, *_check_needs_and_traits(entry)):
                if (keys[-2:], message) not in reported:
                    findings.add(keys, message)
                reported.add((keys[-2:], message))


def _check_variables(spec: WorldSpec, entry: KindEntry) -> Problems:
    variables = {n: each for n, each in entry.variables.items() if not is_engine_variable(n)}
    stats = entry.stats.stats
    if len(variables) > MAX_VARIABLES and entry.role is not Role.CONTROLLER:
        limit = f"{MAX_VARIABLES} variables and stats, with its brain's"
        yield entry.keys, f"a body has at most {limit}; this one has {len(variables)}"
    if (count := len(entry.stats.abilities)) > MAX_ABILITIES:
        yield entry.keys, f"a body can have at most {MAX_ABILITIES} abilities in all, not {count}"
    public = sum(each.seen_by == "everyone" for each in variables.values())
    if public > MAX_PUBLIC_VARIABLES:
        limit = f"at most {MAX_PUBLIC_VARIABLES} of its variables are seen by everyone"
        yield entry.keys, f"{limit}, not {public}; change `seen_by` on the rest"
    for name in stats:
        if name in BUILT_IN_STATS:
            yield (*entry.keys, "stats", name), f"{name} is a stat already, and needs no declaring"
        elif name in entry.stats.vars or (entry.brain and name in entry.brain.vars):
            yield (*entry.keys, "stats", name), f"{name!r} is both a variable and a stat"
    for name, variable in variables.items():
        keys = (*entry.keys, "stats" if name in stats else "vars", name)
        yield from _check_bounds(name, variables, keys)
        if variable.seen_by == "owner" and entry.role is Role.CONTROLLER:
            yield keys, f"{name}: a zone has no owner, so it is seen by nobody or everyone"
        yield from check_default(variable, spec, keys)
        yield from _check_collection(variable, entry.role, spec, keys)


def _check_collection(
    variable: VariableSpec, role: Role, spec: WorldSpec, keys: KeyPath
) -> Problems:
    name = keys[-1]
    has_items = variable.type == "container" and variable.default
    if has_items and role is Role.PLAYER and spec.player.bind_items:
        yield keys, f"{name}: these items would not be bound; put them in the player's `items`"
    is_shown = variable.value_type.is_collection and variable.seen_by != "nobody"
    if is_shown and (role, variable.seen_by) not in _SHOWN_COLLECTIONS:
        message = "clients see a player's collection as its `owner`, and a zone's as `everyone`"
        yield keys, f"{name}: {message}; to show any other, `send` it"


def check_default(variable: VariableSpec, spec: WorldSpec, keys: KeyPath) -> Problems:
    """Check the items that a variable's default names."""
    of_type, default = variable.data_type, variable.default
    names = [default] if of_type.type is ValueType.ITEM and default is not None else []
    if of_type.type.is_collection and of_type.member.type is ValueType.ITEM:
        names += default or ()
    if of_type.type is ValueType.MAP and of_type.of is ValueType.ITEM:
        names += (default or {}).values()
    yield from check_known("item", map(str, names), spec.items, keys)


def _check_needs_and_traits(entry: KindEntry) -> Problems:
    if not isinstance(entry.stats, MobSpec):
        return
    numbers = [
        name for name, each in entry.variables.items() if each.value_type is ValueType.NUMBER
    ]
    for name in entry.stats.needs:
        if name in (*entry.stats.stats, *BUILT_IN_STATS) or name not in numbers:
            yield (
                (*entry.keys, "needs", name),
                f"{name!r} cannot be a need: a need must be a number variable, and not a stat",
            )
    for name in entry.stats.traits:
        if name not in (*numbers, *BUILT_IN_STATS):
            problem = unknown_name("variable or stat", name, [*numbers, *BUILT_IN_STATS])
            yield (*entry.keys, "traits", name), problem


def _check_bounds(name: str, variables: dict[str, VariableSpec], keys: KeyPath) -> Problems:
    for key, bound in variables[name].bounds.items():
        if not isinstance(bound, str):
            continue
        numbers = [n for n, each in variables.items() if each.value_type is ValueType.NUMBER]
        if bound not in numbers or bound == name:
            others = [each for each in numbers if each != name]
            yield (*keys, key), f"{key}: {unknown_name('variable or stat', bound, others)}"
        elif any(isinstance(each, str) for each in (variables[bound].min, variables[bound].max)):
            yield (*keys, key), f"{key}: {bound!r} is itself bounded by a variable"


def _check_starting_items(spec: WorldSpec, entry: KindEntry) -> Problems:
    stats, worn_in = entry.stats, dict[str, str]()
    held = [*stats.items.items(), *((name, 1) for name in stats.wears)]
    instances = sum(n for name, n in held if name in spec.items and spec.items[name].is_instanced)
    if instances > MAX_INSTANCES_HELD:
        limit = f"{MAX_INSTANCES_HELD} single items, not {instances}"
        yield (*entry.keys, "items"), f"a body holds at most {limit}"
    if stats.wears and len(dict(held)) > MAX_STACKS:
        limit = f"{MAX_STACKS} different items, not {len(dict(held))}"
        yield (*entry.keys, "wears"), f"a body holds at most {limit}"
    for name in (each for each in stats.wears if each in spec.items):
        slot = spec.items[name].slot
        if slot is None:
            yield (*entry.keys, "wears"), f"{name!r} has no `slot`, so it cannot be worn"
        elif slot in worn_in:
            yield (*entry.keys, "wears"), f"{worn_in[slot]!r} and {name!r} are both for the {slot}"
        worn_in[slot or ""] = name
    for ability in (each for each in stats.abilities if each in spec.abilities):
        for name in spec.abilities[ability].cost:
            variable, keys = entry.variables.get(name), ("abilities", ability, "cost", name)
            if variable is None and name not in (*spec.items, HEALTH_COST):
                problem = unknown_name(
                    "variable or item", name, [*entry.variables, *spec.items, HEALTH_COST]
                )
                yield keys, f"for {entry.name!r}: {problem}"
            elif variable and (name in stats.stats or variable.value_type is not ValueType.NUMBER):
                yield keys, f"for {entry.name!r}: only a number under `vars` can be spent"


def _check_modifiers(
    modifying: ModifierSourceSpec, stats: list[str], variables: set[str], keys: KeyPath
) -> Problems:
    properties = modifying.properties if isinstance(modifying, ItemSpec) else {}
    numbers = [name for name, value in properties.items() if type(value) in (int, float)]
    for key in ("adds", "multiplies"):
        for name, amount in getattr(modifying, key).items():
            if name in variables and name not in stats:
                yield (*keys, key, name), f"only a stat can be modified: move {name!r} to `stats`"
            elif name not in stats:
                yield (*keys, key, name), unknown_name("stat", name, stats)
            if isinstance(amount, str) and not isinstance(modifying, ItemSpec):
                yield (*keys, key, name), f"{name}: should be a number, not {amount!r}"
            elif isinstance(amount, str) and amount not in numbers:
                yield (
                    (*keys, key, name),
                    unknown_name("number among its properties", amount, numbers),
                )


def _check_properties(spec: WorldSpec) -> Problems:
    first: dict[str, tuple[str, ValueType]] = {}
    for item, fields in spec.items.items():
        for name, of_type in fields.property_types.items():
            other, its_type = first.setdefault(name, (item, of_type))
            if its_type is not of_type:
                wanted = its_type.value.removesuffix(" in quotes")
                yield ("items", item, "properties", name), f"in {other!r}, {name} is {wanted}"


def _check_refusals(spec: WorldSpec) -> Problems:
    for outcome in EXPLANATIONS:
        # Only the reasons up to CHANGED are reserved. An existing world may declare a later one as
        # its own.
        if outcome.reason in spec.refusals and outcome <= Outcome.CHANGED:
            yield ("refusals", outcome.reason), "this reason is built in, and `refuse` can give it"


def check_command(keys: KeyPath, command: TransactionSpec, spec: WorldSpec) -> Problems:
    names = [(*keys, key, each) for key in ("args", "let") for each in getattr(command, key)]
    for word, at in ((str(each[-1]), each) for each in (keys, *names)):
        if not word.isidentifier() or word.startswith("_"):
            yield at, f"{word!r} should be one word, so that rules and scenarios can use it"
        elif keyword.iskeyword(word):
            yield at, f"{word!r} is a reserved word, so rules could not use it; pick another"
    for word, argument in command.args.items():
        at, known = (*keys, "args", word), allowed_names(argument, spec)
        if known is not None:
            yield from check_known(
                argument.value_type.noun, argument.one_of, known, (*at, "one_of")
            )
        if argument.default is not None and (problem := _problem_with_default(argument, spec)):
            yield (*at, "default"), f"default: {problem}"


def _problem_with_default(argument: ArgumentSpec, spec: WorldSpec) -> str | None:
    if argument.type in ("entity", "place", "character"):
        return None if argument.default == "nobody" else "for this type it can only be nobody"
    if argument.type == "door":
        return "a door argument cannot have a default"
    is_name = allowed_names(argument, spec) is not None
    return argument_error(argument, str(argument.default) if is_name else argument.default, spec)


def _check_dialogue(pages: dict[str, PageSpec], keys: KeyPath) -> Problems:
    openings = len(list(takewhile(lambda page: page.when, pages.values()))) + 1
    pending, reached = list(pages)[:openings], set[str]()
    for name, page in pages.items():
        for index, reply in enumerate(page.choices):
            for key in ("goto", "otherwise"):
                at = (*keys, name, "choices", index, key)
                if missing := list(check_known("page", [getattr(reply, key)], [*pages, START], at)):
                    pending = list(pages)  # any page may be the one that was meant
                    yield from missing
    while pending:
        if (name := pending.pop()) in pages and name not in reached:
            reached.add(name)
            pending += [
                n or "" for each in pages[name].choices for n in (each.goto, each.otherwise)
            ]
    for name, page in list(pages.items())[openings:]:
        blocker = f"{list(pages)[openings - 1]!r} comes first and has no `when`"
        if name not in reached:
            yield (*keys, name), f"page {name!r} is unreachable: {blocker}, and no goto leads here"
        elif page.when:
            yield (*keys, name, "when"), f"this `when` is never tried: {blocker}"
