"""Describing a mob's current moods, search, plan, lessons, networks and life."""

from collections import defaultdict

import numpy as np

from ai.actions.decisions.neural_network import choose_output
from ai.core.program import BrainRow
from ai.core.zone import brain_of
from ai.explain.formatter import one_line
from ai.explain.reasoning_trace import format_move, format_plan_failure, format_search
from ai.explain.reports import format_values
from ai.explain.status import ReportLines
from ai.explain.tracer import DecisionTracer, ThinkTrace
from ai.expressions.interpreter import evaluate
from ai.goap.beliefs import get_operator, load_beliefs
from ai.goap.squad_assignments import find_assignee
from ai.minimax.fight_moves import MAX_TACTICS, Tactic
from world.core.constants import NEVER, NONE
from world.core.values import ValueType
from world.entities.handles import kind_of
from world.entities.squad_membership import squad_of
from world.gameplay.stats import base_value
from world.state.records.goap import StepProgress

MAX_OPPONENTS = 8  # the most opponents shown for one lesson, latest first


def describe_reasoning(tracer: DecisionTracer, row: int) -> dict[str, str]:
    """Return the lines by title. This evaluates expressions, so call it within
    `no_side_effects`."""
    zone = tracer.values.zone
    lines = [*_life(tracer, row), *_squad_step(tracer, row)]
    if kind_of(zone, row).brain != NONE:
        zone.scratch.context.tracing = False
        for part in (_moods, _search, _plan, _learning, _networks):
            lines += part(tracer, row, brain_of(zone, row))
    return dict(lines)


def _seconds(tracer: DecisionTracer, ticks: int) -> str:
    return f"{round(ticks / tracer.values.zone.catalog.settings.tick_rate, 2):g} s"


def _moods(tracer: DecisionTracer, row: int, brain: BrainRow) -> ReportLines:
    zone, row_sources = tracer.values.zone, tracer.listing.row_sources
    for mood in zone.program.moods[brain.first_mood :][: brain.mood_count]:
        degrees = {
            index: evaluate(zone, row, int(zone.program.fuzzy_rules[index].degree))
            for index in range(mood.first_fuzzy_rule, mood.first_fuzzy_rule + mood.fuzzy_rule_count)
        }
        fuzzy_rules = "; ".join(
            f"{one_line(row_sources['fuzzy_rules', index].text)} ({degree:.2f})"
            for index, degree in degrees.items()
        )
        value = tracer.display(base_value(zone, row, mood.name), ValueType.NUMBER)
        yield f"mood {tracer.values.text(mood.name)}", f"{value}, from {fuzzy_rules}"


def _search(tracer: DecisionTracer, row: int, _: BrainRow) -> ReportLines:
    zone = tracer.values.zone
    for search in zone.minimax_searches[1:]:
        if search.owner == zone.entities[row].handle and search.used_at >= zone.clock.tick - 1:
            so_far = f"depth {search.depth_done} so far, {search.positions:,} positions"
            yield "pondering", f"{tracer.values.text(search.game)}: {so_far}"
    if len(zone.minimax_results) and (last := zone.minimax_results[0, row]).name:
        is_current = last.is_a_game or last.move - Tactic.USE < kind_of(zone, row).ability_count
        move = last.move + MAX_TACTICS * last.victim * (not last.is_a_game)
        chose = format_move(tracer, row, int(move)) if is_current else "a removed ability"
        worth, ago = (
            tracer.display(last.value, ValueType.NUMBER),
            _seconds(tracer, zone.clock.tick - last.tick),
        )
        yield (
            "looked ahead",
            f"{chose}, worth {worth}, by {format_search(tracer, row)}, {ago} ago",
        )


def _plan(tracer: DecisionTracer, row: int, brain: BrainRow) -> ReportLines:
    if not brain.goal_count:
        return
    zone, text, steps = tracer.values.zone, tracer.values.text, []
    load_beliefs(zone, row)
    row_sources = [
        tracer.listing.row_sources["beliefs", brain.first_belief + n]
        for n in range(brain.belief_count)
    ]
    believed = zip(row_sources, zone.scratch.beliefs, strict=False)
    yield (
        "beliefs",
        format_values({each.text: tracer.display(value, each.type) for each, value in believed}),
    )
    plan = zone.plans[0, row]
    for number in range(plan.step_count):
        step = zone.plan_steps[number, row]
        operator = get_operator(zone, row, int(step.operator))
        progress = {StepProgress.WAITING: "", StepProgress.BEGUN: " (now)"}.get(
            StepProgress(step.progress), " (done)"
        )
        if operator.role != NONE and (assignee := find_assignee(zone, row, number)) != NONE:
            progress = (
                f" (now, by {tracer.display(zone.entities[assignee].handle, ValueType.ENTITY)})"
            )
        steps.append(text(operator.name) + progress)
    if steps:
        cost = tracer.display(plan.cost, ValueType.NUMBER)
        found = f"cost {cost}, the least of {plan.states:,} states"
        yield f"plan for {text(plan.goal)}", f"{', '.join(steps)}; {found}"
    if plan.last_failure and plan.goal:
        yield (
            "last plan given up",
            format_plan_failure(tracer, plan.last_failure, plan.failed_operator),
        )


def _squad_step(tracer: DecisionTracer, row: int) -> ReportLines:
    zone = tracer.values.zone
    squad = squad_of(zone, row) if len(zone.plan_assignments) else NONE
    if squad != NONE and find_assignee(zone, squad, int(zone.plan_assignments[0, row].step)) == row:
        step = zone.plan_steps[zone.plan_assignments[0, row].step, squad]
        name, goal = get_operator(zone, squad, int(step.operator)).name, zone.plans[0, squad].goal
        yield (
            "duty",
            f"{tracer.values.text(name)}, for the goal {tracer.values.text(goal)}",
        )


def _learning(tracer: DecisionTracer, row: int, brain: BrainRow) -> ReportLines:
    zone, text = tracer.values.zone, tracer.values.text
    lessons = np.asarray(zone.lessons)
    for name in dict.fromkeys(
        zone.program.learners["name"][brain.first_learner :][: brain.learner_count]
    ):
        own = lessons[(lessons["kind"] == kind_of(zone, row).name) & (lessons["name"] == name)]
        by_opponent = defaultdict(list)
        for lesson in np.sort(own, order="tried_at")[::-1]:
            by_opponent[text(lesson["against"]) or "none"].append(lesson)
        for against, found in list(by_opponent.items())[:MAX_OPPONENTS]:
            summary = "; ".join(
                f"{one_line(text(e['choice']))} gives {e['value']:.3g} ({e['tries']} tried)"
                for e in sorted(found, key=lambda each: -each["value"])
            )
            yield f"{text(name)} against {against}", summary


def _networks(tracer: DecisionTracer, row: int, brain: BrainRow) -> ReportLines:
    zone = tracer.values.zone
    for index in range(brain.first_network, brain.first_network + brain.network_count):
        title, trace = f"network {tracer.listing.row_sources['networks', index].text}", ThinkTrace()
        if not zone.program.networks[index].layer_count:
            yield title, "untrained"
            continue
        choose_output(zone, row, index)
        for entry in tracer.drain_trace():
            if decision := tracer.read(trace, entry):
                ratings = decision.text.removeprefix(f"the {title} ").replace(
                    "rated", "would rate", 1
                )
                yield title, f"{ratings}, as {format_values(decision.values)}"


def _life(tracer: DecisionTracer, row: int) -> ReportLines:
    zone = tracer.values.zone
    if not len(zone.lives) or not (life := zone.lives[0, row]).has_begun:
        return
    span = "" if life.dies_at >= NEVER else f" of {_seconds(tracer, life.dies_at - life.born_at)}"
    age = _seconds(tracer, zone.clock.tick - life.born_at)
    yield "life", f"generation {life.generation}, aged {age}{span}"
    species = zone.catalog.species[zone.entities[row].kind]
    traits = zone.catalog.traits["name"][species.first_trait :][: species.trait_count].tolist()
    if traits:
        values = {tracer.values.text(n): base_value(zone, row, n) for n in traits}
        yield (
            "traits",
            format_values(
                {name: tracer.display(each, ValueType.NUMBER) for name, each in values.items()}
            ),
        )
