"""The memory behind one zone's views."""

from enum import IntEnum, auto
from typing import Annotated

import numpy as np

from protocol.wire import MAX_IGNORED, MAX_NAME_CHARS, RECORD_FIELDS
from world.compiled import (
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

MAX_NOTE_BYTES = 128 * 1024  # of events in one frame. Answers go in first.
NAME_BYTES = 2 + 4 * MAX_NAME_CHARS
RECORD_BYTES = 128  # more than an entity's numbers can take, as an enter or as all its `News`
BUFFER_BYTES = 1024 * 1024  # of frames, before they are handed over
RANKS = 260  # and as many again for piles; see `server.views.choosing`
NO_NOTE = -1
EVERYONE = -1


# The bits of an entity's mark. It is all that a viewer reads of most of those near it, and at a
# byte each, the marks of a whole zone stay in the cache.
# `server.views.choosing` reckons with the first as with a truth.
KNOWN = 1  # these two are of the viewer in hand: it had the entity in its last frame,
WANTED = 2  # and is to have it in this one
IS_PLAYER = 4
HAS_NEWS = 8
REPLACED = 16  # the row has changed hands since the last frame
SEEN = 32  # this bit and those above count down the ticks for which someone may have it in view

STAYS = KNOWN | WANTED
MAX_ARRIVALS = 64


class Face(Row):
    """An entity as clients have it, in the wire's whole numbers."""

    id: int
    fields: Annotated[Table[int], np.dtype((np.int64, len(RECORD_FIELDS)))]
    from_x: int
    from_y: int
    to_x: int
    to_y: int
    start: int


class News(Row):
    """This tick's, if the mark says so. Its records, less their heads, are in `encoded`."""

    former_id: int  # the row's, at the last frame
    move_at: Int32
    short_move_at: Int32  # later, if the leg begins where the last one ended
    change_at: Int32
    short_change_end: Int32  # sooner, if only its health has changed
    end: Int32
    first_note: Int32


class Arrival(Row):
    x: float
    y: float


class Links(Row):
    """The rows that a player may have to do with. A crowd's fit in the cache."""

    leader: Int32
    subject: Int32  # of its first task
    target: Int32


class Note(Row):
    """An event, already encoded, for those who see an entity, for one viewer, or for all near."""

    owner: int  # a row; a viewer's slot if `subject` is 0; or EVERYONE
    subject: int  # an id
    x: float  # these three for EVERYONE
    y: float
    reach: float
    speaker: int  # the key of a player's name, for those who ignore it; or 0
    start: int
    end: int
    following: int  # the owner's next note


class Form(IntEnum):
    """Of a variable's value on the wire. Beyond the first two, 0 is nil."""

    NUMBER = 0
    TRUTH = auto()
    ID = auto()
    PLACE = auto()
    TEXT = auto()


class Visible(Row):
    """A variable or named field of one kind that some client sees."""

    number: int  # on the wire
    slot: int  # in `samples` if it is a field, and otherwise in the zone's variables
    form: int
    is_item: bool
    is_field: bool


class Run(Row):
    """One kind's visible variables."""

    first: int
    count: int
    everyones: int  # a bit for each that everyone sees
    owners: int


class Holder(Row):
    id: int  # of whom the values are
    owner: int  # an id
    changed: int  # a bit for each, in this tick


class Value(Row):
    number: float
    start: Int32  # these three of a text; see `server.views.spelling`
    end: Int32
    digest: int


class Told(Row):
    row: int
    bits: int


class Viewer(Row):
    open: bool
    fresh: bool  # its next frame is a whole view
    is_crowded: bool  # more players were near at its last turn than it can be shown
    is_short: bool  # it has asked for short records
    row: int
    places: int  # of `known` that have been in use
    first_note: int
    name_length: int
    ignored_count: int
    frame_start: int
    frame_end: int


class Draft(Row):
    """The frame being written."""

    slot: int  # of its viewer
    period: int  # ticks from one choosing of a view to the next
    is_for_all: bool  # the turns have just been dealt afresh, so nobody waits for one
    arrivals: int  # in this tick; more than are listed, if there was no room
    joins: int  # likewise
    entering: int  # counts of the lists below
    moving: int
    changing: int
    leaving: int
    telling: int
    notes: int
    note_bytes: int
    first_proclamation: int  # of the notes for EVERYONE
    most_bytes: int  # that any frame can take


class ViewTables(Tables):
    marks: Table[Byte]  # these five by row; see `vacant`
    terms: Table[Int32]  # of the checksum
    faces: Table[Face]
    news: Table[News]
    slots: Table[int]  # a player's place among the viewers
    encoded: Table[Byte]
    runs: Table[Run]  # by kind
    visibles: Table[Visible]
    samples: Slots[float]  # [named field, row]; see `server.views.fields`
    holders: Table[Holder]  # by row
    values: Slots[Value]  # [place in the run, row]
    unspelt: Table[int]  # places among all the values
    viewers: Table[Viewer]
    known: Slots[Int32]  # [viewer, place]; rows. An entity keeps its place while in view.
    names: Slots[Byte]  # [viewer, index]; as msgpack
    ignored: Slots[int]  # [viewer, index]; as `Note.speaker`
    draft: Draft
    limits: Table[int]  # of a view: of those who are not players, then of those who are
    ranks: Table[Int32]  # by row, for the viewer in hand
    ranked: Table[Int32]  # how many have each rank
    links: Table[Links]  # by row, of players, while they are more than a view holds
    squares: Table[float]  # of the distance to each that is `entering`
    arrivals: Table[Arrival]  # where entities have come into being, apart from players
    joins: Table[Arrival]  # and where those have
    entering: Table[Int32]  # rows, then places
    moving: Table[int]  # places
    changing: Table[int]
    leaving: Table[int]  # ids
    telling: Table[Told]
    notes: Table[int]
    out: Table[Byte]


@compiled
def vacant(views: ViewTables) -> int:
    """The row in a place that nobody has. Its mark never has news, and its term is 0."""
    return len(views.faces)


def new_view_tables(
    rows: int,
    viewers: int,
    limits: tuple[int, int],
    runs: Table[Run],
    visibles: Table[Visible],
    variable_bytes: int,
    named_fields: int,
) -> ViewTables:
    """`variable_bytes` is the most that one entity's can take."""
    depth, most = int(runs["count"].max()), sum(limits)
    most_bytes = (most + 1) * (RECORD_BYTES + NAME_BYTES + variable_bytes) + MAX_NOTE_BYTES
    return ViewTables(
        marks=new_table(Byte, rows + 1),
        terms=new_table(Int32, rows + 1),
        arrivals=new_table(Arrival, MAX_ARRIVALS),
        joins=new_table(Arrival, MAX_ARRIVALS),
        links=new_table(Links, rows),
        squares=new_table(float, rows + 1),
        faces=new_table(Face, rows),
        news=new_table(News, rows),
        slots=new_table(int, rows),
        encoded=new_table(Byte, rows * RECORD_BYTES),
        runs=runs,
        visibles=visibles,
        samples=new_slots(float, named_fields, rows),
        holders=new_table(Holder, rows),
        values=new_slots(Value, depth, rows),
        unspelt=new_table(int, depth * rows),
        viewers=new_table(Viewer, viewers),
        known=new_slots(Int32, viewers, most),
        names=new_slots(Byte, viewers, NAME_BYTES),
        ignored=new_slots(int, viewers, MAX_IGNORED),
        draft=new_row(Draft, most_bytes=most_bytes),
        limits=table_from(int, limits),
        ranks=new_table(Int32, rows),
        ranked=new_table(Int32, 2 * RANKS),
        entering=new_table(Int32, rows + 1),
        moving=new_table(int, most),
        changing=new_table(int, most),
        leaving=new_table(int, most),
        telling=new_table(Told, most + 1),
        notes=new_table(int, MAX_NOTE_BYTES),
        out=new_table(Byte, BUFFER_BYTES + most_bytes),
    )
