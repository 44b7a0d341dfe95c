"""Works out each entity's public face, and encodes what changed in it, once for all viewers.

Changes are found by comparing, so the step need not remember to flag them.
"""

import math

from ai.zone import ThinkingZone
from protocol.wire import (
    CHECKSUM_MODULUS,
    CHECKSUM_MULTIPLIER,
    POSITION_SCALE,
    SPEED_SCALE,
    TIME_SCALE,
)
from server.views.packing import pack_array, pack_int
from server.views.tables import EVERYONE, NO_NOTE, Face, Note, ViewTables
from world.compiled import Byte, Table, compiled, kernel
from world.legs import leg_speed
from world.records import Body, Entity


@kernel
def show(zone: ThinkingZone, views: ViewTables, notes: Table[Note]) -> None:
    at, out, has_variables = 0, views.encoded, len(views.visibles) > 0
    for row in range(zone.clock.rows_used):
        entity, body, face = zone.entities[row], zone.bodies[row], views.faces[row]
        glance = views.glances[row]
        glance.id, glance.x, glance.y = entity.id, body.x, body.y
        moved, changed = _update_leg(face, body), _update_stats(face, entity)
        glance.has_news = moved or changed or (has_variables and views.holders[row].changed != 0)
        if glance.has_news:
            news = views.news[row]
            news.first_note, news.move_at = NO_NOTE, at
            if moved:
                at = pack_int(out, pack_array(out, at, 6), entity.id)
                at = pack_leg(out, at, face, zone.clock.tick)
            news.change_at = at
            if changed:
                at = pack_stats(out, pack_int(out, pack_array(out, at, 4), entity.id), face)
            news.end = at
    _link_notes(views, notes)


@compiled
def pack_leg(out: Table[Byte], at: int, face: Face, tick: int) -> int:
    at = pack_int(out, pack_int(out, at, face.from_x), face.from_y)
    at = pack_int(out, pack_int(out, at, face.to_x - face.from_x), face.to_y - face.from_y)
    return pack_int(out, at, tick * TIME_SCALE - face.start)


@compiled
def pack_stats(out: Table[Byte], at: int, face: Face) -> int:
    return pack_int(out, pack_int(out, pack_int(out, at, face.health), face.max_health), face.speed)


@compiled
def checksum_term(entity_id: int, face: Face) -> int:
    """The server's side of `protocol.replica.Replica.checksum`."""
    value = entity_id % CHECKSUM_MODULUS
    stats = face.health, face.max_health, face.speed
    for field in (*stats, face.from_x, face.from_y, face.to_x, face.to_y, face.start):
        value = (value * CHECKSUM_MULTIPLIER + field) % CHECKSUM_MODULUS
    return value * value % CHECKSUM_MODULUS


@compiled
def _update_leg(face: Face, body: Body) -> bool:
    leg = (
        _scaled(body.from_x, POSITION_SCALE),
        _scaled(body.from_y, POSITION_SCALE),
        _scaled(body.to_x, POSITION_SCALE),
        _scaled(body.to_y, POSITION_SCALE),
        _scaled(body.start, TIME_SCALE),
    )
    if leg == (face.from_x, face.from_y, face.to_x, face.to_y, face.start):
        return False
    face.from_x, face.from_y, face.to_x, face.to_y, face.start = leg
    return True


@compiled
def _update_stats(face: Face, entity: Entity) -> bool:
    # Health rounds up, so that only the dead show 0.
    stats = (
        math.ceil(entity.health),
        math.ceil(entity.max_health),
        _scaled(leg_speed(entity), SPEED_SCALE),
    )
    if stats == (face.health, face.max_health, face.speed):
        return False
    face.health, face.max_health, face.speed = stats
    return True


@compiled
def _scaled(value: float, scale: int) -> int:
    return math.floor(value * scale + 0.5)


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
        glance, news = views.glances[note.owner], views.news[note.owner]
        if not glance.has_news:
            glance.has_news, news.first_note = True, NO_NOTE
            news.move_at = news.change_at = news.end = 0
        note.following, news.first_note = news.first_note, index
