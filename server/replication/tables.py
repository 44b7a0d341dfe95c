"""The tables that replication keeps for one zone. They are not part of the zone's state."""

from enum import IntEnum, auto
from typing import Annotated

import numpy as np

from protocol.wire import MAX_IGNORED, MAX_NAME_CHARS, RECORD_FIELDS
from world.jit import (
    Byte,
    Int32,
    Row,
    Slots,
    Table,
    Tables,
    compiled,
    new_row,
    new_slots,
    new_table,
    table_from,
)

MAX_EVENT_BYTES = 128 * 1024  # of events in one frame. Answers go in first.
NAME_BYTES = 2 + 4 * MAX_NAME_CHARS
RECORD_BYTES = 128  # more than an entity's numbers can take, as an enter or as a whole delta
BUFFER_BYTES = 1024 * 1024  # frames are handed over in batches of about this size
PRIORITIES = 260  # and as many again for piles; see `server.replication.interest`
NO_FRAME_EVENT = -1
EVERYONE = -1


# The bits of an entity's mark. For most nearby entities the mark is all that a viewer reads, and at
# one byte each, a whole zone's marks stay in the CPU cache. `server.replication.interest` uses
# `KNOWN` as a boolean, so it must be 1.
KNOWN = 1  # the entity was in the last frame of the viewer being processed
WANTED = 2  # the entity is to be in that viewer's new frame
IS_PLAYER = 4
DIRTY = 8
REPLACED = 16  # the row holds a different entity than at the last frame
SEEN = 32  # this bit and those above count down the ticks for which the entity may be in a view

STAYS = KNOWN | WANTED
MAX_SPAWN_POINTS = 64


class EntitySnapshot(Row):
    """An entity as clients last saw it, in the wire's integers."""

    id: int
    fields: Annotated[Table[int], np.dtype((np.int64, len(RECORD_FIELDS)))]
    from_x: int
    from_y: int
    to_x: int
    to_y: int
    start: int


class EntityDelta(Row):
    """An entity's changes in this tick, valid only if its mark is `DIRTY`. The offsets locate the
    bodies of its records in `encoded`."""

    previous_id: int  # the id in this row at the last frame
    move_at: Int32
    short_move_at: Int32  # past `move_at`, if the leg begins where the last one ended
    change_at: Int32
    short_change_end: Int32  # before `end`, if only the health has changed
    end: Int32
    first_event: Int32


class SpawnPoint(Row):
    x: float
    y: float


class InterestLinks(Row):
    """The rows that a player is involved with, kept small so that a crowd's fit in the CPU
    cache."""

    leader: Int32
    subject: Int32  # of its first task
    target: Int32


class FrameEvent(Row):
    """An encoded event for an entity's viewers, for one viewer, or for every viewer in range."""

    owner: int  # a row; a viewer's slot if `subject` is 0; or EVERYONE
    subject: int  # an entity id
    x: float  # `x`, `y` and `reach` are used only with EVERYONE
    y: float
    reach: float
    speaker: int  # the key of the speaking player's name, for ignore lists; or 0
    start: int
    end: int
    next_event: int  # the next event with the same owner


class WireType(IntEnum):
    """The type of a variable's value on the wire. Except for NUMBER and TRUTH, 0 is sent as nil."""

    NUMBER = 0
    TRUTH = auto()
    ID = auto()
    PLACE = auto()
    TEXT = auto()


class VisibleVariable(Row):
    """A variable or named field of one kind that some client sees."""

    number: int  # on the wire
    slot: int  # in `samples` if it is a field, and otherwise in the zone's variables
    wire_type: int
    is_item: bool
    is_field: bool


class KindVariables(Row):
    """One kind's visible variables."""

    first: int
    count: int
    public_bits: int  # a bit for each variable that everyone sees
    owner_bits: int


class VariableState(Row):
    id: int  # of the entity that the values belong to
    owner: int  # the id of the player who may see the owner-only variables
    changed: int  # a bit for each variable that changed in this tick


class SentValue(Row):
    number: float
    start: Int32  # `start`, `end` and `digest` are for texts; see `server.replication.text_cache`
    end: Int32
    digest: int


class VariableUpdate(Row):
    row: int
    bits: int


class ViewerState(Row):
    open: bool
    needs_full_view: bool
    is_crowded: bool  # at its last interest update, more players were near than a view holds
    is_short: bool  # it has asked for short records
    row: int
    places: int  # how many of its places in `known` have been used
    first_event: int
    name_length: int
    ignored_count: int
    frame_start: int
    frame_end: int


class FrameDraft(Row):
    """Scratch state for the frame that is being written."""

    slot: int  # of its viewer
    period: int  # ticks between one viewer's interest updates
    is_everyone_due: bool  # `period` has just changed, so every viewer is updated now
    spawns: int  # spawns in this tick; it may exceed the number that the table lists
    joins: int  # the same count for players who joined
    entering: int  # this and the next five are the lengths of the lists in `ViewTables`
    moving: int
    changing: int
    leaving: int
    variable_updates: int
    events: int
    event_bytes: int
    first_area_event: int  # the head of the list of events for EVERYONE
    max_bytes: int  # the most that any frame can take


class ViewTables(Tables):
    marks: Table[Byte]  # this and the next four are by row; see `vacant_row`
    checksum_terms: Table[Int32]
    snapshots: Table[EntitySnapshot]
    deltas: Table[EntityDelta]
    slots: Table[int]  # a player's viewer slot
    encoded: Table[Byte]
    kind_variables: Table[KindVariables]  # by kind
    visibles: Table[VisibleVariable]
    samples: Slots[float]  # [named field, row]; see `server.replication.fields`
    variable_states: Table[VariableState]  # by row
    values: Slots[SentValue]  # [index among the kind's visible variables, row]
    unencoded: Table[int]  # flat indexes into `values`, of texts that need encoding
    viewers: Table[ViewerState]
    known: Slots[Int32]  # [viewer, place] holds a row, which keeps its place while in view
    names: Slots[Byte]  # [viewer, index]; as msgpack
    ignored: Slots[int]  # [viewer, index]; as `FrameEvent.speaker`
    draft: FrameDraft
    limits: Table[int]  # the most that a view holds: [non-players, players]
    priorities: Table[Int32]  # by row, for the viewer being processed
    priority_counts: Table[Int32]  # how many entities have each priority
    links: Table[InterestLinks]  # by row; kept only while the players outnumber a view's limit
    squares: Table[float]  # the squared distance to each entity in `entering`
    spawns: Table[SpawnPoint]  # where non-players appeared in this tick
    joins: Table[SpawnPoint]  # where players appeared in this tick
    entering: Table[Int32]  # rows at first, which `frame_writer` replaces with places
    moving: Table[int]  # places
    changing: Table[int]
    leaving: Table[int]  # ids
    variable_updates: Table[VariableUpdate]
    events: Table[int]
    out: Table[Byte]
    batch: Slots[int]  # the viewer slots, starts and ends of the frames in `out`


@compiled
def vacant_row(views: ViewTables) -> int:
    """Return the dummy row that fills a vacant place. It is never dirty, and its checksum is 0."""
    return len(views.snapshots)


def new_view_tables(
    rows: int,
    viewers: int,
    limits: tuple[int, int],
    kind_variables: Table[KindVariables],
    visibles: Table[VisibleVariable],
    variable_bytes: int,
    named_fields: int,
    like: ViewTables | None = None,
) -> ViewTables:
    """Allocate the tables. `variable_bytes` is the most that one entity's variables can take. The
    largest scratch buffers are shared with `like`."""
    depth, view_size = int(kind_variables["count"].max()), sum(limits)
    max_bytes = (view_size + 1) * (RECORD_BYTES + NAME_BYTES + variable_bytes) + MAX_EVENT_BYTES
    return ViewTables(
        marks=new_table(Byte, rows + 1),
        checksum_terms=new_table(Int32, rows + 1),
        spawns=new_table(SpawnPoint, MAX_SPAWN_POINTS),
        joins=new_table(SpawnPoint, MAX_SPAWN_POINTS),
        links=new_table(InterestLinks, rows),
        squares=new_table(float, rows + 1),
        snapshots=new_table(EntitySnapshot, rows),
        deltas=new_table(EntityDelta, rows),
        slots=new_table(int, rows),
        encoded=new_table(Byte, rows * RECORD_BYTES),
        kind_variables=kind_variables,
        visibles=visibles,
        samples=new_slots(float, named_fields, rows),
        variable_states=new_table(VariableState, rows),
        values=new_slots(SentValue, depth, rows),
        unencoded=new_table(int, depth * rows),
        viewers=new_table(ViewerState, viewers),
        known=new_slots(Int32, viewers, view_size),
        names=new_slots(Byte, viewers, NAME_BYTES),
        ignored=new_slots(int, viewers, MAX_IGNORED),
        batch=new_slots(int, 3, viewers),
        draft=new_row(FrameDraft, max_bytes=max_bytes),
        limits=table_from(int, limits),
        priorities=new_table(Int32, rows),
        priority_counts=new_table(Int32, 2 * PRIORITIES),
        entering=new_table(Int32, rows + 1),
        moving=new_table(int, view_size),
        changing=new_table(int, view_size),
        leaving=new_table(int, view_size),
        variable_updates=new_table(VariableUpdate, view_size + 1),
        events=like.events if like else new_table(int, MAX_EVENT_BYTES),
        out=like.out if like else new_table(Byte, BUFFER_BYTES + max_bytes),
    )
