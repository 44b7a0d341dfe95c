"""A running zone."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ai.actions.running import run_tasks
from ai.brains.thinking import think
from ai.perception import perceive
from ai.routing import serve_routes
from ai.zone import ThinkingZone
from protocol.commands import Say
from server.step.blueprint import Blueprint
from server.step.commands import Dispatcher
from server.step.inputs import Answer, Input, Join, Leave, Order, Player, Report, Speech
from server.step.population import admit, dismiss, run_timers, settle
from world.zone import empty_zone


class RunningZone:
    """Its state is its own tables and `players`; see `server.step.snapshots`."""

    def __init__(self, blueprint: Blueprint, zone_id: int, seed: int) -> None:
        self.blueprint = blueprint
        self.id = zone_id  # of this run of it: one blueprint can run many times over
        self.players: dict[int, Player] = {}  # by character
        self.tables = ThinkingZone(
            **empty_zone(blueprint.catalog, blueprint.map.bounds, blueprint.max_players, seed),
            program=blueprint.brains.program,
            sight=blueprint.sight,
            charts=blueprint.charts,
        )
        self._dispatcher = Dispatcher(self.tables, self.players, blueprint.item_numbers)
        run_timers(self.tables)
        settle(self.tables)

    @property
    def tick(self) -> int:
        return int(self.tables.clock.tick)

    def step(self, inputs: Iterable[Input] = ()) -> Report:
        """Advance one tick. Nothing else changes a zone."""
        tables, report = self.tables, Report()
        tables.clock.tick += 1
        for each in inputs:
            self._apply(each, report)
        run_timers(tables)
        perceive(tables)
        think(tables)
        serve_routes(tables)
        run_tasks(tables)
        settle(tables)
        report.happenings = self._empty_journal()
        return report

    def inventory(self, row: int) -> dict[str, int]:
        stacks, names = self.tables.stacks, list(self.blueprint.spec.items)
        held = (stacks[slot, row] for slot in range(len(stacks)))
        return {names[stack.item_number]: int(stack.count) for stack in held if stack.count}

    def _apply(self, given: Input, report: Report) -> None:
        match given:
            case Order(character, sequence, command):
                row, refusal = self.players[character].row, None
                if isinstance(command, Say):  # talk takes no time, so it needs no task
                    report.speech.append(Speech(row, character, command.text))
                else:
                    refusal = self._dispatcher.obey(row, command)
                report.answers.append(Answer(character, sequence, refusal))
            case Join(character, name):
                if character in self.players or len(self.players) == self.blueprint.max_players:
                    raise ValueError(f"character {character} is here already, or the zone is full")
                self.players[character] = Player(admit(self.tables, character), name)
            case Leave(character):
                dismiss(self.tables, self.players.pop(character).row)

    def _empty_journal(self) -> NDArray[np.void]:
        journal = self.tables.journal
        count, journal.tally.count = journal.tally.count, 0
        return np.array(journal.happenings[:count])
