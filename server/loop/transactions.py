"""Fetches what the steps' transactions wait for, and gives each back to its zone with the answers.

No tick waits: a transaction that lacks an answer has changed nothing, and runs again in a later
tick. A command is refused once it has waited too long, or the database has been silent for that
long. A rule's transaction stays in its queue.
"""

import asyncio
import logging
import math
import time
from collections.abc import Collection
from dataclasses import dataclass, field

from ai.data.lookups import MAX_ROUNDS, PLACE, RANKED, Needs
from ai.data.record_names import stored_record_names
from server.persistence.database.errors import StoreError
from server.persistence.record_source import RecordSource, Request
from server.sim.data.inputs import PlayerCommand, RunQueue
from server.sim.data.rankings import rankings_of
from server.sim.data.report import StepReport
from server.sim.realm import Realm
from server.zones.host import ZoneHost
from world.core.outcomes import Outcome

WAIT_SECONDS = 3.0  # for a command
RETRY_SECONDS = 0.02  # for a lock that another process has
OUTAGE_SECONDS = 0.5
MAX_FETCHED = 2000  # lookups in one turn of the database's thread, which saves need too
RANKING_COST = 100  # in such lookups

log = logging.getLogger("teem")


@dataclass(eq=False)
class _Waiter:
    character: int  # or 0 for a zone's queue
    order: PlayerCommand | None  # None for a queue
    needs: Needs = field(default_factory=Needs)
    rounds: int = 0
    since: float = field(default_factory=time.time)
    tried_at: float = 0.0

    @property
    def cost(self) -> int:
        return sum(RANKING_COST if e[0] in (RANKED, PLACE) else 1 for e in self.needs.lookups)


class TransactionScheduler:
    def __init__(self, realm: Realm, source: RecordSource) -> None:
        self._realm, self._source, self._autosave = realm, source, source.autosave
        self._lent = self._autosave.backlog.records.lent
        self._waiters: dict[ZoneHost, list[_Waiter]] = {}
        self._stepping: dict[tuple[int, bool], _Waiter] = {}  # by character and whether a command
        self._has_work, self._has_new_content = asyncio.Event(), True
        self._needs_rankings, self._is_down = True, False
        self._busy_since = math.inf  # the real time at which the database was asked

    @property
    def waiting(self) -> int:
        return sum(map(len, self._waiters.values()))

    def on_reload(self) -> None:
        """Make each waiter ask afresh, since the edit may have removed a ranking that it needs."""
        for waiter in (each for waiters in self._waiters.values() for each in waiters):
            waiter.needs, waiter.rounds = Needs(), 0
        self._has_new_content = self._needs_rankings = True
        self._has_work.set()

    def keep_only(self, hosts: Collection[ZoneHost]) -> None:
        """Forget the waiters of zones that no longer step."""
        for host in self._waiters.keys() - hosts if self._waiters else ():
            for waiter in self._waiters.pop(host):
                self._lent.pop(waiter, None)

    def before_step(self, host: ZoneHost) -> None:
        """Give the zone its transactions that can go on. Its step must follow at once."""
        queues = host.zone.world_data.queues()
        if not (queues or host in self._waiters):
            return
        # Each goes ahead of the step's other inputs, so the earliest is given last.
        waiters = [e for e in self._waiters.pop(host, [])[::-1] if not self._resume(host, e)][::-1]
        known = {each.character for each in (*waiters, *self._stepping.values()) if not each.order}
        for character in (each for each in queues if each not in known):
            host.add_first(RunQueue(character))
        if waiters:
            self._waiters[host] = waiters

    def after_step(self, host: ZoneHost, report: StepReport) -> None:
        stepped, self._stepping = self._stepping, {}
        if report.records_written:
            self._autosave.on_records_written(host.zone, report.records_written)
            self._source.on_records_written(any(is_command for _, is_command in stepped))
        for order, needs in report.waiting:
            assert isinstance(order, PlayerCommand)
            earlier = stepped.get((order.character, True))
            is_same = earlier and earlier.order is order
            self._wait(
                host, earlier if earlier and is_same else _Waiter(order.character, order), needs
            )
        for character, needs in report.queue_needs.items():
            earlier = None if needs.has_advanced else stepped.get((character, False))
            self._wait(host, earlier or _Waiter(character, None), needs)

    async def run(self) -> None:
        while True:
            self._has_work.clear()
            self._busy_since = time.time()
            try:
                is_maintaining = self._needs_rankings and await self._maintain_rankings()
                answered, left = await self._fetch()
                self._is_down = False
            except StoreError as error:
                if not (self._is_down or self._autosave.health_problem):
                    log.error("cannot read records: %s", error, extra={"event": "records_failed"})
                self._is_down = True
                await asyncio.sleep(OUTAGE_SECONDS)
                continue
            self._busy_since = math.inf
            if not (is_maintaining or answered):
                await (asyncio.sleep(RETRY_SECONDS) if left else self._has_work.wait())

    def _wait(self, host: ZoneHost, waiter: _Waiter, needs: Needs) -> None:
        waiter.needs, waiter.rounds = needs, waiter.rounds + 1
        self._waiters.setdefault(host, []).append(waiter)
        self._has_work.set()

    def _resume(self, host: ZoneHost, waiter: _Waiter) -> bool:
        """Give the zone a waiter's answers, or give up on it. Return False if it must wait on."""
        answers, order = self._lent.pop(waiter, None), waiter.order
        is_endless = waiter.rounds > MAX_ROUNDS
        if waiter.character and not host.is_waiting_for(waiter.character, order):
            return True
        is_late = self._is_down or time.time() > min(waiter.since, self._busy_since) + WAIT_SECONDS
        if order and (is_endless or (answers is None and is_late)):
            host.end_wait(order, Outcome.TOO_MUCH_WORK if is_endless else Outcome.UNAVAILABLE)
            return True
        if answers is None:
            return False
        if order:
            host.retry(order, answers)
        else:
            host.add_first(RunQueue(waiter.character, answers, is_endless))
        self._stepping[waiter.character, order is not None] = waiter
        return True

    async def _fetch(self) -> tuple[int, int]:
        """Answer as many waiters as one turn allows. Return how many that was, and the rest."""
        waiting = [e for each in self._waiters.values() for e in each if e not in self._lent]
        requests, cost = dict[object, Request](), 0
        for waiter in sorted(waiting, key=lambda each: each.tried_at):
            if requests and (cost := cost + waiter.cost) > MAX_FETCHED:
                break
            requests[waiter], waiter.tried_at = Request(waiter.needs, waiter.since), time.time()
        if not requests:
            return 0, 0
        await self._source.answer(requests, rankings_of(self._realm.spec))
        alive = {waiter for each in self._waiters.values() for waiter in each}
        for each in requests.keys() - alive:  # given up on meanwhile
            self._lent.pop(each, None)
        answered = requests.keys() & self._lent.keys()
        self._needs_rankings |= any(
            lookup[0] in (RANKED, PLACE)
            for each, request in requests.items()
            if each not in answered
            for lookup in request.needs.lookups
        )
        return len(answered), len(waiting) - len(answered)

    async def _maintain_rankings(self) -> bool:
        wanted, is_new = list(rankings_of(self._realm.spec).values()), self._has_new_content
        self._has_new_content = self._needs_rankings = False
        try:
            if is_new:
                await self._gather_records()
            has_more = await self._autosave.ask(
                self._autosave.store.maintain_rankings, wanted, is_new
            )
        except StoreError:
            self._has_new_content |= is_new
            self._needs_rankings = True
            raise
        self._needs_rankings |= has_more
        return has_more

    async def _gather_records(self) -> None:
        """Move the records that are stored under a later name of their type, as they are if `was`
        was added late. No process is using that name: see `stored_record_names`."""
        names = stored_record_names(self._realm.spec)
        moves = {name: stored for name, stored in names.items() if name != stored}
        if moves and (left := await self._autosave.ask(self._autosave.store.move_records, moves)):
            message = "records stay aside, as an earlier name of their type has their keys: %d"
            log.warning(message, left, extra={"event": "not_carried_over"})
