"""Saving, for one of several processes.

Each save renews its leases, and carries the handoffs since the last. So a character changes its
owner in the same transaction as the checkpoint that it is first missing from.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from server.metrics import Metrics
from server.step.realm import Realm
from server.storage.keeper import Keeper
from server.storage.sharing.residents import Resident
from server.storage.sharing.store import Handoff, Roll, SharedStore
from server.storage.sharing.tickets import Ticket
from server.storage.store import Batch, Saved


@dataclass
class Departure:
    resident: Resident  # as it will be in its next zone
    at: tuple[float, float] | None
    ticket: Ticket
    on_commit: Callable[[], None]
    saved: Saved | None = None  # from the tick in which it leaves
    serial: int = 0


class SharedKeeper(Keeper):
    store: SharedStore

    def __init__(self, store: SharedStore, realm: Realm, metrics: Metrics) -> None:
        super().__init__(store, realm, metrics)
        self.departures: dict[int, Departure] = {}  # by character, until each is committed
        self.left = set[int]()  # those whose rows as residents have yet to be deleted
        self.seated: Callable[[], dict[int, Resident]] = dict
        self.rooms: Callable[[], dict[str, int]] = dict
        self.on_parties_saved: Callable[[set[int]], None] = lambda parties: None
        self._written: dict[int, Resident] = {}
        self._parties = set[int]()  # that have changed since the last save
        self._serial = 0

    def hurry(self) -> None:
        self._hurry.set()

    def note_login(self, character: int) -> None:
        self.left.discard(character)
        self.hurry()

    def note_vacated(self, character: int) -> None:
        self.left.add(character)
        if character not in self._leaving:  # a guest, who takes all with it
            self._asides.pop(character, None)
        self.hurry()

    def note_party(self, party: int) -> None:
        self._parties.add(party)
        self.hurry()

    def _note_departure(self, character: int, saved: Saved) -> None:
        if not (departure := self.departures.get(character)):
            super()._note_departure(character, saved)
            return
        has = replace(saved.character, zone=departure.resident.zone, at=departure.at)
        departure.saved = Saved(has, saved.aside)
        self.unsaved.pop(character, None)
        self.hurry()

    async def _write(self, batch: Callable[[], Batch]) -> None:
        self._serial += 1
        handoffs = []
        for each in self.departures.values():
            if each.saved:
                each.serial = each.serial or self._serial
                handoffs.append(Handoff(each.saved, each.resident, each.ticket, each.serial))
        # Until this is known to be committed, nothing is known of those rows.
        seated, written, self._written = self.seated(), self._written, {}
        changed = [each for character, each in seated.items() if written.get(character) != each]
        roll = Roll(self._serial, self.rooms(), changed, set(self.left), handoffs)
        parties, self._parties = self._parties, set()
        await self._thread.urgently(lambda: self.store.commit_with(batch(), roll))
        self._written = seated
        self.left.difference_update(roll.left)
        for character in (each.resident.character for each in handoffs):
            self._leaving.pop(character).set()
            self.departures.pop(character).on_commit()
        if parties:
            self.on_parties_saved(parties)
