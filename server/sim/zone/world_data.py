"""A zone's side of the world's data: commands that wait, queued transactions, and channels."""

from collections.abc import Mapping

from ai.data.channels import deliver
from ai.data.runtime import DataRuntime, Publication
from ai.data.transaction_runner import run_queue
from server.sim.commands.dispatcher import CommandDispatcher
from server.sim.commands.world_commands import CommandMustWait
from server.sim.data.inputs import PlayerCommand, Retry, RunQueue, ScenarioCommand, ZonePlayer
from server.sim.data.report import CommandResult, StepReport
from world.content.resolved.engine_variables import QUEUED_TRANSACTIONS
from world.entities.role_lists import CONTROLLERS


class WorldData:
    def __init__(
        self, runtime: DataRuntime, dispatcher: CommandDispatcher, players: Mapping[int, ZonePlayer]
    ) -> None:
        self._runtime, self._dispatcher, self._players = runtime, dispatcher, players
        self._has_queues, self._is_new = bool(runtime.spec.transactions), True
        self._have_waited = set[int]()  # the characters whose commands have, in this step

    def queues(self) -> list[int]:
        """Return the characters that have transactions queued, with 0 for the zone itself."""
        runtime = self._runtime
        if self._is_new and self._has_queues:  # it may have been restored with some
            runtime.queued |= {0, *self._players}
        self._is_new = False
        if runtime.queued:
            rows = ((each, self._row(each)) for each in runtime.queued)
            runtime.queued = {
                each
                for each, row in rows
                if row is not None and runtime.get(row, QUEUED_TRANSACTIONS)
            }
        return sorted(runtime.queued)

    def on_join(self, character: int) -> None:
        if self._has_queues:
            self._runtime.queued.add(character)

    def run_command(self, order: PlayerCommand, report: StepReport) -> None:
        """Run a client's command, unless it must stay behind one of that client's that waits."""
        character, sequence, command = order
        if character in self._have_waited and any(
            each[0] == character for each, _ in report.waiting
        ):
            report.deferred.append(order)
            return
        try:
            refusal = self._dispatcher.execute(self._players[character].row, command)
        except CommandMustWait as waiting:
            report.waiting.append((order, waiting.needs))
            self._have_waited.add(character)
        else:
            report.answers.append(CommandResult(character, sequence, refusal))

    def run_actions(self, order: ScenarioCommand, report: StepReport) -> None:
        row, sequence, actions = order
        try:
            refusal = self._dispatcher.execute_sequence(row, actions)
        except CommandMustWait as waiting:
            rest = order._replace(actions=actions[waiting.actions_done :])
            report.waiting.append((rest, waiting.needs))
        else:
            report.answers.append(CommandResult(row, sequence, refusal))

    def apply(self, step_input: Retry | RunQueue | Publication, report: StepReport) -> None:
        match step_input:
            case Retry(order, answers):
                with self._dispatcher.answering(answers):
                    if isinstance(order, PlayerCommand):
                        self.run_command(order, report)
                    else:
                        self.run_actions(order, report)
            case RunQueue(character, answers, gives_up):
                row = self._row(character) if self._has_queues else None
                if row is not None and (needs := run_queue(self._runtime, row, answers, gives_up)):
                    report.queue_needs[character] = needs
            case Publication(characters=characters):
                here = self._players.keys() if characters is None else characters
                rows = {self._players[each].row: each for each in here if each in self._players}
                if told := deliver(self._runtime, step_input, rows):
                    report.delivered.append((step_input, [rows[each] for each in told]))

    def complete_report(self, report: StepReport) -> None:
        runtime = self._runtime
        runtime.keys_made = 0
        self._have_waited.clear()
        if runtime.written or runtime.published:
            report.records_written, runtime.written = runtime.written, {}
            report.published, runtime.published = runtime.published, []

    def _row(self, character: int) -> int | None:
        if not character:
            return int(self._runtime.zone.lists[CONTROLLERS, 0])
        return self._players[character].row if character in self._players else None
