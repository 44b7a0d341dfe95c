"""Moods: each turns fuzzy rules into one number, by Mamdani's method (1975)."""

from ai.core.program import MoodRow
from ai.core.zone import AiZone, brain_of
from ai.expressions.fuzzy_sets import membership
from ai.expressions.interpreter import evaluate
from world.agents.variables import variable_slot
from world.gameplay.stats import set_variable
from world.jit import compiled, kernel

SLICES = 64  # samples across a mood's range, for finding the centroid


@kernel
def update_moods(zone: AiZone, row: int) -> None:
    """Recompute the mob's moods in order, so that each sees the new values of earlier ones."""
    brain, context = brain_of(zone, row), zone.scratch.context
    tracing, context.tracing = context.tracing, False
    for index in range(brain.first_mood, brain.first_mood + brain.mood_count):
        mood = zone.program.moods[index]
        _apply_fuzzy_rules(zone, row, mood)
        set_variable(zone, row, variable_slot(zone, row, mood.name), _centroid(zone, mood))
    context.tracing = tracing


@compiled
def _apply_fuzzy_rules(zone: AiZone, row: int, mood: MoodRow) -> None:
    """Set the strength of each of the mood's sets to that of the strongest rule for it."""
    strengths = zone.scratch.work_rows
    for number in range(mood.set_count):
        strengths[0, number] = 0.0
    for index in range(mood.first_fuzzy_rule, mood.first_fuzzy_rule + mood.fuzzy_rule_count):
        rule = zone.program.fuzzy_rules[index]
        degree = evaluate(zone, row, rule.degree)
        strengths[0, rule.outcome] = max(strengths[0, rule.outcome], degree)


@compiled
def _centroid(zone: AiZone, mood: MoodRow) -> float:
    """Return the centroid of the union of the mood's sets, each clipped at its strength."""
    fuzzy_sets, strengths, mass, moment = zone.program.fuzzy_sets, zone.scratch.work_rows, 0.0, 0.0
    for number in range(mood.set_count if mood.is_crisp else 0):
        mass += strengths[0, number]
        moment += strengths[0, number] * fuzzy_sets[mood.first_set + number].a
    for part in range(0 if mood.is_crisp else SLICES):
        x, height = mood.low + (mood.high - mood.low) * (part + 0.5) / SLICES, 0.0
        for number in range(mood.set_count):
            if strengths[0, number] > height:
                shape = fuzzy_sets[mood.first_set + number]
                degree = membership(x, shape.a, shape.b, shape.c, shape.d)
                height = max(height, min(degree, strengths[0, number]))
        mass, moment = mass + height, moment + height * x
    return moment / mass if mass else mood.default
