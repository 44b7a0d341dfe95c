"""Evaluates expressions, and the arguments of commands, in a zone without changing the zone."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from ai.actions.dispatch import ACTION_NUMBERS
from ai.compiler.listing import Fields
from ai.compiler.parser import parse_expression
from ai.compiler.snippets import ClientRequest, Snippet
from ai.explain.explainer import no_side_effects
from ai.expressions.interpreter import evaluate
from ai.scripting.bound_actions import BoundAction
from protocol.commands import Choose, Command, Ignore, WorldCommand
from protocol.private_state import Dialogue
from server.sim.queries.private_state import get_conversation
from server.sim.zone.instance import ZoneInstance
from world.core.constants import NONE
from world.core.values import FIRST_ID, INSTANCE_INDEX_BITS, ValueType
from world.jit import raw
from world.state.records.brains import TASK_ARGUMENTS


@contextmanager
def _loaded(zone: ZoneInstance, snippet: Snippet, row: int, tracing: bool) -> Iterator[None]:
    listing, bridge, context = snippet.listing, zone.bridge, zone.tables.scratch.context
    code = np.asarray(zone.tables.program.code)[listing.first_address : listing.address]
    raw(code)[:] = raw(snippet.code)
    for text in listing.texts.values():
        zone.values.number_for(text)
    routines, bridge.routines = bridge.routines, [*bridge.routines, *listing.routines]
    context.tracing, context.nearest_for, context.work = tracing, NONE, 0
    try:
        with no_side_effects(zone.tables, row):
            yield
            bridge.add_errors(zone.runtime_errors.take(listing))
    finally:
        bridge.routines, context.tracing = routines, False


def evaluate_snippet(zone: ZoneInstance, snippet: Snippet, row: int) -> float:
    with _loaded(zone, snippet, row, False):
        return evaluate(zone.tables, row, snippet.listing.first_address)


def trace_snippet(zone: ZoneInstance, snippet: Snippet, row: int) -> dict[str, str]:
    """Evaluate an expression, and return the value of each word in it, as text."""
    with _loaded(zone, snippet, row, True):
        evaluate(zone.tables, row, snippet.listing.first_address)
    return zone.tracer.labelled_values(snippet.listing.labels, zone.tracer.drain_trace())


def boolean_operands(text: str) -> list[str]:
    """Return the operands of `and`, `or` and `not`, which short-circuiting might otherwise skip."""
    pending, found = [parse_expression(text)], []
    while pending:
        match node := pending.pop():
            case ast.BoolOp(values=values):
                pending += reversed(values)
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                pending.append(operand)
            case _:
                found.append(ast.unparse(node))
    return found


def evaluate_actions(
    zone: ZoneInstance, snippet: Snippet, row: int
) -> tuple[BoundAction | Command, ...]:
    """Evaluate each action's arguments. An action whose arguments fail becomes a `refuse`."""
    found: list[BoundAction | Command] = []
    context = zone.tables.scratch.context
    with _loaded(zone, snippet, row, False):
        for step in snippet.steps:
            context.failed = 0
            made: list[BoundAction | Command] = (
                [_command(zone, step, row)]
                if isinstance(step, ClientRequest)
                else [*_actions(zone, step, row)]
            )
            found += [_refusal(context.failed)] if context.failed else made
    return tuple(found)


def choose_command(zone: ZoneInstance, row: int, choice: int | str) -> Choose:
    """Build the command that `Bot.choose` would send."""
    conversation = get_conversation(zone, row)
    dialogue = Dialogue.read(conversation) if conversation else Dialogue(0, 0, "", [])
    return Choose(dialogue.turn, dialogue.index_of(choice) if isinstance(choice, str) else choice)


def _refusal(outcome: int) -> BoundAction:
    return BoundAction(ACTION_NUMBERS["refuse"], choice=int(outcome))


def _command(zone: ZoneInstance, request: ClientRequest, row: int) -> Command:
    """Build the command as a client would send it."""
    arguments: dict[str, Any] = {}
    declared = zone.template.spec.commands[request.name].args if request.is_world_command else {}
    for name, (address, of_type) in request.arguments.items():
        number = evaluate(zone.tables, row, address)
        is_instanced = of_type is ValueType.ITEM and 0 < number < FIRST_ID
        is_instanced = is_instanced and declared[name].type == "own_item"
        arguments[name] = (
            int(number) >> INSTANCE_INDEX_BITS
            if is_instanced
            else zone.values.plain(number, of_type)
        )
        if of_type is ValueType.ENTITY and number:
            arguments[name] = zone.values.client_id(int(number))
    if request.is_world_command:
        return WorldCommand(request.name, arguments)
    if request.name == "ignore":
        return Ignore(arguments["who"])
    return choose_command(zone, row, arguments["part"])


def _actions(zone: ZoneInstance, step: Fields, row: int) -> Iterator[BoundAction]:
    tables, grid = zone.tables, zone.tables.grid

    def argument(field: str) -> float:
        return 0.0 if step[field] == NONE else evaluate(tables, row, int(step[field]))

    subjects = [int(argument("subject"))]
    if step["for_each"]:
        rows, grid.result_count.count = (
            grid.gathered[subjects[0] : grid.result_count.count],
            subjects[0],
        )
        subjects = tables.entities["handle"][rows].tolist()
    for subject in subjects:
        tables.scratch.context.it = subject
        amount, x, y, choice = map(argument, TASK_ARGUMENTS[1:])
        is_exchange = step["action"] == ACTION_NUMBERS["_exchange"]
        extras = tables.scratch.extras[: int(amount) if is_exchange else 0].tolist()
        yield BoundAction(int(step["action"]), subject, int(choice), amount, x, y, tuple(extras))
