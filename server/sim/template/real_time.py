"""The parts of a zone's content that follow real time."""

from typing import NamedTuple

from ai.compiler.world_compiler import WorldCompiler
from ai.core.vocabulary import collect_words
from ai.expressions.terms import calendar
from ai.expressions.terms.dispatch import TERM_NUMBERS
from world.content.resolved.kinds import KindEntry
from world.core.values import string_id
from world.events.event_types import NEW_DAY, NEW_WEEK


class RealTimeContent(NamedTuple):
    timers: set[int]  # the names of the cooldowns that have `real_time`
    abilities: set[str]
    is_used: bool  # the zone must be told the time


def find_real_time_content(compiler: WorldCompiler, roster: list[KindEntry]) -> RealTimeContent:
    listing, spec, words = compiler.listing, compiler.world.spec, collect_words(calendar)
    timers = {string_id(e.memory_keys[0]) for e in listing.rule_sources if e.rule.real_time}
    timers |= {string_id(f"command {n}") for n, each in spec.commands.items() if each.real_time}
    abilities = {name for name, each in spec.abilities.items() if each.real_time}
    uses = (
        timers,
        abilities,
        spec.private_zones,  # for lockouts
        any(each.repeats in ("daily", "weekly") for each in spec.quests.values()),
        listing.used_terms() & {TERM_NUMBERS[each] for each in words},
        any(map(compiler.symbols.scripts.may_reference, words)),
        any(int(each["events"]) & (NEW_DAY | NEW_WEEK) for each in listing.rules),
        any(each.resets for entry in roster for each in entry.variables.values()),
    )
    return RealTimeContent(timers, abilities, any(uses))
