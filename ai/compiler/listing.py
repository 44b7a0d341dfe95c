"""A program's tables while they are being built, with the source of each row."""

import ast
import copy
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, fields
from typing import NamedTuple

from ai.compiler.symbols.scope import Usage
from ai.core import program
from ai.core.program import SPARE_INSTRUCTIONS, Op
from ai.data.runtime import TransactionInfo
from ai.scripting.routines import Routine
from world.content.resolved.inheritance import Located, ResolvedBrain, StateTree
from world.content.specs.brains import InferenceSpec, RuleSpec
from world.core.collections import DataType
from world.core.table_builder import Fields as Fields
from world.core.table_builder import build_table
from world.core.values import ValueType, string_id
from world.jit import table_from
from world.parsing.diagnostics import KeyPath


class ValueLabel(NamedTuple):
    """The source of an instruction whose value is shown in explanations."""

    node: ast.expr
    type: ValueType


class RowSource(NamedTuple):
    """The source of a row in a mood, learner, search, network or GOAP table."""

    text: str
    keys: KeyPath
    type: ValueType = ValueType.NUMBER


class CheckSource(NamedTuple):
    """The source of an `Op.CHECK` instruction."""

    keys: KeyPath
    node: ast.expr


class StepSource(NamedTuple):
    identity: str  # stable within one brain when other lines are edited
    statement: ast.stmt
    keys: KeyPath


class RuleSource(NamedTuple):
    identity: str
    rule: RuleSpec
    keys: KeyPath
    state: str
    params: dict[str, str]  # the brain parameters that the rule uses
    # The key of its `once` and cooldown state, then other keys that saved state may have used.
    memory_keys: tuple[str, ...]
    former_keys: tuple[str, ...] = ()  # see `ai.compiler.codegen.declarations.rule_identity`


class MigrationSource(NamedTuple):
    number: int
    rules: range
    changes_items: bool


class BrainSource(NamedTuple):
    brain: ResolvedBrain
    params: dict[str, object]
    rules: range
    steps: range
    usages: list[Usage]
    timers: int  # how many can run at once
    migrations: Sequence[MigrationSource] = ()  # of a player's brain, in order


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
    # Addresses, by the keys of the kind and of the formula. See `codegen.declarations.formulas`.
    formulas: dict[tuple[KeyPath, KeyPath], int] = field(default_factory=dict)
    transactions: dict[KeyPath, TransactionInfo] = field(default_factory=dict)
    declared_code: dict[KeyPath, int] = field(default_factory=dict)  # see `DataContent.code`
    texts: dict[int, str] = field(default_factory=dict)  # by string id
    labels: dict[int, ValueLabel] = field(default_factory=dict)  # by address
    checks: dict[int, CheckSource] = field(default_factory=dict)  # by address
    # By table name and row index.
    row_sources: dict[tuple[str, int], RowSource] = field(default_factory=dict)
    step_sources: list[StepSource] = field(default_factory=list)
    rule_sources: list[RuleSource] = field(default_factory=list)
    state_sources: list[StateTree] = field(default_factory=list)
    inference_sources: list[Located[InferenceSpec]] = field(default_factory=list)
    brain_sources: list[BrainSource] = field(default_factory=list)
    usages: list[Usage] = field(default_factory=list)  # in all code outside brains
    messages: list[tuple[str, dict[str, DataType]]] = field(default_factory=list)  # of each `send`
    compiled: dict[Hashable, int] = field(default_factory=dict)  # brain indexes, by their inputs
    first_address: int = 0  # the address of `code[0]`
    first_routine: int = 0

    def fork(self) -> "Listing":
        """Return a copy that can be extended without changing this listing."""
        return Listing(**{each.name: copy.copy(getattr(self, each.name)) for each in fields(self)})

    @property
    def address(self) -> int:
        """The address of the next instruction."""
        return self.first_address + len(self.code)

    def used_terms(self) -> set[int]:
        """Return the numbers of the terms that any instruction calls."""
        calls = Op.TERM, Op.TERM_OF
        return {int(each["value"]) for each in self.code if each["op"] in calls}

    def uses_term(self, term: int) -> bool:
        return term in self.used_terms()

    def text(self, text: str) -> int:
        self.texts[string_id(text)] = text
        return string_id(text)

    def add(self, table: str, row: Fields, source: RowSource) -> None:
        self.row_sources[table, len(getattr(self, table))] = source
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
