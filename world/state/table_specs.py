"""How a table of `world.state.zone.Zone` is declared: its size, and how it is saved and reset.

Allocation, resets, saves, zone transfers and reloads all read these declarations, so none of them
keeps its own list of tables. What each field holds is declared on its record; see
`world.state.fields`.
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

MAX_SLOTS = 1024  # per entity, in any table

Column = tuple[str, str]  # a table of the zone, and one of its fields


class Persistence(IntEnum):
    """Where a table is saved, besides in snapshots, which hold every table."""

    LOST_IN_CRASH = 0  # nowhere else: after a crash it is rebuilt, or starts empty
    CHECKPOINTED = auto()  # in checkpoints, so it survives a crash
    WITH_CHARACTER = auto()  # with the character too, so it also survives a logout or a portal


class ResetPolicy(Enum):
    """How an entity's row is reset when a life begins, in a table that has no `count`."""

    ZEROED = auto()
    NOT_CLEARED = auto()  # by `world.gameplay.lifecycle`, or by whatever first uses it


class ReloadPolicy(Enum):
    """What a hot reload does to a per-zone table. Per-row tables are always copied."""

    COPIED = auto()
    BY_NAME = auto()  # indexed by content, so `server.sim.hot_reload` moves its entries by name
    EMPTIED = auto()  # holds work in progress, which starts again


class TableNeeds(NamedTuple):
    """What a zone's content requires of its tables. See `server.sim.template.table_capacity`."""

    catalog: Catalog
    uses: Callable[[str], bool]  # whether the content may use any of these brain language words
    mobs: Sequence[Any]  # each `world.content.specs.creatures.MobSpec` that can be in the zone
    timers: int  # these six are the maximums for one entity
    facts: int
    state_depth: int
    arguments: int
    beliefs: int
    learners: int
    private_zones: int  # in the world
    has_dialogues: bool
    has_squads: bool
    has_projectiles: bool
    has_far_mobs: bool
    has_searches: bool
    has_plans: bool
    has_networks: bool

    def most(self, column: str) -> int:
        """Return the largest value that any kind has in that column."""
        return int(self.catalog.kinds[column].max())


class TableCapacity(NamedTuple):
    """How large a zone's tables are."""

    players: int
    slots: dict[str, int]  # slots per entity, by table name
    rows: int = 0  # a minimum
    item_instances: int = 0  # a minimum


class ZoneSize(NamedTuple):
    """The inputs from which a per-zone table's shape is computed."""

    catalog: Catalog
    capacity: TableCapacity  # with the final numbers of rows and item instances
    spawn_slots: int

    def has(self, table: str) -> bool:
        return self.capacity.slots[table] > 0


@dataclass(frozen=True)
class TableSpec:
    saved: Persistence
    reload: ReloadPolicy = ReloadPolicy.COPIED
    reset: ResetPolicy | None = None
    slots: Callable[[TableNeeds], int] | None = None
    shape: Callable[[ZoneSize], int | tuple[int, ...]] | None = None  # None for a per-row table
    count: Column | None = None  # the field that counts the entries in use
    used: str | None = None  # the `Clock` field that counts the entries ever used
    owner: Column | None = None  # the field that gives the row that owns each entry
    stored_as: str = ""
    name: str = ""
    hint: Any = None

    @property
    def is_by_row(self) -> bool:
        """Whether the table is per entity, in which case the entity's row is its last index."""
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
        """Return the table without the trailing entries that have never been written."""
        used = self.used_field
        return self.of(zone)[..., : attrgetter(f"clock.{used}")(zone)] if used else self.of(zone)

    def in_use(self, zone: Tables) -> NDArray[Any]:
        """Like `ever_used`, but also without entries past a `count`, or trailing slots of zeros.

        Scanning those slots is much faster than copying them.
        """
        table = self.ever_used(zone)
        if self.count and not self.is_by_row:
            return table[: int(self.column(zone))]  # type: ignore[arg-type]
        while self.slots and len(table) and not raw(table[-1]).view(bool).any():
            table = table[:-1]
        return table

    def column(self, zone: Tables) -> NDArray[Any] | None:
        """Return the column that `count` or `owner` names, or None if it has neither."""
        declared = self.count or self.owner
        if declared is None:
            return None
        table, name = declared
        column = np.asarray(getattr(zone, table))[name]
        return column[0] if column.ndim == 2 and len(column) else column  # a one-slot table


def per_row(
    saved: Persistence,
    reset: ResetPolicy | Column,
    slots: int | Callable[[TableNeeds], int] | None = None,
    stored_as: str = "",
) -> Any:
    """Declare a table that has a row for each entity.

    `reset` is a `ResetPolicy`, or the field that counts an entity's slots in use. A zone whose
    content needs no slots uses no memory for the table.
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
    """Declare a table that belongs to the whole zone. Without a `shape`, it is one record."""
    spec = TableSpec(
        saved, reload, shape=shape, count=count, used=used, owner=owner, stored_as=stored_as
    )
    return field(metadata={TableSpec: spec})


def table_specs(tables: Any) -> dict[str, TableSpec]:
    """Return the spec of each table of a `Tables` class, by name.

    A nested `Tables` is not state, and has no spec.
    """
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
