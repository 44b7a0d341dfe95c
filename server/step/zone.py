"""A running zone."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ai.brains.running import run_tasks
from ai.brains.thinking import awaken, think
from ai.explaining.watching import Watcher
from ai.perception import perceive
from ai.placing import put_near
from ai.routing import serve_routes
from ai.scripts.bridge import Bridge
from ai.scripts.values import Values
from ai.workspace import new_workspace
from ai.zone import ThinkingZone
from server.step.blueprint import Blueprint
from server.step.commands import Dispatcher
from server.step.inputs import Answer, Direction, Input, Join, Leave, Order, Player, Report
from server.step.phrases import MIN_PHRASES, forget_phrases
from server.step.population import (
    add_director,
    admit,
    bury,
    dismiss,
    fill_berths,
    run_timers,
    settle,
)
from world.lists import DIRECTORS
from world.roles import Role
from world.zone import Room, empty_zone


class RunningZone:
    """Its state is its own tables, `players` and its phrases; see `server.step.snapshots`.

    Given a `room`, it starts empty, for the caller to fill.
    """

    def __init__(
        self, blueprint: Blueprint, zone_id: int, seed: int, room: Room | None = None
    ) -> None:
        self.blueprint, self.room = blueprint, room or blueprint.room
        self.id = zone_id  # of this run of it: one blueprint can run many times over
        self.players: dict[int, Player] = {}  # by character
        fields = empty_zone(blueprint.catalog, blueprint.map.bounds, self.room, seed)
        self.tables = ThinkingZone(
            **fields,
            program=blueprint.program,
            space=new_workspace(len(fields["entities"])),
            sight=blueprint.sight,
            charts=tuple(blueprint.charts.values()),
        )
        self.values = Values(self.tables, blueprint.compiler.lexicon.names, blueprint.constants)
        self.bridge = Bridge(self.values, blueprint.roster, blueprint.listing.routines)
        self.watcher = Watcher(self.values, blueprint.listing, blueprint.compiler.world.sources)
        self._dispatcher = Dispatcher(self.values, self.players)
        self._phrases_allowed = MIN_PHRASES
        if room is None:
            self.populate()

    @property
    def tick(self) -> int:
        return int(self.tables.clock.tick)

    def step(self, inputs: Iterable[Input] = ()) -> Report:
        """Advance one tick."""
        tables, report = self.tables, Report()
        self._tidy_up()
        tables.clock.tick += 1
        for each in inputs:
            self.apply(each, report)
        run_timers(tables)
        awaken(tables)
        perceive(tables)
        think(tables)
        serve_routes(tables)
        run_tasks(tables)
        bury(tables)
        awaken(tables)
        settle(tables)
        return self.close(report)

    def populate(self) -> None:
        """Fill the berths that are due, and add the directors that the zone lacks."""
        tables = self.tables
        fill_berths(tables)
        present = {tables.entities[row].kind for row in self.listed(DIRECTORS)}
        for kind, entry in enumerate(self.blueprint.roster):
            if entry.role is Role.DIRECTOR and kind not in present:
                add_director(tables, kind)
        settle(tables)
        awaken(tables)
        settle(tables)

    def apply(self, given: Input, report: Report) -> None:
        match given:
            case Order(character, sequence, command):
                refusal = self._dispatcher.obey(self.players[character].row, command)
                report.answers.append(Answer(character, sequence, refusal))
            case Direction(row, sequence, actions):
                report.answers.append(Answer(row, sequence, self._dispatcher.direct(row, actions)))
            case Join(character, name, kind, at):
                if character in self.players or len(self.players) >= self.room.players:
                    raise ValueError(f"character {character} is here already, or the zone is full")
                row = admit(self.tables, character, kind, self.values.number_for(name))
                self.players[character] = Player(row, name)
                if at:
                    put_near(self.tables, row, *at, 0.0)
            case Leave(character):
                dismiss(self.tables, self.players.pop(character).row)

    def close(self, report: Report) -> Report:
        """Hand over what has happened since the last report."""
        report.happenings, report.script_faults = (
            self._empty_journal(),
            self.bridge.collect_faults(),
        )
        self.watcher.catch_up()
        return report

    def listed(self, which: int) -> list[int]:
        """The rows on one of `world.lists`."""
        rows: list[int] = np.asarray(self.tables.lists)[
            which, : self.tables.list_lengths[which]
        ].tolist()
        return rows

    def inventory(self, row: int) -> dict[str, int]:
        held = np.asarray(self.tables.stacks)[:, row].tolist()
        return {self.values.text(name): count for name, count in held if count}

    def party(self, row: int) -> list[int]:
        """The rows of its members, the leader's first; none outside a party."""
        rows = [int(self.tables.ties[row].leader)]
        while rows[0] >= 0 and (member := int(self.tables.ties[rows[-1]].next_member)) != rows[0]:
            rows.append(member)
        return rows if rows[0] >= 0 else []

    def _tidy_up(self) -> None:
        """Not at the end of the last step, whose report may have needed them."""
        if len(self.values.phrases) > self._phrases_allowed and not self.tables.journal.tally.count:
            self._phrases_allowed = forget_phrases(self.values)

    def _empty_journal(self) -> NDArray[np.void]:
        journal = self.tables.journal
        count, journal.tally.count = journal.tally.count, 0
        return np.asarray(journal.happenings)[:count].copy()
