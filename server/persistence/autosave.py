"""Autosave: saving while the ticks run.

Twice a second, one transaction commits a checkpoint of each zone in play, together with the
characters who have left since the last save. So the database always holds all persistent state as
of a single tick. Only the copy is made between ticks; the rest is done in the database thread.

Saved data that no longer fits the world's content is *set aside*, and restored once it fits.
"""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable, Mapping, Set
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial

from ai.data.lookups import RecordWrites
from server.common.deadlines import wait_until
from server.monitoring.metrics import Metrics
from server.persistence.database.worker import DatabaseThread
from server.persistence.pending.backlog import SaveBacklog
from server.persistence.pending.content_copies import ContentCopies
from server.persistence.pending.schedule import SaveSchedule
from server.persistence.queries.characters import CharacterRow, SavedCharacter
from server.persistence.queries.save_batch import ContentCopy, SaveBatch, SaveResult
from server.persistence.restore import RestoredRealm, SavedSession
from server.persistence.store import RewoundError, Store, StoreError, SupersededError
from server.sim.characters.renaming import update_places
from server.sim.data.character import Character
from server.sim.data.inputs import (
    Join,
    Leave,
    PlayerCommand,
    ReassignGuest,
    RestoreSetAside,
    StepInput,
)
from server.sim.data.report import StepReport
from server.sim.realm import Realm
from server.sim.saves.checkpoints import Checkpoint, take_checkpoint
from server.sim.saves.snapshots import StateCopy, copy_state
from server.sim.zone.instance import ZoneInstance
from world.core.collections import character_key

SAVE_SECONDS = 0.5
MIN_SAVE_SECONDS = 0.025  # the least time from the start of one save to the next
LATE_SECONDS = 5.0  # the server is unhealthy after this long without a save
GAP_SECONDS = 2.0  # between saves, which means that the database was away
REMINDER_SECONDS = 30.0

log = logging.getLogger("teem")


class Autosave:
    def __init__(
        self,
        store: Store,
        realm: Realm,
        metrics: Metrics,
        saved_sessions: Callable[[ZoneInstance], list[SavedSession]],
    ) -> None:
        """`saved_sessions` gives the sessions to store with a zone's checkpoint."""
        self.store, self._realm, self._metrics = store, realm, metrics
        self._saved_sessions = saved_sessions
        self.saved_at = time.monotonic()
        self.recovered_at = 0.0  # when saves last began to succeed again, after a gap
        self.backlog = SaveBacklog()
        self.unsaved = self.backlog.unsaved
        self._set_aside_data: dict[int, Character] = {}  # the set-aside data of characters in play
        self._leaving: dict[int, asyncio.Event] = {}
        self._signing_up: dict[int, int] = {}
        self._waiting: list[asyncio.Future[StoreError | None]] = []  # for the next save
        self._failure: str | None = None
        self._reminded_at = 0.0
        self._schedule = SaveSchedule()
        self._has_new_content = False
        self._copies = ContentCopies()
        self._thread, self._saving = DatabaseThread("database"), asyncio.Lock()
        self._hurry = asyncio.Event()
        self.ask = self._thread.ask  # runs a store query in the database thread

    def adopt(self, resumed: RestoredRealm) -> None:
        """Take over saving for restored zones, which must already be in the realm."""
        self.backlog.mark_zones_removed(resumed.gone)
        self._copies.forget()
        self._schedule.required |= {zone.key for zone in resumed.realm.zones}
        self.unsaved |= resumed.characters
        for character, saved in resumed.characters.items():
            if self._realm.zone_of(character):
                self._set_aside_data[character] = saved.aside
        self._realm.set_aside = resumed.realm.set_aside
        self.on_reload()

    @property
    def health_problem(self) -> str | None:
        late = time.monotonic() - self.saved_at
        return self._failure or (f"no save for {late:.0f} s" if late > LATE_SECONDS else None)

    async def load(self, character: int) -> Character | None:
        """Load a character that has no session, merged with its set-aside data.

        Return None if it has never been saved.
        """
        return self.check_out(character, await self.find(character))

    async def find(self, character: int) -> SavedCharacter | None:
        if leaving := self._leaving.get(character):
            await leaving.wait()
        saved = self.unsaved.get(character) or await self._stored(character)
        renames = self._realm.templates[0].renames
        return saved and saved._replace(character=update_places(saved.character, renames))

    def check_out(self, character: int, saved: SavedCharacter | None) -> Character | None:
        """Return a saved character with its set-aside data, to join one of this process's zones."""
        return self._with_aside(character, saved)

    def _with_aside(self, character: int, saved: SavedCharacter | None) -> Character | None:
        if not (saved and saved.aside):
            self._set_aside_data.pop(character, None)
            return saved.character if saved else None
        self._set_aside_data[character] = saved.aside
        return saved.character.with_set_aside(saved.aside)

    def restores(self) -> list[RestoreSetAside]:
        """Return inputs that restore set-aside data and run migrations, once after the content has
        changed.

        They are valid only for the very next tick.
        """
        is_due, self._has_new_content = self._has_new_content, False
        return [
            RestoreSetAside(character, aside or Character())
            for zone in (self._realm.zones if is_due else ())
            for character, player in zone.players.items()
            if (aside := self._set_aside_data.get(character)) or zone.migrations.is_due(player.row)
        ]

    def expect_departure(self, character: int, saved_as: int | None = None) -> None:
        """Prepare to save a character when it leaves its zone.

        For a guest that is signing up, `saved_as` is the new account's character.
        """
        self._leaving[saved_as or character] = asyncio.Event()
        if saved_as:
            self._signing_up[character] = saved_as

    def drop_unsaved(self, character: int, name: str) -> None:
        """Discard the pending save and the records of a character that has been deleted."""
        self.unsaved.pop(character, None)
        self.backlog.records.erase(self.backlog.serial + 1, character_key(name, character))

    def set_home(self, account: int, home: str) -> None:
        self.backlog.homes[account] = home

    def on_tick(self, zone: ZoneInstance, inputs: list[StepInput], report: StepReport) -> None:
        self._schedule.on_step(zone, report)
        for each in inputs:
            if isinstance(each, PlayerCommand):
                continue
            if isinstance(each, Join | Leave | RestoreSetAside | ReassignGuest):
                self._schedule.required.add(zone.key)
            if isinstance(each, Join) and each.saved:
                self._on_restore(each.character, report, is_quiet=each.is_transfer)
            elif isinstance(each, RestoreSetAside):
                self._on_restore(each.character, report, is_quiet=True)
            elif isinstance(each, Leave) and (
                (saved_as := self._signing_up.pop(each.character, each.character)) in self._leaving
            ):
                state = replace(report.departed[each.character], zone=zone.key)
                aside = self._set_aside_data.pop(each.character, Character())
                self._on_departure(saved_as, SavedCharacter(state, aside))
            # an unsaved guest's data is dropped
            elif isinstance(each, Leave) and not each.is_transfer:
                self._set_aside_data.pop(each.character, None)

    def on_records_written(self, zone: ZoneInstance, writes: RecordWrites) -> None:
        """Make the next save commit a step's writes, together with the zone that made them."""
        self._schedule.required.add(zone.key)
        self.backlog.records.write(self.backlog.serial + 1, writes)

    @asynccontextmanager
    async def between_saves(self) -> AsyncIterator[None]:
        """Keep saves from starting, so that the backlog has all that the database lacks.

        Raise `StoreError` if the last save failed, since it is then unknown what was committed.
        """
        async with self._saving:
            if self._failure:
                raise StoreError(self._failure)
            yield

    def on_transfer(self, character: int, state: Character) -> Character:
        """Return a transferring character with its set-aside data, for the next zone.

        Until the next tick it is in neither zone's checkpoint, so its own row is saved.
        """
        saved = SavedCharacter(state, self._set_aside_data.get(character, Character()))
        if self.store.is_persistent(character):
            self._schedule.required.add(str(state.zone))
            self.unsaved[character] = saved
        return self._with_aside(character, saved) or state

    def on_reload(self) -> None:
        for character, taken in self._realm.set_aside:
            self._set_aside(character, taken)
        self._realm.set_aside.clear()
        self._has_new_content = True

    def forget_zones(self, keys: list[str]) -> None:
        """Make the next save delete zones that have been removed."""
        self.backlog.mark_zones_removed(keys)
        self._schedule.forget(keys)

    def rename_zones(self, renamed: Mapping[str, str]) -> None:
        """Make the next save store zones under their new keys, and delete their old saves."""
        if renamed:
            self.forget_zones(list(renamed))
            self._schedule.required.update(renamed.values())

    def hurry(self) -> None:
        self._hurry.set()

    async def save_soon(self, seconds: float, every_zone: bool = False) -> None:
        """Ask the `run` loop for an early save, and wait up to `seconds` for it.

        Unlike `save`, this gives up on a frozen database, raising `StoreError`.
        """
        self._schedule.require_changed(self._realm.zones if every_zone else [])
        self._waiting.append(saved := asyncio.get_running_loop().create_future())
        self.hurry()
        await asyncio.wait([saved], timeout=seconds)
        if not saved.done():
            raise StoreError(f"the database has not answered in {seconds:g} s")
        if error := saved.result():
            raise StoreError(str(error))

    async def run(self) -> None:
        """Save periodically until cancelled. The only error raised is `SupersededError`."""
        while True:
            began = time.monotonic()
            self._hurry.clear()
            rest = MIN_SAVE_SECONDS if await self.try_save() else SAVE_SECONDS
            await asyncio.sleep(began + rest - time.monotonic())
            await wait_until(self._hurry, began + SAVE_SECONDS)

    async def try_save(self, is_last: bool = False) -> bool:
        try:
            await self.save(is_last=is_last)
        except SupersededError:
            raise
        except StoreError:
            return False
        return True

    async def save(self, every_zone: bool = False, is_last: bool = False) -> None:
        """Save the zones that the schedule chooses.

        The last save before a stop includes a snapshot of every zone too.
        """
        async with self._saving:
            waiting, self._waiting = self._waiting, []
            failure: StoreError | None = StoreError("the server is stopping")
            try:
                try:
                    await self._save(every_zone, is_last)
                except RewoundError as rewound:
                    self._rewind_to(rewound.serial)
                    await self._save(True, is_last)
                failure = None
            except StoreError as error:
                self._on_failure(failure := error)
                raise
            finally:
                for each in waiting:
                    each.set_result(failure)

    async def close(self) -> None:
        await self._thread.end_with(self.store.close)

    async def _save(self, every_zone: bool, is_last: bool) -> None:
        began, zones = time.monotonic(), self._realm.zones
        due = self._schedule.take(zones)
        # A rejected character may be stored in any zone's row.
        has_all = is_last or every_zone or bool(self.backlog.refused)
        chosen = zones if has_all else due
        batch = self.backlog.next_batch(is_last, tries_all=is_last or every_zone)
        checkpoints = {zone.key: self._take_checkpoint(zone) for zone in chosen}
        frozen = {zone.key: copy_state(zone) for zone in zones if is_last}
        self._add_retired(checkpoints, frozen)
        compiler = self._realm.templates[0].compiler
        originals = checkpoints.keys() - {each.key for each in chosen if each.copy}
        content = partial(self._copies.content_for, compiler, originals)
        self._metrics.times.add("saving", time.monotonic() - began)
        try:
            outcome = await self._write(partial(_finish_batch, batch, checkpoints, frozen, content))
        except StoreError:
            self._schedule.required |= {each.key for each in due}
            self._copies.forget()  # a missing content copy may be the cause
            raise
        self._copies.mark_stored(originals)
        self.backlog.on_commit(batch, outcome)
        self._on_success(began)

    def _add_retired(
        self, checkpoints: dict[str, Callable[[], Checkpoint]], frozen: dict[str, StateCopy]
    ) -> None:
        """Add the zones that have stopped here but are not handed over yet.

        Only a cluster has any.
        """

    async def _write(self, batch: Callable[[], SaveBatch]) -> SaveResult:
        """Finish the batch, which is slow, and commit it, both in the database thread.

        This is called before any other task can run after the checkpoints were taken.
        """
        return await self._thread.run_urgent(lambda: self.store.commit(batch()))

    def _rewind_to(self, serial: int) -> None:
        self.backlog.rewind(serial)
        self._schedule.required |= {each.key for each in self._realm.zones}  # until a save succeeds

    def _on_restore(self, character: int, report: StepReport, is_quiet: bool) -> None:
        """Record what is still set aside after a zone has tried to restore a character's data.

        With `is_quiet`, log only what was not set aside before.
        """
        with_set_aside = self._set_aside_data.pop(character, Character())
        if with_set_aside or character in report.set_aside:
            left = report.set_aside.get(character, Character())
            self._set_aside(character, left, with_set_aside.names() if is_quiet else set())

    def _on_departure(self, character: int, saved: SavedCharacter) -> None:
        self.unsaved[character] = saved
        self._leaving.pop(character).set()

    async def _stored(self, character: int) -> SavedCharacter | None:
        try:
            text = await self._look_up(character)
            # A row that differs from the one written means that the database may have rolled back.
            if self.backlog.written.get(character) not in (None, text):
                await asyncio.shield(self.save())
                text = await self._look_up(character)
            return text.read() if text else None
        except StoreError as error:  # the client is told only that it is unavailable
            log.error("cannot load a character: %s", error, extra={"event": "load_failed"})
            raise

    async def _look_up(self, character: int) -> CharacterRow | None:
        return (await self.ask(self.store.characters, [character])).get(character)

    def _take_checkpoint(self, zone: ZoneInstance) -> Callable[[], Checkpoint]:
        rows = [
            each.row
            for character, each in zone.players.items()
            if self.store.is_persistent(character)
        ]
        finish = take_checkpoint(zone, rows)
        sessions = self._saved_sessions(zone)
        return lambda: finish() | {"sessions": sessions}

    def _set_aside(
        self, character: int, more: Character, already_logged: Set[str] = frozenset()
    ) -> None:
        """Add to a character's set-aside data, and log the names that are not in `already_logged`.

        Its row is rewritten with the next checkpoint, so nothing is saved twice or lost.
        """
        aside = self._set_aside_data[character] = more.merged_with(
            self._set_aside_data.get(character, Character())
        )
        zone = self._realm.zone_of(character)
        if zone and self.store.is_persistent(character):
            state = replace(zone.characters.take(zone.players[character].row), zone=zone.key)
            self._schedule.required.add(zone.key)
            self.unsaved[character] = SavedCharacter(state, aside)
        if names := sorted(more.names() - already_logged):
            facts = {"event": "set_aside", "id": character, "items": names}
            owner = repr(zone.players[character].name) if zone else f"character {character}"
            log.warning(
                "kept aside for %s until the world has a place for them: %s",
                owner,
                ", ".join(names),
                extra=facts,
            )

    def _on_failure(self, error: StoreError) -> None:
        self._metrics.saves.labels("failed").inc()
        if self._failure is None or time.monotonic() > self._reminded_at + REMINDER_SECONDS:
            self._reminded_at = time.monotonic()
            log.error(
                "cannot save, and will keep trying: %s", error, extra={"event": "save_failed"}
            )
        self._failure = "cannot save"

    def _on_success(self, began: float) -> None:
        if self._failure:
            log.info("saving again", extra={"event": "save_recovered"})
        self._metrics.saves.labels("done").inc()
        self._metrics.save_seconds.observe(time.monotonic() - began)
        if time.monotonic() > self.saved_at + GAP_SECONDS:
            self.recovered_at = time.monotonic()
        self._failure, self.saved_at = None, began


def _finish_batch(
    batch: SaveBatch,
    checkpoints: dict[str, Callable[[], Checkpoint]],
    frozen: dict[str, StateCopy],
    content: Callable[[], ContentCopy],
) -> SaveBatch:
    return batch._replace(
        checkpoints={name: finish() for name, finish in checkpoints.items()},
        snapshots={name: each.snapshot() for name, each in frozen.items()},
        content=content() if checkpoints else None,
    )
