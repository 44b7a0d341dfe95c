"""Finding formulas and actions that read a stat or variable from a kind that does not have it."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from ai.compiler.codegen.declarations.formulas import list_formulas
from ai.compiler.listing import BrainSource
from ai.compiler.parser import BrainError, head_name, match_name, parse_expression, split_owner
from ai.compiler.symbols.resolution import (
    find_variable,
    is_built_in,
    is_known,
    may_shadow,
    visible_routines,
)
from ai.compiler.symbols.scope import Scope
from ai.compiler.world_compiler import WorldCompiler
from world.content.resolved.kinds import KindEntry
from world.content.specs.abilities import AbilitySpec
from world.content.specs.brains import RuleSpec
from world.content.specs.variables import BUILT_IN_STATS
from world.core.constants import NONE
from world.core.roles import Role
from world.core.values import ValueType
from world.parsing.diagnostics import KeyPath

MAX_KINDS_LISTED = 5  # in one message

_PROPAGATING_TERMS = {"min", "max", "abs", "floor", "random", "one_of"}
_OWNERS = "it", "self", "victim", "source"
_KIND_EVENTS = {"victim": ("killed",), "source": ("kill",)}  # events that name its kind

StatRead = tuple[str, str]  # one of `_OWNERS` or an item, and the name that is read from it


def check_missing_stats(compiler: WorldCompiler) -> None:
    bodies = _concrete_kinds(compiler)
    _check_formulas(compiler, bodies)
    _check_actions(compiler, bodies)


def _check_formulas(compiler: WorldCompiler, bodies: list[KindEntry]) -> None:
    world, findings = compiler.world, compiler.world.findings
    lacking: defaultdict[tuple[KeyPath, StatRead, bool], dict[str, None]] = defaultdict(dict)
    for user in bodies:
        for keys, need in _formula_reads(compiler, user):
            whose, name = need
            if whose == "it":
                ability = world.spec.abilities[str(keys[1])]
                asked = _possible_targets(
                    user, ability, [e for e in bodies if name not in e.variables]
                )
            elif whose == "self":
                asked = iter([(user, True)] * (name not in user.variables))
            else:
                asked = iter(())
                if whose in world.spec.items and name not in world.spec.items[whose].properties:
                    findings.add(keys, f"{whose}.{name} is unknown: {whose!r} has no `{name}`")
            for other, is_certain in asked:
                lacking[keys, need, is_certain][other.name] = None
    for (keys, need, is_certain), kinds in lacking.items():
        if is_certain:
            findings.add(keys, _format_message(need, list(kinds)))
        elif (keys, need, True) not in lacking:
            findings.warn(keys, _format_message(need, list(kinds)))


def _check_actions(compiler: WorldCompiler, bodies: list[KindEntry]) -> None:
    """Report missing stats in actions: an error if the rule is unconditional, or else a warning."""
    listing, findings = compiler.listing, compiler.world.findings
    lacking: defaultdict[tuple[KeyPath, StatRead, bool], dict[str, None]] = defaultdict(dict)
    items = compiler.world.spec.items
    for user, brain in ((each, compiler.compile_brain(each)) for each in bodies):
        if brain == NONE:
            continue
        source, scope = listing.brain_sources[brain], compiler.formula_scope(user)
        rules = {
            each.keys: each.rule for each in map(listing.rule_sources.__getitem__, source.rules)
        }
        for _, statement, keys in map(listing.step_sources.__getitem__, source.steps):
            rule = next((rules[keys[:n]] for n in range(len(keys)) if keys[:n] in rules), None)
            guard = f"{rule.when or ''} {rule.while_ or ''}".strip() if rule else ""
            for whose, name in _action_reads(scope, statement):
                meant = _possible_kinds(whose, user, rule, bodies)
                names = [each.name for each in meant if name not in each.variables]
                if whose not in _OWNERS and name not in items[whose].properties:
                    names = [whose]
                if names and not re.search(rf"\b{name}\b|kind", guard):
                    is_certain = _is_unconditional(source, keys, guard)
                    lacking[keys, (whose, name), is_certain] |= dict.fromkeys(names)
    for (keys, need, is_certain), kinds in lacking.items():
        (findings.add if is_certain else findings.warn)(keys, _format_message(need, list(kinds)))


def _is_unconditional(source: BrainSource, keys: KeyPath, guard: str) -> bool:
    """Return whether the action is sure to run, with its failure unintended.

    A kind may never enter a given state, and a brain that handles `task_failed` may expect to fail.
    """
    expects_failure = any(each.word == "on task_failed" for each in source.usages)
    return not (guard or expects_failure or "states" in keys)


def _action_reads(scope: Scope, statement: ast.stmt) -> list[StatRead]:
    value = getattr(statement, "value", None)
    parts = [value] if value and not isinstance(statement, ast.Expr) else []
    if isinstance(statement, ast.Expr) and isinstance(value, ast.Call):
        is_message = head_name(value) in ("send", "note")  # these write an unknown number as null
        parts = [] if is_message else [*value.args, *(each.value for each in value.keywords)]
    with suppress(BrainError):
        return sorted(
            {need for each in parts for need in _expression_reads(scope, each, frozenset())}
        )
    return []


def _possible_kinds(
    owner: str, user: KindEntry, rule: RuleSpec | None, bodies: list[KindEntry]
) -> list[KindEntry]:
    """Return the kinds that `owner` is sure to be: `victim` in a `killed(wolf)` rule is a wolf."""
    if owner not in _KIND_EVENTS or rule is None:
        return [user] * (owner == "self")
    events = re.findall(r"""(\w+)\(\s*["']?([^"')]+)""", str(rule.event))
    kinds = [kind for event, kind in events if event in _KIND_EVENTS[owner]]
    return [each for each in bodies if each.keys[0] == "mobs" and each.name in kinds]


def _concrete_kinds(compiler: WorldCompiler) -> list[KindEntry]:
    """Return the player and mob kinds, except mobs that are only extended or are invalid."""
    world = compiler.world
    zone_defs = *world.zones.values(), *world.scenarios.values()
    used = {keys for zone_def in zone_defs for _, keys in zone_def.spawns()}
    usages = chain(compiler.listing.usages, *(e.usages for e in compiler.listing.brain_sources))
    used |= {("mobs", each.name) for each in usages if each.word in ("spawn", "summon")}
    bases = {("mobs", mob.extends) for mob in world.spec.mobs.values()}
    return [
        entry
        for entry in world.kinds
        if entry.role <= Role.MOB
        and (entry.keys in used or entry.keys not in bases)
        and not world.findings.has_gap_in(entry.keys)
    ]


def _formula_reads(compiler: WorldCompiler, user: KindEntry) -> Iterator[tuple[KeyPath, StatRead]]:
    for keys, text in list_formulas(compiler.world.spec, user):
        if not compiler.world.findings.has_error_in(keys):
            scope = compiler.formula_scope(user)
            with suppress(BrainError):
                needs = sorted(_expression_reads(scope, parse_expression(text), frozenset()))
                yield from ((keys, each) for each in needs)


def _expression_reads(scope: Scope, node: ast.expr, expanded: frozenset[str]) -> set[StatRead]:
    """Return the reads that would make the expression's value unknown if they were missing.

    A conditional that tests an entity may be a guard, so then only reads in both branches count.
    """
    params, parts = scope.params, list[ast.expr]()
    match node:
        case ast.Name(id=name) if isinstance(params.get(name), str) and name not in expanded:
            return _expression_reads(scope, parse_expression(params[name]), expanded | {name})
        case ast.IfExp(test=test, body=body, orelse=other):
            either = (
                _expression_reads(scope, body, expanded),
                _expression_reads(scope, other, expanded),
            )
            return either[0] | either[1] if _is_kind_independent(test) else either[0] & either[1]
        case ast.BinOp(left=left, right=right):
            parts = [left, right]
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            parts = [operand]
        case ast.Call(func=ast.Name(id=name), args=args) if name in _PROPAGATING_TERMS:
            parts = [] if name in visible_routines(scope) else args
        case _:
            return set(_direct_reads(scope, node))
    return {need for part in parts for need in _expression_reads(scope, part, expanded)}


def _is_kind_independent(test: ast.expr) -> bool:
    """Return whether a test uses only chance or what every body has, and so cannot guard by
    kind.
    """
    words = {each.id for each in ast.walk(test) if isinstance(each, ast.Name)}
    words |= {each.attr for each in ast.walk(test) if isinstance(each, ast.Attribute)}
    return words <= {"chance", "random", "it", "self", "health", "health_pct", "distance", "time"}


def _direct_reads(scope: Scope, node: ast.expr) -> Iterator[StatRead]:
    owner, rest = split_owner(node)
    name, symbols = head_name(rest) or "", scope.symbols
    whose = next((each for each in _OWNERS if is_built_in(scope, owner, each)), None)
    if name == "base" and isinstance(rest, ast.Call) and len(rest.args) == 1:
        stat = match_name(head_name(rest.args[0]) or "", symbols.variables)
        if stat and stat not in BUILT_IN_STATS and (whose or owner is None):
            yield whose or "self", stat
    elif whose and isinstance(rest, ast.Name) and may_shadow(scope, owner, name):
        variable = find_variable(scope, owner, name)
        if variable and variable[1] is ValueType.NUMBER:
            yield whose, variable[0]
    elif isinstance(owner, ast.Name) and not is_known(scope, owner.id):
        item = match_name(owner.id, symbols.names[ValueType.ITEM])
        if item and (known := match_name(name, symbols.properties)):
            yield item, known


def _possible_targets(
    user: KindEntry, ability: AbilitySpec, bodies: list[KindEntry]
) -> Iterator[tuple[KindEntry, bool]]:
    """Yield each kind that the ability can hit, and whether only chance could prevent that."""
    own, is_player = user.stats, user.role is Role.PLAYER
    for other in bodies:
        if _never_meet(user, other):
            continue
        theirs, is_itself = other.stats, other is user
        is_kin = own.faction is not None and own.faction == theirs.faction
        is_friend = is_kin and own.faction not in own.enemies
        if ability.on == "self" or ability.is_helpful:
            if is_itself or (is_friend and ability.on != "self"):
                yield other, is_itself and (is_player or ability.on == "self")
        elif not is_friend and not (is_itself and not is_kin):
            at_war = theirs.faction in own.enemies or own.faction in theirs.enemies
            if at_war or is_player or other.role is Role.PLAYER:
                yield other, at_war or (is_player and other.role is Role.MOB)


def _never_meet(one: KindEntry, other: KindEntry) -> bool:
    """Return whether two kinds never meet. An actor's kind meets only its own scenario's actors."""
    scenarios = [each.keys[:2] if each.keys[0] == "scenarios" else () for each in (one, other)]
    return scenarios[0] != scenarios[1]


def _format_message(need: StatRead, kinds: list[str]) -> str:
    named = ", ".join(map(repr, kinds[:MAX_KINDS_LISTED])) + ", ..." * (
        len(kinds) > MAX_KINDS_LISTED
    )
    asked, verb = "{}.{}".format(*need), "has" if len(kinds) == 1 else "have"
    fix = f"declare it there, or write ({asked} if {asked} >= 0 else 0)"
    return f"{named} {verb} no `{need[1]}`, so {asked} is unknown; {fix}"
