"""Works out each entity's public face, and encodes what changed in it, once for all viewers.

Changes are found by comparing, so the step need not remember to flag them.
"""

import msgpack

from ai.zone import AiZone
from protocol.wire import (
    CHECKSUM_MODULUS,
    CHECKSUM_MULTIPLIER,
    POSITION_SCALE,
    RECORD_FIELDS,
    TIME_SCALE,
)
from server.views.choosing import note_links
from server.views.fields import make_record_reader, to_fixed_point
from server.views.packing import pack_array, pack_constant, pack_int, pack_number, pack_packed
from server.views.tables import (
    EVERYONE,
    HAS_NEWS,
    IS_PLAYER,
    MAX_ARRIVALS,
    NO_NOTE,
    REPLACED,
    SEEN,
    Face,
    Note,
    ViewTables,
)
from world.compiled import Byte, Table, compiled, inlined, kernel, prefetch
from world.records import Body
from world.roles import Role
from world.zone import AHEAD, Happening

HIT = tuple(msgpack.packb("hit"))
HIT_BYTES = 32  # at most, apart from its cause
LEG_MEMBERS = 5
_POWERS = tuple(  # for an id, the record fields and a leg
    pow(CHECKSUM_MULTIPLIER, exponent, CHECKSUM_MODULUS)
    for exponent in reversed(range(1 + len(RECORD_FIELDS) + LEG_MEMBERS))
)
_read_fields = make_record_reader()


@kernel
def show(zone: AiZone, views: ViewTables, notes: Table[Note]) -> None:
    at, has_variables = 0, len(views.visibles) > 0
    views.draft.arrivals = views.draft.joins = 0
    for row in range(zone.clock.rows_used):
        if row + AHEAD < zone.clock.rows_used:
            prefetch(zone.entities[row + AHEAD])
            prefetch(zone.bodies[row + AHEAD])
            prefetch(views.faces[row + AHEAD])
        entity, face = zone.entities[row], views.faces[row]
        mark = max(views.marks[row] // SEEN - 1, 0) * SEEN + IS_PLAYER * (
            entity.role == Role.PLAYER
        )
        is_same = face.id == entity.id and _leg_of(zone.bodies[row]) == _leg_in(face)
        is_same = is_same and not _changed_fields(face, _read_fields(zone, row))
        if not is_same or (has_variables and views.holders[row].changed):
            mark |= HAS_NEWS | REPLACED * (face.id != entity.id)
            at = _make_news(zone, views, row, at)
        views.marks[row] = mark
    _link_notes(views, notes)
    note_links(zone, views)


@compiled
def _make_news(zone: AiZone, views: ViewTables, row: int, at: int) -> int:
    entity, body, face, news = (
        zone.entities[row],
        zone.bodies[row],
        views.faces[row],
        views.news[row],
    )
    out, draft, leg, fields = views.encoded, views.draft, _leg_of(body), _read_fields(zone, row)
    news.former_id, news.first_note, face.id = face.id, NO_NOTE, entity.id
    if entity.id and entity.id != news.former_id and entity.role == Role.PLAYER:
        arrival = views.joins[min(draft.joins, MAX_ARRIVALS - 1)]
        arrival.x, arrival.y, draft.joins = body.x, body.y, draft.joins + 1
    elif entity.id and entity.id != news.former_id:
        arrival = views.arrivals[min(draft.arrivals, MAX_ARRIVALS - 1)]
        arrival.x, arrival.y, draft.arrivals = body.x, body.y, draft.arrivals + 1

    news.move_at = news.short_move_at = at
    if leg != _leg_in(face):
        at = pack_int(out, pack_int(out, at, leg[0]), leg[1])
        if leg[0] == face.to_x and leg[1] == face.to_y:
            news.short_move_at = at
        face.from_x, face.from_y, face.to_x, face.to_y, face.start = leg
        at = _pack_way(out, at, face, zone.clock.tick)

    news.change_at = news.short_change_end = at
    changed = _changed_fields(face, fields)
    if changed:
        for index in range(len(fields)):
            face.fields[index] = fields[index]
        after_first, at = pack_int(out, at, fields[0]), pack_fields(out, at, face)
        news.short_change_end = after_first if changed == 1 else at
    news.end, views.terms[row] = at, _checksum_term(face)
    return at


@kernel
def note_hits(
    hits: Table[Happening],
    causes: Table[Byte],
    starts: Table[int],
    notes: Table[Note],
    packed: Table[Byte],
    at: int,
) -> None:
    """A hit's `choice` is an index into `starts`, of its cause as msgpack."""
    for index in range(len(hits)):
        hit, note = hits[index], notes[index]
        note.owner, note.subject, note.start = hit.row, hit.subject, at
        at = pack_int(packed, pack_constant(packed, pack_array(packed, at, 5), HIT), hit.subject)
        at = pack_int(packed, at, hit.other)
        at = pack_packed(packed, at, causes, starts[hit.choice], starts[hit.choice + 1])
        at = note.end = pack_number(packed, at, hit.amount)


@compiled
def pack_leg(out: Table[Byte], at: int, face: Face, tick: int) -> int:
    return _pack_way(out, pack_int(out, pack_int(out, at, face.from_x), face.from_y), face, tick)


@compiled
def _pack_way(out: Table[Byte], at: int, face: Face, tick: int) -> int:
    at = pack_int(out, pack_int(out, at, face.to_x - face.from_x), face.to_y - face.from_y)
    return pack_int(out, at, tick * TIME_SCALE - face.start)


@compiled
def pack_fields(out: Table[Byte], at: int, face: Face) -> int:
    for index in range(len(face.fields)):
        at = pack_int(out, at, face.fields[index])
    return at


@inlined
def _changed_fields(face: Face, fields: tuple[int, ...]) -> int:
    """A bit for each record field that differs from what clients have."""
    changed = 0
    for index in range(len(fields)):
        changed |= int(fields[index] != face.fields[index]) << index
    return changed


@compiled
def _checksum_term(face: Face) -> int:
    """The server's side of `protocol.replica.Replica.checksum`.

    Each field has its own power of the multiplier, so that no division waits for another.
    """
    leg, count = _leg_in(face), len(face.fields)
    value = face.id % CHECKSUM_MODULUS * _POWERS[0]
    for index in range(count):
        value += face.fields[index] % CHECKSUM_MODULUS * _POWERS[1 + index]
    for index in range(len(leg)):
        value += leg[index] % CHECKSUM_MODULUS * _POWERS[1 + count + index]
    value %= CHECKSUM_MODULUS
    return value * value % CHECKSUM_MODULUS


@compiled
def _leg_in(face: Face) -> tuple[int, int, int, int, int]:
    return face.from_x, face.from_y, face.to_x, face.to_y, face.start


@compiled
def _leg_of(body: Body) -> tuple[int, int, int, int, int]:
    return (
        to_fixed_point(body.from_x, POSITION_SCALE),
        to_fixed_point(body.from_y, POSITION_SCALE),
        to_fixed_point(body.to_x, POSITION_SCALE),
        to_fixed_point(body.to_y, POSITION_SCALE),
        to_fixed_point(body.start, TIME_SCALE),
    )


@compiled
def _link_notes(views: ViewTables, notes: Table[Note]) -> None:
    """Backwards, so that each owner's list runs in the order in which things happened."""
    for slot in range(len(views.viewers)):
        views.viewers[slot].first_note = NO_NOTE
    draft = views.draft
    draft.first_proclamation = NO_NOTE
    for index in range(len(notes) - 1, -1, -1):
        note = notes[index]
        if note.owner == EVERYONE:
            note.following, draft.first_proclamation = draft.first_proclamation, index
            continue
        if not note.subject:
            viewer = views.viewers[note.owner]
            note.following, viewer.first_note = viewer.first_note, index
            continue
        news = views.news[note.owner]
        if not views.marks[note.owner] & HAS_NEWS:
            views.marks[note.owner] |= HAS_NEWS
            news.former_id, news.first_note = views.faces[note.owner].id, NO_NOTE
            news.move_at = news.change_at = news.end = 0
        note.following, news.first_note = news.first_note, index
