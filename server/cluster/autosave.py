"""Autosave for one process in a cluster.

Each save renews the process's leases, and carries the handoffs made since the last save. So a
character changes owner in the same transaction as the first checkpoint that lacks it.

If a database failover loses saves, a process writes them again, as a single server does. But if a
character passed between two processes in the lost saves, both processes stop. So does one whose
lost saves had records, or that is in the middle of changing any.
"""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from server.common.observers import Signal
from server.monitoring.metrics import Metrics
from server.persistence.autosave import LATE_SECONDS, Autosave
from server.persistence.database.errors import StoreError
from server.persistence.pending.journal import SaveJournal
from server.persistence.queries.characters import CharacterRow, SavedCharacter
from server.persistence.queries.save_batch import SaveBatch, SaveResult
from server.persistence.shared.directory import ClusterDirectory
from server.persistence.shared.leases import outdated
from server.persistence.shared.presences import Presence
from server.persistence.shared.store import ClusterBatch, Handoff, SharedStore
from server.persistence.shared.tickets import TransferTicket
from server.sessions.registry import SessionRegistry
from server.sim.data.character import Character
from server.sim.data.instances import zone_in_key
from server.sim.realm import Realm
from server.sim.saves.checkpoints import Checkpoint
from server.sim.saves.snapshots import StateCopy, copy_state
from server.sim.zone.instance import ZoneInstance
from world.content.resolved.namespaces import ZONES
from world.content.specs.zones import MAX_PLAYERS


@dataclass
class PendingHandoff:
    presence: Presence  # as it will be in the destination zone
    on_the_way: Callable[[Character], Character]  # gives it its zone and its place there
    ticket: TransferTicket
    on_commit: Callable[[], None]
    saved: SavedCharacter | None = None  # set by the tick in which the character leaves
    serial: int = 0


class ClusterAutosave(Autosave):
    store: SharedStore

    def __init__(
        self,
        store: SharedStore,
        realm: Realm,
        metrics: Metrics,
        registry: SessionRegistry,
        directory: ClusterDirectory,
    ) -> None:
        super().__init__(store, realm, metrics, registry.saved_sessions)
        self._registry, self._directory = registry, directory
        self.departures: dict[int, PendingHandoff] = {}  # by character, until each is committed
        self.left = set[int]()  # characters whose presence rows have yet to be deleted
        # The final state of each retired zone and copy, by key, until its lease is passed on.
        self.retired: dict[str, tuple[Checkpoint, StateCopy]] = {}
        self.parties_saved = Signal[[set[int]]]()
        self._changed = set[int]()  # characters whose presence rows have yet to be written
        self._ignore_lists = set[tuple[int, frozenset[str]]]()
        self._parties = set[int]()  # parties whose changes have yet to be written
        self._retired_rows: dict[int, Presence] = {}  # unwritten presences in retired zones
        self._arrived = SaveJournal[int, None]()  # characters loaded from their rows
        self._renewed: dict[str, int] = {}  # by zone: the serial that its lease should have
        self._handed_at = 0  # the last save that passed a character or zone to another process
        # Asks for a save that rewrites every presence. It is cleared by the first such save in
        # which no player is between a session and a handoff.
        self._has_all_present = False
        self._has_stale_locks = False

    def check_out(self, character: int, saved: SavedCharacter | None) -> Character | None:
        self._record_arrival(character)
        return super().check_out(character, saved)

    def retire(self, zone: ZoneInstance) -> None:
        """Keep the final state of a zone that has run its last tick here.

        Every save includes its checkpoint and snapshot, until its lease is passed on.
        """
        self.retired[zone.key] = self._take_checkpoint(zone)(), copy_state(zone)
        rows = filter(None, map(self._presence, self._changed))
        self._retired_rows = {row.character: row for row in rows if row.zone in self.retired}

    def forget(self, character: int) -> None:
        """Stop tracking a character whose session ended because its zone was retired."""
        self._set_aside_data.pop(character, None)
        self._leaving.pop(character).set()

    async def transfer_lease(self, zone: str, standby: int) -> None:
        """Pass a saved, retired zone's lease to a standby.

        If this fails, the zone is free to be claimed again. Shutdown cannot cancel it, since the
        last save would then still rely on that zone's lease.
        """
        await asyncio.shield(self._transfer_lease(zone, standby))

    async def _transfer_lease(self, zone: str, standby: int) -> None:
        async with self._saving:
            with suppress(StoreError):
                await self._thread.run_urgent(lambda: self.store.transfer_lease(zone, standby))
            self._retired_rows = {}
            keys = [each for each in self.retired if zone_in_key(each, self.store.claims) == zone]
            self.retired = {key: each for key, each in self.retired.items() if key not in keys}
            del self._renewed[zone], self.store.claims[zone]
            for character in self.backlog.refused:  # this zone's are stored in the zone's row
                if (saved := self.unsaved.get(character)) and saved.character.zone in keys:
                    del self.unsaved[character]
            self._handed_at, self.backlog.written = self.backlog.committed, SaveJournal()

    def on_session_opened(self, character: int, is_new: bool) -> None:
        """Queue the presence.

        Hurry for a new session, which other processes see only once saved.
        """
        self.left.discard(character)
        self._changed.add(character)
        if is_new:
            self.hurry()

    def on_transfer(self, character: int, has: Character) -> Character:
        self._changed.add(character)
        return super().on_transfer(character, has)

    def on_session_closed(self, character: int) -> None:
        self.left.add(character)
        self.hurry()

    def on_party_changed(self, character: int, party: int) -> None:
        self._changed.add(character)
        self._parties.add(party)
        self.hurry()

    async def hand_off(self, departure: PendingHandoff) -> None:
        """Hand off a character that has no session, and return once that is committed."""
        character = departure.presence.character
        self._record_arrival(character)
        self.departures[character] = departure
        self.unsaved.pop(character, None)
        self.expect_departure(character)
        self.hurry()
        await self._leaving[character].wait()

    async def _look_up(self, character: int) -> CharacterRow | None:
        """Read a character's row without queueing behind a save.

        That is safe because a save's data stays in `unsaved` until it is committed. But a new
        connection may be to a database that has rolled back, which only a save can detect.
        """
        text = await self._directory.character(character)
        if self._directory.reconnected_at < self.saved_at:
            return text
        await self.save_soon(LATE_SECONDS)
        return await self._directory.character(character)

    def _on_departure(self, character: int, saved: SavedCharacter) -> None:
        if not (departure := self.departures.get(character)):
            super()._on_departure(character, saved)
            return
        departure.saved = SavedCharacter(departure.on_the_way(saved.character), saved.aside)
        self.unsaved.pop(character, None)
        self.hurry()

    def _presence(self, character: int) -> Presence | None:
        if not (session := self._registry.get(character)):
            return None
        _, name, party, rank = self._registry.parties.here[character]
        zone = self._registry.get_host(session).name
        ignored = json.dumps(sorted(session.client.ignored))
        return Presence(
            character, session.key, name, zone, party, rank, session.digest, ignored=ignored
        )

    def _changed_ignore_lists(self) -> set[int]:
        """Return the characters whose lists have changed since the last call."""
        clients = (each.client for each in self._registry)
        lists = {(each.character, each.ignored) for each in clients if each.ignored}
        before, self._ignore_lists = self._ignore_lists, lists
        return {character for character, _ in lists ^ before}

    def _free_slots(self) -> dict[str, int]:
        """Return each zone's free player slots, or -1 while the process is draining."""
        is_open = not self._registry.is_draining
        rooms = {
            each.name: MAX_PLAYERS if each.zone.template.instance else max(each.free_slots, 0)
            for each in self._registry.hosts
        }
        return rooms if is_open else dict.fromkeys(rooms, -1)

    def _online_characters(self) -> set[int]:
        return {each.client.character for each in self._registry}

    def _record_arrival(self, character: int) -> None:
        if character not in self.unsaved:
            self._arrived.add(self.backlog.serial + 1, {character: None})

    def _add_retired(
        self, checkpoints: dict[str, Callable[[], Checkpoint]], frozen: dict[str, StateCopy]
    ) -> None:
        for name, (checkpoint, whole) in self.retired.items():
            checkpoints[name], frozen[name] = checkpoint.copy, whole

    def _rewind_to(self, serial: int) -> None:
        if serial < max(self._handed_at, self.backlog.written.forgotten, self._arrived.forgotten):
            raise outdated()
        # Others may have read what it wrote, and it may have read a write of theirs that is lost.
        records = self.backlog.records
        if serial < records.journal.forgotten or records.journal.since(serial) or records.locked:
            raise outdated()
        self.backlog.written.drop(key for key, each in self.departures.items() if each.saved)
        super()._rewind_to(serial)
        self._has_stale_locks = True
        self._renewed, everyone = dict.fromkeys(self._renewed, serial), self._online_characters()
        if not self.retired:  # a retired zone's players have no sessions, but have not left
            self.left |= self._arrived.since(serial).keys() - everyone - self.departures.keys()
            self._has_all_present = True

    async def _write(self, batch: Callable[[], SaveBatch]) -> SaveResult:
        handoffs, records = [], self.backlog.records
        for each in self.departures.values():
            if each.saved:
                each.serial = each.serial or self.backlog.serial
                handoffs.append(Handoff(each.saved, each.presence, each.ticket, each.serial))
        changed, parties, self._changed, self._parties = self._changed, self._parties, set(), set()
        changed |= self._changed_ignore_lists()
        changed.update(self._online_characters() if self._has_all_present else ())
        cluster_batch = ClusterBatch(
            self._free_slots() | dict.fromkeys(self.retired.keys() & self.store.claims, -1),
            [
                row
                for each in changed
                if (row := self._presence(each) or self._retired_rows.get(each))
            ],
            set(self.left),
            handoffs,
            max(self._renewed.values(), default=0),
            {key: each.serial for key, each in self._arrived.since(self.backlog.committed).items()},
            self._realm.zone_names,
            self._has_all_present and len(handoffs) == len(self.departures),
            {key: e.serial for key, e in records.journal.since(self.backlog.committed).items()},
            frozenset(records.locked),
            records.releasable(),
            self._realm.templates[0].renames.names(ZONES),
            self._has_stale_locks,
        )
        try:
            outcome = await self._thread.run_urgent(
                lambda: self.store.commit_with(batch(), cluster_batch)
            )
        except BaseException:
            self._changed |= changed
            self._parties |= parties
            raise
        self.left.difference_update(cluster_batch.left)
        records.locked -= cluster_batch.released
        records.asked -= cluster_batch.released
        self._has_stale_locks = False
        self._arrived.trim(self.backlog.serial)
        self._renewed = dict.fromkeys(cluster_batch.rooms, self.backlog.serial)
        self._has_all_present &= not cluster_batch.has_all_present
        for character in (each.presence.character for each in handoffs):
            if character in outcome.refused:
                self.unsaved[character] = outcome.refused[character].read()
            self._handed_at = self.backlog.serial
            self.backlog.written.drop([character])
            outcome.written.pop(character, None)
            self._leaving.pop(character).set()
            self.departures.pop(character).on_commit()
        if parties:
            self.parties_saved.emit(parties)
        return outcome
