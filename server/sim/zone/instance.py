"""A running zone."""

from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ai.actions.dispatch import ACTION_NUMBERS
from ai.brains.task_runner import run_tasks
from ai.brains.think_loop import run_brains, start_new_brains
from ai.core.event_delivery import receive_remote_whisper
from ai.core.minimax_scratch import new_fight_scratch
from ai.core.scratch import new_scratch
from ai.core.subjects import pack_point
from ai.core.zone import AiZone
from ai.explain.runtime_errors import RuntimeErrorReader
from ai.explain.tracer import DecisionTracer
from ai.movement.doors import sync_doors
from ai.movement.influence_maps import spread_influence
from ai.movement.path_requests import process_route_requests
from ai.movement.placement import place_near
from ai.navigation.doors import copy_nav_data, copy_navmesh
from ai.navigation.search.area_costs import new_area_costs
from ai.perception.aggro import scan_for_enemies
from ai.perception.hostility import update_hostility
from ai.players.events import update_players
from ai.players.region_crossings import find_portals
from ai.scripting.bound_actions import BoundAction
from ai.scripting.bridge import ScriptBridge
from ai.scripting.game_adapter import GameAdapter
from ai.scripting.guard import StopScript
from ai.scripting.inventory import read_inventory
from ai.scripting.value_codec import ValueCodec
from server.sim.characters.transfer import CharacterTransfer
from server.sim.commands.dispatcher import CommandDispatcher
from server.sim.commands.gm_commands import gm_spawn_pile, gm_teleport
from server.sim.data.character import Character
from server.sim.data.inputs import (
    GmSpawn,
    GmTeleport,
    Join,
    Leave,
    LoadShedding,
    PartyChange,
    PartyRoster,
    PlayerCommand,
    ReassignGuest,
    RemoteWhisper,
    RestoreSetAside,
    ScenarioCommand,
    StepInput,
    ZonePlayer,
)
from server.sim.data.report import CommandResult, StepReport
from server.sim.lifecycle.death import remove_dead
from server.sim.lifecycle.join_leave import (
    add_player,
    raise_join_events,
    raise_leave_events,
    remove_player,
)
from server.sim.lifecycle.spawning import respawn_due, spawn_controller
from server.sim.lifecycle.timers import run_timers
from server.sim.serialization.table_slices import SliceCopier
from server.sim.template.zone_template import ZoneTemplate
from server.sim.zone.checkpoint_selection import clear_stale_dirty_flags
from server.sim.zone.phases import (
    begin_movement,
    finish_movement,
    record_trails,
    update_hazards_dormancy_and_needs,
    update_hearing_and_squads,
    update_positions,
)
from server.sim.zone.text_gc import MIN_TEXTS, collect_unused_texts
from world.content.resolved.kinds import KindEntry
from world.content.specs.zones import PortalSpec
from world.core.constants import NONE
from world.core.outcomes import Outcome, Refusal
from world.core.roles import Role
from world.core.values import string_id
from world.entities.handles import NOBODY, row_of
from world.entities.role_lists import CONTROLLERS, PLAYERS
from world.gameplay.parties import force_join_party, set_party_rank
from world.jit import raw
from world.state.allocation import empty_zone
from world.state.table_specs import TableCapacity

GM_SPAWN_SPREAD = 2  # of the mobs that an operator spawns


class ZoneInstance:
    """Its state is its own tables, `players` and its phrases; see `server.sim.saves.snapshots`.

    Given a `room`, it starts empty, for the caller to fill.
    """

    def __init__(
        self, template: ZoneTemplate, zone_id: int, seed: int, room: TableCapacity | None = None
    ) -> None:
        self.template, self.room = template, room or template.room
        self.id = zone_id  # of this run of it: one blueprint can run many times over
        self.players: dict[int, ZonePlayer] = {}  # by character
        fields = empty_zone(template.catalog, template.map.bounds, self.room, seed)
        nav_data, catalog = template.nav_data, template.catalog
        costs = [each.cost for each in template.map.features.terrain.values()]
        self.tables = AiZone(
            **fields,
            program=template.program,
            scratch=new_scratch(
                len(fields["entities"]),
                len(catalog.doors),
                len(nav_data.influence_grid.squares),
                len(catalog.kinds),
                len(fields["grid"].marks),
                len(fields["steering_states"]) > 0,
            ),
            fight=new_fight_scratch(fields, len(template.program.searches) > 0),
            sight=copy_navmesh(nav_data.sight),
            nav_data=tuple(map(copy_nav_data, nav_data.by_needs.values())),
            area_costs=new_area_costs(
                nav_data.terrain, costs, catalog.influence_cells, fields["influence"]
            ),
            influence_grid=nav_data.influence_grid,
        )
        sync_doors(self.tables)
        self.values = ValueCodec(self.tables, template.compiler.symbols.names, template.constants)
        self.runtime_errors = RuntimeErrorReader(
            self.tables.scratch, template.listing, template.roster, template.compiler.world.sources
        )
        self.bridge = ScriptBridge(
            self.values, template.roster, template.listing.routines, self.runtime_errors.take
        )
        self._referee = GameAdapter(self.bridge, template.compiler.symbols.scripts.games)
        self.tracer = DecisionTracer(self.values, template.listing, template.compiler.world.sources)
        self._dispatcher = CommandDispatcher(template.spec, self.values, self.players)
        self.characters = CharacterTransfer(template, self.values)
        self._text_limit = MIN_TEXTS
        self.lap: Callable[[str], None] = lambda phase: None  # told as each phase of a step ends
        if room is None:
            self.populate()

    @property
    def tick(self) -> int:
        return int(self.tables.clock.tick)

    @cached_property
    def parts(self) -> SliceCopier:
        return SliceCopier(self.tables)

    def step(self, inputs: Iterable[StepInput] = ()) -> StepReport:
        """Advance one tick."""
        return self.finish_step(self.begin_step(inputs))

    def begin_step(self, inputs: Iterable[StepInput]) -> StepReport:
        """More can then be given to `apply`, as if they had been the last of these."""
        report = StepReport()
        self.bridge.guard.begin_step()
        self.tables.clock.tick += 1
        self._collect_texts()
        for each in inputs:
            self.apply(each, report)
        return report

    def finish_step(self, report: StepReport) -> StepReport:
        tables, lap = self.tables, self.lap
        lap("commands")
        run_timers(tables)
        clear_stale_dirty_flags(tables)
        spread_influence(tables)
        update_hazards_dormancy_and_needs(tables)
        start_new_brains(tables)
        lap("timers")
        update_hostility(tables)
        scan_for_enemies(tables)
        update_hearing_and_squads(tables)
        lap("perception")
        run_brains(tables)
        lap("brains")
        process_route_requests(tables)
        begin_movement(tables)
        run_tasks(tables)
        lap("tasks")
        finish_movement(tables)
        lap("motion")
        remove_dead(tables)
        update_players(tables)
        start_new_brains(tables)
        lap("tidings")
        update_positions(tables)
        record_trails(tables)
        if len(tables.sweeps) and find_portals(tables):
            report.portals = self._portals_entered()
        lap("positions")
        return self.close(report)

    def populate(self) -> None:
        """Fill the berths that are due, and add the directors that the zone lacks."""
        tables = self.tables
        respawn_due(tables)
        present = {tables.entities[row].kind for row in self.list_rows(CONTROLLERS)}
        for kind, entry in enumerate(self.template.roster):
            if entry.role is Role.CONTROLLER and kind not in present:
                spawn_controller(tables, kind)
        update_positions(tables)
        start_new_brains(tables)
        update_positions(tables)

    def apply(self, given: StepInput, report: StepReport) -> None:
        match given:
            case PlayerCommand():  # a pattern with fields would cost as much as the command
                character, sequence, command = given
                refusal = self._dispatcher.obey(self.players[character].row, command)
                report.answers.append(CommandResult(character, sequence, refusal))
            case ScenarioCommand(row, sequence, actions):
                report.answers.append(
                    CommandResult(row, sequence, self._dispatcher.execute_sequence(row, actions))
                )
            case GmSpawn() | GmTeleport():
                report.answers.append(CommandResult(0, given.sequence, self._run_gm_command(given)))
            case Join() | RestoreSetAside():
                if aside := self._join_or_restore(given):
                    report.set_aside[given.character] = aside
            case PartyChange() | PartyRoster() | RemoteWhisper():
                self._apply_remote_input(given)
            case LoadShedding() | StopScript():
                self._apply_timing_input(given)
            case Leave() | ReassignGuest():
                self._remove_or_reassign(given, report)

    def close(self, report: StepReport) -> StepReport:
        """Hand over what has happened since the last report."""
        self.bridge.guard.end_step()
        report.outbound_events, report.script_faults = (
            self._drain_outbox(),
            self.bridge.collect_faults(),
        )
        changes = self.tables.outbox.changes[: self.tables.clock.rows_used]
        if changes.any():
            rows = np.flatnonzero(changes)
            ids = self.tables.entities["id"][rows]
            report.changes = dict(zip(ids.tolist(), changes[rows].tolist(), strict=True))
            changes[rows] = 0
        self.tracer.read_trace()
        return report

    def list_rows(self, which: int) -> list[int]:
        """The rows on one of `world.entities.role_lists`."""
        rows: list[int] = np.asarray(self.tables.lists)[
            which, : self.tables.list_lengths[which]
        ].tolist()
        return rows

    def players_with_piles(self) -> set[int]:
        """The ids of those who own or have dropped one, though they may have left."""
        return {each for ids in self._ids_on_piles() for each in ids[ids != 0].tolist()}

    def inventory(self, row: int) -> dict[str, int]:
        return read_inventory(self.values, row)

    def kind_of(self, row: int) -> KindEntry:
        return self.template.roster[self.tables.entities[row].kind]

    def party(self, row: int) -> list[int]:
        """The rows of its members, the leader's first; none outside a party."""
        rows = [int(self.tables.relations[row].leader)]
        while (
            rows[0] >= 0 and (member := int(self.tables.relations[rows[-1]].next_member)) != rows[0]
        ):
            rows.append(member)
        return rows if rows[0] >= 0 else []

    def _remove_or_reassign(self, given: Leave | ReassignGuest, report: StepReport) -> None:
        if isinstance(given, ReassignGuest):
            for ids in self._ids_on_piles():
                ids[ids == given.guest] = given.character
            return
        row = self.players.pop(given.character).row
        raise_leave_events(self.tables, row, given.is_transfer)
        if given.saving:
            report.departed[given.character] = self.characters.take(row)
        remove_player(self.tables, row)

    def _ids_on_piles(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        relations = np.asarray(self.tables.relations)[: self.tables.clock.rows_used]
        return relations["owner"], relations["dropper"]

    def _apply_timing_input(self, given: LoadShedding | StopScript) -> None:
        """What the server has decided by the time that things took."""
        if isinstance(given, LoadShedding):
            self.tables.clock.lod_level = given.level
        else:
            self.bridge.guard.obey(given)

    def _apply_remote_input(self, given: PartyChange | PartyRoster | RemoteWhisper) -> None:
        match given:
            case PartyChange(member, mate):
                self._set_party(member, mate)
            case PartyRoster(characters, has_remote_members, has_remote_leader):
                for rank, each in enumerate(characters):
                    row = self.players[each].row
                    set_party_rank(
                        self.tables, row, rank == 0, has_remote_members, has_remote_leader
                    )
            case RemoteWhisper(character, text) if character in self.players:
                row = self.players[character].row
                receive_remote_whisper(self.tables, row, self.values.number_for(text))

    def _set_party(self, member: int, mate: int) -> None:
        row = self.players[member].row if member % 2 else row_of(self.tables, member // 2)
        if row != NONE:
            force_join_party(
                self.tables, row, self.players[mate].row if mate in self.players else NONE
            )

    def _run_gm_command(self, given: GmSpawn | GmTeleport) -> Refusal | None:
        x, y = float(given.x), float(given.y)
        if isinstance(given, GmTeleport):
            player = self.players.get(given.id)
            handle = self.tables.entities[player.row].handle if player else given.id // 2
            is_body = player or (given.id > 0 and self.values.client_id(handle) == given.id)
            outcome = gm_teleport(self.tables, int(handle) if is_body else NOBODY, x, y)
        elif not given.is_item:
            name, spread = string_id(given.name), GM_SPAWN_SPREAD * (given.number > 1)
            spawn = BoundAction(
                ACTION_NUMBERS["spawn"], pack_point(x, y), name, given.number, spread
            )
            return self._dispatcher.execute_sequence(self.list_rows(CONTROLLERS)[0], [spawn])
        elif given.name in self.template.spec.items:
            outcome = gm_spawn_pile(self.tables, string_id(given.name), given.number, x, y)
        else:
            outcome = Outcome.NO_ITEM
        return None if outcome == Outcome.DONE else Outcome(outcome)

    def _join_or_restore(self, given: Join | RestoreSetAside) -> Character | None:
        """Returns what does not fit."""
        if isinstance(given, Join):
            return self._add_player(given)
        return self.characters.give_back(self.players[given.character].row, given.aside)

    def _add_player(self, join: Join) -> Character | None:
        tables = self.tables
        if join.character in self.players or len(self.players) >= self.room.players:
            raise ValueError(f"character {join.character} is here already, or the zone is full")
        row = add_player(tables, join.character, join.kind, self.values.number_for(join.name))
        self.players[join.character] = ZonePlayer(row, join.name)
        if at := join.at or (join.saved and join.saved.at):
            place_near(tables, row, at[0], at[1], 0.0)
        aside = None if join.saved is None else self.characters.restore(row, join.saved)
        raise_join_events(tables, row, join.is_transfer)
        return aside

    def _portals_entered(self) -> dict[int, PortalSpec]:
        rows, portals = np.array(self.list_rows(PLAYERS)), self.template.zone_def.portals
        entered = np.asarray(self.tables.sweeps)["portal"][0]
        return {
            int(self.tables.entities[row].id): portals[entered[row]].value
            for row in rows[entered[rows] != NONE].tolist()
        }

    def _collect_texts(self) -> None:
        """Not at the end of the last step, whose report may have needed them."""
        if len(self.values.runtime_texts) > self._text_limit and not self.tables.outbox.tally.count:
            self._text_limit = collect_unused_texts(self.values)

    def _drain_outbox(self) -> NDArray[np.void]:
        outbox = self.tables.outbox
        count, outbox.tally.count = outbox.tally.count, 0
        outbound_events = np.asarray(outbox.outbound_events)[:count]
        return raw(outbound_events).copy().view(outbound_events.dtype)  # far faster than by field
