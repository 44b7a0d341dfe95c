"""The memory behind one zone's views."""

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
RECORD_BYTES = (
    128  # more than an entity's numbers can take, as an enter or as all its `EntityDelta`
)
BUFFER_BYTES = 1024 * 1024  # of frames, before they are handed over
PRIORITIES = 260  # and as many again for piles; see `server.replication.interest`
NO_FRAME_EVENT = -1
EVERYONE = -1


# The bits of an entity's mark. It is all that a viewer reads of most of those near it, and at a
# byte each, the marks of a whole zone stay in the cache.
# `server.replication.interest` reckons with the first as with a truth.
KNOWN = 1  # these two are of the viewer in hand: it had the entity in its last frame,
WANTED = 2  # and is to have it in this one
IS_PLAYER = 4
DIRTY = 8
REPLACED = 16  # the row has changed hands since the last frame
SEEN = 32  # this bit and those above count down the ticks for which someone may have it in view

STAYS = KNOWN | WANTED
MAX_SPAWN_POINTS = 64


class EntitySnapshot(Row):
    """An entity as clients have it, in the wire's whole numbers."""

    id: int
    fields: Annotated[Table[int], np.dtype((np.int64, len(RECORD_FIELDS)))]
    from_x: int
    from_y: int
    to_x: int
    to_y: int
    start: int


class EntityDelta(Row):
    """This tick's, if the mark says so. Its records, less their heads, are in `encoded`."""

    previous_id: int  # the row's, at the last frame
    move_at: Int32
    short_move_at: Int32  # later, if the leg begins where the last one ended
    change_at: Int32
    short_change_end: Int32  # sooner, if only its health has changed
    end: Int32
    first_event: Int32


class SpawnPoint(Row):
    x: float
    y: float


class InterestLinks(Row):
    """The rows that a player may have to do with. A crowd's fit in the cache."""

    leader: Int32
    subject: Int32  # of its first task
    target: Int32


class FrameEvent(Row):
    """An event, already encoded, for those who see an entity, for one viewer, or for all near."""

    owner: int  # a row; a viewer's slot if `subject` is 0; or EVERYONE
    subject: int  # an id
    x: float  # these three for EVERYONE
    y: float
    reach: float
    speaker: int  # the key of a player's name, for those who ignore it; or 0
    start: int
    end: int
    next_event: int  # the owner's next note


class WireType(IntEnum):
    """Of a variable's value on the wire. Beyond the first two, 0 is nil."""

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
    public_bits: int  # a bit for each that everyone sees
    owner_bits: int


class VariableState(Row):
    id: int  # of whom the values are
    owner: int  # an id
    changed: int  # a bit for each, in this tick


class SentValue(Row):
    number: float
    start: Int32  # these three of a text; see `server.replication.text_cache`
    end: Int32
    digest: int


class VariableUpdate(Row):
    row: int
    bits: int


class ViewerState(Row):
    open: bool
    needs_full_view: bool  # its next frame is a whole view
    is_crowded: bool  # more players were near at its last turn than it can be shown
    is_short: bool  # it has asked for short records
    row: int
    places: int  # of `known` that have been in use
    first_event: int
    name_length: int
    ignored_count: int
    frame_start: int
    frame_end: int


class FrameDraft(Row):
    """The frame being written."""

    slot: int  # of its viewer
    period: int  # ticks from one choosing of a view to the next
    is_everyone_due: bool  # the turns have just been dealt afresh, so nobody waits for one
    spawns: int  # in this tick; more than are listed, if there was no room
    joins: int  # likewise
    entering: int  # counts of the lists below
    moving: int
    changing: int
    leaving: int
    variable_updates: int
    events: int
    event_bytes: int
    first_area_event: int  # of the notes for EVERYONE
    max_bytes: int  # that any frame can take


class ViewTables(Tables):
    marks: Table[Byte]  # these five by row; see `vacant_row`
    checksum_terms: Table[Int32]  # of the checksum
    snapshots: Table[EntitySnapshot]
    delta: Table[EntityDelta]
    slots: Table[int]  # a player's place among the viewers
    encoded: Table[Byte]
    kind_variables: Table[KindVariables]  # by kind
    visibles: Table[VisibleVariable]
    samples: Slots[float]  # [named field, row]; see `server.replication.fields`
    variable_states: Table[VariableState]  # by row
    values: Slots[SentValue]  # [place in the run, row]
    unencoded: Table[int]  # places among all the values
    viewers: Table[ViewerState]
    known: Slots[Int32]  # [viewer, place]; rows. An entity keeps its place while in view.
    names: Slots[Byte]  # [viewer, index]; as msgpack
    ignored: Slots[int]  # [viewer, index]; as `FrameEvent.speaker`
    draft: FrameDraft
    limits: Table[int]  # of a view: of those who are not players, then of those who are
    priorities: Table[Int32]  # by row, for the viewer in hand
    priority_counts: Table[Int32]  # how many have each rank
    links: Table[InterestLinks]  # by row, of players, while they are more than a view holds
    squares: Table[float]  # of the distance to each that is `entering`
    spawns: Table[SpawnPoint]  # where entities have come into being, apart from players
    joins: Table[SpawnPoint]  # and where those have
    entering: Table[Int32]  # rows, then places
    moving: Table[int]  # places
    changing: Table[int]
    leaving: Table[int]  # ids
    variable_updates: Table[VariableUpdate]
    events: Table[int]
    out: Table[Byte]


@compiled
def vacant_row(views: ViewTables) -> int:
    """The row in a place that nobody has. Its mark never has news, and its term is 0."""
    return len(views.snapshots)


def new_view_tables(
    rows: int,
    viewers: int,
    limits: tuple[int, int],
    kind_variables: Table[KindVariables],
    visibles: Table[VisibleVariable],
    variable_bytes: int,
    named_fields: int,
) -> ViewTables:
    """`variable_bytes` is the most that one entity's can take."""
    depth, most = int(kind_variables["count"].max()), sum(limits)
    max_bytes = (most + 1) * (RECORD_BYTES + NAME_BYTES + variable_bytes) + MAX_EVENT_BYTES
    return ViewTables(
        marks=new_table(Byte, rows + 1),
        checksum_terms=new_table(Int32, rows + 1),
        spawns=new_table(SpawnPoint, MAX_SPAWN_POINTS),
        joins=new_table(SpawnPoint, MAX_SPAWN_POINTS),
        links=new_table(InterestLinks, rows),
        squares=new_table(float, rows + 1),
        snapshots=new_table(EntitySnapshot, rows),
        delta=new_table(EntityDelta, rows),
        slots=new_table(int, rows),
        encoded=new_table(Byte, rows * RECORD_BYTES),
        kind_variables=kind_variables,
        visibles=visibles,
        samples=new_slots(float, named_fields, rows),
        variable_states=new_table(VariableState, rows),
        values=new_slots(SentValue, depth, rows),
        unencoded=new_table(int, depth * rows),
        viewers=new_table(ViewerState, viewers),
        known=new_slots(Int32, viewers, most),
        names=new_slots(Byte, viewers, NAME_BYTES),
        ignored=new_slots(int, viewers, MAX_IGNORED),
        draft=new_row(FrameDraft, max_bytes=max_bytes),
        limits=table_from(int, limits),
        priorities=new_table(Int32, rows),
        priority_counts=new_table(Int32, 2 * PRIORITIES),
        entering=new_table(Int32, rows + 1),
        moving=new_table(int, most),
        changing=new_table(int, most),
        leaving=new_table(int, most),
        variable_updates=new_table(VariableUpdate, most + 1),
        events=new_table(int, MAX_EVENT_BYTES),
        out=new_table(Byte, BUFFER_BYTES + max_bytes),
    )
