"""Detects changes to each entity's replicated state, and encodes them once for all viewers.

Changes are found by comparing with the last `EntitySnapshot`, so the step need not flag them.
"""

import msgpack

from ai.core.zone import AiZone
from protocol.wire import (
    CHECKSUM_MODULUS,
    CHECKSUM_MULTIPLIER,
    POSITION_SCALE,
    RECORD_FIELDS,
    TIME_SCALE,
)
from server.replication.fields import make_record_reader, to_fixed_point
from server.replication.interest import update_interest_links
from server.replication.msgpack_writer import (
    copy_packed,
    pack_array,
    pack_constant,
    pack_int,
    pack_number,
)
from server.replication.tables import (
    DIRTY,
    EVERYONE,
    IS_PLAYER,
    MAX_SPAWN_POINTS,
    NO_FRAME_EVENT,
    REPLACED,
    SEEN,
    EntitySnapshot,
    FrameEvent,
    ViewTables,
)
from world.core.roles import Role
from world.jit import Byte, Table, compiled, inlined, kernel, prefetch
from world.state.records.movement import Body
from world.state.records.outbox import OutboundEvent
from world.state.zone import PREFETCH_ROWS

HIT = tuple(msgpack.packb("hit"))
HIT_BYTES = 32  # the most that a hit event takes, without its cause
LEG_MEMBERS = 5
_POWERS = tuple(  # checksum multipliers for the id, the record fields and the leg
    pow(CHECKSUM_MULTIPLIER, exponent, CHECKSUM_MODULUS)
    for exponent in reversed(range(1 + len(RECORD_FIELDS) + LEG_MEMBERS))
)
_read_fields = make_record_reader()


@kernel
def encode_deltas(zone: AiZone, views: ViewTables, events: Table[FrameEvent]) -> None:
    at, has_variables = 0, len(views.visibles) > 0
    views.draft.spawns = views.draft.joins = 0
    for row in range(zone.clock.rows_used):
        if row + PREFETCH_ROWS < zone.clock.rows_used:
            prefetch(zone.entities[row + PREFETCH_ROWS])
            prefetch(zone.bodies[row + PREFETCH_ROWS])
            prefetch(views.snapshots[row + PREFETCH_ROWS])
        entity, snapshot = zone.entities[row], views.snapshots[row]
        mark = max(views.marks[row] // SEEN - 1, 0) * SEEN + IS_PLAYER * (
            entity.role == Role.PLAYER
        )
        is_same = snapshot.id == entity.id and _body_leg(zone.bodies[row]) == _snapshot_leg(
            snapshot
        )
        is_same = is_same and not _changed_fields(snapshot, _read_fields(zone, row))
        if not is_same or (has_variables and views.variable_states[row].changed):
            mark |= DIRTY | REPLACED * (snapshot.id != entity.id)
            at = _encode_delta(zone, views, row, at)
        views.marks[row] = mark
    _link_events(views, events)
    update_interest_links(zone, views)


@compiled
def _encode_delta(zone: AiZone, views: ViewTables, row: int, at: int) -> int:
    entity, body, snapshot, delta = (
        zone.entities[row],
        zone.bodies[row],
        views.snapshots[row],
        views.deltas[row],
    )
    out, draft, leg, fields = views.encoded, views.draft, _body_leg(body), _read_fields(zone, row)
    delta.previous_id, delta.first_event, snapshot.id = snapshot.id, NO_FRAME_EVENT, entity.id
    if entity.id and entity.id != delta.previous_id and entity.role == Role.PLAYER:
        spawn = views.joins[min(draft.joins, MAX_SPAWN_POINTS - 1)]
        spawn.x, spawn.y, draft.joins = body.x, body.y, draft.joins + 1
    elif entity.id and entity.id != delta.previous_id:
        spawn = views.spawns[min(draft.spawns, MAX_SPAWN_POINTS - 1)]
        spawn.x, spawn.y, draft.spawns = body.x, body.y, draft.spawns + 1

    delta.move_at = delta.short_move_at = at
    if leg != _snapshot_leg(snapshot):
        at = pack_int(out, pack_int(out, at, leg[0]), leg[1])
        if leg[0] == snapshot.to_x and leg[1] == snapshot.to_y:
            delta.short_move_at = at
        snapshot.from_x, snapshot.from_y, snapshot.to_x, snapshot.to_y, snapshot.start = leg
        at = _pack_leg_tail(out, at, snapshot, zone.clock.tick)

    delta.change_at = delta.short_change_end = at
    changed = _changed_fields(snapshot, fields)
    if changed:
        for index in range(len(fields)):
            snapshot.fields[index] = fields[index]
        after_first, at = pack_int(out, at, fields[0]), pack_fields(out, at, snapshot)
        delta.short_change_end = after_first if changed == 1 else at
    delta.end, views.checksum_terms[row] = at, _checksum_term(snapshot)
    return at


@kernel
def encode_hits(
    hits: Table[OutboundEvent],
    causes: Table[Byte],
    starts: Table[int],
    events: Table[FrameEvent],
    packed: Table[Byte],
    at: int,
) -> None:
    """Encode hit events into `packed`. A hit's `choice` indexes `starts`, which gives the offset of
    its cause, already encoded, in `causes`."""
    for index in range(len(hits)):
        hit, event = hits[index], events[index]
        event.owner, event.subject, event.start = hit.row, hit.subject, at
        at = pack_int(packed, pack_constant(packed, pack_array(packed, at, 5), HIT), hit.subject)
        at = pack_int(packed, at, hit.other)
        at = copy_packed(packed, at, causes, starts[hit.choice], starts[hit.choice + 1])
        at = event.end = pack_number(packed, at, hit.amount)


@compiled
def pack_leg(out: Table[Byte], at: int, snapshot: EntitySnapshot, tick: int) -> int:
    return _pack_leg_tail(
        out, pack_int(out, pack_int(out, at, snapshot.from_x), snapshot.from_y), snapshot, tick
    )


@compiled
def _pack_leg_tail(out: Table[Byte], at: int, snapshot: EntitySnapshot, tick: int) -> int:
    at = pack_int(
        out, pack_int(out, at, snapshot.to_x - snapshot.from_x), snapshot.to_y - snapshot.from_y
    )
    return pack_int(out, at, tick * TIME_SCALE - snapshot.start)


@compiled
def pack_fields(out: Table[Byte], at: int, snapshot: EntitySnapshot) -> int:
    for index in range(len(snapshot.fields)):
        at = pack_int(out, at, snapshot.fields[index])
    return at


@inlined
def _changed_fields(snapshot: EntitySnapshot, fields: tuple[int, ...]) -> int:
    """Return a bit for each record field that differs from what clients have."""
    changed = 0
    for index in range(len(fields)):
        changed |= int(fields[index] != snapshot.fields[index]) << index
    return changed


@compiled
def _checksum_term(snapshot: EntitySnapshot) -> int:
    """Return one entity's term of the checksum, which `protocol.replica.Replica.checksum` matches.

    Each field has its own power of the multiplier, so that no division waits for another.
    """
    leg, count = _snapshot_leg(snapshot), len(snapshot.fields)
    value = snapshot.id % CHECKSUM_MODULUS * _POWERS[0]
    for index in range(count):
        value += snapshot.fields[index] % CHECKSUM_MODULUS * _POWERS[1 + index]
    for index in range(len(leg)):
        value += leg[index] % CHECKSUM_MODULUS * _POWERS[1 + count + index]
    value %= CHECKSUM_MODULUS
    return value * value % CHECKSUM_MODULUS


@compiled
def _snapshot_leg(snapshot: EntitySnapshot) -> tuple[int, int, int, int, int]:
    return snapshot.from_x, snapshot.from_y, snapshot.to_x, snapshot.to_y, snapshot.start


@compiled
def _body_leg(body: Body) -> tuple[int, int, int, int, int]:
    return (
        to_fixed_point(body.from_x, POSITION_SCALE),
        to_fixed_point(body.from_y, POSITION_SCALE),
        to_fixed_point(body.to_x, POSITION_SCALE),
        to_fixed_point(body.to_y, POSITION_SCALE),
        to_fixed_point(body.start, TIME_SCALE),
    )


@compiled
def _link_events(views: ViewTables, events: Table[FrameEvent]) -> None:
    """Link each event into its owner's list. Going backwards leaves each list in time order."""
    for slot in range(len(views.viewers)):
        views.viewers[slot].first_event = NO_FRAME_EVENT
    draft = views.draft
    draft.first_area_event = NO_FRAME_EVENT
    for index in range(len(events) - 1, -1, -1):
        event = events[index]
        if event.owner == EVERYONE:
            event.next_event, draft.first_area_event = draft.first_area_event, index
            continue
        if not event.subject:
            viewer = views.viewers[event.owner]
            event.next_event, viewer.first_event = viewer.first_event, index
            continue
        delta = views.deltas[event.owner]
        if not views.marks[event.owner] & DIRTY:
            views.marks[event.owner] |= DIRTY
            delta.previous_id, delta.first_event = views.snapshots[event.owner].id, NO_FRAME_EVENT
            delta.move_at = delta.change_at = delta.end = 0
        event.next_event, delta.first_event = delta.first_event, index
