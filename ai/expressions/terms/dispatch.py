"""The table of all terms, by name and by number, and the kernel that calls one."""

from ai.core.vocabulary import collect_words
from ai.core.zone import AiZone
from ai.expressions.terms import (
    bodies,
    brain_state,
    calendar,
    ecology,
    items,
    numbers,
    positions,
    quests,
    senses,
    squads,
    targets,
    terrain,
)
from world.core.table_builder import index_by_name
from world.jit import Switch, kernel

TERMS = collect_words(
    bodies,
    calendar,
    items,
    terrain,
    ecology,
    brain_state,
    numbers,
    positions,
    quests,
    senses,
    squads,
    targets,
)
TERM_NUMBERS = index_by_name(TERMS)

_call = Switch([word.run for word in TERMS.values()])


@kernel
def call_term(zone: AiZone, row: int, term: int, first: float, second: float) -> float:
    answer: float = _call(term, zone, row, first, second)
    return answer
