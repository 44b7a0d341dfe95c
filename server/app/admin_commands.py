"""The operator's commands. Each uses its own websocket at `/admin`, which needs the admin token.

A request is `[name, {arguments}]`. Its answer is `["done", result]` or `["failed", text]`.
"""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from ipaddress import ip_network
from itertools import count
from typing import Annotated, Any

from pydantic import ConfigDict, Field, ValidationError, validate_call
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from protocol.commands import Coordinate, Name, Text
from protocol.hello import check_name, fold_name, is_printable
from protocol.wire import ProtocolError, decode, encode
from server.auth.bans import BAN, BY_ADDRESS, MUTE
from server.loop.tick_loop import TickLoop
from server.net.admission import subscriber_network
from server.net.connection import Connection
from server.persistence.autosave import Autosave
from server.persistence.queries.accounts import Account
from server.persistence.queries.sanctions import Sanction, SanctionChange
from server.persistence.store import StoreError
from server.sessions.login import LoginService
from server.sessions.session import Session
from server.sim.data.inputs import GmSpawn
from server.sim.queries.entity_lookup import explain_entity, find_entity, handle_at_row
from world.core.outcomes import Outcome
from world.parsing.diagnostics import unknown_name

REQUEST_SECONDS = 10
SENDING_SECONDS = 120  # for an answer, which may list every player
SAVE_SECONDS = 20  # how long `save` waits for the database
PROBE_SECONDS = 2  # how long any other command waits for it
MAX_SPAWNED = 1000
COMMANDS = (
    *("who", "kick", "ban", "unban", "mute", "unmute", "sanctions"),
    *("announce", "spawn", "reload", "explain", "save", "drain"),
    *("zones", "instances", "reset_instance"),
    *("add_account", "reset_password", "delete_account"),
)

Minutes = Annotated[float, Field(gt=0, le=100 * 366 * 24 * 60)] | None
Seconds = Annotated[float, Field(ge=0, le=3600)]
Result = dict[str, Any]

log = logging.getLogger("teem")


class AdminCommands:
    def __init__(
        self, tick_loop: TickLoop, logins: LoginService, autosave: Autosave, stopping: asyncio.Event
    ) -> None:
        self._tick_loop, self._logins, self._autosave, self._stopping = (
            tick_loop,
            logins,
            autosave,
            stopping,
        )
        self._sequences, self._draining = count(), list[asyncio.Task[None]]()

    async def handle_connection(self, connection: Connection) -> None:
        requests = asyncio.Queue[list[Any]]()
        connection.listen(
            lambda data: requests.put_nowait(decode(data)) if requests.empty() else None
        )
        try:
            name, *arguments = await asyncio.wait_for(requests.get(), REQUEST_SECONDS)
        except TimeoutError:
            connection.end("no_hello", f"send a request within {REQUEST_SECONDS} s")
            return
        facts = {"event": "admin", "command": name[:20], "address": str(connection.peer.address)}
        log.info("admin: %r %.300r", name[:20], arguments, extra=facts)
        answer = encode(*await self._answer(name, arguments))
        with suppress(ConnectionClosed, TimeoutError):  # `end` would truncate a long answer
            await asyncio.wait_for(connection.send(answer), SENDING_SECONDS)
        connection.end("done", "", CloseCode.NORMAL_CLOSURE)

    async def _answer(self, name: str, arguments: list[Any]) -> tuple[str, object]:
        if name not in COMMANDS:
            return "failed", unknown_name("command", name[:20], COMMANDS)
        checked = validate_call(config=ConfigDict(allow_inf_nan=False))
        command: Callable[..., Awaitable[Result]] = checked(getattr(self, name))
        try:
            return "done", await command(**dict(*arguments))
        except ValidationError as error:
            first = error.errors()[0]
            return "failed", f"{first['loc'][0]}: {first['msg']}"
        except (TypeError, ValueError, ProtocolError, StoreError) as error:
            return "failed", str(error)

    async def who(self) -> Result:
        return {"players": [self._describe_session(each) for each in self._logins.registry]}

    async def kick(self, name: Name, reason: Text | None = None) -> Result:
        self._logins.sessions.close(
            self._find_session(name), "kicked", reason or "you have been kicked"
        )
        return {"kicked": name}

    async def ban(
        self, name: Name, minutes: Minutes = None, reason: Text | None = None, address: bool = False
    ) -> Result:
        sort, target = self._target(BAN, name, address)
        return await self._add_sanction(sort, target, minutes, reason)

    async def unban(self, name: Name, address: bool = False) -> Result:
        return await self._remove_sanction(*self._target(BAN, name, address))

    async def mute(
        self, name: Name, minutes: Minutes = None, reason: Text | None = None, address: bool = False
    ) -> Result:
        return await self._add_sanction(*self._target(MUTE, name, address), minutes, reason)

    async def unmute(self, name: Name, address: bool = False) -> Result:
        return await self._remove_sanction(*self._target(MUTE, name, address))

    async def sanctions(self) -> Result:
        return {"sanctions": [each._asdict() for each in self._logins.sanctions.active()]}

    async def add_account(self, name: Name) -> Result:
        """Create an account, which may have a staff name.

        It has no password until its recovery code is used.
        """
        async with self._logins.names.reserve(check_name(name), for_staff=True):
            account, code = await self._logins.accounts.add(name, None)
        return {"name": account.name, "recovery_code": code}

    async def reset_password(self, name: Name) -> Result:
        if (account := await self._account(name)).subject:
            raise ValueError(f"{account.name} logs in by your own login, and has no password here")
        account, code = await self._logins.accounts.set_password(account, "")
        await self._logins.end_stale_sessions()
        return {"name": account.name, "recovery_code": code}

    async def delete_account(self, name: Name) -> Result:
        await self._logins.accounts.delete(account := await self._account(name))
        await self._logins.end_stale_sessions()
        return {"deleted": account.name}

    async def announce(self, text: Text) -> Result:
        """Send a message to every player.

        While the loop is halted no frame is due, so the message goes in a frame of its own.
        """
        event = "said", 0, text, "announce", None
        for host in self._tick_loop.hosts:
            frame = encode("delta", host.zone.tick, [], [], [], [event], [])
            for client in list(host.clients.values()):
                if self._tick_loop.is_halted and not client.wants_view:
                    client.send(frame)
                else:
                    host.send_event(client.character, *event)
        return {"told": sum(len(host.clients) for host in self._tick_loop.hosts)}

    async def spawn(
        self,
        mob: Name,
        x: Coordinate,
        y: Coordinate,
        count: Annotated[int, Field(ge=1, le=MAX_SPAWNED)] = 1,
        zone: Name | None = None,
    ) -> Result:
        realm, sequence = self._tick_loop.realm, next(self._sequences)
        if mob not in realm.spec.mobs:
            raise ValueError(unknown_name("mob", mob, realm.spec.mobs))
        index = self._zone_index(zone or realm.zone_names[0])
        if (found := realm.zones[index]).template.is_private and not found.copy:
            raise ValueError(f"name a copy of {found.key}, as `instances` lists them")
        left, top, right, bottom = realm.zones[index].template.map.bounds
        if not (left <= x <= right and top <= y <= bottom):
            raise ValueError(
                f"that is off the map, which is from {left:g}, {top:g} to {right:g}, {bottom:g}"
            )
        if self._tick_loop.is_halted:
            raise ValueError("the zone is paused until the database is back")
        (host := self._tick_loop.hosts[index]).add_input(GmSpawn(sequence, mob, count, x, y))
        answers = (await self._tick_loop.next_reports())[host.zone.key].answers
        if (0, sequence, Outcome.NO_ROOM) in answers:
            raise ValueError(
                "that is past the zone's `max_summons`, or larger than any of its size classes"
            )
        return {"spawned": count, "mob": mob, "zone": host.zone.key}

    async def reload(self) -> Result:
        return {
            "warnings": await self._tick_loop.reload_from_files(),
            "tick": self._tick_loop.realm.tick,
        }

    async def explain(
        self, mob: Name, seconds: Annotated[float, Field(ge=0, le=60)] = 0, zone: Name | None = None
    ) -> Result:
        """Trace a mob's decisions for `seconds`, and return the explanation.

        A mob records a trace only while it is watched.
        """
        zones = self._tick_loop.realm
        if zone is None:
            index, row = find_entity(zones.zones, mob)
        else:
            index = self._zone_index(zone)
            _, row = find_entity([zones.zones[index]], mob)
        host, handle, viewer = (
            self._tick_loop.hosts[index],
            handle_at_row(zones.zones[index], row),
            object(),
        )
        host.zone.tracer.watch(row, viewer)
        try:
            await asyncio.sleep(seconds)
            explanation = explain_entity(host.zone, handle)
        finally:
            host.zone.tracer.forget(handle, viewer)
        return {"text": str(explanation), **explanation.as_dict()}

    async def save(self) -> Result:
        tick = self._tick_loop.realm.tick
        await self._autosave.save_soon(SAVE_SECONDS, every_zone=True)
        return {"saved": tick}

    async def zones(self) -> Result:
        hosts = self._tick_loop.hosts
        players = Counter(each.name for each in hosts for _ in each.clients)
        names = self._logins.registry.zone_names
        return {"zones": [{"zone": name, "players": players[name]} for name in names]}

    async def instances(self) -> Result:
        rate = self._tick_loop.realm.spec.tick_rate
        rows = [
            {
                "zone": zone.key,
                "players": [each.name for each in zone.players.values()],
                "mobs": int(zone.tables.counters.mobs),
                "empty_for": zone.copy.empty_ticks // rate,
            }
            for zone in self._tick_loop.realm.zones
            if zone.copy
        ]
        return {"instances": rows}

    async def reset_instance(self, zone: Name) -> Result:
        found = self._tick_loop.realm.zones[self._zone_index(zone)]
        if not found.copy:
            raise ValueError(f"{zone!r} is not a copy; `instances` lists the copies")
        found.copy.is_reset = True
        return {"reset": zone, "players": len(found.players)}

    async def drain(self, seconds: Seconds = 0, zone: Name | None = None) -> Result:
        """Refuse new logins, and stop once no session is left or `seconds` have passed.

        Sessions that may still resume count too. The server does not stop while it cannot save.
        """
        if zone is not None:
            self._zone_index(zone)
        self._logins.registry.is_draining = True
        await self.announce(
            f"The server stops in {seconds:g} s." if seconds else "The server is stopping."
        )
        result = {"players": len([*self._logins.registry]), "seconds": seconds}
        deadline, result = time.monotonic() + seconds, result | await self._try_saving()
        self._draining.append(asyncio.create_task(self._stop_by(deadline)))
        return result

    async def _stop_by(self, deadline: float) -> None:
        if self._tick_loop.hosts:
            await self._tick_loop.next_reports()
        while time.monotonic() < deadline and any(self._logins.registry):
            await self._tick_loop.next_reports()
        while self._tick_loop.hosts and await self._try_saving():
            pass  # each attempt waits for the next autosave
        self._stopping.set()

    async def _try_saving(self) -> Result:
        """Try to save, and return the fields to add to a command's result: none on success."""
        try:
            await self._autosave.save_soon(PROBE_SECONDS)
        except StoreError as error:
            return {"unsaved": str(error)}
        return {}

    def _zone_index(self, zone: str) -> int:
        names = [each.zone.key for each in self._tick_loop.hosts]
        if zone not in names:
            raise ValueError(unknown_name("zone", zone, names))
        return names.index(zone)

    async def _account(self, name: str) -> Account:
        if not (account := await self._logins.accounts.find_by_name(key := _name_key(name))):
            raise ValueError(f"no account has the name {name!r}")
        if fold_name(account.name) != key:
            raise ValueError(f"{name!r} is a character of the account {account.name!r}")
        return account

    def _find_session(self, name: str) -> Session:
        if not (session := self._logins.registry.by_name(fold_name(name))):
            raise ValueError(f"nobody named {name!r} is playing")
        return session

    def _target(self, sort: str, name: str, is_address: bool) -> tuple[str, str]:
        """Return a sanction's sort and target.

        An address may be given as a network, or as the name of a player who is connected from it.
        """
        try:
            network = ip_network(name, strict=False)
        except ValueError:
            if not is_address:
                return sort, _name_key(name)
            if not (connection := self._find_session(name).connection):
                raise ValueError(f"{name!r} has no connection just now") from None
            return BY_ADDRESS[sort], str(subscriber_network(connection.peer.address))
        if not is_address:
            key = _name_key(name)
            if self._logins.registry.by_name(key) or self._logins.sanctions.find(sort, key):
                return sort, key
            raise ValueError(f"{name!r} looks like an address; if it is one, add --address")
        return BY_ADDRESS[sort], str(
            network if "/" in name else subscriber_network(network.network_address)
        )

    async def _add_sanction(
        self, sort: str, target: str, minutes: float | None, reason: str | None
    ) -> Result:
        sanction = Sanction(sort, target, minutes and time.time() + 60 * minutes, reason or "")
        change = self._autosave.backlog.add_sanction(sanction)
        self._enforce(sanction)
        result = sanction._asdict() | await self._publish_sanction(change)
        is_by_name = sort in (BAN, MUTE) and "unsaved" not in result
        for key in await self._other_characters(target) if is_by_name else ():
            change = self._autosave.backlog.add_sanction(other := sanction._replace(target=key))
            self._enforce(other)
            result |= await self._publish_sanction(change)
        return result

    async def _other_characters(self, key: str) -> list[str]:
        """Return the folded names of the other characters of the account that has this one."""
        accounts = self._logins.accounts
        named = await accounts.find_character(key)
        own = await accounts.characters_of(named) if named else []
        return [fold_name(each.name) for each in own if each != named]

    def _enforce(self, sanction: Sanction) -> None:
        self._logins.sanctions.put(sanction)
        self._logins.kick_banned()

    async def _publish_sanction(self, change: SanctionChange) -> Result:
        """Store a sanction change, and return the fields to add to the command's result."""
        return await self._try_saving()

    async def _remove_sanction(self, sort: str, target: str) -> Result:
        if not self._logins.sanctions.find(sort, target):
            raise ValueError(f"{target!r} is not {'muted' if sort.startswith(MUTE) else 'banned'}")
        result = await self._add_sanction(sort, target, -1, None)
        return {"lifted": target} | {k: v for k, v in result.items() if k not in Sanction._fields}

    def _describe_session(self, session: Session) -> Result:
        zone, character = self._logins.registry.get_host(session).zone, session.client.character
        body = (
            zone.tables.bodies[zone.players[character].row] if character in zone.players else None
        )
        return {
            "name": session.name,
            "id": character,
            "account": session.has_account,
            "address": session.connection and str(session.connection.peer.address),
            "zone": zone.key,
            "at": None if body is None else [round(float(body.x), 2), round(float(body.y), 2)],
            "muted": bool(
                self._logins.sanctions.find_for_player(MUTE, session.key, session.address)
            ),
        }


def _name_key(name: str) -> str:
    if not (is_printable(name) and fold_name(name)):
        raise ValueError(f"no player can have the name {name!r}")
    return fold_name(name)
