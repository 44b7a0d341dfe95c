"""Rebuilds a zone under edited content, keeping all of its state that still has a meaning."""

from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from ai.actions.social.interaction import end_conversation
from ai.brains.think_loop import start_new_brains
from server.sim.hot_reload.content_match import BrainMatch, ContentMatch, Numbers, match_indexes
from server.sim.hot_reload.items import (
    remove_changed_items,
    renumber_item_instances,
    restore_changed_items,
)
from server.sim.hot_reload.map_state import migrate_map_state
from server.sim.hot_reload.renaming import rename_in_tables
from server.sim.hot_reload.repairs import (
    drop_plans,
    remove_effect_from_all,
    repair_bodies,
    repair_brains,
    reset_ability_choices,
    restart_first_task,
    wake_all,
)
from server.sim.hot_reload.tick_rate import rescale_ticks
from server.sim.hot_reload.variables import migrate_variables
from server.sim.serialization.index_map import rename_timers
from server.sim.serialization.stored_names import fill_table
from server.sim.template.zone_template import ZoneTemplate
from server.sim.zone.instance import ZoneInstance
from world.content.resolved.kinds import KindEntry
from world.content.resolved.namespaces import ABILITIES, EFFECTS, ITEMS, owner_path
from world.core.constants import NEVER, NONE
from world.core.roles import Role
from world.core.values import string_id
from world.gameplay.lifecycle import destroy_entity, dismiss_summons
from world.gameplay.trades import end_trade
from world.jit import Table
from world.movement.spatial_grid import update_positions
from world.state.allocation import max_transients
from world.state.fields import EDITED, GONE
from world.state.table_specs import ReloadPolicy, TableCapacity
from world.state.zone import TABLES


def migrate_zone(old: ZoneInstance, template: ZoneTemplate) -> tuple[ZoneInstance, list[str]]:
    """Return the migrated zone and messages about what was lost. `old` is unusable afterwards."""
    start_new_brains(old.tables)
    wake_all(old.tables)
    drop_plans(old.tables)
    matching = ContentMatch(old.template, template)
    losses, renames = _remove_unmatched(old, matching), matching.renames
    taken = remove_changed_items(old, template, renames)
    if template.spec.tick_rate != old.template.spec.tick_rate:
        rescale_ticks(old.tables, template.spec.tick_rate / old.template.spec.tick_rate)
    new = ZoneInstance(template, old.id, 0, _capacity_for(old, template), old.copy)
    _copy_tables(old, new)
    new.players.update(old.players)
    for text in (*old.values.runtime_texts.values(), *old.values.constants.values()):
        new.values.number_for(text)
    if renames:
        rename_in_tables(new, matching)
    _renumber_zone(old, new, matching)
    losses += migrate_map_state(old, new, renames)
    for kind, rows in _rows_by_kind(old):
        _renumber_kind(old, new, matching, kind, rows)
        losses += migrate_variables(old, new, kind, int(matching.kinds[kind]), rows, renames)
    renumber_item_instances(old, new, renames)
    losses += restore_changed_items(new, taken)
    rename_timers(new.tables, template.renamed_timers)
    known = list(template.timer_names)
    timers = _column(new, "timers")["name"]
    for slot in range(int(new.tables.memories["timer_count"].max())):
        timers[slot, (timers[slot] != 0) & ~np.isin(timers[slot], known)] = 0
    new.tracer.inherit(old.tracer)
    new.bridge.records, new.bridge.examples = old.bridge.records, old.bridge.examples
    kept, sizes = matching.kinds != NONE, template.catalog.kinds["nav_radius"][matching.kinds]
    resized = bool((old.template.catalog.kinds["nav_radius"] != sizes)[kept].any())
    repair_bodies(new.tables, resized or not matching.same_map)
    update_positions(new.tables)
    repair_brains(new.tables)
    new.populate()
    return new, losses


def _column(zone: ZoneInstance, name: str) -> NDArray[Any]:
    return np.asarray(getattr(zone.tables, name))


def _rows_by_kind(zone: ZoneInstance) -> list[tuple[int, Numbers]]:
    entities = _column(zone, "entities")
    rows = np.flatnonzero((entities["id"] != 0) | (entities["handle"] != 0))
    kinds = entities["kind"][rows]
    return [(kind, rows[kinds == kind]) for kind in np.unique(kinds).tolist()]


def _remove_unmatched(old: ZoneInstance, matching: ContentMatch) -> list[str]:
    """Remove the entities and effects that the new content lacks, and return messages about them.

    Tasks that depend on content that is about to change are stopped now, while it still exists.
    """
    tables, new, losses = old.tables, matching.new, []
    spawn_slots, has_nav_data = np.append(matching.spawn_slots, 0), new.catalog.kinds["nav"] != NONE
    pending_deaths = tables.pending_deaths["row"][: tables.clock.pending_death_count]
    for kind, rows in _rows_by_kind(old):
        entry, new_kind = old.template.roster[kind], matching.kinds[kind]
        is_lost = spawn_slots[tables.entities["spawn_slot"][rows]] == NONE
        is_lost |= new_kind == NONE or not has_nav_data[new_kind]
        if entry.role is Role.PILE and new_kind == NONE:
            count = _column(old, "stacks")["count"][:, rows].sum()
            losses.append(f"{count} of {entry.name!r} went, since the world no longer has it")
        elif is_lost.any():
            losses.append(
                f"{is_lost.sum()} of {entry.name!r} vanished, with their kind or their spawn"
            )
        for row in rows[is_lost].tolist():
            dismiss_summons(tables, row)
            destroy_entity(tables, row)
        if new_kind != NONE and not (
            matching.same_map and _behaves_the_same(entry, new.roster[new_kind])
        ):
            for row in np.setdiff1d(rows[~is_lost], pending_deaths).tolist():
                restart_first_task(tables, row)
    for name in old.template.spec.effects:
        if matching.renames.current(EFFECTS, name) in new.spec.effects:
            continue
        if count := remove_effect_from_all(tables, string_id(name)):
            losses.append(f"{count} of {name!r} went, since the world no longer has it")
    _end_trades_and_dialogues(old, new)
    return losses


def _end_trades_and_dialogues(old: ZoneInstance, new: ZoneTemplate) -> None:
    if repr(old.template.spec.dialogues) != repr(new.spec.dialogues):  # `repr`, since order matters
        for player in old.players.values():
            end_conversation(old.tables, player.row)
    if repr(old.template.spec.items) != repr(new.spec.items):  # offered items may have changed
        for player in old.players.values():
            end_trade(old.tables, player.row)


def _behaves_the_same(old: KindEntry, new: KindEntry) -> bool:
    keys = "abilities", "radius", "speed", "routing", "terrain"
    return all(getattr(old.stats, key) == getattr(new.stats, key) for key in keys)


def _capacity_for(old: ZoneInstance, template: ZoneTemplate) -> TableCapacity:
    """Return a capacity in which no table shrinks. Handles contain rows, so every entity must keep
    its row."""
    slots = {
        name: max(each, old.capacity.slots[name]) for name, each in template.capacity.slots.items()
    }
    players = max(template.capacity.players, old.capacity.players)
    others = players + max_transients(template.catalog)
    rows = template.catalog.spawns["count"].sum() + others + old.tables.list_lengths[1:].sum()
    return TableCapacity(
        players, slots, max(int(rows), len(old.tables.entities)), len(old.tables.item_instances)
    )


def _copy_tables(old: ZoneInstance, new: ZoneInstance) -> None:
    for spec in TABLES.values():
        if spec.reload is ReloadPolicy.COPIED:
            fill_table(spec.of(new.tables), spec.in_use(old.tables))
    clock = new.tables.clock
    clock.ground_area_count = min(clock.ground_area_count, len(new.tables.ground_areas))
    new.tables.routes["queued"] = new.tables.routes["route_queues"] = 0


def _renumber_zone(old: ZoneInstance, new: ZoneInstance, matching: ContentMatch) -> None:
    before, after = old.template, new.template
    is_kept = matching.kinds != NONE  # several classes can become one
    deaths = _column(old, "deaths")[: len(is_kept)][is_kept]
    np.add.at(_column(new, "deaths"), matching.kinds[is_kept], deaths)
    items = matching.names(ITEMS, before.spec.items, after.spec.items)
    for field in ("made", "gone"):  # several items can become one
        totals = _column(old, "item_ledgers")[field][: len(items)][items != NONE]
        np.add.at(_column(new, "item_ledgers")[field], items[items != NONE], totals)
    _move(old.tables.spawn_slots["due_at"], new.tables.spawn_slots["due_at"], matching.spawn_slots)
    entities, due_at = _column(new, "entities"), new.tables.spawn_slots["due_at"]
    rows = np.flatnonzero((entities["id"] != 0) & (entities["spawn_slot"] != NONE))
    entities["spawn_slot"][rows] = matching.spawn_slots[entities["spawn_slot"][rows]]
    is_empty = ~np.isin(np.arange(len(due_at)), entities["spawn_slot"][rows])
    new.tables.spawn_slots["is_empty"] = is_empty
    delays = after.catalog.spawns["respawn_ticks"][new.tables.spawn_slots["spawn"]]
    is_new = ~np.isin(np.arange(len(due_at)), matching.spawn_slots)
    sooner = is_empty & ~is_new  # a shorter `respawn` also applies to mobs that are already dead
    due_at[sooner] = np.minimum(due_at, np.minimum(new.tick + delays, NEVER))[sooner]
    bits, regions = (
        new.tables.relations["regions"],
        matching.names(
            (*after.zone_def.keys, "regions"), before.zone_def.regions, after.zone_def.regions
        ),
    )
    bits[:] = _moved_bits(bits, np.arange(len(regions)), regions)
    entities["kind"][(entities["id"] == 0) & (entities["handle"] == 0)] = 0


def _move(source: NDArray[Any], target: NDArray[Any], numbers: Numbers) -> None:
    target[numbers[numbers != NONE]] = source[: len(numbers)][numbers != NONE]


def _moved_bits(bits: Numbers, old: Numbers, new: Numbers) -> Numbers:
    moved = np.zeros_like(bits)
    for before, after in zip(old.tolist(), new.tolist(), strict=True):
        if after != NONE:
            moved |= (bits >> before & 1) << after
    return moved


def _renumber_kind(
    old: ZoneInstance, new: ZoneInstance, matching: ContentMatch, kind: int, rows: Numbers
) -> None:
    new_kind = int(matching.kinds[kind])
    before, after = old.template.roster[kind], new.template.roster[new_kind]
    kind_def, entities = new.template.catalog.kinds[new_kind], _column(new, "entities")
    entities["kind"][rows] = new_kind
    if before.stats.health != after.stats.health:  # a wounded entity keeps its fraction of health
        entities["health"][rows] *= after.stats.health / before.stats.health
        entities["max_health"][rows] = after.stats.health
    if after.keys[0] == "mobs" or before.name != after.name:
        new.tables.relations["name"][rows] = kind_def.label
    abilities = (matching.renames.current(ABILITIES, each) for each in before.stats.abilities)
    for slot, source in enumerate(match_indexes(after.stats.abilities, abilities)):
        _column(new, "ready_at")[slot, rows] = (
            0 if source == NONE else _column(old, "ready_at")[source, rows]
        )
    brains = matching.brain(
        int(old.template.catalog.kinds[kind].brain), int(kind_def.brain), owner_path(after)
    )
    _renumber_brains(old, new, brains, rows)
    if before.stats.abilities != after.stats.abilities:
        reset_ability_choices(new.tables, cast("Table[int]", rows))


def _renumber_brains(
    old: ZoneInstance, new: ZoneInstance, brains: BrainMatch, rows: Numbers
) -> None:
    brain_states = _column(new, "brain_states")
    for state in np.unique(
        brain_states["state"][rows][brain_states["spent_rules"][rows] != 0]
    ).tolist():
        state_rows, state_def = (
            rows[brain_states["state"][rows] == state],
            old.template.program.states[state],
        )
        chain = (
            old.template.program.chain[state_def.first_link :][: state_def.rule_count]
            - brains.rules.first
        )
        spent = brain_states["spent_rules"][state_rows]
        brain_states["spent_rules"][state_rows] = _moved_bits(
            spent, brains.positions[chain], brains.new_positions[chain]
        )
    brain_states["state"][rows], brain_states["rest_until"][rows] = (
        brains.states.of(brain_states["state"][rows]),
        0,
    )
    came_from, tasks, switches = (
        _column(new, name) for name in ("came_from", "tasks", "state_changes")
    )
    came_from[:, rows] = brains.states.of(came_from[:, rows])
    tasks = tasks[: new.tables.task_queues["task_count"][rows].max()]
    tasks["rule"][:, rows] = brains.rules.of(tasks["rule"][:, rows], GONE)
    steps = tasks["step"][:, rows]
    lost = (
        GONE
        - brains.entry_depths[np.clip(steps - brains.steps.first, -1, len(brains.steps.numbers))]
    )
    tasks["step"][:, rows] = np.where(
        brains.steps.of(steps, GONE) == GONE, lost, brains.steps.of(steps)
    )
    events = TABLES["events"].ever_used(new.tables)
    own = np.isin(events["owner"], rows)
    events["rule"][own] = brains.rules.of(events["rule"][own], GONE)
    events["step"][own] = brains.steps.of(events["step"][own], GONE)
    switches = switches[: new.tables.memories["switch_count"][rows].max()]
    for field in ("before", "after"):
        switches[field][:, rows] = brains.states.of(switches[field][:, rows])
    switches["cause"][:, rows] = brains.rules.of(switches["cause"][:, rows], EDITED)
