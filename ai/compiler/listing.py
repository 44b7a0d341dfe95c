"""A program's tables while they grow, and for each row what a person would call it."""

import ast
import copy
from collections.abc import Hashable
from dataclasses import dataclass, field, fields
from typing import NamedTuple

from ai.compiler.symbols.scope import Usage
from ai.core import program
from ai.core.program import SPARE_INSTRUCTIONS, Op
from ai.scripting.routines import Routine
from world.content.resolved.inheritance import Located, ResolvedBrain, StateTree
from world.content.specs.brains import InferenceSpec, RuleSpec
from world.core.table_builder import Fields as Fields
from world.core.table_builder import build_table
from world.core.values import ValueType, string_id
from world.jit import table_from
from world.parsing.diagnostics import KeyPath


class ValueLabel(NamedTuple):
    """Of an instruction whose value an explanation shows."""

    node: ast.expr
    type: ValueType


class RowSource(NamedTuple):
    """Of a row of one of a brain's faculties."""

    text: str
    keys: KeyPath
    type: ValueType = ValueType.NUMBER


class CheckSource(NamedTuple):
    """Of an `Op.CHECK`."""

    keys: KeyPath
    node: ast.expr


class StepSource(NamedTuple):
    identity: str  # the same within one brain after an edit elsewhere
    statement: ast.stmt
    keys: KeyPath


class RuleSource(NamedTuple):
    identity: str
    rule: RuleSpec
    keys: KeyPath
    state: str
    params: dict[str, str]  # those that it uses
    # What its `once` and its cooldown are remembered by; then what they may have been stored by.
    memory_keys: tuple[str, ...]


class BrainSource(NamedTuple):
    brain: ResolvedBrain
    params: dict[str, object]
    rules: range
    steps: range
    usages: list[Usage]
    timers: int  # how many can run at once


@dataclass
class Listing:
    brains: list[Fields] = field(default_factory=list)
    states: list[Fields] = field(default_factory=list)
    chain: list[int] = field(default_factory=list)
    rules: list[Fields] = field(default_factory=list)
    patterns: list[Fields] = field(default_factory=list)
    inferences: list[Fields] = field(default_factory=list)
    commands: list[Fields] = field(default_factory=list)
    dialogues: list[Fields] = field(default_factory=list)
    pages: list[Fields] = field(default_factory=list)
    replies: list[Fields] = field(default_factory=list)
    sequences: list[Fields] = field(default_factory=list)
    steps: list[Fields] = field(default_factory=list)
    code: list[Fields] = field(default_factory=list)
    moods: list[Fields] = field(default_factory=list)
    fuzzy_sets: list[Fields] = field(default_factory=list)
    fuzzy_rules: list[Fields] = field(default_factory=list)
    learners: list[Fields] = field(default_factory=list)
    searches: list[Fields] = field(default_factory=list)
    networks: list[Fields] = field(default_factory=list)
    senses: list[Fields] = field(default_factory=list)
    outputs: list[Fields] = field(default_factory=list)
    layers: list[Fields] = field(default_factory=list)
    beliefs: list[Fields] = field(default_factory=list)
    operators: list[Fields] = field(default_factory=list)
    changes: list[Fields] = field(default_factory=list)
    goals: list[Fields] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)
    routines: list[Routine] = field(default_factory=list)
    formulas: dict[tuple[KeyPath, KeyPath], int] = field(
        default_factory=dict
    )  # see `language.formulas`
    texts: dict[int, str] = field(default_factory=dict)  # by id
    labels: dict[int, ValueLabel] = field(default_factory=dict)  # by address
    checks: dict[int, CheckSource] = field(default_factory=dict)  # likewise
    row_sources: dict[tuple[str, int], RowSource] = field(
        default_factory=dict
    )  # by table and index
    step_sources: list[StepSource] = field(default_factory=list)
    rule_sources: list[RuleSource] = field(default_factory=list)
    state_sources: list[StateTree] = field(default_factory=list)
    inference_sources: list[Located[InferenceSpec]] = field(default_factory=list)
    brain_sources: list[BrainSource] = field(default_factory=list)
    usages: list[Usage] = field(default_factory=list)  # of all that stands outside a brain
    compiled: dict[Hashable, int] = field(default_factory=dict)  # brains, by all that shapes one
    first_address: int = 0  # of `code`
    first_routine: int = 0

    def fork(self) -> "Listing":
        """A copy that can be added to."""
        return Listing(**{each.name: copy.copy(getattr(self, each.name)) for each in fields(self)})

    @property
    def address(self) -> int:
        """Of the next instruction."""
        return self.first_address + len(self.code)

    def uses_term(self, term: int) -> bool:
        """Whether any of its code has that term."""
        return any(
            each["op"] in (Op.TERM, Op.TERM_OF) and each["value"] == term for each in self.code
        )

    def text(self, text: str) -> int:
        self.texts[string_id(text)] = text
        return string_id(text)

    def add(self, table: str, row: Fields, caption: RowSource) -> None:
        self.row_sources[table, len(getattr(self, table))] = caption
        getattr(self, table).append(row)

    def routine(self, routine: Routine) -> int:
        self.routines.append(routine)
        return self.first_routine + len(self.routines) - 1

    def tables(self) -> program.Program:
        return program.Program(
            brains=build_table(program.BrainRow, self.brains),
            states=build_table(program.StateRow, self.states),
            chain=table_from(int, self.chain),
            rules=build_table(program.RuleRow, self.rules),
            patterns=build_table(program.EventPatternRow, self.patterns),
            inferences=build_table(program.InferenceRow, self.inferences),
            commands=build_table(program.CommandRow, self.commands),
            dialogues=build_table(program.DialogueRow, self.dialogues),
            pages=build_table(program.PageRow, self.pages),
            replies=build_table(program.ReplyRow, self.replies),
            sequences=build_table(program.SequenceRow, self.sequences),
            steps=build_table(program.StepRow, self.steps),
            code=build_table(program.Instruction, self.code, SPARE_INSTRUCTIONS),
            moods=build_table(program.MoodRow, self.moods),
            fuzzy_sets=build_table(program.FuzzySetRow, self.fuzzy_sets),
            fuzzy_rules=build_table(program.FuzzyRuleRow, self.fuzzy_rules),
            learners=build_table(program.LearnerRow, self.learners),
            searches=build_table(program.SearchRow, self.searches),
            networks=build_table(program.NetworkRow, self.networks),
            senses=build_table(program.NetworkInputRow, self.senses),
            outputs=build_table(program.NetworkOutputRow, self.outputs),
            layers=build_table(program.NetworkLayerRow, self.layers),
            beliefs=build_table(program.BeliefRow, self.beliefs),
            operators=build_table(program.OperatorRow, self.operators),
            changes=build_table(program.BeliefChangeRow, self.changes),
            goals=build_table(program.GoalRow, self.goals),
            weights=table_from(float, self.weights),
        )
