"""Writes each viewer's frame: [kind, tick, enters, moves, changes, events, leaves, variables].

The layout of each record is in docs/reference/protocol.md.
"""

import msgpack

from ai.zone import AiZone
from protocol.wire import CHECKSUM_MODULUS, RECORD_FIELDS, SHORT_MOVE
from server.lines import HEADROOM
from server.views.choosing import choose_view, is_due_for_choosing
from server.views.packing import NIL, pack_array, pack_constant, pack_int, pack_packed
from server.views.showing import LEG_MEMBERS, pack_fields, pack_leg
from server.views.tables import (
    HAS_NEWS,
    MAX_NOTE_BYTES,
    NO_NOTE,
    REPLACED,
    SEEN,
    STAYS,
    WANTED,
    Note,
    ViewTables,
    vacant,
)
from server.views.variables import EVERY_ONE, add_to_frame, pack_variables, variables_checksum
from world.compiled import Byte, Table, compiled, inlined, kernel
from world.entities import is_player
from world.lists import DIRECTORS
from world.roles import Role

VIEW, DELTA, CHECKSUM = (tuple(msgpack.packb(name)) for name in ("view", "delta", "checksum"))
ENTER_MEMBERS = 3 + len(RECORD_FIELDS) + LEG_MEMBERS  # without a place or an owner
MOVE_MEMBERS = 1 + LEG_MEMBERS
CHANGE_MEMBERS = 1 + len(RECORD_FIELDS)


@kernel
def write_frames(
    zone: AiZone,
    views: ViewTables,
    notes: Table[Note],
    packed: Table[Byte],
    texts: Table[Byte],
    first: int,
) -> int:
    """From viewer `first` until `views.out` is full. Returns the next viewer."""
    at = 0
    for slot in range(first, len(views.viewers)):
        viewer = views.viewers[slot]
        if not viewer.open:
            continue
        if at + views.draft.most_bytes > len(views.out):
            return slot
        _draft_frame(zone, views, notes, slot)
        at = viewer.frame_start = at + HEADROOM
        at = _pack_frame(zone, views, notes, packed, slot, at)
        if views.draft.telling:
            at = pack_variables(zone, views, texts, at)
        viewer.frame_end, viewer.fresh = at, False
    return len(views.viewers)


@compiled
def _draft_frame(zone: AiZone, views: ViewTables, notes: Table[Note], slot: int) -> None:
    draft, viewer = views.draft, views.viewers[slot]
    draft.moving = draft.changing = draft.leaving = draft.notes = draft.note_bytes = 0
    draft.slot = slot
    _take_notes(views, notes, viewer.first_note, 0)
    draft.entering = draft.telling = 0
    if viewer.fresh:
        viewer.places = 0
    if len(views.visibles):
        keeper = zone.lists[DIRECTORS, 0]
        bits = EVERY_ONE if viewer.fresh else views.holders[keeper].changed
        add_to_frame(zone, views, viewer.row, keeper, bits)
    if is_due_for_choosing(zone, views, slot):
        choose_view(zone, views, slot)
        _review_known(zone, views, notes, slot)
        _let_in(zone, views, notes, slot)
    else:
        for place in range(viewer.places):
            mark = views.marks[views.known[slot, place]]
            if mark & HAS_NEWS:
                _take_news(zone, views, notes, slot, place, not mark & REPLACED)
    index, body = draft.first_proclamation, zone.bodies[viewer.row]
    while index != NO_NOTE:
        note = notes[index]
        if (note.x - body.x) ** 2 + (note.y - body.y) ** 2 <= note.reach**2:
            _take_note(views, notes, index)
        index = note.following


@compiled
def _review_known(zone: AiZone, views: ViewTables, notes: Table[Note], slot: int) -> None:
    marks, seen = views.marks, SEEN * views.draft.period
    for place in range(views.viewers[slot].places):
        row = views.known[slot, place]
        mark = marks[row]
        marks[row] = mark & (SEEN - 1) & ~STAYS | seen
        if mark & (STAYS | HAS_NEWS) != STAYS and row != vacant(views):
            _take_news(zone, views, notes, slot, place, mark & STAYS == STAYS)


@inlined
def _take_news(
    zone: AiZone, views: ViewTables, notes: Table[Note], slot: int, place: int, stays: bool
) -> None:
    draft, row = views.draft, views.known[slot, place]
    news, has_news = views.news[row], views.marks[row] & HAS_NEWS
    if has_news:
        _take_notes(views, notes, news.first_note, news.former_id)
    if not stays:
        views.leaving[draft.leaving] = news.former_id if has_news else views.faces[row].id
        views.known[slot, place], draft.leaving = vacant(views), draft.leaving + 1
        return
    if news.move_at < news.change_at:
        views.moving[draft.moving], draft.moving = place, draft.moving + 1
    if news.change_at < news.end:
        views.changing[draft.changing], draft.changing = place, draft.changing + 1
    if len(views.visibles) and views.holders[row].changed:
        add_to_frame(zone, views, views.viewers[slot].row, row, views.holders[row].changed)


@compiled
def _let_in(zone: AiZone, views: ViewTables, notes: Table[Note], slot: int) -> None:
    """Each newcomer takes the first vacant place."""
    viewer, marks, place = views.viewers[slot], views.marks, 0
    for index in range(views.draft.entering):
        while place < viewer.places and views.known[slot, place] != vacant(views):
            place += 1
        row, viewer.places = views.entering[index], max(viewer.places, place + 1)
        views.known[slot, place], views.entering[index] = row, place
        marks[row] = marks[row] & (SEEN - 1) & ~WANTED | SEEN * views.draft.period
        if marks[row] & HAS_NEWS:
            _take_notes(views, notes, views.news[row].first_note, views.faces[row].id)
        if len(views.visibles):
            add_to_frame(zone, views, viewer.row, row, EVERY_ONE)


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
    for place in range(views.viewers[draft.slot].ignored_count if notes[index].speaker else 0):
        if views.ignored[draft.slot, place] == notes[index].speaker:
            return
    if draft.note_bytes + size <= MAX_NOTE_BYTES:
        views.notes[draft.notes] = index
        draft.notes += 1
        draft.note_bytes += size


@compiled
def _pack_frame(
    zone: AiZone,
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
        at = _pack_enter(zone, views, slot, views.entering[index], at)
    at = pack_array(out, at, draft.moving)
    for index in range(draft.moving):
        at = _pack_move(views, slot, views.moving[index], at)
    at = pack_array(out, at, draft.changing)
    for index in range(draft.changing):
        at = _pack_change(views, slot, views.changing[index], at)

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
def _pack_enter(zone: AiZone, views: ViewTables, slot: int, place: int, at: int) -> int:
    row, is_short = views.known[slot, place], views.viewers[slot].is_short
    out, entity, face = views.out, zone.entities[row], views.faces[row]
    owner = zone.ties[row].owner if entity.role == Role.PILE else 0
    at = pack_array(out, at, ENTER_MEMBERS + (2 if owner else int(is_short)))
    at = pack_int(out, pack_int(out, at, entity.id), entity.kind)
    if is_player(zone, row):
        own = views.slots[row]
        for index in range(views.viewers[own].name_length):
            out[at + index] = views.names[own, index]
        at += views.viewers[own].name_length
    else:
        at = pack_constant(out, at, (NIL,))
    at = pack_leg(out, pack_fields(out, at, face), face, zone.clock.tick)
    if is_short:
        at = pack_int(out, at, place)
    elif owner:
        at = pack_constant(out, at, (NIL,))
    return pack_int(out, at, owner) if owner else at


@inlined
def _pack_move(views: ViewTables, slot: int, place: int, at: int) -> int:
    out, news, is_short = (
        views.out,
        views.news[views.known[slot, place]],
        views.viewers[slot].is_short,
    )
    start = news.short_move_at if is_short else news.move_at
    at = pack_array(out, at, MOVE_MEMBERS if start == news.move_at else SHORT_MOVE)
    at = pack_int(out, at, place if is_short else news.former_id)
    return pack_packed(out, at, views.encoded, start, news.change_at)


@inlined
def _pack_change(views: ViewTables, slot: int, place: int, at: int) -> int:
    out, news, is_short = (
        views.out,
        views.news[views.known[slot, place]],
        views.viewers[slot].is_short,
    )
    end = news.short_change_end if is_short else news.end
    at = pack_array(out, at, CHANGE_MEMBERS if end == news.end else 2)
    at = pack_int(out, at, place if is_short else news.former_id)
    return pack_packed(out, at, views.encoded, news.change_at, end)


@compiled
def _checksum(views: ViewTables, slot: int) -> int:
    total = 0
    for place in range(views.viewers[slot].places):
        total += views.terms[views.known[slot, place]]
    return total % CHECKSUM_MODULUS
