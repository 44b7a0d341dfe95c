"""How a table of `world.state.zone.Zone` is declared: its size, and what becomes of it.

Allocating, resetting, saving, carrying and reloading all read these declarations, and none of them
keeps a list of tables. What each field holds is declared on its record; see `world.state.fields`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields, replace
from enum import Enum, IntEnum, auto
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

from world.catalog.tables import Catalog
from world.jit import Slots, Table, Tables, raw
from world.state.fields import field_annotations, stored_dtype

MAX_SLOTS = 1024  # of one entity, in any table

Column = tuple[str, str]  # a table of the zone, and one of its fields


class Persistence(IntEnum):
    """Every table is in a snapshot. This says what else has it."""

    SNAPSHOT = 0  # nothing else: after a crash it is rebuilt, or starts empty
    LASTING = auto()  # a checkpoint, so it outlasts a crash
    CARRIED = auto()  # and a character, so it outlasts a logout or a portal too


class ResetPolicy(Enum):
    """What a new life does to its row of a table that has no `count`."""

    ZEROED = auto()
    WRITTEN = auto()  # by `world.gameplay.lifecycle`, or by whatever first uses it


class ReloadPolicy(Enum):
    """What edited content does to a table of the whole zone. Those by row are all copied."""

    COPIED = auto()
    BY_NAME = auto()  # its places stand for content, so `server.sim.hot_reload` moves them
    EMPTIED = auto()  # it is work in hand, which begins again


class TableNeeds(NamedTuple):
    """What a zone's content asks of its tables. See `server.sim.template.table_capacity`."""

    catalog: Catalog
    uses: Callable[[str], bool]  # whether it may use any of these words of the brain language
    mobs: Sequence[Any]  # each `world.content.specs.creatures.MobSpec` that can be in the zone
    timers: int  # these six are the most that one entity has
    facts: int
    state_depth: int
    arguments: int
    beliefs: int
    learners: int
    has_dialogues: bool
    has_squads: bool
    has_projectiles: bool
    has_far_mobs: bool
    has_searches: bool
    has_plans: bool
    has_networks: bool

    def most(self, column: str) -> int:
        """Of any kind."""
        return int(self.catalog.kinds[column].max())


class TableCapacity(NamedTuple):
    """How large a zone's tables are."""

    players: int
    slots: dict[str, int]  # for each entity, by table
    rows: int = 0  # at least
    item_instances: int = 0  # at least


class ZoneSize(NamedTuple):
    """What the shape of a table of the whole zone is worked out from."""

    catalog: Catalog
    capacity: TableCapacity  # with its rows and singles as they will be
    spawn_slots: int

    def has(self, table: str) -> bool:
        return self.capacity.slots[table] > 0


@dataclass(frozen=True)
class TableSpec:
    saved: Persistence
    reload: ReloadPolicy = ReloadPolicy.COPIED
    reset: ResetPolicy | None = None
    slots: Callable[[TableNeeds], int] | None = None
    shape: Callable[[ZoneSize], int | tuple[int, ...]] | None = None  # unless it is by row
    count: Column | None = None  # the field that says how many of its places hold anything
    used: str | None = None  # the clock's field that says how many of them ever have
    owner: Column | None = None  # the field that gives the row to which each of them belongs
    stored_as: str = ""
    name: str = ""
    hint: Any = None

    @property
    def is_by_row(self) -> bool:
        """If so, the entity's row is its last index."""
        return self.shape is None

    @property
    def used_field(self) -> str | None:
        return "rows_used" if self.is_by_row else self.used

    @cached_property
    def cell(self) -> Any:
        return get_args(self.hint)[0] if get_origin(self.hint) in (Table, Slots) else self.hint

    @cached_property
    def marks(self) -> list[tuple[str | None, object]]:
        return list(field_annotations(self.cell))

    @cached_property
    def stored_dtype(self) -> np.dtype[Any]:
        return stored_dtype(self.cell)

    def of(self, zone: Tables) -> NDArray[Any]:
        return np.asarray(getattr(zone, self.name))

    def ever_used(self, zone: Tables) -> NDArray[Any]:
        """Less the places at its end that nothing has ever been written to."""
        used = self.used_field
        return self.of(zone)[..., : attrgetter(f"clock.{used}")(zone)] if used else self.of(zone)

    def in_use(self, zone: Tables) -> NDArray[Any]:
        """Less its blank slots too. To read those is far quicker than to copy them."""
        table = self.ever_used(zone)
        while self.slots and len(table) and not raw(table[-1]).view(bool).any():
            table = table[:-1]
        return table

    def column(self, zone: Tables) -> NDArray[Any] | None:
        """Its `count` or its `owner`, if it has either."""
        declared = self.count or self.owner
        if declared is None:
            return None
        table, name = declared
        column = np.asarray(getattr(zone, table))[name]
        return column[0] if column.ndim == 2 and len(column) else column  # of a table with one slot


def per_row(
    saved: Persistence,
    reset: ResetPolicy | Column,
    slots: int | Callable[[TableNeeds], int] | None = None,
    stored_as: str = "",
) -> Any:
    """In place of a `ResetPolicy`, give the field that counts an entity's slots in use.

    A zone whose content needs no slot pays nothing for the table.
    """
    depth = (lambda _: slots) if isinstance(slots, int) else slots
    how, count = (None, reset) if isinstance(reset, tuple) else (reset, None)
    spec = TableSpec(saved, reset=how, slots=depth, count=count, stored_as=stored_as)
    return field(metadata={TableSpec: spec})


def per_zone(
    saved: Persistence,
    reload: ReloadPolicy,
    shape: Callable[[ZoneSize], int | tuple[int, ...]] = lambda _: (),
    count: Column | None = None,
    used: str | None = None,
    owner: Column | None = None,
    stored_as: str = "",
) -> Any:
    spec = TableSpec(
        saved, reload, shape=shape, count=count, used=used, owner=owner, stored_as=stored_as
    )
    return field(metadata={TableSpec: spec})


def table_specs(tables: Any) -> dict[str, TableSpec]:
    """Of a class of `Tables`, by name. A nested `Tables` is no state, and has none."""
    specs, hints = {}, get_type_hints(tables, include_extras=True)
    for each in fields(tables):
        hint, spec = hints[each.name], each.metadata.get(TableSpec)
        if not get_args(hint) and issubclass(hint, Tables):
            continue
        if spec is None or (spec.is_by_row and (spec.slots is None) == (get_origin(hint) is Slots)):
            raise TypeError(f"declare {each.name} by `per_zone`, or `per_row` with any slots")
        stored_as = spec.stored_as or each.name
        specs[each.name] = replace(spec, name=each.name, hint=hint, stored_as=stored_as)
    return specs
