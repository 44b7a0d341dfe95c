"""`ScenarioRunner`: steps a world's zones, commands its actors and checks expectations."""

import textwrap
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple

from ai.actions.dispatch import ACTION_NUMBERS
from ai.compiler.snippets import Snippet, compile_commands, compile_expression
from ai.data.channels import CHAT
from ai.data.lookups import Answers
from ai.data.runtime import TransactionInfo
from ai.data.transaction_runner import attempt
from ai.explain.explainer import explain
from ai.explain.reports import Explanation
from ai.scripting.bound_actions import BoundAction
from ai.scripting.messages import unpack_message
from protocol.commands import Command
from server.sim.commands.dispatcher import task_command_name
from server.sim.data.inputs import Join, ScenarioCommand, StepInput
from server.sim.data.report import StepReport
from server.sim.queries.private_state import get_conversation
from server.sim.template.zone_template import ZoneTemplate
from server.sim.zone.instance import ZoneInstance
from teem.simulation.actor_registry import ActorRegistry
from teem.simulation.cross_zone_chat import CrossZoneChat, Work
from teem.simulation.cross_zone_expressions import actions_by_zone, localize
from teem.simulation.evaluation import (
    boolean_operands,
    evaluate_actions,
    evaluate_snippet,
    trace_snippet,
)
from teem.simulation.realm import SimulatedRealm
from world.content.resolved.zone_defs import words_in
from world.core import outcomes
from world.core.constants import NONE, PLAYER_KIND
from world.core.outcomes import Outcome
from world.core.ticks import seconds_to_ticks
from world.core.values import ValueType
from world.entities.handles import last_handle
from world.entities.role_lists import CONTROLLERS
from world.events.outbox import OutboundType, PrivateChange
from world.parsing.diagnostics import Diagnostic

MAX_SHOWN = 8  # the most actors, refusals or errors that a failure report lists
MAX_SNIPPETS = 1000  # the size of the cache of compiled expressions
READ_ONLY = TransactionInfo(NONE, is_writer=False, needs_body=False)
ZONE = "zone"  # stands for the zone controller where an actor's name is expected


class ExpectationError(AssertionError):
    """An expectation failed. The message has the values, refused commands and explanations."""


class RefusedCommand(NamedTuple):
    time: float
    actor: str
    command: str
    reason: str
    text: str = ""

    def __str__(self) -> str:
        return f"{self.time:.2f} s  {self.actor}: {self.command}: {self.reason} ({self.text})"


class ActorCommand(NamedTuple):
    zone: ZoneInstance
    handle: int
    words: str
    actions: tuple[BoundAction | Command, ...]


class ScenarioRunner:
    """One running scenario. Where a method takes a zone's name, None lets the runner choose."""

    def __init__(self, template: ZoneTemplate, seed: int, watching: bool = True) -> None:
        """With `watching` off, it runs faster, but explanations list no decisions."""
        self.realm = SimulatedRealm(template, seed, self)
        self.registry = ActorRegistry(self.realm, watching)
        self.refusals: list[RefusedCommand] = []
        self.script_faults: list[Diagnostic] = []  # errors in scripts and in rules
        self.warnings: dict[Diagnostic, None] = {}
        self._cross_zone_chat = CrossZoneChat(self.realm, self.registry)
        self._snippets: dict[object, tuple[ZoneTemplate, Snippet]] = {}
        self.on_zone_start(self.zone)
        for zone_def in template.zone_def.others_with_actors:
            self.realm.host(zone_def.name)

    @property
    def zone(self) -> ZoneInstance:
        """The zone in which the scenario is set."""
        return self.realm.hosts[0].zone

    @zone.setter
    def zone(self, zone: ZoneInstance) -> None:
        self.realm.hosts[0].zone = zone

    @property
    def time(self) -> float:
        return self.realm.time

    @property
    def handles(self) -> dict[str, int]:
        """Each actor's handle in the scenario's own zone."""
        return self.registry.handles_in(self.zone)

    def locate(self, who: str | int, zone: str | None = None) -> tuple[ZoneInstance, int]:
        """Return the zone and handle of `who`: an actor's name, or a handle or `ZONE` in `zone`."""
        if isinstance(who, str) and who in self.registry.actors:
            found = self.registry.zone_of(who) or self.zone
            return found, self.registry.handles_in(found)[who]
        found = self.realm.host(zone).zone if zone else self.zone
        controller = found.tables.entities[found.list_rows(CONTROLLERS)[0]]
        return found, who if isinstance(who, int) else int(controller.handle)

    def continue_with(self, template: ZoneTemplate) -> None:
        """Continue with a template of the same zone that has more actors."""
        # Start these zones first, so that they catch up without the new actors.
        for zone_def in template.zone_def.others_with_actors:
            self.realm.host(zone_def.name)
        self.realm.continue_with(template)
        for zone in self.realm.zones:
            self._process_report(zone, self.registry.spawn_actors(zone))

    def step(self, inputs: Sequence[StepInput] = ()) -> StepReport:
        """Step all zones. The inputs and the returned report belong to the scenario's own zone."""
        self.realm.step({self.zone.key: inputs})
        return self.realm.hosts[0].report

    def run(self, seconds: float) -> None:
        for _ in range(seconds_to_ticks(seconds, self.zone.template.spec.tick_rate)):
            self.step()

    def command(
        self, names: Sequence[str | int], text: str, zone: str | None = None
    ) -> list[str | None]:
        """Give actions to entities, by name or handle. Takes one tick. Return each refusal."""
        orders = []
        self.realm.ensure_capacity_for(words_in(text))
        for each in self.realm.zones:
            each.collect_texts()  # or the step might free those that the actions' arguments make
        for name, where, handle, words in self._speakers(names, text, zone):
            row, template = where.values.row(handle), where.template
            if row == NONE and name not in self.registry.away:
                orders.append(ActorCommand(where, handle, words, ()))
                continue
            speaker = template.roster[PLAYER_KIND] if row == NONE else where.kind_of(row)
            handles = self.registry.handles_in(where)
            snippet = compile_commands(template.compiler, speaker, handles, words)
            if snippet.presence:
                self.leave_and_rejoin([str(each) for each in names], snippet.presence == "rejoin")
                return [None] * len(names)
            with self._reading_records(where):
                actions = () if row == NONE else evaluate_actions(where, snippet, row)
            orders.append(ActorCommand(where, handle, words, self._with_lag(name, actions)))
        return self.execute_sequence(orders)

    def leave_and_rejoin(self, names: Sequence[str], come_back: bool) -> None:
        """Log the players out in one tick. With `come_back`, log them in again in the next."""
        here = [
            name
            for name in names
            if name in self.registry.characters and name not in self.registry.away
        ]
        if here or not come_back:
            self.registry.leave(here)
        if come_back:
            self.registry.come_back([name for name in names if name in self.registry.away])

    def execute_sequence(self, orders: Sequence[ActorCommand]) -> list[str | None]:
        inputs: dict[str, list[StepInput]] = {host.zone.key: [] for host in self.realm.hosts}
        remote, whom = list[tuple[int, Work]](), [_who(each.zone, each.handle) for each in orders]
        answers: dict[int, outcomes.Refusal | None] = {}
        for number, (zone, handle, _, actions) in enumerate(orders):
            if (row := zone.values.row(handle)) != NONE:
                works = [self._cross_zone_work(zone, row, each) for each in actions]
                remote += [(number, each) for each in works if each]
                local = tuple(each for each, work in zip(actions, works, strict=True) if not work)
                inputs[zone.key].append(ScenarioCommand(row, number, local))
        self.realm.step(
            inputs, lambda: answers.update((n, answers.get(n) or w()) for n, w in remote)
        )
        for answer in (each for host in self.realm.hosts for each in host.report.answers):
            answers[answer.sequence] = answers.get(answer.sequence) or answer.refusal
        reasons = [answers.get(number, Outcome.DEAD) for number in range(len(orders))]
        for order, who, outcome in zip(orders, whom, reasons, strict=True):
            if outcome:
                self._refuse(order.zone, who, order.words, outcome)
        return [outcome.reason if outcome else None for outcome in reasons]

    def value(
        self, text: str, wanted: ValueType | None = None, zone: str | None = None
    ) -> tuple[float, ValueType]:
        return self.value_in(*self.localize_expression(text, zone), wanted)

    def localize_expression(self, text: str, zone: str | None = None) -> tuple[ZoneInstance, str]:
        """Return the zone to evaluate an expression in, and the expression rewritten for it."""
        if zone or len(self.realm.hosts) == 1:
            return self.realm.host(zone).zone if zone else self.zone, text
        return localize(self.registry, text, self.zone, self.value_in)

    def value_in(
        self, zone: ZoneInstance, text: str, wanted: ValueType | None = None
    ) -> tuple[float, ValueType]:
        snippet = self._snippet(zone, text, wanted)
        with self._reading_records(zone):
            number = evaluate_snippet(zone, snippet, zone.list_rows(CONTROLLERS)[0])
        self._record_errors(zone.bridge.collect_errors())
        return number, snippet.type or ValueType.TRUTH

    def expect(
        self,
        condition: str | Callable[[], object],
        within: float | None,
        throughout: float | None,
        zone: str | None = None,
    ) -> float:
        """Return the seconds until the expectation was met, or raise `ExpectationError`."""
        began, rate = self.time, self.zone.template.spec.tick_rate
        ticks = seconds_to_ticks(within or throughout or 0, rate)
        for tick in range(ticks + 1):
            if tick:
                self.step()
            holds = (
                condition()
                if callable(condition)
                else self.value(condition, ValueType.TRUTH, zone)[0]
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
        lines += self._values_of(condition, zone) if isinstance(condition, str) else ()
        raise ExpectationError("\n".join([*dict.fromkeys(lines), self.account()]).rstrip())

    def explain(self, who: str | int, zone: str | None = None) -> Explanation:
        found, handle = self.locate(who, zone)
        return explain(found.tracer, found.template.roster, handle)

    def account(self) -> str:
        """Return a failure report: the errors, the refused commands and the explanations."""
        parts = [
            f"{'script error' if diagnostic.file.suffix == '.py' else 'error'}: {diagnostic}"
            for diagnostic in dict.fromkeys(self.script_faults)
        ]
        parts = [*parts, *map(str, self.warnings)][:MAX_SHOWN]
        if self.refusals:
            listing = textwrap.indent("\n".join(map(str, self.refusals[-MAX_SHOWN:])), "  ")
            parts.append(f"refused commands:\n{listing}")
        for name in list(self.registry.actors)[:MAX_SHOWN]:
            parts.append(self._heading(self.locate(name)[0]) + str(self.explain(name)))
        for zone in self.realm.zones:
            for row in zone.list_rows(CONTROLLERS):
                found = self.explain(int(zone.tables.entities[row].handle), zone.key)
                if found.decisions or found.facts or found.variables:
                    parts.append(self._heading(zone) + str(found))
        return "\n".join(parts)

    def on_zone_start(self, zone: ZoneInstance) -> None:
        self._process_report(zone, self.registry.spawn_actors(zone))

    def on_step(self, zone: ZoneInstance, inputs: Sequence[StepInput], report: StepReport) -> None:
        for each in inputs:
            if isinstance(each, Join):
                self.registry.on_arrival(zone, each.character)
        self._process_report(zone, report)

    def on_tick(self) -> None:
        """Called once every zone has stepped."""

    def on_task_failure(
        self, zone: ZoneInstance, row: int, command: str, why: outcomes.Refusal
    ) -> None:
        self._refuse(zone, _who(zone, last_handle(zone.tables, row)), f"{command} failed", why)

    def _reading_records(self, zone: ZoneInstance) -> AbstractContextManager[object]:
        return attempt(zone.data, READ_ONLY, Answers(self.realm.records))

    def _with_lag(
        self, name: str | int, actions: tuple[BoundAction | Command, ...]
    ) -> tuple[BoundAction | Command, ...]:
        """Give an actor's casts the rewind that its client's `seen_at` would."""
        actor, spec = self.registry.actors.get(str(name)), self.zone.template.spec
        rewind = min(actor.value.lag, spec.max_rewind) * spec.tick_rate if actor else 0
        return tuple(
            each._replace(x=rewind)
            if rewind and isinstance(each, BoundAction) and each.action == ACTION_NUMBERS["cast"]
            else each
            for each in actions
        )

    def _heading(self, zone: ZoneInstance) -> str:
        return f"in {zone.key}: " if len(self.realm.hosts) > 1 else ""

    def _speakers(
        self, names: Sequence[str | int], text: str, zone: str | None
    ) -> Iterator[tuple[str | int, ZoneInstance, int, str]]:
        """Yield each commanded entity's name, zone and handle, and its part of the text."""
        for name in names:
            is_open = name == ZONE and not zone and ZONE not in self.registry.actors
            if is_open and len(self.realm.hosts) > 1:
                for where, words in actions_by_zone(self.registry, text, self.zone).items():
                    yield name, *self.locate(name, where.key), words
            else:
                yield name, *self.locate(name, zone), text

    def _cross_zone_work(
        self, zone: ZoneInstance, row: int, action: BoundAction | Command
    ) -> Work | None:
        character = int(zone.tables.entities[row].id)
        if (
            len(self.realm.hosts) > 1
            and character in zone.players
            and isinstance(action, BoundAction)
        ):
            return self._cross_zone_chat.work_for(zone, character, action)
        return None

    def _values_of(self, condition: str, zone: str | None) -> Iterator[str]:
        home = self.localize_expression(condition, zone)[0]
        for operand in boolean_operands(condition):
            where, text = (
                (home, operand) if zone else localize(self.registry, operand, home, self.value_in)
            )
            snippet = self._snippet(where, text, ValueType.TRUTH)
            with self._reading_records(where):
                values = trace_snippet(where, snippet, where.list_rows(CONTROLLERS)[0])
            yield from (f"  {word} = {value}" for word, value in values.items() if word != value)
            yield from [f"  {operand} is asked as {text}"] * (text != operand)

    def _snippet(self, zone: ZoneInstance, text: str, wanted: ValueType | None) -> Snippet:
        handles, template = self.registry.handles_in(zone), zone.template
        key = template.name, text, wanted, *handles.values()
        if len(self._snippets) > MAX_SNIPPETS:
            self._snippets.clear()
        if key not in self._snippets or self._snippets[key][0] is not template:
            controller = template.roster[template.catalog.settings.first_controller]
            snippet = compile_expression(template.compiler, controller, handles, text, wanted)
            self._snippets[key] = template, snippet
        return self._snippets[key][1]

    def _record_errors(self, diagnostics: list[Diagnostic]) -> None:
        for diagnostic in diagnostics:
            if diagnostic.is_warning:
                self.warnings[diagnostic] = None
            else:
                self.script_faults.append(diagnostic)

    def _process_report(self, zone: ZoneInstance, report: StepReport) -> None:
        self._record_errors(report.script_faults)
        if len(report.outbound_events) or report.changes or report.departed:
            self._record_events(zone, report)
        for (channel, _, payload), characters in report.delivered:
            for record in (zone.bridge.records[each] for each in (0, *characters)):
                if payload[0] == CHAT:
                    record.heard.append(f"{channel}: {payload[2]}: {payload[3]}")
                else:
                    record.messages.append(unpack_message(payload[1]))

    def _record_events(self, zone: ZoneInstance, report: StepReport) -> None:
        records, text = zone.bridge.records, zone.values.text
        for what, row, subject, other, choice, amount, *_ in report.outbound_events[
            report.outbound_events["what"] >= OutboundType.SAID
        ].tolist():
            if what <= OutboundType.CUE:
                for record in (records[each] for each in {0, subject}):
                    (record.cues if what == OutboundType.CUE else record.said).append(text(choice))
            elif what == OutboundType.TASK_FAILED:
                command = task_command_name(zone.template.listing, choice, amount)
                self.on_task_failure(zone, row, command, zone.values.refusal(other))
            elif what == OutboundType.MESSAGE:
                for record in (records[each] for each in {0, subject}):
                    record.messages.append(unpack_message(text(choice)))
        talking = (each for each, changed in report.changes.items() if changed & PrivateChange.TALK)
        for character in (*talking, *report.departed):
            host = self.realm.host_of(character)
            conversation = host and get_conversation(host.zone, host.zone.players[character].row)
            records[character].page = conversation["text"] if conversation else ""
            records[character].replies = conversation["choices"] if conversation else []

    def _refuse(
        self, zone: ZoneInstance, who: tuple[str, int], command: str, outcome: outcomes.Refusal
    ) -> None:
        self.refusals.append(
            RefusedCommand(self.time, who[0], command, outcome.reason, outcome.text)
        )
        for each in {0, who[1]}:
            zone.bridge.records[each].refusals.append(outcome.reason)


def _who(zone: ZoneInstance, handle: int) -> tuple[str, int]:
    """Return an entity's display name and id. The id is 0 if it no longer exists."""
    row = zone.values.row(handle)
    name = zone.tracer.display(handle, ValueType.ENTITY)
    return name, 0 if row == NONE else int(zone.tables.entities[row].id)
