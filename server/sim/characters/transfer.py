"""Takes a character out of a zone, and restores one under the zone's current content."""

import math
from collections import ChainMap
from dataclasses import replace
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np

from ai.brains.think_loop import start_new_brains
from ai.core.zone import AiZone
from ai.movement.placement import place_near
from ai.scripting.value_codec import ValueCodec
from server.sim.characters.brain_state import BrainStateRestorer
from server.sim.characters.capture import GAINS, capture_entity
from server.sim.characters.compatibility import partition_properties, partition_variables
from server.sim.characters.inventory import InventoryRestorer
from server.sim.characters.renaming import rename_character, renames_in, update_names
from server.sim.characters.table_reader import WITH_CHARACTER, TableReader
from server.sim.characters.timed_state import TimedStateRestorer
from server.sim.commands.ignore_list import set_ignored
from server.sim.data.character import Character
from server.sim.serialization.name_table import NameTable, property_names
from server.sim.template.zone_template import ZoneTemplate
from world.content.resolved.renames import Renames
from world.core.constants import NONE, PLAYER_KIND
from world.core.roles import Role
from world.entities.handles import last_handle, row_even_if_dead
from world.entities.role_lists import SUMMONS
from world.gameplay.kill_credit import owner_id
from world.gameplay.lifecycle import create_entity, expire_at, start_dead
from world.gameplay.spellbook import set_ability_known
from world.gameplay.stats import refresh_stats
from world.gameplay.trades import end_trade
from world.jit import kernel
from world.state.zone import TABLES

SPREAD = 2.0  # how far to scatter summons around a player who arrives at a new position


class CharacterTransfer:
    def __init__(self, template: ZoneTemplate, values: ValueCodec) -> None:
        self._template, self._values, self._zone = template, values, values.zone
        self._inventory = InventoryRestorer(template, values)
        self._timed_state = TimedStateRestorer(template, values.zone)

    def take(self, row: int) -> Character:
        """Return a copy of the entity as a `Character`. The entity stays in the zone."""
        zone, tables = self._zone, self._tables
        player_events = {"player_events": tables["player_events"][: zone.clock.player_event_count]}
        reader = TableReader(tables | player_events, self._name_table, int(zone.clock.tick))
        summons = np.asarray(zone.lists)[SUMMONS, : zone.list_lengths[SUMMONS]]
        saved = capture_entity(reader, row, summons).state
        if not (self._template.renames and zone.entities[row].role == Role.PLAYER):
            return saved
        here = replace(saved, zone=self._template.name)
        return replace(saved, renames=renames_in(here, self._template.renames))

    def lost_in_reload(self, edited: ZoneTemplate, row: int, renames: Renames) -> Character:
        """Return what a player may lose in a reload: all its item stacks, and whatever else does
        not fit the edited content."""
        saved, spec, player = self.take(row), edited.spec, edited.roster[PLAYER_KIND]
        declared = self._template.roster[self._zone.entities[row].kind].variables
        is_changed = [
            each != declared[name].saved_default for name, each in saved.variables.items()
        ]
        saved = rename_character(saved, renames) if renames else saved
        changed = dict(compress(saved.variables.items(), is_changed))
        _, variables = partition_variables(Character(changed), player.variables, (), spec)
        for instance in saved.singles:
            variables |= (
                partition_properties(instance, {}, spec)[1]
                if instance["item"] in spec.items
                else {}
            )
        return Character(
            variables=variables,
            items=saved.items,
            marked=saved.marked,
            singles=[each for each in saved.singles if each["item"] not in spec.items],
            summons=[
                _as_own_summon(each)
                for each in saved.summons
                if each["mob"] not in _summonable_kinds(edited)
            ],
        )

    def restore(self, row: int, character: Character) -> Character:
        """Restore a character into a new entity that is already in position. Return what does not
        fit, for the caller to set aside."""
        zone = self._zone
        start_new_brains(zone)
        handles, left = self._restore_summons(row, character.summons)
        aside = self._restore_body(row, character, handles).merged_with(left)
        BrainStateRestorer(self._template, self._values, handles).restore(row, character.mind)
        set_ignored(self._values, row, character.ignored)
        if character.revives_in is not None:
            longest = zone.clock.tick + zone.catalog.kinds[zone.entities[row].kind].revival_ticks
            start_dead(zone, row, min(self._timed_state.tick_in(character.revives_in), longest))
        return aside

    def with_current_names(self, saved: Character, kind: int) -> Character:
        """Return a player of that kind with the world's renames applied to it."""
        template = self._template
        if not (template.renames or saved.renames):
            return saved
        return update_names(saved, template.renames, template.roster[kind].variables)

    def give_back(self, row: int, aside: Character) -> Character:
        """Give set-aside data back to a player in the zone. Return what still does not fit."""
        zone, kind = self._zone, int(self._zone.entities[row].kind)
        end_trade(zone, row)  # its item instances are about to be recreated
        _, left = self._restore_summons(row, self.with_current_names(aside, kind).summons)
        whole = self.with_current_names(self.take(row).with_set_aside(aside), kind)
        unused = self._replace_inventory(row, whole)
        unused = replace(unused, abilities=self._restore_abilities(row, whole))
        refresh_stats(zone, row)
        return unused.merged_with(left)

    def put_back_items(self, row: int, saved: Character) -> None:
        """Give a player in the zone the items and variables that `take` found earlier."""
        end_trade(self._zone, row)
        self._replace_inventory(row, saved)

    def _replace_inventory(self, row: int, saved: Character) -> Character:
        """Restore an inventory in play. Taking equipment off for it must cost no health."""
        entity = self._zone.entities[row]
        health, unused = float(entity.health), self._inventory.restore(row, saved)
        refresh_stats(self._zone, row)
        entity.health = min(health, entity.max_health)
        return unused

    @cached_property
    def _tables(self) -> dict[str, Any]:
        return {name: TABLES[name].of(self._zone) for name in (*WITH_CHARACTER, "clock")}

    @cached_property
    def _name_table(self) -> NameTable:
        template, spec = self._template, self._template.spec
        return NameTable(
            spec.tick_rate,
            dict(enumerate(template.kind_names)),
            property_names(spec, spec.items),
            ChainMap(template.constants, self._values.runtime_texts),
            template.index_map,
        )

    def _restore_summons(
        self, row: int, summons: list[dict[str, Any]]
    ) -> tuple[dict[int, int], Character]:
        """Recreate a player's summons. Return the handles of the player and the summons by number,
        and a `Character` of the summons and their items that do not fit."""
        members, handles, left = self._summon(row, summons)
        aside, brain_states = (
            Character(summons=left),
            BrainStateRestorer(self._template, self._values, handles),
        )
        for each, saved in members:
            unheld = self._restore_body(each, saved, handles)
            aside = aside.merged_with(Character(items=unheld.items, singles=unheld.singles))
            brain_states.restore(each, saved.mind)
        return handles, aside

    def _summon(
        self, row: int, summons: list[dict[str, Any]]
    ) -> tuple[list[tuple[int, Character]], dict[int, int], list[dict[str, Any]]]:
        """Create the summons' entities. Return each one's row and saved state, all the handles by
        number, and the summons that were left out."""
        zone, members, left = self._zone, [], []
        handles, here = (
            {0: int(last_handle(zone, row))},
            (zone.bodies[row].x, zone.bodies[row].y),
        )
        kinds = _summonable_kinds(self._template) if summons else {}
        for summon in summons:
            is_full = zone.list_lengths[SUMMONS] >= zone.catalog.settings.max_summons
            if is_full or summon["mob"] not in kinds:
                left.append(_as_own_summon(summon))
                continue
            saved, summoner = (
                Character(**summon["has"]),
                handles.get(summon["summoner"], handles[0]),
            )
            until = self._timed_state.tick_in(summon["left"])
            summon_row = _new_summon(zone, kinds[summon["mob"]], summoner, until)
            if saved.at and summon["owner_at"] and math.dist(here, summon["owner_at"]) < 1e-6:
                place_near(zone, summon_row, *saved.at, 0.0)
            else:
                place_near(zone, summon_row, *here, SPREAD)
            handles.setdefault(summon["number"], int(zone.entities[summon_row].handle))
            members.append((summon_row, saved))
        return members, handles, left

    def _restore_body(self, row: int, saved: Character, handles: dict[int, int]) -> Character:
        zone, entity = self._zone, self._zone.entities[row]
        aside = self._inventory.restore(row, saved)
        self._timed_state.restore(row, saved, handles)
        aside = replace(aside, abilities=self._restore_abilities(row, saved))
        for stat, field in GAINS.items():
            zone.fighters[field][row] = saved.gains.get(stat, 0)
        refresh_stats(zone, row)
        entity.health = min(saved.health or entity.max_health, entity.max_health)
        return aside

    def _restore_abilities(self, row: int, saved: Character) -> list[list[Any]]:
        """Restore what was taught and taken away. Return the changes that there is no room for."""
        return [each for each in saved.abilities if not set_ability_known(self._zone, row, *each)]


def _summonable_kinds(template: ZoneTemplate) -> dict[str, int]:
    """Return the mob kinds that can stand on the zone's map, by name."""
    nav_data = template.catalog.kinds["nav"]
    return {
        entry.name: kind
        for kind, entry in enumerate(template.roster)
        if entry.role is Role.MOB and entry.keys[0] == "mobs" and nav_data[kind] != NONE
    }


def _as_own_summon(summon: dict[str, Any]) -> dict[str, Any]:
    """Prepare a summon to be set aside. It will come back beside the player, as the player's
    own."""
    return summon | {"summoner": 0, "owner_at": None}


@kernel
def _new_summon(zone: AiZone, kind: int, summoner: int, until: int) -> int:
    row = create_entity(zone, kind, NONE)
    expire_at(zone, row, until)
    zone.relations[row].summoner, zone.relations[row].owner = summoner, owner_id(zone, summoner)
    zone.entities[row].bonded = zone.entities[row_even_if_dead(zone, summoner)].bonded = True
    return row
