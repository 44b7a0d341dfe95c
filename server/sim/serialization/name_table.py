"""The names behind the numbers in a zone's tables, for reading them without the content."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from ai.compiler.listing import Listing
from server.sim.serialization.index_map import IndexMap
from world.content.resolved.kinds import KindEntry
from world.content.specs.world import WorldSpec
from world.core.constants import NONE
from world.core.values import string_id


class BrainSpan(NamedTuple):
    """Where a brain starts in the program. Brains with equal digests have the same layout."""

    digest: int
    state: int
    rule: int
    step: int


class KindNames(NamedTuple):
    name: str
    variables: list[list[Any]]  # the saved variables, each as [slot, name, type, table]
    abilities: list[str]
    defaults: dict[str, float]  # of its stats
    brain: list[int]  # a `BrainSpan`, or [] if the kind has no brain


class NameTable(NamedTuple):
    tick_rate: int
    kinds: Mapping[int, KindNames]
    properties: Mapping[str, list[list[str]]]  # by item: each [name, type]
    texts: Mapping[int, str]
    index_map: IndexMap


def kind_names_for(entry: KindEntry, listing: Listing, brain: int) -> KindNames:
    stats = entry.stats.stats
    variables = [
        [slot, name, each.value_type.name, "bases" if name in stats else "variables"]
        for slot, (name, each) in enumerate(entry.variables.items())
        if each.saved
    ]
    defaults = {name: float(each.default or 0) for name, each in stats.items()}
    abilities = list(entry.stats.abilities)
    return KindNames(entry.name, variables, abilities, defaults, _brain_span(listing, brain))


def property_names(spec: WorldSpec, items: Collection[str]) -> dict[str, list[list[str]]]:
    return {
        name: [[key, each.name] for key, each in spec.items[name].property_types.items()]
        for name in items
    }


def _brain_span(listing: Listing, brain: int) -> list[int]:
    if brain == NONE:
        return []
    source = listing.brain_sources[brain]
    parts = (
        [each.name for each in source.brain.root.walk()],
        [listing.rule_sources[each].identity for each in source.rules],
        [listing.step_sources[each].identity for each in source.steps],
    )
    root = int(listing.brains[brain]["root"])
    return [string_id(repr(parts)), root, source.rules.start, source.steps.start]
