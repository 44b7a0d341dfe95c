"""The names that a whole world defines."""

import ast
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass

from ai.compiler.parser import (
    BrainError,
    head_name,
    parse_expression,
    parse_statements,
    split_owner,
)
from ai.core.vocabulary import WordFlag
from ai.expressions.terms.dispatch import TERMS
from ai.scripting.loader import Scripts
from world.content.loader import World
from world.content.resolved.inheritance import ResolvedBrain, mob_descendants
from world.content.resolved.kinds import KindEntry
from world.content.specs.squads import FORMATIONS
from world.content.specs.variables import BUILT_IN_STATS
from world.content.specs.world import WorldSpec
from world.core.collections import DataType
from world.core.outcomes import EXPLANATIONS, ZONE_REFUSALS, zone_refusal
from world.core.roles import Role
from world.core.values import ValueType
from world.parsing.diagnostics import KeyPath


@dataclass(frozen=True)
class SymbolTable:
    # Timers, signals, messages and cues are not listed, since they may have any name.
    names: dict[ValueType, Collection[str]]
    variables: dict[str, set[ValueType]]  # of every kind and brain
    zone_variables: dict[str, ValueType]
    collections: dict[str, set[DataType]]  # the variables that are collections or containers
    stats: set[str]  # the variables that are stats
    # The allowed texts of each variable that has a `one_of` everywhere it is declared.
    choices: dict[str, list[str]]
    properties: dict[str, ValueType]  # of any item
    facts: set[str]  # that any entity may hold
    zone_facts: set[str]
    given_facts: set[str]  # that one mob asserts on another
    descendants: dict[str, list[str]]  # by mob: those that extend it, directly or not
    scripts: Scripts
    spec: WorldSpec  # for its records, rankings, transactions and channels
    is_shipped: Callable[[KeyPath], bool]


def build_symbol_table(world: World, scripts: Scripts) -> SymbolTable:
    spec, zone_defs = world.spec, (*world.zones.values(), *world.scenarios.values())
    entries, features = world.kinds, [zone_def.map.features for zone_def in zone_defs]
    controllers = [each for each in entries if each.role is Role.CONTROLLER]
    variables: dict[str, set[ValueType]] = {}
    collections: dict[str, set[DataType]] = {}
    for declared in (
        *(each.variables for each in entries),
        *(b.vars for b in world.brains.values()),
    ):
        for name, variable in declared.items():
            variables.setdefault(name, set()).add(variable.value_type)
            if variable.value_type.is_collection:
                collections.setdefault(name, set()).add(variable.data_type)
    in_brains = [each for brain in world.brains.values() for each in asserted_facts(brain)]
    for owner, name in _facts_outside_brains(world):
        in_brains.append((owner or "another", name))  # any body may speak a dialogue
    in_zones = [
        each for entry in controllers if entry.brain for each in asserted_facts(entry.brain)
    ]
    for scenario in spec.scenarios.values():
        in_zones += [each for step in scenario.steps for each in _facts_in_actions(step.do or "")]
    everywhere, owned = (
        in_brains + in_zones,
        [brain_symbols(each) for each in world.brains.values()],
    )
    return SymbolTable(
        names={
            ValueType.ITEM: spec.items,
            ValueType.ABILITY: spec.abilities,
            ValueType.EFFECT: spec.effects,
            ValueType.KIND: dict.fromkeys(each.name for each in world.bodies),
            ValueType.STATE: dict.fromkeys(
                state.name for brain in world.brains.values() for state in brain.root.walk()
            ),
            ValueType.REGION: dict.fromkeys(
                name for zone_def in zone_defs for name in zone_def.regions
            ),
            ValueType.DOOR: dict.fromkeys(name for each in features for name in each.doors),
            ValueType.TERRAIN: dict.fromkeys(name for each in features for name in each.terrain),
            ValueType.LAYER: spec.influence,
            ValueType.REASON: dict(zone_refusal(each, "that zone") for each in ZONE_REFUSALS)
            | {each.reason: each.text for each in EXPLANATIONS}
            | spec.refusals,
            ValueType.DIALOGUE: spec.dialogues,
            ValueType.SLOT: spec.slots,
            ValueType.ROUTE: dict.fromkeys(
                name for zone_def in zone_defs for name in zone_def.patrols
            ),
            ValueType.ROLE: dict.fromkeys(
                m.role for each in spec.squads.values() for m in each.members if m.role
            ),
            ValueType.FORMATION: FORMATIONS,
            **{
                of_type: dict.fromkeys(name for each in owned for name in each[of_type])
                for of_type in (ValueType.SEARCH, ValueType.GOAL, ValueType.NETWORK)
            },
            ValueType.GAME: scripts.games,
            ValueType.VARIABLE: dict.fromkeys([*variables, *BUILT_IN_STATS]),
            ValueType.ZONE: world.zones,
            ValueType.INSTANCE: spec.private_zones,
            ValueType.CLASS: spec.classes,
            ValueType.QUEST: spec.quests,
            ValueType.SHOP: spec.shops,
        },
        variables=variables,
        collections=collections,
        zone_variables={n: v.value_type for each in controllers for n, v in each.variables.items()},
        stats={name for each in entries for name in each.stats.stats},
        choices=_variable_choices(entries),
        properties={n: t for item in spec.items.values() for n, t in item.property_types.items()},
        facts={name for _, name in everywhere},
        zone_facts={name for owner, name in everywhere if owner == "zone"}
        | {name for owner, name in in_zones if not owner},
        given_facts={name for owner, name in everywhere if owner not in ("", "zone")},
        descendants=mob_descendants(spec.mobs),
        scripts=scripts,
        spec=spec,
        is_shipped=world.sources.is_shipped,
    )


def brain_symbols(brain: ResolvedBrain) -> dict[ValueType, Collection[str]]:
    return {
        ValueType.SEARCH: brain.searches,
        ValueType.GOAL: brain.goals,
        ValueType.NETWORK: brain.networks,
    }


def all_mob_variables(world: World) -> dict[str, ValueType]:
    return {
        name: variable.value_type
        for entry in world.kinds
        for name, variable in entry.variables.items()
        if entry.role is Role.MOB
        and (name not in TERMS or WordFlag.SHADOWABLE in TERMS[name].flags)
    }


def _variable_choices(entries: list[KindEntry]) -> dict[str, list[str]]:
    declared = [each for entry in entries for each in entry.variables.items()]
    free, found = (
        {name for name, variable in declared if not variable.one_of},
        dict[str, list[str]](),
    )
    for name, variable in declared:
        if name not in free:
            found[name] = list(dict.fromkeys([*found.get(name, ()), *variable.one_of]))
    return found


def asserted_facts(brain: ResolvedBrain) -> Iterator[tuple[str, str]]:
    """Yield the owner and name of each fact that a brain asserts, which is what declares a fact.

    The owner is the word before the dot, or "" if there is none.
    """
    for inference, _ in brain.infer:
        for text in inference.assert_:
            with suppress(BrainError):
                yield from _fact_in_node(parse_expression(text))
    for operator, _ in brain.operators.values():
        for owner, name in _facts_in_actions(operator.do):
            yield owner or ("another" if operator.by else ""), name
    for network, _ in brain.networks.values():
        for output in network.choices.values():
            yield from _facts_in_actions(output.do)
    for state in brain.root.walk():
        texts = [each.value for each in (state.enter, state.exit) if each]
        for rule, _ in state.rules:
            texts += [rule.do or "", *(choice.do for choice in rule.choose)]
        for text in texts:
            yield from _facts_in_actions(text)


def _facts_outside_brains(world: World) -> Iterator[tuple[str, str]]:
    """Yield the facts asserted by the players' rules, commands, dialogues and patrol points."""
    spec, players = world.spec, world.bodies[0].brain
    yield from asserted_facts(players) if players else ()
    pages = [page for dialogue in spec.dialogues.values() for page in dialogue.values()]
    texts = [each.do for page in pages for each in page.choices] + [page.do for page in pages]
    texts += [each.do for command in spec.commands.values() for each in command.rules]
    zone_defs = *world.zones.values(), *world.scenarios.values()
    texts += [stop.do for s in zone_defs for each, _ in s.patrols.values() for stop in each.points]
    texts += [command.do for command in spec.commands.values()]
    texts += [text for each in spec.transactions.values() for text in each.texts]
    texts += [text for each in spec.quests.values() for text in (each.on_take, each.on_finish)]
    texts += [step.on_start for each in spec.quests.values() for step in each.steps]
    for text in texts:
        yield from _facts_in_actions(text or "")
    for migration in spec.migrations.values():
        for text in (migration.do or "", *(each.do for each in migration.rules)):
            # A migration may retract a fact that nothing asserts any longer.
            yield from _facts_in_actions(re.sub(r"\bretract\(", "assert(", text))


def _facts_in_actions(actions: str) -> Iterator[tuple[str, str]]:
    with suppress(BrainError):
        for statement in parse_statements(actions) if "assert" in actions else ():
            if isinstance(statement, ast.Assert):
                yield from _fact_in_node(statement.test)


def _fact_in_node(node: ast.expr) -> Iterator[tuple[str, str]]:
    owner, fact = split_owner(node)
    if name := head_name(fact):
        yield ("" if owner is None else head_name(owner) or "another"), name
