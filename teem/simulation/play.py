"""One zone with named actors, in simulated time."""

import math
import textwrap
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ai.explaining.explaining import explain
from ai.explaining.reports import Explanation
from ai.language.snippets import Snippet, compile_commands, compile_expression
from ai.scripts.handles import Action
from server.step.blueprint import Blueprint
from server.step.commands import command_behind
from server.step.inputs import Direction, Join, Report
from server.step.realm import zone_seed
from server.step.reloading.renumbering import carry_over
from server.step.zone import RunningZone
from teem.simulation.evaluating import actions_in, operands_of, value_in, values_in
from world.catalog import NONE, indexes, whole_ticks
from world.content.scenarios import Actor
from world.entities import last_handle
from world.faults import Fault
from world.journal import What
from world.lists import DIRECTORS
from world.outcomes import EXPLANATIONS, Outcome
from world.values import Type, id_of

MAX_SHOWN = 8  # of the actors in a failure's report, and of its refusals
ZONE = "zone"  # in place of an actor's name


class ExpectationError(AssertionError):
    """An expectation has failed. Its text has the values, the refusals and the explanations."""


class Refusal(NamedTuple):
    time: float
    actor: str
    command: str
    reason: str

    def __str__(self) -> str:
        text = next(text for outcome, text in EXPLANATIONS.items() if outcome.reason == self.reason)
        return f"{self.time:.2f} s  {self.actor}: {self.command}: {self.reason} ({text})"


class Play:
    def __init__(self, blueprint: Blueprint, seed: int) -> None:
        self.zone = RunningZone(blueprint, 1, zone_seed(seed, 1))
        self.refusals: list[Refusal] = []
        self.script_faults: list[Fault] = []
        self._mobs: dict[str, int] = {}  # handles
        self._players: dict[str, int] = {}  # characters
        self._snippets: dict[object, Snippet] = {}
        self._cast_actors()

    @property
    def time(self) -> float:
        return self.zone.tick / self.zone.blueprint.spec.tick_rate

    @property
    def handles(self) -> dict[str, int]:
        """A player's changes when it revives."""
        tables, players = self.zone.tables, self.zone.players
        rows = {name: players[character].row for name, character in self._players.items()}
        found = self._mobs | {name: last_handle(tables, row) for name, row in rows.items()}
        return {name: found[name] for name in self.zone.blueprint.stage.actors if name in found}

    def handle_of(self, name: str) -> int:
        handles = self.handles
        if name in handles:
            return handles[name]
        return int(self.zone.tables.entities[self.zone.listed(DIRECTORS)[0]].handle)

    def go_on_with(self, blueprint: Blueprint) -> None:
        """The same stage, with further actors."""
        self.zone, _ = carry_over(self.zone, blueprint)
        self._snippets.clear()
        self._cast_actors()

    def step(self, directions: Sequence[Direction] = ()) -> Report:
        report = self.zone.step(directions)
        self._take_note(report)
        return report

    def run(self, seconds: float) -> None:
        for _ in range(whole_ticks(seconds, self.zone.blueprint.spec.tick_rate)):
            self.step()

    def command(self, handles: Sequence[int], text: str) -> list[str | None]:
        """Takes one tick. Gives each one's reason for refusal, if any."""
        orders = []
        for handle in handles:
            row, blueprint = self.zone.values.row(handle), self.zone.blueprint
            if row == NONE:
                orders.append((handle, text, tuple[Action, ...]()))
                continue
            speaker = blueprint.roster[self.zone.tables.entities[row].kind]
            snippet = compile_commands(blueprint.compiler, speaker, self.handles, text)
            orders.append((handle, text, actions_in(self.zone, snippet, row)))
        return self.direct(orders)

    def direct(self, orders: Sequence[tuple[int, str, tuple[Action, ...]]]) -> list[str | None]:
        """Each order is a handle, the words for it, and its actions."""
        rows = [self.zone.values.row(handle) for handle, _, _ in orders]
        given = [Direction(row, n, orders[n][2]) for n, row in enumerate(rows) if row != NONE]
        outcomes = {answer.sequence: answer.refusal for answer in self.step(given).answers}
        reasons = [outcomes.get(n, Outcome.DEAD) for n in range(len(orders))]
        for (handle, text, _), outcome in zip(orders, reasons, strict=True):
            if outcome:
                self._refuse(handle, text, outcome)
        return [outcome.reason if outcome else None for outcome in reasons]

    def value(self, text: str, wanted: Type | None = None) -> tuple[float, Type]:
        snippet = self._snippet(text, wanted)
        number = value_in(self.zone, snippet, self.zone.listed(DIRECTORS)[0])
        self.script_faults += self.zone.bridge.collect_faults()
        return number, snippet.type or Type.TRUTH

    def expect(
        self, condition: str | Callable[[], object], within: float | None, throughout: float | None
    ) -> float:
        """Returns the seconds that passed."""
        began, rate = self.time, self.zone.blueprint.spec.tick_rate
        ticks = whole_ticks(within or throughout or 0, rate)
        for tick in range(ticks + 1):
            if tick:
                self.step()
            holds = (
                self.value(condition, Type.TRUTH)[0] if isinstance(condition, str) else condition()
            )
            if holds and (throughout is None or tick == ticks):
                return round(self.time - began, 9)
            if not holds and throughout is not None:
                break
        span = (
            f" within {within:g} s"
            if within
            else f" throughout {throughout:g} s"
            if throughout
            else ""
        )
        wanted = condition if isinstance(condition, str) else "the condition to hold"
        lines = [f"expected {wanted}{span}, but at {self.time:.2f} s it does not hold"]
        for operand in operands_of(condition) if isinstance(condition, str) else ():
            values = values_in(
                self.zone, self._snippet(operand, Type.TRUTH), self.zone.listed(DIRECTORS)[0]
            )
            lines += [f"  {word} = {value}" for word, value in values.items() if word != value]
        raise ExpectationError("\n".join([*dict.fromkeys(lines), self.account()]).rstrip())

    def explain(self, handle: int) -> Explanation:
        return explain(self.zone.watcher, self.zone.blueprint.roster, handle)

    def account(self) -> str:
        """What a designer needs in order to see why a scenario went wrong."""
        parts = [f"script error: {fault}" for fault in dict.fromkeys(self.script_faults)][
            :MAX_SHOWN
        ]
        if self.refusals:
            listed = textwrap.indent("\n".join(map(str, self.refusals[-MAX_SHOWN:])), "  ")
            parts.append(f"refused commands:\n{listed}")
        parts += [str(self.explain(handle)) for handle in list(self.handles.values())[:MAX_SHOWN]]
        for row in self.zone.listed(DIRECTORS):
            explanation = self.explain(int(self.zone.tables.entities[row].handle))
            if explanation.decisions or explanation.facts or explanation.variables:
                parts.append(str(explanation))
        return "\n".join(parts)

    def _snippet(self, text: str, wanted: Type | None) -> Snippet:
        handles, blueprint = self.handles, self.zone.blueprint
        key = text, wanted, *handles.values()
        if key not in self._snippets:
            keeper = blueprint.roster[blueprint.catalog.settings.first_director]
            self._snippets[key] = compile_expression(
                blueprint.compiler, keeper, handles, text, wanted
            )
        return self._snippets[key]

    def _cast_actors(self) -> None:
        zone, report = self.zone, Report()
        kinds = indexes(entry.keys for entry in zone.blueprint.roster)
        for name, (actor, keys) in zone.blueprint.stage.actors.items():
            if name in self._mobs or name in self._players:
                continue
            if actor.player:
                self._players[name] = character = 1 + 2 * len(self._players)
                zone.apply(Join(character, name, kinds[keys], actor.at), report)
            else:
                row = self._find(actor, kinds.get(keys, NONE))
                self._mobs[name] = 1 if row == NONE else int(zone.tables.entities[row].handle)
                zone.watcher.aliases[self._mobs[name]] = name
                if row != NONE:
                    zone.watcher.watch(row)
        for row in zone.listed(DIRECTORS):
            zone.watcher.watch(row)
        zone.populate()
        self._take_note(zone.close(report))

    def _find(self, actor: Actor, own_kind: int) -> int:
        entities, bodies = self.zone.tables.entities, self.zone.tables.bodies
        names = self.zone.blueprint.catalog.kinds["name"][entities["kind"]]
        fits = names == id_of(actor.find) if actor.find else entities["kind"] == own_kind
        rows = np.flatnonzero(
            fits & (entities["handle"] != 0) & ~np.isin(entities["handle"], [*self._mobs.values()])
        )
        at = actor.at
        return int(
            min(
                rows.tolist(),
                key=lambda n: math.dist(at, (bodies[n].x, bodies[n].y)) if at else 0,
                default=NONE,
            )
        )

    def _take_note(self, report: Report) -> None:
        self.script_faults += report.script_faults
        records, text = self.zone.bridge.records, self.zone.values.text
        for what, row, subject, other, choice, *_ in report.happenings[
            report.happenings["what"] >= What.SAID
        ].tolist():
            if what <= What.CUE:
                for record in (records[each] for each in {0, subject}):
                    (record.cues if what == What.CUE else record.said).append(text(choice))
            elif what == What.TASK_FAILED:
                handle = last_handle(self.zone.tables, row)
                self._refuse(handle, f"{command_behind(choice)} failed", Outcome(other))

    def _refuse(self, handle: int, command: str, outcome: Outcome) -> None:
        zone, row = self.zone, self.zone.values.row(handle)
        self.refusals.append(
            Refusal(self.time, zone.watcher.shown(handle, Type.ENTITY), command, outcome.reason)
        )
        for each in {0, 0 if row == NONE else int(zone.tables.entities[row].id)}:
            zone.bridge.records[each].refusals.append(outcome.reason)
