"""From fuzzy rules to one number, by Mamdani's method (1975)."""

from ai.core.program import MoodRow
from ai.core.zone import AiZone, brain_of
from ai.expressions.fuzzy_sets import membership
from ai.expressions.interpreter import evaluate
from world.agents.variables import variable_slot
from world.gameplay.stats import set_variable
from world.jit import compiled, kernel

SLICES = 64  # of a mood's range, in finding a centroid


@kernel
def update_moods(zone: AiZone, row: int) -> None:
    """In the order written, so one mood's rules see those before it as they are now."""
    brain, thought = brain_of(zone, row), zone.scratch.thought
    tracing, thought.tracing = thought.tracing, False
    for index in range(brain.first_mood, brain.first_mood + brain.mood_count):
        mood = zone.program.moods[index]
        _apply_fuzzy_rules(zone, row, mood)
        set_variable(zone, row, variable_slot(zone, row, mood.name), _centroid(zone, mood))
    thought.tracing = tracing


@compiled
def _apply_fuzzy_rules(zone: AiZone, row: int, mood: MoodRow) -> None:
    """Each set holds as far as the strongest rule for it."""
    strengths = zone.scratch.units
    for number in range(mood.set_count):
        strengths[0, number] = 0.0
    for index in range(mood.first_fuzzy_rule, mood.first_fuzzy_rule + mood.fuzzy_rule_count):
        reason = zone.program.fuzzy_rules[index]
        degree = evaluate(zone, row, reason.degree)
        strengths[0, reason.outcome] = max(strengths[0, reason.outcome], degree)


@compiled
def _centroid(zone: AiZone, mood: MoodRow) -> float:
    """Of the union of its sets, each cut off at its strength."""
    fuzzy_sets, strengths, mass, moment = zone.program.fuzzy_sets, zone.scratch.units, 0.0, 0.0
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
