"""Builds the catalog's tables of needs, traits and lifespans."""

from collections.abc import Iterator
from typing import Any

from world.catalog.builders.abilities import Formulas
from world.catalog.defs.kinds import NeedDef, SpeciesDef, TraitDef
from world.content.resolved.kinds import KindEntry
from world.content.specs.creatures import MobSpec
from world.core.constants import NEVER, NONE
from world.core.table_builder import Fields, build_table, set_ranges
from world.core.values import string_id
from world.parsing.diagnostics import KeyPath

STARVING_SECONDS = 10  # from full health to death, unless a need gives its own `damage`

_NO_MOB = MobSpec()


def species_tables(roster: list[KindEntry], formulas: Formulas) -> dict[str, Any]:
    """Return the `Catalog` fields for species, needs and traits."""
    species = build_table(SpeciesDef, (_species(each, formulas) for each in roster))
    needs = [list(_needs(each, formulas)) for each in roster]
    traits = [list(_traits(each)) for each in roster]
    set_ranges(species, "need", [*map(len, needs)])
    set_ranges(species, "trait", [*map(len, traits)])
    return {
        "species": species,
        "needs": build_table(NeedDef, (row for run in needs for row in run)),
        "traits": build_table(TraitDef, (row for run in traits for row in run)),
    }


def species_formulas(entry: KindEntry) -> Iterator[tuple[KeyPath, float | str]]:
    """Yield the lifespan and the needs' rates, which may be expressions, with their key paths."""
    yield ("lifespan",), _mob(entry).lifespan
    for name, need in _mob(entry).needs.items():
        yield ("needs", name, "rate"), need.rate


def _mob(entry: KindEntry) -> MobSpec:
    return entry.stats if isinstance(entry.stats, MobSpec) else _NO_MOB


def _species(entry: KindEntry, formulas: Formulas) -> Fields:
    mob = _mob(entry)
    return {
        "has_life": mob.has_life,
        "lifespan": 0 if isinstance(mob.lifespan, str) else mob.lifespan,
        "lifespan_formula": formulas.get((entry.keys, (*entry.keys, "lifespan")), NONE),
        "cap": NEVER if mob.max_population is None else mob.max_population,
    }


def _needs(entry: KindEntry, formulas: Formulas) -> Iterator[Fields]:
    mob = _mob(entry)
    for name, need in mob.needs.items():
        yield {
            "name": string_id(name),
            "rate": 0 if isinstance(need.rate, str) else need.rate,
            "formula": formulas.get((entry.keys, (*entry.keys, "needs", name, "rate")), NONE),
            "limit": need.limit,
            "damage": mob.health / STARVING_SECONDS if need.damage is None else need.damage,
        }


def _traits(entry: KindEntry) -> Iterator[Fields]:
    for name, trait in _mob(entry).traits.items():
        spread = trait.mutation * (trait.max - trait.min)
        yield {"name": string_id(name), "least": trait.min, "most": trait.max, "spread": spread}
