"""Writes each viewer's frame: [kind, tick, enters, moves, changes, events, leaves, variables].

The layout of each record is in docs/reference/protocol.md.
"""

import msgpack

from ai.core.zone import AiZone
from protocol.wire import CHECKSUM_MODULUS, RECORD_FIELDS, SHORT_MOVE
from server.net.socket_writer import HEADROOM
from server.replication.delta_encoder import LEG_MEMBERS, encode_deltas, pack_fields, pack_leg
from server.replication.interest import is_interest_due, update_interest
from server.replication.msgpack_writer import NIL, copy_packed, pack_array, pack_constant, pack_int
from server.replication.tables import (
    DIRTY,
    MAX_EVENT_BYTES,
    NO_FRAME_EVENT,
    REPLACED,
    SEEN,
    STAYS,
    WANTED,
    FrameEvent,
    ViewTables,
    vacant_row,
)
from server.replication.variables import (
    ALL_VARIABLES,
    add_variables,
    pack_variables,
    variables_checksum,
)
from world.core.roles import Role
from world.entities.handles import is_player
from world.entities.role_lists import CONTROLLERS
from world.gameplay.piles import reserved_for
from world.jit import Byte, Table, compiled, inlined, kernel

VIEW, DELTA, CHECKSUM = (tuple(msgpack.packb(name)) for name in ("view", "delta", "checksum"))
ENTER_MEMBERS = 3 + len(RECORD_FIELDS) + LEG_MEMBERS  # not counting the optional place and owner
MOVE_MEMBERS = 1 + LEG_MEMBERS
CHANGE_MEMBERS = 1 + len(RECORD_FIELDS)


@kernel
def write_batch(
    zone: AiZone,
    views: ViewTables,
    texts: Table[Byte],
    events: Table[FrameEvent],
    packed: Table[Byte],
    first: int,
) -> tuple[int, int]:
    """Write frames from viewer slot `first`. Return the next slot, and the batch's size."""
    if not first:
        encode_deltas(zone, views, events)
    stop = _write_frames(zone, views, events, packed, texts, first)
    return stop, _list_frames(views, first, stop)


@kernel
def _write_frames(
    zone: AiZone,
    views: ViewTables,
    events: Table[FrameEvent],
    packed: Table[Byte],
    texts: Table[Byte],
    first: int,
) -> int:
    """Write frames from viewer slot `first` until `views.out` is full. Return the next slot."""
    at = 0
    for slot in range(first, len(views.viewers)):
        viewer = views.viewers[slot]
        if not viewer.open:
            continue
        if at + views.draft.max_bytes > len(views.out):
            return slot
        _draft_frame(zone, views, events, slot)
        at = viewer.frame_start = at + HEADROOM
        at = _pack_frame(zone, views, events, packed, slot, at)
        if views.draft.variable_updates:
            at = pack_variables(zone, views, texts, at)
        viewer.frame_end, viewer.needs_full_view = at, False
    return len(views.viewers)


@compiled
def _list_frames(views: ViewTables, first: int, stop: int) -> int:
    """Fill `views.batch` with the frames of these slots, and return how many there are. Viewers
    with an answer or another private event come first, so that they are sent theirs first."""
    count = 0
    for wants_events in (True, False):
        for slot in range(first, stop):
            viewer = views.viewers[slot]
            if viewer.open and (viewer.first_event != NO_FRAME_EVENT) == wants_events:
                views.batch[0, count] = slot
                views.batch[1, count], views.batch[2, count] = viewer.frame_start, viewer.frame_end
                count += 1
    return count


@compiled
def _draft_frame(zone: AiZone, views: ViewTables, events: Table[FrameEvent], slot: int) -> None:
    draft, viewer = views.draft, views.viewers[slot]
    draft.moving = draft.changing = draft.leaving = draft.events = draft.event_bytes = 0
    draft.slot = slot
    _add_events(views, events, viewer.first_event, 0)
    draft.entering = draft.variable_updates = 0
    if viewer.needs_full_view:
        viewer.places = 0
    if len(views.visibles):
        controller = zone.lists[CONTROLLERS, 0]
        bits = (
            ALL_VARIABLES if viewer.needs_full_view else views.variable_states[controller].changed
        )
        add_variables(zone, views, viewer.row, controller, bits)
    if is_interest_due(zone, views, slot):
        update_interest(zone, views, slot)
        _update_known(zone, views, events, slot)
        _add_entering(zone, views, events, slot)
    else:
        for place in range(viewer.places):
            mark = views.marks[views.known[slot, place]]
            if mark & DIRTY:
                _add_delta(zone, views, events, slot, place, not mark & REPLACED)
    index, body = draft.first_area_event, zone.bodies[viewer.row]
    while index != NO_FRAME_EVENT:
        event = events[index]
        if (event.x - body.x) ** 2 + (event.y - body.y) ** 2 <= event.reach**2:
            _add_event(views, events, index)
        index = event.next_event


@compiled
def _update_known(zone: AiZone, views: ViewTables, events: Table[FrameEvent], slot: int) -> None:
    marks, seen = views.marks, SEEN * views.draft.period
    for place in range(views.viewers[slot].places):
        row = views.known[slot, place]
        mark = marks[row]
        marks[row] = mark & (SEEN - 1) & ~STAYS | seen
        if mark & (STAYS | DIRTY) != STAYS and row != vacant_row(views):
            _add_delta(zone, views, events, slot, place, mark & STAYS == STAYS)


@inlined
def _add_delta(
    zone: AiZone, views: ViewTables, events: Table[FrameEvent], slot: int, place: int, stays: bool
) -> None:
    draft, row = views.draft, views.known[slot, place]
    delta, is_dirty = views.deltas[row], views.marks[row] & DIRTY
    if is_dirty:
        _add_events(views, events, delta.first_event, delta.previous_id)
    if not stays:
        views.leaving[draft.leaving] = delta.previous_id if is_dirty else views.snapshots[row].id
        views.known[slot, place], draft.leaving = vacant_row(views), draft.leaving + 1
        return
    if delta.move_at < delta.change_at:
        views.moving[draft.moving], draft.moving = place, draft.moving + 1
    if delta.change_at < delta.end:
        views.changing[draft.changing], draft.changing = place, draft.changing + 1
    if len(views.visibles) and views.variable_states[row].changed:
        add_variables(zone, views, views.viewers[slot].row, row, views.variable_states[row].changed)


@compiled
def _add_entering(zone: AiZone, views: ViewTables, events: Table[FrameEvent], slot: int) -> None:
    """Give each entering entity the first vacant place in the viewer's `known` list."""
    viewer, marks, place = views.viewers[slot], views.marks, 0
    for index in range(views.draft.entering):
        while place < viewer.places and views.known[slot, place] != vacant_row(views):
            place += 1
        row, viewer.places = views.entering[index], max(viewer.places, place + 1)
        views.known[slot, place], views.entering[index] = row, place
        marks[row] = marks[row] & (SEEN - 1) & ~WANTED | SEEN * views.draft.period
        if marks[row] & DIRTY:
            _add_events(views, events, views.deltas[row].first_event, views.snapshots[row].id)
        if len(views.visibles):
            add_variables(zone, views, viewer.row, row, ALL_VARIABLES)


@compiled
def _add_events(views: ViewTables, events: Table[FrameEvent], first: int, subject: int) -> None:
    index = int(first)
    while index != NO_FRAME_EVENT:
        if events[index].subject == subject:
            _add_event(views, events, index)
        index = events[index].next_event


@compiled
def _add_event(views: ViewTables, events: Table[FrameEvent], index: int) -> None:
    draft, size = views.draft, events[index].end - events[index].start
    for place in range(views.viewers[draft.slot].ignored_count if events[index].speaker else 0):
        if views.ignored[draft.slot, place] == events[index].speaker:
            return
    if draft.event_bytes + size <= MAX_EVENT_BYTES:
        views.events[draft.events] = index
        draft.events += 1
        draft.event_bytes += size


@compiled
def _pack_frame(
    zone: AiZone,
    views: ViewTables,
    events: Table[FrameEvent],
    packed: Table[Byte],
    slot: int,
    at: int,
) -> int:
    out, draft, tick = views.out, views.draft, zone.clock.tick
    at = pack_array(out, at, 8 if draft.variable_updates else 7)
    at = (
        pack_constant(out, at, VIEW)
        if views.viewers[slot].needs_full_view
        else pack_constant(out, at, DELTA)
    )
    at = pack_int(out, at, tick)

    at = pack_array(out, at, draft.entering)
    for index in range(draft.entering):
        at = _pack_enter(zone, views, slot, views.entering[index], at)
    at = pack_array(out, at, draft.moving)
    for index in range(draft.moving):
        at = _pack_move(views, slot, views.moving[index], at)
    at = pack_array(out, at, draft.changing)
    for index in range(draft.changing):
        at = _pack_change(views, slot, views.changing[index], at)

    checksum_due = (tick + slot) % zone.catalog.settings.tick_rate == 0
    at = pack_array(out, at, draft.events + checksum_due)
    for index in range(draft.events):
        event = events[views.events[index]]
        at = copy_packed(out, at, packed, event.start, event.end)
    if checksum_due:
        at = pack_constant(out, pack_array(out, at, 3 if len(views.visibles) else 2), CHECKSUM)
        at = pack_int(out, at, _checksum(views, slot))
        if len(views.visibles):
            at = pack_int(out, at, variables_checksum(zone, views, slot))

    at = pack_array(out, at, draft.leaving)
    for index in range(draft.leaving):
        at = pack_int(out, at, views.leaving[index])
    return at


@compiled
def _pack_enter(zone: AiZone, views: ViewTables, slot: int, place: int, at: int) -> int:
    row, is_short = views.known[slot, place], views.viewers[slot].is_short
    out, entity, snapshot = views.out, zone.entities[row], views.snapshots[row]
    owner = reserved_for(zone, row) if entity.role == Role.PILE else 0
    at = pack_array(out, at, ENTER_MEMBERS + (2 if owner else int(is_short)))
    at = pack_int(out, pack_int(out, at, entity.id), entity.kind)
    if is_player(zone, row):
        own = views.slots[row]
        for index in range(views.viewers[own].name_length):
            out[at + index] = views.names[own, index]
        at += views.viewers[own].name_length
    else:
        at = pack_constant(out, at, (NIL,))
    at = pack_leg(out, pack_fields(out, at, snapshot), snapshot, zone.clock.tick)
    if is_short:
        at = pack_int(out, at, place)
    elif owner:
        at = pack_constant(out, at, (NIL,))
    return pack_int(out, at, owner) if owner else at


@inlined
def _pack_move(views: ViewTables, slot: int, place: int, at: int) -> int:
    out, delta, is_short = (
        views.out,
        views.deltas[views.known[slot, place]],
        views.viewers[slot].is_short,
    )
    start = delta.short_move_at if is_short else delta.move_at
    at = pack_array(out, at, MOVE_MEMBERS if start == delta.move_at else SHORT_MOVE)
    at = pack_int(out, at, place if is_short else delta.previous_id)
    return copy_packed(out, at, views.encoded, start, delta.change_at)


@inlined
def _pack_change(views: ViewTables, slot: int, place: int, at: int) -> int:
    out, delta, is_short = (
        views.out,
        views.deltas[views.known[slot, place]],
        views.viewers[slot].is_short,
    )
    end = delta.short_change_end if is_short else delta.end
    at = pack_array(out, at, CHANGE_MEMBERS if end == delta.end else 2)
    at = pack_int(out, at, place if is_short else delta.previous_id)
    return copy_packed(out, at, views.encoded, delta.change_at, end)


@compiled
def _checksum(views: ViewTables, slot: int) -> int:
    total = 0
    for place in range(views.viewers[slot].places):
        total += views.checksum_terms[views.known[slot, place]]
    return total % CHECKSUM_MODULUS
