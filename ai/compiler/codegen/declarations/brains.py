"""Compiles one brain: its states, their rules, and its inferences."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from ai.compiler.codegen.actions.statements import (
    action_name,
    add_sequence,
    has_goto,
    sequence_steps,
)
from ai.compiler.codegen.declarations.commands import add_commands, count_cooldowns
from ai.compiler.codegen.declarations.goap import add_goap
from ai.compiler.codegen.declarations.migrations import add_migrations
from ai.compiler.codegen.declarations.reasoning import add_fuzzy, add_network, add_search
from ai.compiler.codegen.declarations.rule_identity import former_rule_keys
from ai.compiler.codegen.declarations.rules import add_inference, add_rule
from ai.compiler.codegen.expressions.expression_compiler import ExpressionCompiler
from ai.compiler.listing import BrainSource, Fields, Listing
from ai.compiler.parser import BrainError, head_name, parse_statements
from ai.compiler.symbols.scope import Scope
from ai.core.vocabulary import WordFlag
from ai.expressions.terms.dispatch import TERMS
from world.agents.task_queue import Insertion
from world.content.loader import World
from world.content.resolved.inheritance import ROOT, Located, ResolvedBrain, StateTree
from world.content.specs.brains import MAX_RULES, MAX_STATES, RuleSpec
from world.content.specs.reasoning import MAX_LEARNERS, REASONING_LIMITS
from world.core.constants import NONE
from world.core.ticks import seconds_to_ticks
from world.core.values import ValueType, string_id
from world.events.event_types import HEALTH_BELOW, HEALTH_EVENTS, TASK_FAILED
from world.parsing.diagnostics import unknown_name
from world.state.zone import MAX_TASKS

MAX_STATE_DEPTH = 8  # levels of nested states
MAX_TIMERS = 64  # per brain; each rule that has a cooldown counts as one

_ROW_RANGES = {
    "search": "searches",
    **{each: f"{each}s" for each in ("mood", "learner", "network", "belief", "operator", "goal")},
}
_NEEDS_UPKEEP = "mood", "learner", "goal"


class BrainCompiler:
    def __init__(self, listing: Listing, scope: Scope, brain: ResolvedBrain, world: World) -> None:
        self._listing, self._scope, self._brain = listing, scope, brain
        self._world, self._spec = world, world.spec
        self._code = ExpressionCompiler(listing, scope)
        self._think_ticks = max(seconds_to_ticks(brain.think_every, world.spec.tick_rate), 1)
        self._root = len(listing.states)
        self._numbers = {state.name: self._root + n for n, state in enumerate(brain.root.walk())}

    def add(self, handlers: list[Located[RuleSpec]]) -> None:
        listing, scope, brain = self._listing, self._scope, self._brain
        first_rule, first_step = len(listing.rules), len(listing.steps)
        first_pattern, first_inference = len(listing.patterns), len(listing.inferences)
        firsts = {one: len(getattr(listing, many)) for one, many in _ROW_RANGES.items()}
        self._check_names()
        self._add_state(brain.root, NONE, [], handlers)
        self._check_transitions()
        scope.state, scope.depth = ROOT, 0
        for inference in brain.infer:
            add_inference(self._code, inference)
        thresholds = _health_thresholds(listing.patterns[first_pattern:])
        first_command = len(listing.commands)
        add_commands(self._code, self._spec.commands if scope.is_player else {})
        migrations = add_migrations(self._code, self._spec.migrations if scope.is_player else {})
        ranges = self._add_reasoning(firsts)
        if thresholds or brain.infer or any(ranges[f"{each}_count"] for each in _NEEDS_UPKEEP):
            for state in listing.states[self._root :]:
                state["needs_upkeep"] = True
        listing.brains.append(
            {
                "root": self._root,
                "first_inference": first_inference,
                "inference_count": len(brain.infer),
                "first_threshold": len(listing.patterns),
                "threshold_count": len(thresholds),
                "first_command": first_command,
                **ranges,
            }
        )
        listing.patterns += thresholds
        rules, steps = range(first_rule, len(listing.rules)), range(first_step, len(listing.steps))
        timers = len({each.name for each in scope.usages if each.type is ValueType.TIMER})
        timers += sum(listing.rules[index]["cooldown"] != NONE for index in rules)
        timers += count_cooldowns(self._code, first_command)
        if timers > MAX_TIMERS:
            scope.error(brain.keys, f"a brain has at most {MAX_TIMERS} timers and cooldowns")
        source = BrainSource(
            brain, dict(scope.params), rules, steps, scope.usages, timers, migrations
        )
        listing.brain_sources.append(source)

    def _add_reasoning(self, firsts: dict[str, int]) -> Fields:
        """Compile the brain's moods, searches, networks and GOAP. Return their ranges of rows."""
        code, brain, ranges = self._code, self._brain, Fields()
        for name, (fuzzy, keys) in brain.fuzzy.items():
            add_fuzzy(code, name, fuzzy, keys)
        for name, (search, keys) in brain.searches.items():
            add_search(code, name, search, keys, self._spec.tick_rate)
        for name, (network, keys) in brain.networks.items():
            add_network(code, name, network, keys, self._world.weights.get(keys))
        add_goap(code, brain, self._world)
        for one, many in _ROW_RANGES.items():
            ranges[f"first_{one}"] = firsts[one]
            ranges[f"{one}_count"] = len(getattr(self._listing, many)) - firsts[one]
        for key, most in REASONING_LIMITS.items():
            if len(getattr(brain, key)) > most:
                self._scope.error(
                    brain.keys, f"with those that it inherits, `{key}` has over {most}"
                )
        if ranges["learner_count"] > MAX_LEARNERS:
            self._scope.error(brain.keys, f"at most {MAX_LEARNERS} of a brain's rules can `learn`")
        return ranges

    def _check_transitions(self) -> None:
        """Check that the `exit` and `enter` actions of any one `goto` fit in the task list."""
        entries, exits = {NONE: 0}, {NONE: 0}
        for index, state in enumerate(self._listing.states[self._root :], self._root):
            entry, leaving = (
                [] if state[key] == NONE else sequence_steps(self._listing, int(state[key]))
                for key in ("entry", "exit")
            )
            entries[index] = entries[int(state["parent"])] + len(entry)
            exits[index] = exits[int(state["parent"])] + len(leaving)
        is_slow = any(
            not step["instant"]
            for state in self._listing.states[self._root :]
            if state["exit"] != NONE
            for step in sequence_steps(self._listing, int(state["exit"]))
        )
        fullest = max(entries, key=lambda index: entries[index])
        if entries[fullest] + is_slow * max(exits.values()) > MAX_TASKS:
            keys = self._listing.state_sources[max(fullest, self._root)].keys
            what = "a state's `enter` with its parents'" + is_slow * ", and the `exit` before it,"
            self._scope.error(keys, f"{what} can have at most {MAX_TASKS} actions")

    def _check_names(self) -> None:
        states, seen = list(self._brain.root.walk())[1:], set()
        if len(states) > MAX_STATES:
            self._scope.error(self._brain.keys, f"a brain has at most {MAX_STATES} states")
        for state in states:
            if state.name in seen:
                self._scope.error(state.keys, f"this brain already has a state {state.name!r}")
            seen.add(state.name)
        own = (
            []
            if self._scope.is_controller and len(self._brain.keys) > 2
            else [*self._scope.variables, *self._scope.facts]
        )
        for name in sorted(
            n for n in set(own) & set(TERMS) if WordFlag.SHADOWABLE not in TERMS[n].flags
        ):
            self._scope.warn(
                (*self._brain.keys, "vars", name), f"{name!r} hides the built-in word of that name"
            )
        for name in sorted(set(self._scope.params) & set(self._scope.variables)):
            self._scope.error(self._brain.keys, f"{name!r} is both a parameter and a variable")

    def _add_state(
        self,
        tree: StateTree,
        parent: int,
        inherited: list[int],
        handlers: Sequence[Located[RuleSpec]] = (),
    ) -> None:
        listing, scope, index = self._listing, self._scope, len(self._listing.states)
        above: Fields = {} if parent == NONE else listing.states[parent]
        fields: Fields = {"parent": parent, "depth": above.get("depth", -1) + 1}
        listing.states.append(fields)
        listing.state_sources.append(tree)
        scope.state, scope.depth = tree.name, int(fields["depth"])
        when = tree.when or Located[Any](None, ())
        fields["condition"] = self._code.add_text(when.value, when.keys, ValueType.TRUTH)
        fields["entry"], fields["exit"] = (
            self._add_state_actions(tree, "enter"),
            self._add_state_actions(tree, "exit"),
        )
        chain = [*inherited, *self._add_rules(tree, len(inherited), handlers, False)]
        chain += self._add_rules(tree, len(chain), tree.rules, tree.picks_at_random)
        has_too_many = len(inherited) <= MAX_RULES < len(chain) and not scope.is_player
        if has_too_many or scope.depth == MAX_STATE_DEPTH + 1:
            limits = f"{MAX_RULES} rules with its parents', and lies at most {MAX_STATE_DEPTH} deep"
            scope.error(tree.keys, f"a state has at most {limits}")
        rules, listens = [listing.rules[each] for each in chain], 0
        for rule in rules:
            listens |= int(rule["events"])
        selects = any(child.when for child in tree.children)
        has_while = any(rule["while_condition"] != NONE for rule in rules)
        fields |= {
            "name": listing.text(tree.name),
            "brain": len(listing.brains),
            "first_link": len(listing.chain),
            "rule_count": len(chain),
            "listens": listens,
            "think_ticks": self._think_ticks,
            "selects": selects,
            "needs_upkeep": above.get("needs_upkeep", False) or selects or has_while,
            "recovers": listens & TASK_FAILED != 0 or any(_queues_tasks(rule) for rule in rules),
            "start": self._initial_state(tree),
        }
        listing.chain += chain
        for child in tree.children:
            self._add_state(child, index, chain)
        fields["end"] = len(listing.states)

    def _initial_state(self, tree: StateTree) -> int:
        names = [child.name for child in tree.children]
        if tree.start and tree.start.value not in names:
            self._scope.error(
                tree.start.keys, "start: " + unknown_name("state", tree.start.value, names)
            )
        elif tree.start:
            return self._numbers[tree.start.value]
        return self._numbers[names[0]] if names else NONE

    def _add_state_actions(self, tree: StateTree, key: str) -> int:
        written: Located[str] | None = getattr(tree, key)
        if written is None:
            return NONE
        sequence = add_sequence(self._code, *written, f"{tree.name} {key} {written.value}")
        if key == "exit" and has_goto(self._listing, sequence):
            self._scope.error(
                written.keys, "`exit` cannot have a goto: the mob is already changing state"
            )
        return sequence

    def _add_rules(
        self, tree: StateTree, position: int, rules: Sequence[Located[RuleSpec]], at_random: bool
    ) -> range:
        first, seen = len(self._listing.rules), Counter[tuple[int, object]]()
        for offset, (rule, keys) in enumerate(rules):
            identities = []
            for level, key in enumerate(_rule_identities(rule)):
                seen[level, key] += 1
                identities.append(f"{tree.name} {key} {seen[level, key]}")
            add_rule(self._code, rule, keys, identities[0], *identities[:0:-1]).update(
                position=position + offset,
                rank=first if at_random else first + offset,
                pick_count=len(rules) if at_random else 1,
                only_goto=self._only_goto(rule, tree),
            )
            if self._world.former_words:
                repeat = seen[1, _rule_identities(rule)[1]]
                self._add_former_keys(former_rule_keys(self._world, tree, rule, keys, repeat))
            if rule.weight is not None and not at_random:
                self._scope.error((*keys, "weight"), "a rule's `weight` needs `pick: random`")
        return range(first, len(self._listing.rules))

    def _add_former_keys(self, keys: tuple[str, ...]) -> None:
        source = self._listing.rule_sources.pop()
        former = tuple(each for each in keys if each not in source.memory_keys)
        self._listing.rule_sources.append(source._replace(former_keys=former))

    def _only_goto(self, rule: RuleSpec, tree: StateTree) -> int:
        """Return the target state of a rule that has no event and only goes to a nested state.

        For any other rule, return NONE.
        """
        try:
            (statement,) = parse_statements(rule.do or "") if "goto" in (rule.do or "") else ()
        except (BrainError, ValueError):
            return NONE
        arguments = getattr(getattr(statement, "value", None), "args", [])
        if rule.event or action_name(statement) != "goto" or len(arguments) != 1:
            return NONE
        name = head_name(arguments[0]) or getattr(arguments[0], "value", None)
        name = self._scope.params.get(str(name), name)
        is_within = any(state.name == name for state in list(tree.walk())[1:])
        return self._numbers[str(name)] if is_within else NONE


def _queues_tasks(rule: Fields) -> bool:
    return not rule["events"] and rule["insertion"] != Insertion.AT_ONCE


def _health_thresholds(patterns: list[Fields]) -> list[Fields]:
    """Return the health thresholds: falling ones highest first, then rising ones lowest first."""
    found = {
        (each["event"], each["which"]) for each in patterns if int(each["event"]) & HEALTH_EVENTS
    }
    order = sorted(found, key=lambda each: -each[1] if each[0] == HEALTH_BELOW else each[1])
    return [{"event": event, "which": which} for event, which in order]


def _rule_identities(rule: RuleSpec) -> list[object]:
    """Return keys that identify a rule across edits, each more stable than the one before.

    They are its whole text, that text without its quoted strings, and its name if it has one.
    """
    keys: list[object] = [string_id(rule.spelling), string_id(rule.without_texts.spelling)]
    return [*keys, f"named {rule.name}"] if rule.name else keys
