"""Players in other processes: the database says where each is, and the bus reaches them."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from protocol.commands import BadRequest
from protocol.hello import fold_name
from server.cluster.autosave import ClusterAutosave
from server.cluster.bus import Bus
from server.common.deadlines import wait_until
from server.persistence.database.errors import StoreError
from server.persistence.database.worker import BatchedQuery
from server.persistence.shared.directory import ClusterDirectory
from server.persistence.shared.presences import Presence
from server.sessions.chat import MAX_LISTED, UNAVAILABLE, ChatService, RemotePlayers, WhoList
from server.sessions.registry import SessionRegistry
from server.zones.parties import PartyMember

ROSTER_SECONDS = 2.0  # between rereadings of all local parties, in case a notification was lost
RETRY_SECONDS = 0.1  # before looking again for a player who may be logging in or changing zone
TRIES = 10


class ClusterPlayers(RemotePlayers):
    may_have_players = True

    def __init__(
        self,
        registry: SessionRegistry,
        autosave: ClusterAutosave,
        directory: ClusterDirectory,
        bus: Bus,
    ) -> None:
        self._registry, self._parties, self._autosave = registry, registry.parties, autosave
        self._directory, self._bus = directory, bus
        self._changed, self._has_news = set[int](), asyncio.Event()
        self._roster_query = BatchedQuery(self._fetch_rosters)
        bus.handlers["parties"] = self._read_rosters
        autosave.parties_saved.connect(self._on_parties_saved)

    async def find(self, target: int | str) -> PartyMember | None:
        who = fold_name(target) if isinstance(target, str) else target
        if isinstance(who, str) and not who.isprintable():  # PostgreSQL would refuse a NUL
            return None
        with _store_errors_as_unavailable():
            if not (found := await self._directory.presence(who)):
                await asyncio.sleep(RETRY_SECONDS)
                found = await self._directory.presence(who)
        return _member(found) if found else None

    async def refresh_party(self, party: int) -> None:
        with suppress(StoreError):
            await self._roster_query.get(party)

    async def online(self, prefix: str) -> WhoList:
        with _store_errors_as_unavailable():
            return WhoList(*await self._directory.online(prefix, MAX_LISTED))

    async def deliver(
        self, characters: Sequence[int], event: Sequence[Any], group: str | None
    ) -> list[int]:
        delivered, waiting, has_failed = list[int](), list(characters), False
        for attempt in range(TRIES):
            await asyncio.sleep(RETRY_SECONDS if attempt else 0)
            with _store_errors_as_unavailable():
                found = await self._directory.residents(waiting)
            by_holder = defaultdict[int, list[int]](list)
            for presence, holder in found:
                if holder and (attempt < 2 or presence.applied is not None):
                    by_holder[holder].append(presence.character)
            asked = (
                self._bus.ask(key, "hear", each, event, group) for key, each in by_holder.items()
            )
            answers, waiting = await asyncio.gather(*asked, return_exceptions=True), []
            for wanted, answer in zip(by_holder.values(), answers, strict=True):
                if isinstance(answer, BaseException):
                    has_failed = True
                elif isinstance(answer, dict):
                    raise BadRequest(answer["reason"], answer["text"])
                else:
                    delivered += answer
                    waiting += set(wanted) - set(answer)
            if not waiting:
                break
        if has_failed:
            raise BadRequest(*UNAVAILABLE)
        return delivered

    async def sync_rosters(self) -> None:
        due = time.monotonic()
        while True:
            await wait_until(self._has_news, due)
            self._has_news.clear()
            changed, self._changed = self._changed, set()
            with suppress(StoreError):
                for holder, parties in (await self._fetch_rosters(changed)).items():
                    self._bus.notify(holder, "parties", sorted(parties))
            if time.monotonic() >= due:
                due = time.monotonic() + ROSTER_SECONDS
                await self._read_rosters(self._parties.local_parties())

    def _on_parties_saved(self, parties: set[int]) -> None:
        self._changed |= parties
        self._has_news.set()

    async def _read_rosters(self, parties: list[int]) -> None:
        with suppress(StoreError):
            await self._fetch_rosters(parties)

    async def _fetch_rosters(self, parties: Collection[int]) -> dict[int, set[int]]:
        """Read the parties' rosters.

        Return, for each other process, the parties with members there.
        """
        if not parties:
            return {}
        leaving = dict(self._autosave.departures)  # their rows may not show the handoff yet
        found = await self._directory.members(parties, self._registry.zone_names)
        everyone = {each.character: each for each, _ in found}
        everyone |= {c: each.presence for c, each in (leaving | self._autosave.departures).items()}
        rosters, holders = (
            defaultdict[int, list[PartyMember]](list),
            defaultdict[int, set[int]](set),
        )
        for presence in everyone.values():
            rosters[presence.party].append(_member(presence))
        for presence, holder in found:
            if holder and holder != self._directory.process:
                holders[holder].add(presence.party)
        self._parties.learn(dict(rosters), parties)
        return holders


async def receive_remote_chat(
    chat: ChatService, characters: list[int], event: list[Any], group: str | None
) -> list[int] | dict[str, str]:
    """Answer the bus request that another process's `ClusterPlayers.deliver` makes."""
    try:
        return chat.deliver_local(characters, event, group)
    except BadRequest as refusal:
        return {"reason": refusal.reason, "text": str(refusal)}


def _member(presence: Presence) -> PartyMember:
    return PartyMember(presence.character, presence.name, presence.party, presence.rank)


@contextmanager
def _store_errors_as_unavailable() -> Iterator[None]:
    try:
        yield
    except StoreError:
        raise BadRequest(*UNAVAILABLE) from None
