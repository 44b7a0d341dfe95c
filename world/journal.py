"""What a step tells the outside: compiled code writes it down, and plain Python passes it on."""

from enum import IntEnum

from world.compiled import compiled
from world.zone import Zone


class What(IntEnum):
    HIT = 0  # other: the attacker; choice: the ability; amount: the damage
    DIED = 1  # other: the killer
    SAID = 2  # choice: the text
    TASK_FAILED = 3  # of a player. other: the outcome; choice: the action
    ITEMS_CHANGED = 4  # of a player


@compiled
def record(zone: Zone, what: What, row: int, other: int, choice: int, amount: float) -> None:
    journal = zone.journal
    # Mobs can say many things in a tick, and their talk must not crowd out the rest.
    if journal.tally.count >= len(journal.happenings) // (4 if what == What.SAID else 1):
        zone.counters.happenings_dropped += 1
        return
    happening = journal.happenings[journal.tally.count]
    happening.what, happening.row, happening.subject = what, row, zone.entities[row].id
    happening.other, happening.choice, happening.amount = other, choice, amount
    journal.tally.count += 1
