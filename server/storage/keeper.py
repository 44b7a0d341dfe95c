"""Saving while the ticks run.

Twice a second, one transaction commits a checkpoint of each zone in play together with the
characters who have left since the last. So the database always has all the holders of items as of
one tick. Only the copy is made between ticks; the rest is done in the database's own thread. What a
failed transaction had stays here, and goes with the next.
"""

import asyncio
import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import cycle
from typing import ParamSpec, TypeVar

from server.metrics import Metrics
from server.step.contents import pack_content
from server.step.inputs import Character, Input, Join, Leave, Report
from server.step.realm import account_of
from server.step.saving.checkpoints import Checkpoint, take_checkpoint
from server.step.snapshots import Frozen, freeze
from server.step.zone import RunningZone
from server.storage.resuming import Resumed, Session
from server.storage.store import Batch, Saved, Store, StoreError, Superseded

__all__ = ["Keeper", "Session"]

SAVE_SECONDS = 0.5
LATE_SECONDS = 5.0  # with no save, after which the server is not healthy
REMINDER_SECONDS = 30.0
MAX_ASKING = 2  # queries that may stand ahead of a save

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

log = logging.getLogger("teem")


class Keeper:
    def __init__(self, store: Store, resumed: Resumed, metrics: Metrics) -> None:
        self.store, self._realm, self._metrics = store, resumed.realm, metrics
        self.earlier_sessions = resumed.sessions
        self.sessions: Callable[[], list[Session]] = lambda: resumed.sessions
        self.saved_at = time.monotonic()
        self.unsaved: dict[int, Saved] = {}  # by character
        self._asides: dict[int, Character] = {}  # of those in play
        self._leaving: dict[int, asyncio.Event] = {}
        self._homes: dict[int, str] = {}
        self._gone = resumed.gone
        self._failure: str | None = None
        self._reminded_at = 0.0
        # The zones that have had players since they were last saved.
        self._visited = {zone.blueprint.name for zone in self._realm.zones}
        self._others = cycle(range(len(self._realm.zones)))
        self._thread = ThreadPoolExecutor(1, "database")
        self._asking, self._saving = asyncio.Semaphore(MAX_ASKING), asyncio.Lock()
        for character, has in resumed.characters.items():
            stored = store.character(_account(character))
            self.unsaved[character] = Saved(has, stored.aside if stored else Character())
            if self._realm.zone_of(character):
                self._asides[character] = self.unsaved[character].aside
        self.note_reload()

    @property
    def trouble(self) -> str | None:
        late = time.monotonic() - self.saved_at
        return self._failure or (f"no save for {late:.0f} s" if late > LATE_SECONDS else None)

    async def ask(
        self,
        query: Callable[Parameters, Result],
        *given: Parameters.args,
        **named: Parameters.kwargs,
    ) -> Result:
        """One of the store's."""
        async with self._asking:
            return await self._in_thread(partial(query, *given, **named))

    async def load(self, character: int) -> Character | None:
        """Of one who has no seat, with all that was set aside. None if it has never been saved."""
        if leaving := self._leaving.get(character):
            await leaving.wait()
        saved = self.unsaved.get(character) or await self._stored(character)
        if not (saved and saved.aside):
            return saved.character if saved else None
        has, aside = saved
        self._asides[character] = aside
        # A variable that came back while it played has been at its default, for want of this.
        changed = self._realm.zones[0].characters.without_defaults(has.variables)
        variables = has.variables | aside.variables | changed
        return replace(has.together_with(aside), variables=variables)

    def expect_departure(self, character: int) -> None:
        self._leaving[character] = asyncio.Event()

    def note_home(self, account: int, home: str) -> None:
        self._homes[account] = home

    def note_tick(self, zone: RunningZone, inputs: list[Input], report: Report) -> None:
        if zone.players or report.departed:
            self._visited.add(zone.blueprint.name)
        for each in inputs:
            if isinstance(each, Join) and each.saved and account_of(each.character):
                was_offered = None if each.is_crossing else self._asides.pop(each.character, None)
                if was_offered or each.character in report.set_aside:
                    self._set_aside(
                        each.character, report.set_aside.get(each.character, Character())
                    )
        for each in inputs if report.departed else ():
            if isinstance(each, Leave) and each.saving and not each.is_crossing:
                has = replace(report.departed[each.character], zone=zone.blueprint.name)
                self.unsaved[each.character] = Saved(
                    has, self._asides.pop(each.character, Character())
                )
                self._leaving.pop(each.character).set()

    def note_crossing(self, character: int, has: Character) -> None:
        """Until the next tick it is in neither zone's checkpoint, so its row must have it."""
        if account_of(character):
            self.unsaved[character] = Saved(has, self._asides.get(character, Character()))

    def note_reload(self) -> None:
        for character, taken in self._realm.set_aside:
            if account_of(character):
                self._set_aside(character, taken)
        self._realm.set_aside.clear()

    async def keep_saving(self) -> None:
        """Raises only `Superseded`."""
        while True:
            due = time.monotonic() + SAVE_SECONDS
            await self.try_to_save()
            await asyncio.sleep(max(due - time.monotonic(), 0))

    async def try_to_save(self, is_last: bool = False) -> bool:
        try:
            await self.save(with_snapshots=is_last, is_last=is_last)
        except Superseded:
            raise
        except StoreError:
            return False
        return True

    async def save(
        self, with_snapshots: bool = False, every_zone: bool = False, is_last: bool = False
    ) -> None:
        """The first zone goes each time, with all that players have been in; others take turns."""
        async with self._saving:
            began, zones = time.monotonic(), self._realm.zones
            visited, self._visited = self._visited, {z.blueprint.name for z in zones if z.players}
            turn = {zones[0], zones[next(self._others)]}
            chosen = [
                zone
                for zone in zones
                if with_snapshots or every_zone or zone in turn or zone.blueprint.name in visited
            ]
            unsaved, homes = dict(self.unsaved), dict(self._homes)
            batch = Batch(
                characters={_account(character): each for character, each in unsaved.items()},
                homes=homes,
                checkpoints={zone.blueprint.name: self._checkpoint_of(zone) for zone in chosen},
                snapshots={},
                content=pack_content(zones[0].blueprint.compiler) if with_snapshots else b"",
                is_last=is_last,
                gone=self._gone,
            )
            frozen = {zone.blueprint.name: freeze(zone) for zone in zones if with_snapshots}
            self._metrics.times.add("saving", time.monotonic() - began)
            try:
                await self._in_thread(partial(self._commit, batch, frozen))
            except StoreError as error:
                self._visited |= visited
                self._note_failure(error)
                raise
            self.unsaved = {
                key: each for key, each in self.unsaved.items() if each is not unsaved.get(key)
            }
            self._homes = {key: each for key, each in self._homes.items() if each != homes.get(key)}
            self._note_success(began)

    async def close(self) -> None:
        await self._in_thread(self.store.close)
        self._thread.shutdown()

    async def _stored(self, character: int) -> Saved | None:
        try:
            return await self.ask(self.store.character, _account(character))
        except StoreError as error:  # the client is told only that it is unavailable
            log.error("cannot load a character: %s", error, extra={"event": "load_failed"})
            raise

    def _checkpoint_of(self, zone: RunningZone) -> Checkpoint:
        rows = [each.row for character, each in zone.players.items() if account_of(character)]
        sessions = self.sessions() if zone is self._realm.zones[0] else []
        return take_checkpoint(zone.blueprint, zone.values, rows) | {"sessions": sessions}

    def _commit(self, batch: Batch, frozen: dict[str, Frozen]) -> None:
        self.store.commit(
            batch._replace(snapshots={name: each.snapshot() for name, each in frozen.items()})
        )

    def _set_aside(self, character: int, more: Character) -> None:
        """Its row is rewritten with the next checkpoint, so nothing is in both or in neither."""
        aside = self._asides[character] = more.together_with(
            self._asides.get(character, Character())
        )
        zone = self._realm.zone_of(character)
        if zone:
            has = replace(
                zone.characters.take(zone.players[character].row), zone=zone.blueprint.name
            )
            self.unsaved[character] = Saved(has, aside)
        if names := sorted(
            {*more.items, *(each["item"] for each in more.singles), *more.variables}
        ):
            facts = {"event": "set_aside", "id": character, "items": names}
            whose = repr(zone.players[character].name) if zone else f"character {character}"
            log.warning(
                "kept aside for %s until the world has a place for them: %s",
                whose,
                ", ".join(names),
                extra=facts,
            )

    def _note_failure(self, error: StoreError) -> None:
        self._metrics.saves.labels("failed").inc()
        if self._failure is None or time.monotonic() > self._reminded_at + REMINDER_SECONDS:
            self._reminded_at = time.monotonic()
            log.error(
                "cannot save, and will keep trying: %s", error, extra={"event": "save_failed"}
            )
        self._failure = "cannot save"

    def _note_success(self, began: float) -> None:
        if self._failure:
            log.info("saving again; nothing was lost", extra={"event": "save_recovered"})
        self._metrics.saves.labels("done").inc()
        self._metrics.save_seconds.observe(time.monotonic() - began)
        self._failure, self.saved_at, self._gone = None, began, frozenset()

    async def _in_thread(self, work: Callable[[], Result]) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._thread, work)


def _account(character: int) -> int:
    account = account_of(character)
    assert account is not None
    return account
