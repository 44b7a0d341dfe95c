"""Runs transactions: a command that uses records, or one of the world's `transactions`.

Each is an ordinary command of the players' brain, whose rules begin with a *commit* step. That step
makes all the rule's changes to records, and its exchange, or else fails and makes none.

A transaction that a rule starts waits in a queue, which is a variable of the player or the zone. So
it survives a logout, a portal and a crash, and it leaves the queue in the step in which it commits.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from ai.actions.dispatch import ACTION_NUMBERS
from ai.core.problems import Problem, ProblemSite, report_problem
from ai.core.zone import AiZone
from ai.data.lookups import MAX_LOOKUPS, Answers, Needs
from ai.data.record_words import let_value
from ai.data.runtime import DataRuntime, TransactionInfo, check_fits
from ai.data.transaction import Transaction
from ai.expressions.interpreter import evaluate
from ai.players.world_commands import run_command_at
from world.content.resolved.engine_variables import QUEUED_TRANSACTIONS
from world.content.resolved.namespaces import ITEMS, TRANSACTIONS
from world.core.collections import CollectionValue, DataType, to_json
from world.core.constants import NONE
from world.core.outcomes import ActionFailed, Outcome
from world.core.values import FIRST_ID
from world.entities.role_lists import CONTROLLERS
from world.events.outbox import OutboundType, emit_event
from world.gameplay.item_exchange import ANY_PAYER, NO_PAYER
from world.jit import kernel
from world.state.records.brains import TASK_ARGUMENTS

MAX_RUN_AT_ONCE = 32  # from one queue

_SCRIPT, _REQUEST = ACTION_NUMBERS["_script"], ACTION_NUMBERS["_request"]


@contextmanager
def attempt(runtime: DataRuntime, info: TransactionInfo, answers: Answers) -> Iterator[Transaction]:
    """Run the block as a transaction. One that ends up waiting leaves no trace."""
    scratch = runtime.zone.scratch
    problems = int(scratch.problem_count.count)
    runtime.running = transaction = Transaction(
        runtime.spec.records,
        runtime.record_names,
        scratch.context,
        answers,
        runtime.written,
        info.is_writer,
    )
    try:
        yield transaction
    finally:
        runtime.running = None
        if transaction.is_waiting:
            scratch.problem_count.count = problems


def perform_commit(
    runtime: DataRuntime, row: int, lets: list[list[Any]], changes: list[int]
) -> None:
    """Perform a rule's commit step. `changes` has the addresses of its requests."""
    zone, transaction = runtime.zone, runtime.transaction
    context, step = zone.scratch.context, int(zone.scratch.context.step)

    def check(outcome: int) -> None:
        """A transaction that is waiting goes on, to find out what else it needs."""
        context.failed = 0
        if outcome > Outcome.DONE and not transaction.is_waiting:
            raise ActionFailed(outcome)

    context.payer = transaction.payer
    for name, address in lets:
        let_value(name, address, runtime, row)
        check(int(context.failed))
    for address in changes:
        request = evaluate(zone, row, address)
        check(int(context.failed) or runtime.perform(row, request))
    _rehearse_later_steps(runtime, row, step, check)
    if transaction.is_waiting or transaction.is_probe:
        transaction.wait()
        raise ActionFailed(Outcome.UNAVAILABLE)
    transaction.commit()


def _rehearse_later_steps(
    runtime: DataRuntime, row: int, first: int, check: Callable[[int], None]
) -> None:
    """Evaluate the arguments of the actions after the commit, so that none fails for want of an
    answer, or for a full collection, when it is too late to refuse."""
    zone, steps = runtime.zone, runtime.zone.program.steps
    sequence = zone.program.sequences[steps[first].sequence]
    rolls, problems = int(zone.entities[row].rolls), int(zone.scratch.problem_count.count)
    for number in range(first + 1, sequence.first_step + sequence.step_count):
        if not (steps[number].for_each or steps[number].action == _SCRIPT):
            for address in (getattr(steps[number], each) for each in TASK_ARGUMENTS):
                if address != NONE:
                    evaluate(zone, row, address)
                    check(int(zone.scratch.context.failed))
    zone.entities[row].rolls, zone.scratch.problem_count.count = rolls, problems


def perform_start(
    runtime: DataRuntime, row: int, subject: float, name: str, arguments: dict[str, Any]
) -> None:
    """Queue a transaction for a player, or for the zone if `subject` is anything else."""
    holder = runtime.row_of(row, subject)
    if not runtime.is_player(holder):
        holder = int(runtime.zone.lists[CONTROLLERS, 0])
        if runtime.content.transactions["transactions", name].needs_body:
            raise ActionFailed(Outcome.NOT_ALLOWED)
    queue = runtime.get(holder, QUEUED_TRANSACTIONS)
    is_paid = [True] * int(runtime.zone.scratch.context.payer != NO_PAYER)  # in bound items
    call = to_json([runtime.spec.transactions[name].stored_name(name), arguments, *is_paid])
    longer = CollectionValue.of(queue.type, (*queue.members, call))
    try:
        check_fits(longer, queue, runtime.declaration(holder, QUEUED_TRANSACTIONS).limit)
    except ActionFailed:
        origin = int(runtime.zone.scratch.context.origin)
        report_problem(runtime.zone, row, Problem.NO_ROOM, ProblemSite.RULE, origin, 0.0)
        raise ActionFailed(Outcome.NO_ROOM) from None
    runtime.set(holder, QUEUED_TRANSACTIONS, longer)
    runtime.queued.add(int(runtime.zone.entities[holder].id) * runtime.is_player(holder))


def run_queue(runtime: DataRuntime, row: int, answers: Answers, gives_up: bool) -> Needs | None:
    """Run queued transactions in order, until one must wait. Return what it and those behind it
    need. With `gives_up`, the first fails instead."""
    asked, locks, done = dict[Any, None](), False, 0
    for index, call in enumerate(runtime.get(row, QUEUED_TRANSACTIONS).members[:MAX_RUN_AT_ONCE]):
        name, arguments, *is_paid = json.loads(call)
        name = runtime.content.renames.current(TRANSACTIONS, name)
        if (info := runtime.content.transactions.get(("transactions", name))) is None:
            done += index == done  # an edit has removed it
            continue
        with attempt(runtime, info, answers) as transaction:
            transaction.is_probe, transaction.is_queued = index > done, True
            transaction.payer = ANY_PAYER if is_paid else NO_PAYER
            outcome = _run(runtime, row, name, arguments, info)
        if index == done and (not transaction.is_waiting or (gives_up and not index)):
            done += 1
            _report(runtime, row, info, outcome)
            continue
        asked |= dict.fromkeys(transaction.needs.lookups)
        locks |= transaction.needs.locks
        if len(asked) >= MAX_LOOKUPS:
            break
    queue = runtime.get(row, QUEUED_TRANSACTIONS)  # they may have added to it
    runtime.set(row, QUEUED_TRANSACTIONS, CollectionValue.of(queue.type, queue.members[done:]))
    return Needs(tuple(asked), locks, done > 0) if asked else None


def _run(
    runtime: DataRuntime, row: int, name: str, arguments: dict[str, Any], info: TransactionInfo
) -> int:
    runtime.zone.scratch.arguments[:] = 0
    for index, (word, argument) in enumerate(runtime.spec.transactions[name].args.items()):
        value = arguments.get(word, argument.default)
        is_text = argument.type in ("text", "item", "character")
        if value is None or isinstance(value, str) != is_text:  # an edit has changed the arguments
            return Outcome.NOT_ALLOWED
        value = runtime.content.renames.current(ITEMS, value) if argument.type == "item" else value
        runtime.zone.scratch.arguments[index] = runtime.encode(value, DataType(argument.value_type))
    return run_command_at(runtime.zone, row, info.command)


def _report(runtime: DataRuntime, row: int, info: TransactionInfo, outcome: int) -> None:
    """Tell a player's client of a failure. For the zone, warn unless a rule meant to refuse."""
    if outcome in (Outcome.DONE, Outcome.NOT_ALLOWED):
        return
    zone, rule = runtime.zone, int(runtime.zone.program.commands[info.command].first_rule)
    if runtime.is_player(row):
        _tell_failure(zone, row, outcome, rule)
    elif outcome < FIRST_ID:
        report_problem(zone, row, Problem.TRANSACTION_FAILED, ProblemSite.RULE, rule, outcome)


@kernel
def _tell_failure(zone: AiZone, row: int, outcome: int, rule: int) -> None:
    emit_event(zone, OutboundType.TASK_FAILED, row, outcome, _REQUEST, float(rule))
