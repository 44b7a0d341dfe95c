"""From a world's brains to one `Program`."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from ai import program
from ai.actions.dispatch import ACTION_NUMBERS, ACTIONS
from ai.brains.expressions import Assembler, BrainError, arguments_of, parse, word_in
from ai.vocabulary import Type
from world.catalog import NONE, indexes, table_of, whole_ticks
from world.compiled import new_row, new_table
from world.content import models
from world.content.loading import World
from world.events import EVENTS, TASK_FAILED
from world.faults import Fault, Keys, unknown
from world.tasks import Insertion
from world.zone import ARGUMENTS, MAX_TASKS

Fields = dict[str, float]


class Brains(NamedTuple):
    program: program.Program
    state_names: list[str]
    texts: list[str]


def compile_brains(world: World, faults: list[Fault]) -> Brains:
    """Adds what is wrong to `faults`; the result may be run only if it adds nothing."""
    compiler = _Compiler(world, faults)
    starting_states = new_table(int, len(world.spec.brains))
    starting_states[:] = [compiler.add_brain(*each) for each in world.spec.brains.items()]
    tables = program.Program(
        starting_states=starting_states,
        states=table_of(program.State, compiler.states),
        rules=table_of(program.Rule, compiler.rules),
        sequences=table_of(program.Sequence, compiler.sequences),
        steps=table_of(program.Step, compiler.steps),
        code=table_of(program.Instruction, compiler.assembler.code),
        thought=new_row(program.Thought),
        stack=new_table(float, program.STACK_DEPTH),
    )
    return Brains(tables, compiler.state_names, list(compiler.assembler.texts))


class _Compiler:
    def __init__(self, world: World, faults: list[Fault]) -> None:
        self._world, self._faults = world, faults
        self.assembler = Assembler(items=indexes(world.spec.items))
        self.state_names: list[str] = []
        self.states: list[Fields] = []
        self.rules: list[Fields] = []
        self.sequences: list[Fields] = []
        self.steps: list[Fields] = []

    def add_brain(self, name: str, brain: models.Brain) -> int:
        first, states = len(self.states), list(brain.each_state())
        self.assembler.states = {each[0]: first + offset for offset, each in enumerate(states)}
        think_ticks = max(whole_ticks(brain.think_every, self._world.spec.tick_rate), 1)
        for state_name, state, keys in states:
            self.state_names.append(state_name)
            self._add_state(state, think_ticks, ("brains", name, *keys))
        return first

    def _add_state(self, state: models.State, think_ticks: int, keys: Keys) -> None:
        self.assembler.has_event = False
        entry = self._add_sequence(state.enter or "", (*keys, "enter"))
        first_rule, listens = len(self.rules), 0
        for index, rule in enumerate(state.rules):
            listens |= self._add_rule(rule, (*keys, "rules", index))
        self.states.append(
            {
                "first_rule": first_rule,
                "rule_count": len(state.rules),
                "entry": entry,
                "listens": listens,
                "think_ticks": think_ticks,
                "recovers": listens & TASK_FAILED != 0
                or any(not rule.event for rule in state.rules),
            }
        )

    def _add_rule(self, rule: models.Rule, keys: Keys) -> int:
        """Returns the bits of the rule's events."""
        self.assembler.has_event = bool(rule.event)
        events, condition = 0, NONE
        for index, name in enumerate(rule.event):
            with self._reporting((*keys, "event", index)):
                if name not in EVENTS:
                    raise BrainError(unknown("event", name, EVENTS))
                events |= EVENTS[name].bit
        if rule.when is not None:
            with self._reporting((*keys, "when")):
                tree = parse(rule.when.replace("\n", " ").strip(), "eval")
                assert isinstance(tree, ast.Expression)
                condition = self.assembler.add(tree.body, Type.TRUTH)
        self.rules.append(
            {
                "events": events,
                "condition": condition,
                "sequence": self._add_sequence(rule.do, (*keys, "do")),
                "insertion": Insertion[rule.tasks.upper()],
                "interrupts": rule.interrupt,
            }
        )
        return events

    def _add_sequence(self, text: str, keys: Keys) -> int:
        first_step, opens_with_goto = len(self.steps), NONE
        with self._reporting(keys):
            calls = _calls_in(text)
            for call in calls:
                with self._reporting(keys):
                    self._add_step(call)
            if calls and word_in(calls[0]) == "goto":
                (state,) = arguments_of(calls[0], ACTIONS["goto"])
                opens_with_goto = self.assembler.number_of(state, Type.STATE)
        count = len(self.steps) - first_step
        self.sequences.append(
            {"first_step": first_step, "step_count": count, "opens_with_goto": opens_with_goto}
        )
        return len(self.sequences) - 1

    def _add_step(self, call: ast.expr) -> None:
        name = word_in(call) or ast.unparse(call)
        if name not in ACTIONS:
            raise BrainError(unknown("action", name, ACTIONS))
        word = ACTIONS[name]
        step: Fields = dict.fromkeys(ARGUMENTS, NONE)
        for argument, parameter in zip(arguments_of(call, word), word.parameters, strict=True):
            step[parameter.field] = self.assembler.add(argument, parameter.type)
        self.steps.append({"action": ACTION_NUMBERS[name], **step})

    @contextmanager
    def _reporting(self, keys: Keys) -> Iterator[None]:
        try:
            yield
        except (BrainError, RecursionError) as error:
            message = str(error) if isinstance(error, BrainError) else "this is nested too deeply"
            self._faults.append(self._world.sources.fault(keys, message))


def _calls_in(text: str) -> list[ast.expr]:
    tree = parse("\n".join(line.strip() for line in text.split("\n")), "exec")
    assert isinstance(tree, ast.Module)
    calls = [each.value for each in tree.body if isinstance(each, ast.Expr)]
    if len(calls) < len(tree.body) or any(isinstance(call, ast.Tuple) for call in calls):
        raise BrainError("write actions with semicolons between, as in `wander(8); wait(2)`")
    if len(calls) > MAX_TASKS:
        raise BrainError(f"a sequence has at most {MAX_TASKS} actions")
    if any(word_in(call) == "goto" for call in calls[:-1]):
        raise BrainError("goto must come last: entering a state empties the task list")
    return calls
