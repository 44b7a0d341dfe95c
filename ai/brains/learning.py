"""Weighted choices that learn from their outcomes (a multi-armed bandit)."""

import math

import numpy as np

from ai.core.program import LearnerRow
from ai.core.scratch import TraceType, trace_if_watched
from ai.core.zone import AiZone, brain_of
from ai.expressions.interpreter import evaluate, reservoir_pick
from world.core.constants import NONE
from world.entities.handles import kind_of
from world.entities.random_rolls import split_mix
from world.jit import compiled, kernel

PROBES = 32  # the most hash table cells that are tried for one lesson
WEIGHTS, VALUES = 0, 1  # rows of `Scratch.work_rows`


@kernel
def pick_learned_sequence(zone: AiZone, row: int, index: int) -> int:
    """Pick one of a learner's sequences and start a trial of it. Return the sequence, or NONE."""
    learner, context = zone.program.learners[index], zone.scratch.context
    rule, slot = zone.program.rules[learner.rule], index - brain_of(zone, row).first_learner
    _score_trial(zone, row, slot)
    it, tracing, context.tracing = context.it, context.tracing, False
    context.it = opponent = int(evaluate(zone, row, learner.opponent))
    against, score = int(evaluate(zone, row, learner.per)), evaluate(zone, row, learner.score)
    context.it = it
    weight_sum, picked, total = _compute_weights(zone, row, learner, against), NONE, 0.0
    for number in range(rule.sequence_count):
        weight, sequence = zone.scratch.work_rows[WEIGHTS, number], rule.first_sequence + number
        total += weight
        picked = sequence if reservoir_pick(zone, row, weight, total) else picked
        trace_if_watched(
            zone.scratch,
            row,
            TraceType.SCORED,
            sequence,
            weight / weight_sum if weight_sum else 0.0,
        )
    context.tracing = tracing
    if picked != NONE:
        trial = zone.trials[slot, row]
        trial.name, trial.choice = learner.name, zone.program.sequences[picked].name
        trial.against, trial.opponent, trial.score = against, opponent, score
    return picked


@compiled
def _compute_weights(zone: AiZone, row: int, learner: LearnerRow, against: int) -> float:
    """Scale each choice's weight by its learned value, and return the sum of the weights.

    The best choice keeps its full weight, and so does an untried one.
    """
    rule, units, kind = (
        zone.program.rules[learner.rule],
        zone.scratch.work_rows,
        kind_of(zone, row).name,
    )
    low, high, weight_sum = math.inf, -math.inf, 0.0
    for number in range(rule.sequence_count):
        sequence = zone.program.sequences[rule.first_sequence + number]
        cell = find_lesson_cell(zone, kind, learner.name, against, sequence.name, False)
        units[WEIGHTS, number] = evaluate(zone, row, sequence.weight)
        units[VALUES, number] = math.inf if cell == NONE else zone.lessons[cell].value
        if cell != NONE and units[WEIGHTS, number] > 0:
            low, high = min(low, units[VALUES, number]), max(high, units[VALUES, number])
    for number in range(rule.sequence_count):
        standing = min((units[VALUES, number] - low) / (high - low), 1.0) if high > low else 1.0
        units[WEIGHTS, number] *= learner.explore + (1 - learner.explore) * standing * standing
        weight_sum += units[WEIGHTS, number]
    return weight_sum


@kernel
def score_finished_trials(zone: AiZone, row: int) -> None:
    """Score each of the mob's trials whose tasks have ended."""
    brain = brain_of(zone, row)
    for slot in range(brain.learner_count):
        rule, is_running = zone.program.learners[brain.first_learner + slot].rule, False
        for place in range(zone.task_queues[row].task_count):
            is_running |= zone.tasks[place, row].rule == rule
        if not is_running:
            _score_trial(zone, row, slot)


@compiled
def _score_trial(zone: AiZone, row: int, slot: int) -> None:
    """End a trial and update its lesson with the outcome.

    The first few outcomes are averaged. Each later one is weighted by the learner's `rate`.
    """
    trial, context = zone.trials[slot, row], zone.scratch.context
    learner = zone.program.learners[brain_of(zone, row).first_learner + slot]
    name, trial.name = trial.name, 0
    if name != learner.name:  # there is no trial, or the world has been reloaded
        return
    it, tracing, context.it, context.tracing = context.it, context.tracing, trial.opponent, False
    outcome = evaluate(zone, row, learner.score) - trial.score
    context.it, context.tracing = it, tracing
    if abs(outcome) < 1e18:
        cell = find_lesson_cell(
            zone, kind_of(zone, row).name, name, trial.against, trial.choice, True
        )
        lesson = zone.lessons[cell]
        lesson.tries, lesson.tried_at = lesson.tries + 1, zone.clock.tick
        lesson.value += (outcome - lesson.value) * max(learner.rate, 1 / lesson.tries)
        trace_if_watched(zone.scratch, row, TraceType.LEARNT, cell, outcome)


@kernel
def find_lesson_cell(
    zone: AiZone, kind: int, name: int, against: int, choice: int, create: bool
) -> int:
    """Return a lesson's cell in the hash table.

    A missing lesson gives NONE, unless `create` is set. If there is then no free cell, the new
    lesson replaces the one that was tried longest ago.
    """
    bits = split_mix(split_mix(split_mix(split_mix(np.uint64(0), kind), name), against), choice)
    first = stalest = int(np.int64(bits % np.uint64(len(zone.lessons))))
    for probe in range(PROBES):
        cell = (first + probe) % len(zone.lessons)
        lesson = zone.lessons[cell]
        is_ours = lesson.kind == kind and lesson.name == name
        if is_ours and lesson.against == against and lesson.choice == choice:
            return cell
        stalest = cell if lesson.tried_at < zone.lessons[stalest].tried_at else stalest
        if not lesson.name:
            stalest = cell
            break
    if not create:
        return NONE
    lesson = zone.lessons[stalest]
    zone.counters.lessons_dropped += lesson.name != 0
    lesson.kind, lesson.name, lesson.against, lesson.choice = kind, name, against, choice
    lesson.value, lesson.tries = 0.0, 0
    return stalest
