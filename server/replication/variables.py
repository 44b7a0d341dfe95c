"""Detects changes to the variables that clients see, and encodes them for one viewer.

`_visible_bits` is the only place that decides what a viewer may see.
"""

import math

from ai.core.subjects import subject_position
from ai.core.zone import AiZone
from protocol.wire import CHECKSUM_MODULUS, CHECKSUM_MULTIPLIER, VALUE_SCALE
from server.replication.msgpack_writer import (
    FALSE,
    NIL,
    TRUE,
    copy_packed,
    pack_array,
    pack_constant,
    pack_int,
    pack_number,
)
from server.replication.tables import ViewTables, VisibleVariable, WireType, vacant_row
from world.entities.handles import client_id, is_player
from world.entities.role_lists import CONTROLLERS
from world.gameplay.item_instances import item_name
from world.jit import Byte, Table, compiled, kernel

ALL_VARIABLES = -1  # a mask with the bit of every visible variable set


@kernel
def detect_variable_changes(zone: AiZone, views: ViewTables) -> int:
    """Flag the variables that changed. Return how many texts `views.unencoded` now lists."""
    unencoded, controller = 0, zone.lists[CONTROLLERS, 0]
    for row in range(zone.clock.rows_used):
        entity, state = zone.entities[row], views.variable_states[row]
        layout, state.changed = views.kind_variables[entity.kind], 0
        present = (-1 if row == controller else entity.id) if layout.count else 0
        is_new, state.id = state.id != present, present
        for place in range(len(views.values) if is_new else 0):
            views.values[place, row].number = 0  # so that a freed text is not encoded again
        if not present:
            continue
        if is_new:
            summoner = client_id(zone, zone.relations[row].summoner)
            state.owner = entity.id if is_player(zone, row) else summoner
        for place in range(layout.count):
            visible, value = views.visibles[layout.first + place], views.values[place, row]
            if visible.is_field:
                number = _wire_value(zone, visible, views.samples[visible.slot, row])
            else:
                number = _wire_value(zone, visible, zone.variables[visible.slot, row])
            if is_new or number != value.number:
                value.number, state.changed = number, state.changed | 1 << place
                if visible.wire_type == WireType.TEXT and number:
                    views.unencoded[unencoded] = place * len(views.variable_states) + row
                    unencoded += 1
    return unencoded


@compiled
def add_variables(zone: AiZone, views: ViewTables, viewer: int, row: int, bits: int) -> None:
    """Add to the frame those of the entity's variables in `bits` that the viewer may see."""
    bits &= _visible_bits(zone, views, viewer, row)
    if bits:
        update = views.variable_updates[views.draft.variable_updates]
        update.row, update.bits = row, bits
        views.draft.variable_updates += 1


@kernel
def pack_variables(zone: AiZone, views: ViewTables, texts: Table[Byte], at: int) -> int:
    out, at = views.out, pack_array(views.out, at, views.draft.variable_updates)
    for index in range(views.draft.variable_updates):
        row, bits = views.variable_updates[index].row, views.variable_updates[index].bits
        layout, count = views.kind_variables[zone.entities[row].kind], 0
        for place in range(layout.count):
            count += bits >> place & 1
        at = pack_int(out, pack_array(out, at, 1 + 2 * count), zone.entities[row].id)
        for place in range(layout.count):
            if bits >> place & 1:
                at = pack_int(out, at, views.visibles[layout.first + place].number)
                at = _pack_value(zone, views, texts, row, place, at)
    return at


@kernel
def variables_checksum(zone: AiZone, views: ViewTables, slot: int) -> int:
    """Return the checksum that `protocol.replica.Replica.variables_checksum` must match."""
    viewer = views.viewers[slot].row
    total = _entity_checksum(zone, views, viewer, zone.lists[CONTROLLERS, 0])
    for place in range(views.viewers[slot].places):
        if views.known[slot, place] != vacant_row(views):
            total += _entity_checksum(zone, views, viewer, views.known[slot, place])
    return total % CHECKSUM_MODULUS


@compiled
def _visible_bits(zone: AiZone, views: ViewTables, viewer: int, row: int) -> int:
    layout = views.kind_variables[zone.entities[row].kind]
    is_owner = layout.count and views.variable_states[row].owner == zone.entities[viewer].id
    return layout.owner_bits if is_owner else layout.public_bits


@compiled
def _wire_value(zone: AiZone, visible: VisibleVariable, number: float) -> float:
    if visible.is_item:
        return item_name(zone, int(number))
    return client_id(zone, int(number)) if visible.wire_type == WireType.ID else number


@compiled
def _pack_value(
    zone: AiZone, views: ViewTables, texts: Table[Byte], row: int, place: int, at: int
) -> int:
    out, value = views.out, views.values[place, row]
    wire_type = views.visibles[
        views.kind_variables[zone.entities[row].kind].first + place
    ].wire_type
    if wire_type == WireType.TRUTH:
        return pack_constant(out, at, (TRUE if value.number else FALSE,))
    if wire_type != WireType.NUMBER and not value.number:
        return pack_constant(out, at, (NIL,))
    if wire_type == WireType.TEXT:
        return copy_packed(out, at, texts, value.start, value.end)
    if wire_type == WireType.PLACE:
        x, y = subject_position(zone, row, int(value.number))
        return pack_number(out, pack_number(out, pack_array(out, at, 2), x), y)
    return pack_number(out, at, value.number)


@compiled
def _entity_checksum(zone: AiZone, views: ViewTables, viewer: int, row: int) -> int:
    layout, bits, total = (
        views.kind_variables[zone.entities[row].kind],
        _visible_bits(zone, views, viewer, row),
        0,
    )
    for place in range(layout.count):
        visible, value = views.visibles[layout.first + place], views.values[place, row]
        if not bits >> place & 1:
            continue
        mixed = _mix(zone.entities[row].id % CHECKSUM_MODULUS, visible.number)
        if visible.wire_type == WireType.TEXT and value.number:
            mixed = _mix(mixed, value.digest)
        elif visible.wire_type == WireType.PLACE and value.number:
            x, y = subject_position(zone, row, int(value.number))
            mixed = _mix(_mix(mixed, _checksum_part(x)), _checksum_part(y))
        elif value.number or visible.wire_type <= WireType.TRUTH:
            mixed = _mix(mixed, _checksum_part(value.number))
        total += mixed * mixed % CHECKSUM_MODULUS
    return total


@compiled
def _checksum_part(number: float) -> int:
    return math.floor(number * VALUE_SCALE) % CHECKSUM_MODULUS


@compiled
def _mix(mixed: int, part: int) -> int:
    return (mixed * CHECKSUM_MULTIPLIER + part) % CHECKSUM_MODULUS
