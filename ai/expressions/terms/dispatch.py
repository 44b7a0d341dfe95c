"""Every term, by name and by number."""

from ai.terms import (
    bodies,
    items,
    landscape,
    lives,
    minds,
    numbers,
    places,
    senses,
    squads,
    targets,
)
from ai.vocabulary import collect_words
from ai.zone import AiZone
from world.compiled import kernel, switch
from world.core.table_builder import index_by_name

TERMS = collect_words(
    bodies, items, landscape, lives, minds, numbers, places, senses, squads, targets
)
TERM_NUMBERS = index_by_name(TERMS)

_call = switch([word.run for word in TERMS.values()], float)


@kernel
def call_term(zone: AiZone, row: int, term: int, first: float, second: float) -> float:
    answer: float = _call(term, (zone, row, first, second))
    return answer
