"""The variables that clients see: finding those that changed, and packing them for one viewer.

What a viewer may see is decided here and nowhere else, by `_seen_by`.
"""

import math

from ai.subjects import subject_position
from ai.zone import AiZone
from protocol.wire import CHECKSUM_MODULUS, CHECKSUM_MULTIPLIER, VALUE_SCALE
from server.views.packing import (
    FALSE,
    NIL,
    TRUE,
    pack_array,
    pack_constant,
    pack_int,
    pack_number,
    pack_packed,
)
from server.views.tables import Form, ViewTables, Visible, vacant
from world.compiled import Byte, Table, compiled, kernel
from world.entities import id_behind, is_player
from world.lists import DIRECTORS
from world.singles import name_of

EVERY_ONE = -1  # as the bits of an entity's visible variables


@kernel
def note_variables(zone: AiZone, views: ViewTables) -> int:
    """Returns how many texts need spelling; they are listed in `views.unspelt`."""
    unspelt, keeper = 0, zone.lists[DIRECTORS, 0]
    for row in range(zone.clock.rows_used):
        entity, holder = zone.entities[row], views.holders[row]
        run, holder.changed = views.runs[entity.kind], 0
        present = (-1 if row == keeper else entity.id) if run.count else 0
        is_new, holder.id = holder.id != present, present
        for place in range(len(views.values) if is_new else 0):
            views.values[place, row].number = 0  # so that no forgotten text is spelt again
        if not present:
            continue
        if is_new:
            summoner = id_behind(zone, zone.ties[row].summoner)
            holder.owner = entity.id if is_player(zone, row) else summoner
        for place in range(run.count):
            visible, value = views.visibles[run.first + place], views.values[place, row]
            if visible.is_field:
                number = _as_told(zone, visible, views.samples[visible.slot, row])
            else:
                number = _as_told(zone, visible, zone.variables[visible.slot, row])
            if is_new or number != value.number:
                value.number, holder.changed = number, holder.changed | 1 << place
                if visible.form == Form.TEXT and number:
                    views.unspelt[unspelt] = place * len(views.holders) + row
                    unspelt += 1
    return unspelt


@compiled
def add_to_frame(zone: AiZone, views: ViewTables, viewer: int, row: int, bits: int) -> None:
    """Those of the entity's variables whose bits are set, and that the viewer may see."""
    bits &= _seen_by(zone, views, viewer, row)
    if bits:
        told = views.telling[views.draft.telling]
        told.row, told.bits = row, bits
        views.draft.telling += 1


@kernel
def pack_variables(zone: AiZone, views: ViewTables, texts: Table[Byte], at: int) -> int:
    out, at = views.out, pack_array(views.out, at, views.draft.telling)
    for index in range(views.draft.telling):
        row, bits = views.telling[index].row, views.telling[index].bits
        run, count = views.runs[zone.entities[row].kind], 0
        for place in range(run.count):
            count += bits >> place & 1
        at = pack_int(out, pack_array(out, at, 1 + 2 * count), zone.entities[row].id)
        for place in range(run.count):
            if bits >> place & 1:
                at = pack_int(out, at, views.visibles[run.first + place].number)
                at = _pack_value(zone, views, texts, row, place, at)
    return at


@kernel
def variables_checksum(zone: AiZone, views: ViewTables, slot: int) -> int:
    """The server's side of `protocol.replica.Replica.variables_checksum`."""
    viewer = views.viewers[slot].row
    total = _sum_for(zone, views, viewer, zone.lists[DIRECTORS, 0])
    for place in range(views.viewers[slot].places):
        if views.known[slot, place] != vacant(views):
            total += _sum_for(zone, views, viewer, views.known[slot, place])
    return total % CHECKSUM_MODULUS


@compiled
def _seen_by(zone: AiZone, views: ViewTables, viewer: int, row: int) -> int:
    run = views.runs[zone.entities[row].kind]
    is_owner = run.count and views.holders[row].owner == zone.entities[viewer].id
    return run.owners if is_owner else run.everyones


@compiled
def _as_told(zone: AiZone, visible: Visible, number: float) -> float:
    if visible.is_item:
        return name_of(zone, int(number))
    return id_behind(zone, int(number)) if visible.form == Form.ID else number


@compiled
def _pack_value(
    zone: AiZone, views: ViewTables, texts: Table[Byte], row: int, place: int, at: int
) -> int:
    out, value = views.out, views.values[place, row]
    form = views.visibles[views.runs[zone.entities[row].kind].first + place].form
    if form == Form.TRUTH:
        return pack_constant(out, at, (TRUE if value.number else FALSE,))
    if form != Form.NUMBER and not value.number:
        return pack_constant(out, at, (NIL,))
    if form == Form.TEXT:
        return pack_packed(out, at, texts, value.start, value.end)
    if form == Form.PLACE:
        x, y = subject_position(zone, row, int(value.number))
        return pack_number(out, pack_number(out, pack_array(out, at, 2), x), y)
    return pack_number(out, at, value.number)


@compiled
def _sum_for(zone: AiZone, views: ViewTables, viewer: int, row: int) -> int:
    run, bits, total = views.runs[zone.entities[row].kind], _seen_by(zone, views, viewer, row), 0
    for place in range(run.count):
        visible, value = views.visibles[run.first + place], views.values[place, row]
        if not bits >> place & 1:
            continue
        mixed = _mix(zone.entities[row].id % CHECKSUM_MODULUS, visible.number)
        if visible.form == Form.TEXT and value.number:
            mixed = _mix(mixed, value.digest)
        elif visible.form == Form.PLACE and value.number:
            x, y = subject_position(zone, row, int(value.number))
            mixed = _mix(_mix(mixed, _scaled(x)), _scaled(y))
        elif value.number or visible.form <= Form.TRUTH:
            mixed = _mix(mixed, _scaled(value.number))
        total += mixed * mixed % CHECKSUM_MODULUS
    return total


@compiled
def _scaled(number: float) -> int:
    return math.floor(number * VALUE_SCALE) % CHECKSUM_MODULUS


@compiled
def _mix(mixed: int, part: int) -> int:
    return (mixed * CHECKSUM_MULTIPLIER + part) % CHECKSUM_MODULUS
