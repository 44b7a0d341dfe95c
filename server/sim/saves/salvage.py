"""Restores a checkpoint's contents by name, when `crash_recovery` cannot rebuild the zone.

That happens with a checkpoint of format 1, and when the archived copy of the world is damaged.
"""

from collections import Counter
from functools import partial

import numpy as np

from ai.brains.learning import find_lesson_cell
from ai.core.zone import AiZone
from ai.movement.placement import place_near
from server.sim.characters.capture import CapturedEntity
from server.sim.characters.renaming import rename_character
from server.sim.data.character import Character
from server.sim.lifecycle.join_leave import despawn
from server.sim.saves.checkpoints import Checkpoint, OpenedCheckpoint
from server.sim.serialization.arrays import unpack_array
from server.sim.template.zone_template import ZoneTemplate
from server.sim.zone.instance import ZoneInstance
from world.content.resolved.namespaces import owner_path
from world.content.specs.renames import MAX_FORMER_NAMES
from world.core.constants import NEVER, NONE
from world.core.roles import Role
from world.core.ticks import seconds_to_ticks
from world.core.values import string_id
from world.entities.dirty_flags import DIRTY
from world.entities.role_lists import CONTROLLERS, PILES
from world.gameplay.inventory import item_def
from world.gameplay.lifecycle import create_entity, expire_at
from world.jit import kernel
from world.parsing.diagnostics import KeyPath


def salvage_checkpoint(zone: ZoneInstance, checkpoint: OpenedCheckpoint) -> list[str]:
    """Restore what can be restored into `zone`, and return messages about what was lost.

    The zone is either new or from an older snapshot. It is left with no players, since they come
    back from their own saves.
    """
    tables, head, lost = zone.tables, checkpoint.head, Counter[str]()
    tables.clock.instances_made = max(tables.clock.instances_made, head["singles_made"])
    _remove_duplicates(zone, head)
    _renumber_instances(zone)
    _restore_learning(zone, checkpoint)
    entities = np.asarray(tables.entities)
    rows = np.flatnonzero((entities["handle"] != 0) & (entities["spawn_slot"] != NONE))
    keys = zone.template.spawn_slot_keys[entities["spawn_slot"][rows]]
    row_in = dict(zip(keys.tolist(), rows.tolist(), strict=True))
    key_of = dict(zip(checkpoint.rows.tolist(), unpack_array(head["berths"]).tolist(), strict=True))
    if zone.template.renames:
        row_in = _by_former_keys(zone.template, row_in) | row_in
    for holder in checkpoint.holders(Role.CONTROLLER):
        # the controller of the zone itself
        if not checkpoint.tables["relations"][holder.row]["place"]:
            lost += _restore_inventory(zone, zone.list_rows(CONTROLLERS)[0], holder.state)
    for holder in checkpoint.holders(Role.MOB):
        row = row_in.get(key_of[holder.row])
        lost += (
            _counts(holder.state) if row is None else _restore_inventory(zone, row, holder.state)
        )
    for holder in checkpoint.holders(Role.PILE):
        if not key_of[holder.row] and _counts(holder.state):
            lost += _counts(_restore_pile(zone, holder, checkpoint.tables["relations"][holder.row]))
    zone.populate()
    for row in zone.list_rows(CONTROLLERS)[1:]:
        tables.brain_states[row].spent_rules |= zone.kind_of(row).name in head["spent"]
    return [
        f"{count} of {name!r} were lost, with the item or the mob that held them"
        for name, count in lost.items()
    ]


def _by_former_keys(template: ZoneTemplate, rows: dict[int, int]) -> dict[int, int]:
    """Return the same rows by the keys that their spawn slots had before their mobs' renames."""

    def former_kind(age: int, kind: KeyPath) -> KeyPath:
        names = template.renames.former(kind[:1], str(kind[1]))
        return (kind[0], names[age]) if age < len(names) else kind

    found, current = dict[int, int](), template.spawn_slot_keys.tolist()
    for age in range(MAX_FORMER_NAMES):
        keys = template.spawn_slot_keys_after(partial(former_kind, age)).tolist()
        if keys == current:
            break
        found |= {old: rows[key] for old, key in zip(keys, current, strict=True) if key in rows}
    return found


def _remove_duplicates(zone: ZoneInstance, checkpoint: Checkpoint) -> None:
    """Remove every entity that may hold items that the checkpoint has elsewhere. Then fill the
    spawn slots as the checkpoint has them.

    Artificial-life mobs stay as they are. If such a kind is extinct, its spawns start it again.
    """
    tables, rate = zone.tables, zone.template.spec.tick_rate
    entities, keys = np.asarray(tables.entities), zone.template.spawn_slot_keys
    empty, waits = (unpack_array(checkpoint[name]) for name in ("empty_berths", "waits"))
    is_empty = np.append(np.isin(keys, empty), True)  # the extra entry is for NONE
    has_life = tables.catalog.species["has_life"]
    must_go = is_empty[entities["spawn_slot"]] & ~has_life[entities["kind"]] | (
        np.asarray(tables.dirty) & DIRTY != 0
    )
    for row in np.flatnonzero((entities["id"] != 0) & must_go).tolist():
        despawn(tables, row)
    zone.players.clear()
    due_at, wait_for = (
        tables.spawn_slots["due_at"],
        dict(zip(empty.tolist(), waits.tolist(), strict=True)),
    )
    is_extinct = has_life & ~np.isin(
        np.arange(len(has_life)), entities["kind"][entities["id"] != 0]
    )
    for spawn_slot in np.setdiff1d(
        np.arange(len(keys)), entities["spawn_slot"][entities["id"] != 0]
    ).tolist():
        spawn = tables.catalog.spawns[tables.spawn_slots[spawn_slot].spawn]
        seconds = 0 if is_extinct[spawn.kind] else wait_for.get(int(keys[spawn_slot]), 0)
        delay = int(spawn.respawn_ticks)
        ticks = delay if seconds == np.inf else seconds_to_ticks(seconds, rate)
        due_at[spawn_slot] = min(zone.tick + ticks, NEVER)
    zone.populate()


def _restore_inventory(zone: ZoneInstance, row: int, saved: Character) -> Counter[str]:
    """Restore an entity's variables, items and kept timers. Return the items that do not fit."""
    zone.tables.dirty[row] |= DIRTY
    saved = rename_character(saved, zone.template.renames, owner_path(zone.kind_of(row)))
    held = Character(
        saved.variables,
        saved.items,
        saved.singles,
        timers=[each for each in saved.timers if each["keep"]],
    )
    return _counts(zone.characters.restore(row, held))


def _restore_learning(zone: ZoneInstance, checkpoint: OpenedCheckpoint) -> None:
    """Restore the learned action values, if the zone has any rule that learns."""
    tables, saved = zone.tables, checkpoint.tables.get("lessons")
    if saved is None or not len(tables.lessons):
        return
    fields = ["kind", "name", "against", "choice", "value", "tries"]
    for kind, name, against, choice, value, tries in saved[saved["name"] != 0][fields].tolist():
        zone.values.number_for(checkpoint.name_table.texts.get(against, ""))
        lesson = tables.lessons[find_lesson_cell(tables, kind, name, against, choice, True)]
        lesson.value, lesson.tries, lesson.tried_at = value, tries, zone.tick


def _renumber_instances(zone: ZoneInstance) -> None:
    """Give the zone's item instances new ids. A spawned item may otherwise share its id with one
    that was spawned earlier and that a player now holds."""
    clock, serials = zone.tables.clock, zone.tables.item_instances["serial"]
    held = np.flatnonzero(serials[: clock.instances_used])
    serials[held] = clock.instances_made + 1 + np.arange(len(held))
    clock.instances_made += len(held)


def _restore_pile(zone: ZoneInstance, pile: CapturedEntity, relations: np.void) -> Character:
    """Recreate a dropped pile, and return what does not fit."""
    pile = pile._replace(state=rename_character(pile.state, zone.template.renames))
    ((name, count),) = _counts(pile.state).items()
    tables, spec = zone.tables, zone.template.spec
    if name not in spec.items or tables.list_lengths[PILES] >= tables.catalog.settings.max_drops:
        return pile.state
    ticks = seconds_to_ticks(pile.seconds_left, spec.tick_rate)
    x, y = pile.state.at or (0, 0)
    row = _new_pile(tables, string_id(name), x, y, min(zone.tick + ticks, NEVER))
    tables.relations[row].owner, tables.relations[row].dropper = (
        relations["owner"],
        relations["dropper"],
    )
    tables.relations[row].dropper_row = 0
    left = zone.characters.restore(row, pile.state)
    tables.entities[row].health = tables.entities[row].max_health = count - _counts(left)[name]
    if not tables.entities[row].health:
        despawn(tables, row)
    return left


@kernel
def _new_pile(zone: AiZone, name: int, x: float, y: float, until: int) -> int:
    row = create_entity(zone, item_def(zone, name).pile, NONE)
    place_near(zone, row, x, y, 0.0)
    expire_at(zone, row, until)
    return row


def _counts(held: Character) -> Counter[str]:
    return Counter(held.items) + Counter(each["item"] for each in held.singles)
