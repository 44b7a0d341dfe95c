"""Admin commands in a cluster. Any process takes a command and routes it to those concerned.

Processes reach each other over the bus, so only `save`, `spawn` and `reload` need the database.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from protocol.commands import Name
from protocol.hello import fold_name
from server.app.admin_commands import AdminCommands, Result, Seconds
from server.auth.bans import SanctionList
from server.cluster.autosave import ClusterAutosave
from server.cluster.bus import Bus, UnreachableError
from server.cluster.peers import NodeStatus, PeerNodes
from server.cluster.standbys import Standbys
from server.loop.tick_loop import TickLoop
from server.persistence.database.errors import StoreError
from server.persistence.queries.sanctions import Sanction, SanctionChange, latest_changes
from server.persistence.shared.directory import ClusterDirectory, NodeInfo
from server.sessions.login import LoginService
from server.sim.data.instances import zone_in_key
from world.parsing.diagnostics import unknown_name

ANSWER_SECONDS = {"reload": 590, "explain": 70}
USUAL_SECONDS = 30
SANCTIONS = "ban", "unban", "mute", "unmute"

AdminReply = tuple[str, Any]
Statuses = list[tuple[NodeInfo, NodeStatus | None]]

# The commands that go to every process, each with the function that merges their results.
_BROADCAST_MERGERS: dict[str, Callable[[list[Result]], Result]] = {
    "who": lambda results: {"players": [each for r in results for each in r["players"]]},
    "instances": lambda results: {"instances": [each for r in results for each in r["instances"]]},
    "announce": lambda results: {"told": sum(each["told"] for each in results)},
    "save": lambda results: {"saved": max(each["saved"] for each in results)},
    "reload": lambda results: {
        "warnings": list(dict.fromkeys(each for r in results for each in r["warnings"])),
        "tick": max(each["tick"] for each in results),
    },
}


class ClusterAdminCommands(AdminCommands):
    def __init__(
        self,
        tick_loop: TickLoop,
        logins: LoginService,
        autosave: ClusterAutosave,
        stopping: asyncio.Event,
        standbys: Standbys,
        directory: ClusterDirectory,
        peers: PeerNodes,
        bus: Bus,
    ) -> None:
        super().__init__(tick_loop, logins, autosave, stopping)
        self._standbys, self._directory, self._peers, self._bus = standbys, directory, peers, bus
        bus.handlers |= {"admin": self._answer_here, "sanction": self._on_sanction}

    async def read_sanctions(self) -> None:
        """Reload the sanctions, in case another process changed them and could not tell this
        one.
        """
        with suppress(StoreError, TimeoutError):
            async with asyncio.timeout(self._peers.lookup_seconds):
                stored = await self._autosave.ask(self._autosave.store.sanction_changes)
            latest = latest_changes([*stored, *self._autosave.backlog.recent_sanction_changes()])
            known = SanctionList([each.sanction for each in latest.values()])
            if set(known.active()) != set(self._logins.sanctions.active()):
                self._logins.sanctions = known
                self._logins.kick_banned()

    async def zones(self) -> Result:
        with suppress(StoreError, TimeoutError):
            async with asyncio.timeout(self._peers.lookup_seconds):
                return await self._zones_from_database()
        return await self._zones_from_peers()

    async def _zones_from_database(self) -> Result:
        names, processes = self._tick_loop.realm.zone_names, await self._peers.refresh()
        leases, rows = await self._directory.leases(names), []
        players = await self._directory.census()
        for name in names:
            lease = leases.get(name)
            holder = lease.holder if lease and lease.seconds_left > 0 else None
            rows.append(
                {
                    "zone": name,
                    "players": players.get(name, 0),
                    "up": bool(lease and lease.is_up),
                    "holder": lease.url if lease and holder else None,
                    "epoch": lease and lease.epoch,
                    "standbys": [p.url for p in processes if name in p.zones and p.id != holder],
                }
            )
        return {"zones": rows}

    async def _zones_from_peers(self) -> Result:
        statuses, rows = await self._peers.statuses(), []
        for name in self._tick_loop.realm.zone_names:
            holder, status = _find_holder(name, statuses) or (None, None)
            epoch, players = status.zones[name] if status else (None, 0)
            rows.append(
                {
                    "zone": name,
                    "players": players,
                    "up": False,  # nobody can enter a zone without the database
                    "holder": holder and holder.url,
                    "epoch": epoch,
                    "standbys": [
                        p.url for p, s in statuses if s and name in p.zones and p != holder
                    ],
                }
            )
        return {"zones": rows, "unreached": [each.url for each, status in statuses if not status]}

    async def drain(self, seconds: Seconds = 0, zone: Name | None = None) -> Result:
        """Drain this process. If every zone has a standby, stop at once with no announcement."""
        standbys = await self._standbys.by_zone()
        if zone and (
            uncovered := [name for name in standbys if name != zone and not standbys[name]]
        ):
            raise ValueError(
                f"the process that runs {zone} also runs {', '.join(uncovered)}, which would be "
                "down. Start a standby; or give `drain` to that process, with no --zone"
            )
        if not all(standbys.values()):
            return await super().drain(seconds, zone)
        for name, candidates in standbys.items():
            if not await self._standbys.any_answers(candidates):
                raise ValueError(f"no standby for {name} answers; see to {candidates[0].url}")
        zones, unsaved = list(standbys), await self._try_saving() if standbys else {}
        self._draining.append(asyncio.create_task(self._stop_by(0)))
        players = len([*self._logins.registry])
        return {"players": players, "seconds": 0, "handed_over": zones} | unsaved

    async def _answer(self, name: str, arguments: list[Any]) -> AdminReply:
        options = arguments[0] if len(arguments) == 1 and isinstance(arguments[0], dict) else {}
        try:
            if name in _BROADCAST_MERGERS:
                return await self._broadcast(name, arguments)
            if zone := self._target_zone(name, options):
                return await self._route_to_zone(zone, name, arguments)
            player = options.get("mob" if name == "explain" else "name")
            if isinstance(player, str):
                return await self._route_by_player(fold_name(player), name, arguments)
            return await self._answer_here(name, arguments)
        except ValueError as error:
            return "failed", str(error)

    async def _answer_here(self, name: str, arguments: list[Any]) -> AdminReply:
        if name in (*SANCTIONS, "sanctions"):
            await self.read_sanctions()
        return await super()._answer(name, arguments)

    async def _publish_sanction(self, change: SanctionChange) -> Result:
        """Send a sanction change to the other processes, and store it.

        A process that is not reached reads the change from the database once it is saved.
        """
        processes = [each for each in await self._peers.all() if each.id != self._directory.process]
        requests = (self._bus.ask(each.id, "sanction", *change) for each in processes)
        answers = zip(
            processes, await asyncio.gather(*requests, return_exceptions=True), strict=True
        )
        unreached = [each.url for each, answer in answers if isinstance(answer, BaseException)]
        unsaved = await self._try_saving()
        return unsaved and unsaved | {"unreached": unreached}

    async def _on_sanction(self, fields: list[Any], made_at: float) -> None:
        """Apply another process's sanction change, and store it in case that process cannot."""
        if self._autosave.backlog.add_sanction_change(
            change := SanctionChange(Sanction(*fields), made_at)
        ):
            self._enforce(change.sanction)

    def _target_zone(self, name: str, options: dict[str, Any]) -> str | None:
        zone, names = options.get("zone"), self._tick_loop.realm.zone_names
        zone = zone_in_key(zone, names) if isinstance(zone, str) else None
        if zone is not None and zone not in names:
            raise ValueError(unknown_name("zone", zone, names))
        return zone or (names[0] if name == "spawn" else None)

    async def _broadcast(self, name: str, arguments: list[Any]) -> AdminReply:
        """Run a command on every process. The merged result lists those that were not reached."""
        processes = await self._peers.all()
        asked = (self._ask(each.id, name, arguments) for each in processes)
        answers = list(zip(processes, await asyncio.gather(*asked), strict=True))
        failures = {p.url: answer[1] for p, answer in answers if answer and answer[0] != "done"}
        if len(set(failures.values())) == 1 and len(failures) == len(answers):
            return "failed", failures.popitem()[1]
        if failures:
            return "failed", "\n".join(f"{url}: {text}" for url, text in failures.items())
        if not (results := [answer[1] for _, answer in answers if answer]):
            return "failed", "no process can be reached"
        unreached = [process.url for process, answer in answers if not answer]
        return "done", _BROADCAST_MERGERS[name](results) | {"unreached": unreached}

    async def _route_by_player(self, player: str, name: str, arguments: list[Any]) -> AdminReply:
        """Run a command on the player's process, which alone knows the player's address.

        The subject of `explain` may be a mob instead, so it then tries every zone.
        """
        statuses = await self._peers.statuses(player)
        own = next((each for each, status in statuses if status and status.has_player), None)
        if own and (answer := await self._ask(own.id, name, arguments)):
            return answer
        if name == "explain":
            return await self._route_to_any(statuses, name, arguments)
        if name == "kick" and (unreached := [p for p, s in statuses if not s or p == own]):
            raise ValueError(self._not_reached(f"may have {player!r}", unreached))
        return await self._answer_here(name, arguments)

    async def _route_to_any(
        self, statuses: Statuses, name: str, arguments: list[Any]
    ) -> AdminReply:
        """Try a command on each zone's process in turn, until it succeeds."""
        answer: AdminReply = "failed", "no zone can be reached"
        holders = (_find_holder(each, statuses) for each in self._tick_loop.realm.zone_names)
        for holder in dict.fromkeys(each[0].id for each in holders if each):
            answer = await self._ask(holder, name, arguments) or answer
            if answer[0] == "done":
                break
        return answer

    async def _route_to_zone(self, zone: str, name: str, arguments: list[Any]) -> AdminReply:
        holder = _find_holder(zone, statuses := await self._peers.statuses())
        if holder and (answer := await self._ask(holder[0].id, name, arguments)):
            return answer
        unreached = [holder[0]] if holder else [p for p, s in statuses if not s and zone in p.zones]
        raise ValueError(self._not_reached(f"runs {zone}", unreached))

    def _not_reached(self, what: str, processes: list[NodeInfo]) -> str:
        if not processes:
            return f"no process {what}"
        cause = "" if self._bus.is_connected else ", as NATS is away"
        urls = ", ".join(each.url for each in processes)
        return f"the process that {what} cannot be reached{cause}: {urls}"

    async def _ask(self, process: int, name: str, arguments: list[Any]) -> AdminReply | None:
        """Run a command on one process, or return None if it is unreachable.

        A ping goes first, to avoid the command's long timeout on a frozen process.
        """
        try:
            await self._bus.ask(process, "ping")
            seconds = ANSWER_SECONDS.get(name, USUAL_SECONDS)
            outcome, result = await self._bus.ask(
                process, "admin", name, arguments, seconds=seconds
            )
        except UnreachableError:
            return None
        return outcome, result


def _find_holder(zone: str, statuses: Statuses) -> tuple[NodeInfo, NodeStatus] | None:
    """Return the process with the zone's highest epoch. An earlier holder may still claim it."""
    running = [(each, status) for each, status in statuses if status and zone in status.zones]
    return max(running, key=lambda pair: pair[1].zones[zone][0], default=None)
