"""The memory behind one zone's views."""

from enum import IntEnum, auto

from protocol.wire import MAX_NAME_CHARS
from world.compiled import Byte, Int32, Row, Slots, Table, Tables, new_row, new_slots, new_table

MAX_IN_VIEW = 2048  # entities; while a view is full, no more enter it
MAX_NOTE_BYTES = 128 * 1024  # of events in one frame. Answers go in first.
NAME_BYTES = 2 + 4 * MAX_NAME_CHARS
RECORD_BYTES = 128  # more than an entity's numbers can take, as an enter or as a move and a change
MAX_FRAME_BYTES = MAX_IN_VIEW * (RECORD_BYTES + NAME_BYTES) + MAX_NOTE_BYTES + RECORD_BYTES
NO_NOTE = -1
EVERYONE = -1


class Glance(Row):
    """The little that each viewer checks of each entity near it, kept small for the cache."""

    id: int
    x: float
    y: float
    stamp: int  # the frame that last found it in view
    has_news: bool


class Face(Row):
    """An entity as clients have it, in the wire's whole numbers."""

    health: int
    max_health: int
    speed: int
    from_x: int
    from_y: int
    to_x: int
    to_y: int
    start: int


class News(Row):
    """This tick's, if the glance says so: a move then a change in `encoded`, either empty."""

    move_at: Int32
    change_at: Int32
    end: Int32
    first_note: Int32


class Note(Row):
    """An event, already encoded, for those who see an entity, for one viewer, or for all near."""

    owner: int  # a row; a viewer's slot if `subject` is 0; or EVERYONE
    subject: int  # an id
    x: float  # these three for EVERYONE
    y: float
    reach: float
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
    """A variable of one kind that some client sees."""

    number: int  # on the wire
    slot: int  # in the zone
    form: int
    is_item: bool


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
    row: int
    known_count: int
    first_note: int
    name_length: int
    frame_start: int
    frame_end: int


class Known(Row):
    row: int
    id: int


class Draft(Row):
    """The frame being written."""

    stamp: int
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
    glances: Table[Glance]  # these four by row
    faces: Table[Face]
    news: Table[News]
    slots: Table[int]  # a player's place among the viewers
    encoded: Table[Byte]
    runs: Table[Run]  # by kind
    visibles: Table[Visible]
    holders: Table[Holder]  # by row
    values: Slots[Value]  # [place in the run, row]
    unspelt: Table[int]  # places among all the values
    viewers: Table[Viewer]
    known: Slots[Known]  # [viewer, index]
    names: Slots[Byte]  # [viewer, index]; as msgpack
    draft: Draft
    entering: Table[int]  # rows
    moving: Table[int]
    changing: Table[int]
    leaving: Table[int]  # ids
    telling: Table[Told]
    notes: Table[int]
    out: Table[Byte]


def new_view_tables(
    rows: int, viewers: int, runs: Table[Run], visibles: Table[Visible], variable_bytes: int
) -> ViewTables:
    """`variable_bytes` is the most that one entity's can take."""
    depth, most_bytes = (
        int(runs["count"].max()),
        MAX_FRAME_BYTES + (MAX_IN_VIEW + 1) * variable_bytes,
    )
    return ViewTables(
        glances=new_table(Glance, rows),
        faces=new_table(Face, rows),
        news=new_table(News, rows),
        slots=new_table(int, rows),
        encoded=new_table(Byte, rows * RECORD_BYTES),
        runs=runs,
        visibles=visibles,
        holders=new_table(Holder, rows),
        values=new_slots(Value, depth, rows),
        unspelt=new_table(int, depth * rows),
        viewers=new_table(Viewer, viewers),
        known=new_slots(Known, viewers, MAX_IN_VIEW),
        names=new_slots(Byte, viewers, NAME_BYTES),
        draft=new_row(Draft, most_bytes=most_bytes),
        entering=new_table(int, MAX_IN_VIEW),
        moving=new_table(int, MAX_IN_VIEW),
        changing=new_table(int, MAX_IN_VIEW),
        leaving=new_table(int, MAX_IN_VIEW),
        telling=new_table(Told, MAX_IN_VIEW + 1),
        notes=new_table(int, MAX_NOTE_BYTES),
        out=new_table(Byte, 3 * MAX_FRAME_BYTES + most_bytes),
    )
