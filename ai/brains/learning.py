"""Weighted choices that learn from how they turn out."""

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

PROBES = 32  # cells in which one lesson may lie
WEIGHTS, VALUES = 0, 1  # of `Scratch.units`


@kernel
def pick_learned_sequence(zone: AiZone, row: int, index: int) -> int:
    """One of that learner's sequences, or NONE."""
    learner, thought = zone.program.learners[index], zone.scratch.thought
    rule, slot = zone.program.rules[learner.rule], index - brain_of(zone, row).first_learner
    _score_trial(zone, row, slot)
    it, tracing, thought.tracing = thought.it, thought.tracing, False
    thought.it = opponent = int(evaluate(zone, row, learner.opponent))
    against, score = int(evaluate(zone, row, learner.per)), evaluate(zone, row, learner.score)
    thought.it = it
    whole, drawn, total = _compute_weights(zone, row, learner, against), NONE, 0.0
    for number in range(rule.sequence_count):
        weight, sequence = zone.scratch.units[WEIGHTS, number], rule.first_sequence + number
        total += weight
        drawn = sequence if reservoir_pick(zone, row, weight, total) else drawn
        trace_if_watched(
            zone.scratch, row, TraceType.SCORED, sequence, weight / whole if whole else 0.0
        )
    thought.tracing = tracing
    if drawn != NONE:
        trial = zone.trials[slot, row]
        trial.name, trial.choice = learner.name, zone.program.sequences[drawn].name
        trial.against, trial.opponent, trial.score = against, opponent, score
    return drawn


@compiled
def _compute_weights(zone: AiZone, row: int, learner: LearnerRow, against: int) -> float:
    """The best choice keeps its whole weight, as does one that is untried. Returns their sum."""
    rule, units, kind = (
        zone.program.rules[learner.rule],
        zone.scratch.units,
        kind_of(zone, row).name,
    )
    low, high, whole = math.inf, -math.inf, 0.0
    for number in range(rule.sequence_count):
        sequence = zone.program.sequences[rule.first_sequence + number]
        cell = find_lesson_cell(zone, kind, learner.name, against, sequence.name, False)
        units[WEIGHTS, number] = evaluate(zone, row, sequence.weight)
        units[VALUES, number] = math.inf if cell == NONE else zone.lessons[cell].value
        if cell != NONE and units[WEIGHTS, number] > 0:
            low, high = min(low, units[VALUES, number]), max(high, units[VALUES, number])
    for number in range(rule.sequence_count):
        status = min((units[VALUES, number] - low) / (high - low), 1.0) if high > low else 1.0
        units[WEIGHTS, number] *= learner.explore + (1 - learner.explore) * status * status
        whole += units[WEIGHTS, number]
    return whole


@kernel
def score_finished_trials(zone: AiZone, row: int) -> None:
    """Of those of its choices whose tasks have ended."""
    brain = brain_of(zone, row)
    for slot in range(brain.learner_count):
        rule, goes_on = zone.program.learners[brain.first_learner + slot].rule, False
        for place in range(zone.task_queues[row].task_count):
            goes_on |= zone.tasks[place, row].rule == rule
        if not goes_on:
            _score_trial(zone, row, slot)


@compiled
def _score_trial(zone: AiZone, row: int, slot: int) -> None:
    """The first few outcomes are averaged; later ones each count for the learner's `rate`."""
    trial, thought = zone.trials[slot, row], zone.scratch.thought
    learner = zone.program.learners[brain_of(zone, row).first_learner + slot]
    name, trial.name = trial.name, 0
    if name != learner.name:  # it has none, or the world has been reloaded
        return
    it, tracing, thought.it, thought.tracing = thought.it, thought.tracing, trial.opponent, False
    outcome = evaluate(zone, row, learner.score) - trial.score
    thought.it, thought.tracing = it, tracing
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
    zone: AiZone, kind: int, name: int, against: int, choice: int, begins: bool
) -> int:
    """NONE if there is none, unless it `begins` one. With no room, the stalest makes way."""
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
    if not begins:
        return NONE
    lesson = zone.lessons[stalest]
    zone.counters.lessons_dropped += lesson.name != 0
    lesson.kind, lesson.name, lesson.against, lesson.choice = kind, name, against, choice
    lesson.value, lesson.tries = 0.0, 0
    return stalest
