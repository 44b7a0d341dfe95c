"""A running zone: its state, and the step that advances it by one tick."""

from collections.abc import Callable, Iterable
from contextlib import nullcontext
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ai.actions.dispatch import ACTION_NUMBERS
from ai.brains.think_loop import start_new_brains
from ai.core.event_delivery import receive_remote_whisper
from ai.core.subjects import pack_point
from ai.data.runtime import DataRuntime, Publication
from ai.explain.runtime_errors import RuntimeErrorReader
from ai.explain.tracer import DecisionTracer
from ai.movement.doors import sync_doors
from ai.movement.placement import place_near
from ai.quests.vocabulary import ALL_REQUEST_HANDLERS
from ai.scripting.bound_actions import BoundAction
from ai.scripting.bridge import ScriptBridge
from ai.scripting.game_adapter import GameAdapter
from ai.scripting.guard import StopScript
from ai.scripting.inventory import read_inventory
from ai.scripting.value_codec import ValueCodec
from server.sim.characters.migrations import MigrationRunner
from server.sim.characters.renaming import update_places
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
    Retry,
    RunQueue,
    ScenarioCommand,
    SetClock,
    StepInput,
    ZonePlayer,
)
from server.sim.data.instances import CopyInfo, copy_key
from server.sim.data.report import CommandResult, StepReport
from server.sim.lifecycle.arrivals import place_arrival
from server.sim.lifecycle.join_leave import (
    add_player,
    class_of,
    raise_join_events,
    raise_leave_events,
    remove_player,
)
from server.sim.lifecycle.spawning import respawn_due, spawn_controller
from server.sim.serialization.table_slices import SliceCopier
from server.sim.template.zone_template import ZoneTemplate
from server.sim.zone.allocation import new_tables
from server.sim.zone.phases import PHASES, run_phases
from server.sim.zone.real_clock import RealClock
from server.sim.zone.text_gc import MIN_CHARS, MIN_TEXTS, collect_unused_texts
from server.sim.zone.travel import ZoneTravel
from server.sim.zone.world_data import WorldData
from world.content.resolved.kinds import KindEntry
from world.content.resolved.namespaces import CLASSES
from world.core.constants import NONE, PLAYER_KIND
from world.core.outcomes import Outcome, Refusal
from world.core.roles import Role
from world.core.values import string_id
from world.entities.handles import NOBODY, row_of
from world.entities.role_lists import CONTROLLERS
from world.events.outbox import OutboundType
from world.gameplay.parties import force_join_party, set_party_rank
from world.jit import new_table, raw, sparse_tables
from world.jit.rows import int_field
from world.movement.spatial_grid import update_positions
from world.state.records.outbox import OutboundEvent
from world.state.table_specs import TableCapacity

_FIRST_REQUEST = OutboundType.TRANSFER.value
_NO_EVENTS = np.asarray(new_table(OutboundEvent, 0))
GM_SPAWN_SPREAD = 2  # how far to scatter a group of mobs that an operator spawns

PhaseTimer = Callable[[str], None]


def untimed(phase: str) -> None:
    """A `PhaseTimer` that does nothing."""


class ZoneInstance:
    """One running zone. Its whole state is its own tables, `players` and its runtime texts; see
    `server.sim.saves.snapshots`.

    A zone that is given a `capacity` starts empty, for the caller to fill from a save or a reload.
    """

    def __init__(
        self,
        template: ZoneTemplate,
        zone_id: int,
        seed: int,
        capacity: TableCapacity | None = None,
        copy: CopyInfo | None = None,
    ) -> None:
        self.template, self.capacity = template, capacity or template.capacity
        self.id, self.copy = zone_id, copy
        self.key = copy_key(template.name, copy.number) if copy else template.name
        self.players: dict[int, ZonePlayer] = {}  # by character
        with sparse_tables() if template.is_private else nullcontext():
            self.tables = new_tables(template, self.capacity, seed)
        clock, outbox = self.tables.clock, self.tables.outbox
        self._tick, self._lod_level = int_field(clock, "tick"), int_field(clock, "lod_level")
        self._items_not_made = int_field(self.tables.counters, "items_not_made")
        self._event_count = int_field(outbox.size, "count")
        self._change_count = int_field(outbox.marked, "count")
        self._portal_count = int_field(outbox.in_portals, "count")
        sync_doors(self.tables)
        self.values = ValueCodec(self.tables, template.compiler.symbols.names, template.constants)
        self.runtime_errors = RuntimeErrorReader(
            self.tables.scratch, template.listing, template.roster, template.compiler.world.sources
        )
        self.data = DataRuntime(self.values, template.data_content, ALL_REQUEST_HANDLERS)
        self.bridge = ScriptBridge(
            self.values,
            template.roster,
            template.listing.routines,
            self.runtime_errors.take,
            self.data,
        )
        self._game_adapter = GameAdapter(self.bridge, template.compiler.symbols.scripts.games)
        self.tracer = DecisionTracer(self.values, template.listing, template.compiler.world.sources)
        self._dispatcher = CommandDispatcher(template.name, self.data, self.players)
        self.world_data = WorldData(self.data, self._dispatcher, self.players)
        self.characters = CharacterTransfer(template, self.values)
        self.migrations = MigrationRunner(template, self.data, self.characters)
        self.travel = ZoneTravel(template, self.values)
        self._real_clock = RealClock(template, self.tables)
        self._text_limit = MIN_TEXTS
        if capacity is None:
            self.populate()

    @property
    def tick(self) -> int:
        return self._tick[0]

    @property
    def lod_level(self) -> int:
        return self._lod_level[0]

    @property
    def items_not_made(self) -> int:
        return self._items_not_made[0]

    @cached_property
    def _run_phases(self) -> Callable[[], None]:
        return run_phases.bind(self.tables)

    @cached_property
    def slice_copier(self) -> SliceCopier:
        return SliceCopier(self.tables)

    def step(self, inputs: Iterable[StepInput] = (), lap: PhaseTimer = untimed) -> StepReport:
        """Advance the zone by one tick, and return a report of what happened."""
        return self.finish_step(self.begin_step(inputs), lap)

    def begin_step(self, inputs: Iterable[StepInput]) -> StepReport:
        """Start a tick and apply its inputs. Until `finish_step`, the caller may `apply` more."""
        report = StepReport()
        self.bridge.guard.begin_step()
        self._tick[0] += 1
        self.collect_texts()
        for each in inputs:
            self.apply(each, report)
        return report

    def finish_step(self, report: StepReport, lap: PhaseTimer = untimed) -> StepReport:
        """Run the rest of the tick that `begin_step` started, and return the finished report.

        `lap` is called as each phase ends, with the label that the metrics give it. Without one,
        all the phases run in one call, which costs a small zone far less.
        """
        if lap is untimed:
            self._run_phases()
        else:
            lap("commands")  # `begin_step` has applied them
            for label, run_phase in PHASES:
                run_phase(self.tables)
                lap(label)
        if self._portal_count[0]:
            self.travel.report_portals(report)
        return self.complete_report(report)

    def populate(self) -> None:
        """Respawn mobs whose timers have run out, and create missing zone controllers."""
        tables = self.tables
        respawn_due(tables)
        present = {tables.entities[row].kind for row in self.list_rows(CONTROLLERS)}
        for kind, entry in enumerate(self.template.roster):
            if entry.role is Role.CONTROLLER and kind not in present:
                spawn_controller(tables, kind)
        update_positions(tables)
        start_new_brains(tables)
        update_positions(tables)

    def apply(self, step_input: StepInput, report: StepReport) -> None:
        match step_input:
            case PlayerCommand():  # matching on its fields would cost as much as running it
                self.world_data.run_command(step_input, report)
            case ScenarioCommand():
                self.world_data.run_actions(step_input, report)
            case Retry() | RunQueue() | Publication():
                self.world_data.apply(step_input, report)
            case GmSpawn() | GmTeleport():
                report.answers.append(
                    CommandResult(0, step_input.sequence, self._run_gm_command(step_input))
                )
            case Join() | RestoreSetAside():
                if aside := self._join_or_restore(step_input):
                    report.set_aside[step_input.character] = aside
            case PartyChange() | PartyRoster() | RemoteWhisper():
                self._apply_remote_input(step_input)
            case LoadShedding() | SetClock() | StopScript():
                self._apply_timing_input(step_input)
            case Leave() | ReassignGuest():
                self._remove_or_reassign(step_input, report)

    def complete_report(self, report: StepReport) -> StepReport:
        """Move everything that has happened since the last report into `report`, and return it."""
        self.bridge.guard.end_step()
        self.world_data.complete_report(report)
        report.outbound_events = events = self._drain_outbox()
        if len(events) and events["what"].max() >= _FIRST_REQUEST:
            is_request = events["what"] >= _FIRST_REQUEST
            self.travel.report_actions(events[is_request], report)
            report.outbound_events = events[~is_request]
        report.script_faults = self.bridge.collect_errors()
        if self._change_count[0]:
            changes, self._change_count[0] = (
                self.tables.outbox.changes[: self.tables.clock.rows_used],
                0,
            )
            rows = np.flatnonzero(changes)
            ids = self.tables.entities["id"][rows]
            report.changes = dict(zip(ids.tolist(), changes[rows].tolist(), strict=True))
            changes[rows] = 0
        self.tracer.read_trace()
        return report

    def list_rows(self, which: int) -> list[int]:
        """Return the rows on one of the lists of `world.entities.role_lists`."""
        rows: list[int] = np.asarray(self.tables.lists)[
            which, : self.tables.list_lengths[which]
        ].tolist()
        return rows

    def players_with_piles(self) -> set[int]:
        """Return the ids of the players who own or dropped a pile, even those who have left."""
        return {each for ids in self._ids_on_piles() for each in ids[ids != 0].tolist()}

    def inventory(self, row: int) -> dict[str, int]:
        return read_inventory(self.values, row)

    def kind_of(self, row: int) -> KindEntry:
        return self.template.roster[self.tables.entities[row].kind]

    def kind_for(self, join: Join) -> int:
        """Return the kind that a joining character will have."""
        if join.kind != PLAYER_KIND:
            return join.kind
        join = join._replace(saved=join.saved and update_places(join.saved, self.template.renames))
        return self.template.class_kind(class_of(join, self.template.spec))

    def with_current_names(self, join: Join) -> Join:
        """Return a join with the world's renames applied to it."""
        saved = join.saved and self.characters.with_current_names(join.saved, self.kind_for(join))
        return join._replace(
            saved=saved, class_name=self.template.renames.current(CLASSES, join.class_name)
        )

    def party(self, row: int) -> list[int]:
        """Return the rows of the entity's party, leader first, or [] if it is in no party."""
        rows = [int(self.tables.relations[row].leader)]
        while (
            rows[0] >= 0 and (member := int(self.tables.relations[rows[-1]].next_member)) != rows[0]
        ):
            rows.append(member)
        return rows if rows[0] >= 0 else []

    def _remove_or_reassign(self, step_input: Leave | ReassignGuest, report: StepReport) -> None:
        if isinstance(step_input, ReassignGuest):
            for ids in self._ids_on_piles():
                ids[ids == step_input.guest] = step_input.character
            return
        row = self.players.pop(step_input.character).row
        raise_leave_events(self.tables, row, step_input.is_transfer)
        if step_input.saving:
            report.departed[step_input.character] = self.characters.take(row)
        remove_player(self.tables, row)

    def _ids_on_piles(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        relations = np.asarray(self.tables.relations)[: self.tables.clock.rows_used]
        return relations["owner"], relations["dropper"]

    def _apply_timing_input(self, step_input: LoadShedding | SetClock | StopScript) -> None:
        """Apply a decision that the server based on wall time, which the step cannot read."""
        if isinstance(step_input, LoadShedding):
            self.tables.clock.lod_level = step_input.level
        elif isinstance(step_input, SetClock):
            self._real_clock.set(step_input)
        else:
            self.bridge.guard.apply_stop(step_input)

    def _apply_remote_input(self, step_input: PartyChange | PartyRoster | RemoteWhisper) -> None:
        match step_input:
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
        # A player's id is odd, and a mob's is twice its handle.
        row = self.players[member].row if member % 2 else row_of(self.tables, member // 2)
        if row != NONE:
            force_join_party(
                self.tables, row, self.players[mate].row if mate in self.players else NONE
            )

    def _run_gm_command(self, step_input: GmSpawn | GmTeleport) -> Refusal | None:
        x, y = float(step_input.x), float(step_input.y)
        if isinstance(step_input, GmTeleport):
            player = self.players.get(step_input.id)
            handle = self.tables.entities[player.row].handle if player else step_input.id // 2
            is_body = player or (
                step_input.id > 0 and self.values.client_id(handle) == step_input.id
            )
            outcome = gm_teleport(self.tables, int(handle) if is_body else NOBODY, x, y)
        elif not step_input.is_item:
            name, spread = string_id(step_input.name), GM_SPAWN_SPREAD * (step_input.number > 1)
            spawn = BoundAction(
                ACTION_NUMBERS["spawn"], pack_point(x, y), name, step_input.number, spread
            )
            return self._dispatcher.execute_sequence(self.list_rows(CONTROLLERS)[0], [spawn])
        elif step_input.name in self.template.spec.items:
            outcome = gm_spawn_pile(
                self.tables, string_id(step_input.name), step_input.number, x, y
            )
        else:
            outcome = Outcome.NO_ITEM
        return None if outcome == Outcome.DONE else Outcome(outcome)

    def _join_or_restore(self, step_input: Join | RestoreSetAside) -> Character | None:
        """Add a player or give back its set-aside data. Return whatever does not fit."""
        if isinstance(step_input, Join):
            return self._add_player(self.with_current_names(step_input))
        row, aside = self.players[step_input.character].row, step_input.aside
        return self._migrate(row, self.characters.give_back(row, aside) if aside else aside)

    def _migrate(self, row: int, aside: Character | None) -> Character | None:
        """Run the migrations that a player has not had. Return what is still set aside."""
        if not self.migrations.is_due(row):
            return aside
        aside, failure = self.migrations.run(row, aside or Character())
        self.bridge.add_errors([failure] if failure else [])
        return aside

    def _add_player(self, join: Join) -> Character | None:
        tables = self.tables
        if join.character in self.players or len(self.players) >= self.capacity.players:
            raise ValueError(f"character {join.character} is here already, or the zone is full")
        row = add_player(
            tables, join.character, self.kind_for(join), self.values.number_for(join.name)
        )
        if chosen := class_of(join, self.template.spec):
            tables.relations[row].chosen_class = self.values.number_for(chosen)
        self.players[join.character] = ZonePlayer(row, join.name)
        at = join.at or (join.saved and join.saved.at)
        if at and join.is_transfer:
            place_arrival(tables, row, at[0], at[1])
        elif at:
            place_near(tables, row, at[0], at[1], 0.0)
        self.travel.restore(row, join.saved or Character())
        saved = None if join.saved is None else self._real_clock.catch_up(row, join.saved)
        aside = None if saved is None else self.characters.restore(row, saved)
        self.migrations.begin(row, saved)
        aside = self._migrate(row, aside)
        self._real_clock.raise_missed_resets(row, saved or Character())
        self.world_data.on_join(join.character)
        raise_join_events(tables, row, join.is_transfer)
        return aside

    def collect_texts(self) -> None:
        """Free unused texts. This runs as a step begins, since the last report needed them."""
        values = self.values
        is_due = len(values.runtime_texts) > self._text_limit or values.new_chars > MIN_CHARS
        if is_due and not self._event_count[0]:
            self._text_limit = collect_unused_texts(self.values)

    def _drain_outbox(self) -> NDArray[np.void]:
        count, self._event_count[0] = self._event_count[0], 0
        if not count:
            return _NO_EVENTS
        outbound_events = np.asarray(self.tables.outbox.outbound_events)[:count]
        return raw(outbound_events).copy().view(outbound_events.dtype)  # far faster than by field
