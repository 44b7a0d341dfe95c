"""Finding states that nothing leads to."""

from collections.abc import Iterable, Iterator
from itertools import takewhile

from ai.compiler.listing import BrainSource
from ai.lint.implication import is_implied
from ai.scripting.loader import Scripts
from world.content.resolved.inheritance import StateTree
from world.core.values import ValueType
from world.parsing.diagnostics import KeyPath
from world.parsing.findings import Findings


def check_unreachable_states(
    brains: Iterable[BrainSource], scripts: Scripts, findings: Findings
) -> None:
    """Report each state that is unreachable in every brain that has or inherits it."""
    reached: set[KeyPath] = set()
    unreached: dict[KeyPath, str] = {}
    for source in brains:
        root = source.brain.root
        parents = {child.name: state for state in root.walk() for child in state.children}
        if len(parents) + 1 < len(list(root.walk())):
            continue  # two states share a name, which is reported elsewhere
        found = _reachable(source, parents, scripts)
        for state in root.walk():
            blocker = state is not root and _shadowing_sibling(
                state, parents[state.name], source, scripts, findings
            )
            if blocker and state.keys[:2] == source.brain.keys and state.name in found:
                cause = f"{blocker!r} comes first, and its `when` holds whenever this one's does"
                unreached[state.keys] = f"state {state.name!r} is unreachable: {cause}"
            elif state.name in found:
                reached.add(state.keys)
            elif parents[state.name].name in found and state.keys[:2] == source.brain.keys:
                unreached[state.keys] = _unreachable_message(state, parents[state.name])
        for keys, name in _overridden_gotos(source, parents):
            findings.warn(
                keys, f"`when` decides between {name!r} and its siblings, and may undo this"
            )
    for keys, message in unreached.items():
        if keys not in reached:
            findings.add(keys, message)


def _reachable(source: BrainSource, parents: dict[str, StateTree], scripts: Scripts) -> set[str]:
    root = source.brain.root
    states = {state.name: state for state in root.walk()}
    gotos = [each for each in source.usages if each.word == "goto" and each.type is ValueType.STATE]
    entered, found = set[int](), set[str]()
    pending = [root, *(state for state in root.walk() if scripts.may_reference(state.name))]
    while pending:
        state = pending.pop()
        if id(state) in entered:
            continue
        entered.add(id(state))
        pending += _initial_children(state)
        holder: StateTree | None = state
        while holder:
            found.add(holder.name)
            pending += [states[each.name] for each in gotos if each.state == holder.name]
            pending += _initial_children(holder) if _selects(holder) else []
            holder = None if holder is root else parents[holder.name]
    return found


def _shadowing_sibling(
    state: StateTree, parent: StateTree, source: BrainSource, scripts: Scripts, findings: Findings
) -> str | None:
    for earlier in takewhile(lambda each: each is not state, parent.children):
        if earlier.when and state.when:
            is_sound = not any(
                findings.has_error_in(each.keys) for each in (earlier.when, state.when)
            )
            if is_sound and is_implied(
                [earlier.when.value], [state.when.value], source.params, scripts
            ):
                return earlier.name
    return None


def _selects(state: StateTree) -> bool:
    return any(child.when for child in state.children)


def _initial_children(state: StateTree) -> list[StateTree]:
    """Return the substates in which a mob can start when it enters `state`."""
    if _selects(state):
        always = [index for index, child in enumerate(state.children) if not child.when]
        return state.children[: always[0] + 1] if always else state.children
    named = [child for child in state.children if state.start and child.name == state.start.value]
    return named or state.children[:1]


def _unreachable_message(state: StateTree, parent: StateTree) -> str:
    if _selects(parent):
        blocker = _initial_children(parent)[-1].name
        return f"state {state.name!r} is unreachable: {blocker!r} before it has no `when`"
    return f"state {state.name!r} is unreachable: nothing does goto({state.name})"


def _overridden_gotos(
    source: BrainSource, parents: dict[str, StateTree]
) -> Iterator[tuple[KeyPath, str]]:
    for each in source.usages:
        parent = parents.get(each.name) if each.word == "goto" else None
        if parent and _selects(parent) and each.state != each.name:
            yield each.keys, each.name
