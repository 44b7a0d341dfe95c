"""Writes each viewer's frame: [kind, tick, enters, moves, changes, events, leaves, variables].

The layout of each record is in docs/protocol.md.
"""

import msgpack

from ai.zone import ThinkingZone
from protocol.wire import CHECKSUM_MODULUS
from server.views.packing import NIL, pack_array, pack_constant, pack_int, pack_packed
from server.views.showing import checksum_term, pack_leg, pack_stats
from server.views.tables import (
    MAX_IN_VIEW,
    MAX_NOTE_BYTES,
    NO_NOTE,
    Note,
    ViewTables,
)
from server.views.variables import EVERY_ONE, add_to_frame, pack_variables, variables_checksum
from world.cells import window_round
from world.compiled import Byte, Table, compiled, kernel
from world.entities import is_player, kind_of
from world.lists import DIRECTORS
from world.zone import VIEW_HYSTERESIS

VIEW, DELTA, CHECKSUM = (tuple(msgpack.packb(name)) for name in ("view", "delta", "checksum"))


@kernel
def write_frames(
    zone: ThinkingZone,
    views: ViewTables,
    notes: Table[Note],
    packed: Table[Byte],
    texts: Table[Byte],
    first: int,
) -> tuple[int, int]:
    """From viewer `first` until `views.out` is full. Returns the next viewer and bytes used."""
    at = 0
    for slot in range(first, len(views.viewers)):
        viewer = views.viewers[slot]
        if not viewer.open:
            continue
        if at + views.draft.most_bytes > len(views.out):
            return slot, at
        _draft_frame(zone, views, notes, slot)
        _draft_variables(zone, views, slot)
        viewer.frame_start = at
        at = _pack_frame(zone, views, notes, packed, slot, at)
        if views.draft.telling:
            at = pack_variables(zone, views, texts, at)
        viewer.frame_end, viewer.fresh = at, False
    return len(views.viewers), at


@compiled
def _draft_frame(zone: ThinkingZone, views: ViewTables, notes: Table[Note], slot: int) -> None:
    draft, viewer = views.draft, views.viewers[slot]
    draft.stamp += 1
    draft.entering = draft.moving = draft.changing = draft.leaving = 0
    draft.notes = draft.note_bytes = 0
    _take_notes(views, notes, viewer.first_note, 0)
    reach = kind_of(zone, viewer.row).sight
    if viewer.fresh:
        viewer.known_count = 0
        _enter(views, notes, slot, viewer.row)  # first, so that a full view still has its owner
    else:
        _review_known(views, notes, slot, reach * VIEW_HYSTERESIS)
    _find_newcomers(zone, views, notes, slot, reach)
    index, glance = draft.first_proclamation, views.glances[viewer.row]
    while index != NO_NOTE:
        note = notes[index]
        if (note.x - glance.x) ** 2 + (note.y - glance.y) ** 2 <= note.reach**2:
            _take_note(views, notes, index)
        index = note.following


@compiled
def _draft_variables(zone: ThinkingZone, views: ViewTables, slot: int) -> None:
    """The newcomers are the last of those known."""
    draft, viewer, keeper = views.draft, views.viewers[slot], zone.lists[DIRECTORS, 0]
    draft.telling = 0
    if not len(views.visibles):
        return
    add_to_frame(
        zone,
        views,
        viewer.row,
        keeper,
        EVERY_ONE if viewer.fresh else views.holders[keeper].changed,
    )
    for index in range(viewer.known_count):
        row, is_new = views.known[slot, index].row, index >= viewer.known_count - draft.entering
        if is_new or (views.glances[row].has_news and views.holders[row].changed):
            add_to_frame(
                zone, views, viewer.row, row, EVERY_ONE if is_new else views.holders[row].changed
            )


@compiled
def _review_known(views: ViewTables, notes: Table[Note], slot: int, reach: float) -> None:
    draft, viewer = views.draft, views.viewers[slot]
    x, y = views.glances[viewer.row].x, views.glances[viewer.row].y
    index = 0
    while index < viewer.known_count:
        known = views.known[slot, index]
        glance = views.glances[known.row]
        if glance.has_news:
            _take_notes(views, notes, views.news[known.row].first_note, known.id)
        if glance.id == known.id and (glance.x - x) ** 2 + (glance.y - y) ** 2 <= reach * reach:
            glance.stamp = draft.stamp
            if glance.has_news:
                _take_changes(views, known.row)
            index += 1
        else:
            views.leaving[draft.leaving] = known.id
            draft.leaving += 1
            viewer.known_count -= 1
            views.known[slot, index] = views.known[slot, viewer.known_count]


@compiled
def _find_newcomers(
    zone: ThinkingZone, views: ViewTables, notes: Table[Note], slot: int, reach: float
) -> None:
    grid, viewer, stamp = zone.grid, views.viewers[slot], views.draft.stamp
    x, y = views.glances[viewer.row].x, views.glances[viewer.row].y
    window = window_round(grid.cells, x, y, reach)
    for line in range(window.top, window.bottom, window.stride):
        for index in range(grid.starts[line + window.first], grid.starts[line + window.stop]):
            member = grid.members[index]
            near = (member.x - x) ** 2 + (member.y - y) ** 2 <= reach * reach
            if near and views.glances[member.row].stamp != stamp:
                if viewer.known_count == MAX_IN_VIEW:
                    return
                _enter(views, notes, slot, member.row)


@compiled
def _enter(views: ViewTables, notes: Table[Note], slot: int, row: int) -> None:
    draft, viewer, glance = views.draft, views.viewers[slot], views.glances[row]
    known = views.known[slot, viewer.known_count]
    known.row, known.id, glance.stamp = row, glance.id, draft.stamp
    viewer.known_count += 1
    views.entering[draft.entering] = row
    draft.entering += 1
    if glance.has_news:
        _take_notes(views, notes, views.news[row].first_note, glance.id)


@compiled
def _take_changes(views: ViewTables, row: int) -> None:
    draft, news = views.draft, views.news[row]
    if news.move_at < news.change_at:
        views.moving[draft.moving] = row
        draft.moving += 1
    if news.change_at < news.end:
        views.changing[draft.changing] = row
        draft.changing += 1


@compiled
def _take_notes(views: ViewTables, notes: Table[Note], first: int, subject: int) -> None:
    index = int(first)
    while index != NO_NOTE:
        if notes[index].subject == subject:
            _take_note(views, notes, index)
        index = notes[index].following


@compiled
def _take_note(views: ViewTables, notes: Table[Note], index: int) -> None:
    draft, size = views.draft, notes[index].end - notes[index].start
    if draft.note_bytes + size <= MAX_NOTE_BYTES:
        views.notes[draft.notes] = index
        draft.notes += 1
        draft.note_bytes += size


@compiled
def _pack_frame(
    zone: ThinkingZone,
    views: ViewTables,
    notes: Table[Note],
    packed: Table[Byte],
    slot: int,
    at: int,
) -> int:
    out, draft, tick = views.out, views.draft, zone.clock.tick
    at = pack_array(out, at, 8 if draft.telling else 7)
    at = (
        pack_constant(out, at, VIEW) if views.viewers[slot].fresh else pack_constant(out, at, DELTA)
    )
    at = pack_int(out, at, tick)

    at = pack_array(out, at, draft.entering)
    for index in range(draft.entering):
        at = _pack_enter(zone, views, views.entering[index], at)
    at = pack_array(out, at, draft.moving)
    for index in range(draft.moving):
        news = views.news[views.moving[index]]
        at = pack_packed(out, at, views.encoded, news.move_at, news.change_at)
    at = pack_array(out, at, draft.changing)
    for index in range(draft.changing):
        news = views.news[views.changing[index]]
        at = pack_packed(out, at, views.encoded, news.change_at, news.end)

    checksum_due = (tick + slot) % zone.catalog.settings.tick_rate == 0
    at = pack_array(out, at, draft.notes + checksum_due)
    for index in range(draft.notes):
        note = notes[views.notes[index]]
        at = pack_packed(out, at, packed, note.start, note.end)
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
def _pack_enter(zone: ThinkingZone, views: ViewTables, row: int, at: int) -> int:
    out, entity, face = views.out, zone.entities[row], views.faces[row]
    at = pack_int(out, pack_int(out, pack_array(out, at, 11), entity.id), entity.kind)
    if is_player(zone, row):
        slot = views.slots[row]
        for index in range(views.viewers[slot].name_length):
            out[at + index] = views.names[slot, index]
        at += views.viewers[slot].name_length
    else:
        at = pack_constant(out, at, (NIL,))
    return pack_leg(out, pack_stats(out, at, face), face, zone.clock.tick)


@compiled
def _checksum(views: ViewTables, slot: int) -> int:
    total = 0
    for index in range(views.viewers[slot].known_count):
        known = views.known[slot, index]
        total += checksum_term(known.id, views.faces[known.row])
    return total % CHECKSUM_MODULUS
