"""Resolving `extends` for mobs and brains."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

from world.content.specs import reasoning
from world.content.specs.brains import BehaviourSpec, BrainSpec, InferenceSpec, RuleSpec, StateSpec
from world.content.specs.creatures import CreatureSpec, MobSpec
from world.content.specs.variables import VariableSpec, merge_variables
from world.looks.specs import merge_looks
from world.parsing.diagnostics import KeyPath, unknown_name
from world.parsing.findings import Findings

MAX_ANCESTORS = 16
ROOT = "main"  # the name of a brain's root state

Value = TypeVar("Value")
Stats = TypeVar("Stats", bound=CreatureSpec)


class Located(NamedTuple, Generic[Value]):
    """A piece of content, with the key path at which it is written."""

    value: Value
    keys: KeyPath


@dataclass
class StateTree:
    """A state and its substates, with inheritance applied."""

    name: str
    keys: KeyPath
    enter: Located[str] | None = None
    exit: Located[str] | None = None
    when: Located[str] | None = None
    start: Located[str] | None = None
    was: Located[list[str]] | None = None
    picks_at_random: bool = False
    rules: list[Located[RuleSpec]] = field(default_factory=list)
    children: list["StateTree"] = field(default_factory=list)

    def walk(self) -> Iterator["StateTree"]:
        """Yield this state and all its descendants, each before its children."""
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass
class ResolvedBrain:
    """A brain with inheritance applied."""

    name: str
    keys: KeyPath
    root: StateTree
    think_every: float = 0.5
    params: dict[str, Any] = field(default_factory=dict)
    vars: dict[str, VariableSpec] = field(default_factory=dict)
    infer: list[Located[InferenceSpec]] = field(default_factory=list)
    lineage: list[str] = field(default_factory=list)  # the names of its ancestors, and then its own
    fuzzy: dict[str, Located[reasoning.FuzzySpec]] = field(default_factory=dict)
    searches: dict[str, Located[reasoning.SearchSpec]] = field(default_factory=dict)
    beliefs: dict[str, Located[str]] = field(default_factory=dict)
    operators: dict[str, Located[reasoning.OperatorSpec]] = field(default_factory=dict)
    goals: dict[str, Located[str]] = field(default_factory=dict)
    networks: dict[str, Located[reasoning.NetworkSpec]] = field(default_factory=dict)


def overlay_creature(base: Stats, own: CreatureSpec) -> Stats:
    """Return `base` overlaid with the keys that `own` sets."""
    changes = {}
    for name in own.model_fields_set & set(type(base).model_fields):
        value = getattr(own, name)
        is_mapping = isinstance(value, dict) and value  # an empty mapping clears the base's
        changes[name] = {**getattr(base, name), **value} if is_mapping else value
        if name == "steering" and value.model_fields_set:
            changes[name] = getattr(base, name).model_copy(
                update=value.model_dump(exclude_unset=True)
            )
        if is_mapping and name in ("vars", "stats"):
            changes[name] = merge_variables(getattr(base, name), value)
    if "look" in changes:
        changes["look"] = merge_looks(base.look, own.look)
    if changes.get("brain", getattr(base, "brain", None)) != getattr(base, "brain", None):
        changes["params"] = getattr(own, "params", {})
    return base.model_copy(update=changes)


def resolve_mobs(mobs: Mapping[str, MobSpec], findings: Findings) -> dict[str, MobSpec]:
    resolved = {}
    for name in mobs:
        first, *rest = _ancestry("mob", name, mobs, findings)
        resolved[name] = mobs[first]
        for each in rest:
            resolved[name] = overlay_creature(resolved[name], mobs[each])
    return resolved


def mob_descendants(mobs: Mapping[str, MobSpec]) -> dict[str, list[str]]:
    """Return, for each mob that is extended, those that extend it directly or through others."""
    found: dict[str, list[str]] = {}
    for name, mob in mobs.items():
        seen = {name}
        while mob.extends and mob.extends in mobs and mob.extends not in seen:
            seen.add(mob.extends)
            found.setdefault(mob.extends, []).append(name)
            mob = mobs[mob.extends]
    return found


def resolve_brains(brains: Mapping[str, BrainSpec], findings: Findings) -> dict[str, ResolvedBrain]:
    resolved = {}
    for name in brains:
        brain = resolved[name] = ResolvedBrain(
            name, ("brains", name), StateTree(ROOT, ("brains", name))
        )
        brain.lineage = _ancestry("brain", name, brains, findings)
        for each in brain.lineage:
            _extend_brain(brain, brains[each], ("brains", each))
    return resolved


def _ancestry(
    what: str, name: str, known: Mapping[str, MobSpec] | Mapping[str, BrainSpec], findings: Findings
) -> list[str]:
    """Return the names from the first ancestor down to `name`, reporting any broken `extends`."""
    lineage = [name]
    while parent := known[lineage[0]].extends:
        keys = (f"{what}s", lineage[0], "extends")
        if parent not in known:
            findings.add(keys, unknown_name(what, parent, known))
        elif parent in lineage:
            findings.add(keys, f"{lineage[0]!r} extends itself, through {parent!r}")
        elif len(lineage) > MAX_ANCESTORS:
            findings.add((f"{what}s", name), f"a {what} has at most {MAX_ANCESTORS} ancestors")
        else:
            lineage.insert(0, parent)
            continue
        break
    return lineage


def _extend_brain(resolved: ResolvedBrain, brain: BrainSpec, keys: KeyPath) -> None:
    if "think_every" in brain.model_fields_set:
        resolved.think_every = brain.think_every
    resolved.params |= brain.params
    moods = {name: each for name, each in brain.fuzzy.items() if each.rules or "?" in each.sets}
    resolved.vars = {
        name: VariableSpec(default=each.default) for name, each in moods.items()
    } | resolved.vars
    resolved.vars |= brain.vars
    for key in reasoning.REASONING_LIMITS:
        own = {
            name: Located(each, (*keys, key, name)) for name, each in getattr(brain, key).items()
        }
        getattr(resolved, key).update(own)
    resolved.infer += [Located(each, (*keys, "infer", n)) for n, each in enumerate(brain.infer)]
    inherited = {state.name: state for state in list(resolved.root.walk())[1:]}
    _extend_state(resolved.root, brain, keys, inherited)


def _extend_state(
    tree: StateTree, state: BehaviourSpec, keys: KeyPath, inherited: dict[str, StateTree]
) -> None:
    """Merge `state` into `tree`. An inherited substate is matched by name, at any depth."""
    if not state.inherit:
        tree.rules, tree.enter, tree.exit = [], None, None
    own = [Located(rule, (*keys, "rules", n)) for n, rule in enumerate(state.rules)]
    tree.rules = tree.rules + own if state.inherit == "first" else own + tree.rules
    for key in ("enter", "exit", "when", "start"):
        if (text := getattr(state, key, None)) is not None:
            setattr(tree, key, Located(text, (*keys, key)))
    if isinstance(state, StateSpec) and state.was:
        tree.was = Located(state.was, (*keys, "was"))
    if "pick" in state.model_fields_set:
        tree.picks_at_random = state.pick == "random"
    has_inherited, ahead = bool(tree.children), 0
    for name, child in state.states.items():
        subtree = inherited.pop(name, None)
        if subtree is None:
            subtree = StateTree(name, (*keys, "states", name))
            goes_first = has_inherited and _has_condition(child)
            tree.children.insert(ahead if goes_first else len(tree.children), subtree)
            ahead += goes_first
        _extend_state(subtree, child, (*keys, "states", name), inherited)


def _has_condition(state: StateSpec) -> bool:
    return state.when is not None
