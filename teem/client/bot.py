"""`Bot`, a headless client."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from copy import deepcopy
from dataclasses import fields
from itertools import count
from typing import Any, Literal, Self, TypeVar

import msgpack
from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed
from websockets.protocol import State

from protocol.areas import Area, AreaList
from protocol.collections import apply_collections
from protocol.events import EVENTS, ClientEvent, Message
from protocol.prediction import Prediction
from protocol.private_state import Answer, Dialogue, Single, Trade
from protocol.replica import Entity, Replica
from protocol.wall_collision import WallCollider
from protocol.websocket_frames import frame_size
from protocol.wire import encode
from teem.client.account import BotAccountCommands
from teem.client.errors import Disconnected, Refused
from teem.client.login import JOIN_SECONDS, ClientLogin, close_reason, encode_command
from teem.client.pilot import Pilot

MAX_EVENTS = 1000
CLOCK_SAMPLES = 5
RECONNECT_SECONDS = 30
SILENCE_SECONDS = 3  # in a cluster, a bot reconnects after one to two such periods of silence

Value = TypeVar("Value")

# The server leaves these out before a new connection's first view, if they are empty.
_EMPTY_PRIVATE_STATE: dict[str, Any] = {
    "singles": [],
    "bound": {},
    "ignored": [],
    "dialogue": None,
    "trade": None,
}
_EVENT_SIZES = {name: len(fields(event)) for name, event in EVENTS.items()}


class Bot(BotAccountCommands):
    """A headless client that controls one player. Create one with `Bot.connect`.

    A gameplay command returns an `Answer`, the tick at which it was applied, or raises `Refused`.
    """

    _replica_type = Replica
    _connection_type = ClientConnection

    def __init__(self, connection: ClientConnection, welcome: dict[str, Any]) -> None:
        self.id: int = welcome["id"]
        self.zone: str = welcome["zone"]["name"]
        self.zone_id: int = welcome["zone"]["id"]
        self.zone_copy: int | None = welcome["zone"].get("copy")
        self.tick_rate: int = welcome["tick_rate"]
        self.map: dict[str, Any] = {}  # "bounds", "ground"; perhaps "doors", "terrain", "portals"
        self.doors: dict[str, bool] = {}  # door name -> whether it is open
        self.inventory: dict[str, int] = {}
        self.bound: dict[str, int] = {}  # how many of each item are soulbound
        self.singles: dict[int, Single] = {}  # the bot's item instances, by id
        self.dialogue, self.trading = None, None
        self.welcome = welcome  # the latest welcome message
        self.party: dict[int, str] = {}  # member names by id, the leader first
        self.quests: dict[str, dict[str, Any]] = {}  # the quest log, by name
        self.quest_markers: dict[str, str] = {}  # by the name of a kind of mob
        self.ignored: list[str] = []  # players' names
        self.events: deque[ClientEvent] = deque(maxlen=MAX_EVENTS)  # oldest first
        self.checksums = 0  # verified so far
        self.desyncs = 0
        self.bytes_received = 0
        self.frames = 0  # received so far, one for each tick
        self.reconnections = 0
        self.crossings = 0  # zone transfers so far
        self._connection = connection
        self._replica = self._replica_type(welcome)
        self._areas = AreaList()
        self._collections: dict[str, dict[str, Any]] = {"own": {}, "zone": {}}
        self._sequences = count(1)
        self._answers: dict[int, asyncio.Future[Any]] = {}
        self._unanswered: dict[int, bytes] = {}  # by sequence number; resent after a reconnect
        self._token: str | None = welcome.get("resume")
        self._needs_clock, self._is_leaving = True, False
        self._next_zone: dict[str, Any] | None = None  # the zone that the next frame belongs to
        self._watchers: dict[asyncio.Future[Any], Callable[[], object]] = {}
        self._ended: Disconnected | None = None
        self._close_reason: Disconnected | None = None  # as sent on the current connection
        self._redirect: dict[str, Any] | None = None  # where that close message redirects the bot
        self._unconfirmed: dict[str, Any] = {}  # private state that a new connection has not sent
        self._pace = 1.0
        self._speed: float | None = None  # on plain ground; sent only for maps with terrain
        self._tick_zero = 0.0  # the time of tick 0, on the monotonic clock

    @classmethod
    @asynccontextmanager
    async def connect(
        cls,
        url: str,
        name: str,
        password: str | None = None,
        *,
        character: str | None = None,
        player_class: str | None = None,
        reconnect: float = RECONNECT_SECONDS,
        mode: Literal["log_in", "sign_up"] | None = None,
        recovery_code: str | None = None,
        jwt: str | None = None,
        admin_token: str | None = None,
    ) -> AsyncIterator[Self]:
        """Join the game as `name`, and leave when the `async with` block ends.

        A `password` logs in to the account, or creates it; `mode` allows only one of the two. With
        a `recovery_code`, `password` becomes the account's new password. `character` picks one of
        the account's characters, and `player_class` is the class for a new one.

        If the connection drops, the bot tries to reconnect for `reconnect` seconds. The server's
        `admin_token` lifts the per-address limits. It is found automatically for a server on this
        machine.
        """
        if (mode or recovery_code) and not (password or jwt):
            raise ValueError("`mode` and `recovery_code` need a `password`")
        login = ClientLogin(url, cls._connection_type, name, password, reconnect, admin_token)
        login.mode = "recover" if recovery_code else mode
        login.recovery_code, login.jwt = recovery_code, jwt
        login.character, login.class_name = character, player_class
        bot = cls(*await login.join())
        bot._login = login
        reader = asyncio.create_task(bot._run(login))
        try:
            await bot.until(lambda: bot.id in bot.entities, JOIN_SECONDS)
            yield bot
        finally:
            bot._is_leaving, was_open = True, bot._connection.state is State.OPEN
            await bot._connection.close()
            if not was_open:
                reader.cancel()
            await asyncio.wait([reader])
            if not reader.cancelled():
                reader.result()

    @property
    def tick(self) -> int:
        """The tick of the latest frame."""
        return self._replica.tick

    @property
    def entities(self) -> Mapping[int, Entity]:
        """The players, mobs and item piles in view, by id. This bot is included."""
        return self._replica.partition()[0]

    @property
    def projectiles(self) -> Mapping[int, Entity]:
        """The projectiles in view, by id."""
        return self._replica.partition()[1]

    @property
    def areas(self) -> list[Area]:
        """The areas of effect in view: the warnings of casts, and the areas on the ground."""
        return self._areas.at(self.tick)

    @property
    def me(self) -> Entity:
        """The bot's own entity."""
        return self._replica.entities[self.id]

    @property
    def speed(self) -> float:
        """The bot's speed on plain ground. `me.speed` includes the effect of terrain."""
        return self._speed or self.me.speed

    @property
    def vars(self) -> Mapping[str, Any]:
        """The bot's own variables and stats, limited to those that are replicated to it."""
        return self.me.vars | own if (own := self._collections["own"]) else self.me.vars

    @property
    def zone_vars(self) -> Mapping[str, Any]:
        """The zone's variables, limited to those that are replicated to this bot."""
        return self._replica.zone_vars | self._collections["zone"]

    @property
    def equipment(self) -> dict[str, Single]:
        """The equipped items, by slot."""
        return {each.slot: each for each in self.singles.values() if each.slot}

    @property
    def abilities(self) -> Mapping[str, Any]:
        """The abilities that the character has now, by name, each with its `range` and so on."""
        return dict(self.welcome.get("abilities", {}))

    @property
    def commands(self) -> Mapping[str, Any]:
        """The commands that the world defines, by name, each with its `help` and `args`."""
        return dict(self.welcome.get("commands", {}))

    @property
    def leader(self) -> int | None:
        """The id of the party's leader, which may be this bot, or None if it has no party."""
        return next(iter(self.party), None)

    @property
    def connected(self) -> bool:
        """True until the session has ended. It stays true while the bot is reconnecting."""
        return self._ended is None

    async def pilot(self, margin: float = 0.05) -> Pilot:
        """Return a `Pilot`, which steers this bot with client prediction.

        Its commands are timed to reach the server `margin` seconds early.
        """
        walls, trip = WallCollider(await self._ask("walls"), self.map), await self.sync_clock()
        walls.doors = self.doors
        prediction = Prediction(walls, self.tick_rate, self.welcome["steer_seconds"])
        return Pilot(self, prediction, trip / 2 + margin)

    async def resync(self) -> Answer:
        """Request a full snapshot of the view. A bot does this itself when a checksum differs."""
        return await self._send_command("resync")

    async def sync_clock(self) -> float:
        """Set `clock` from the fastest of a few pings, and return that round trip in seconds."""
        samples = []
        for _ in range(CLOCK_SAMPLES):
            sent = time.monotonic()
            tick = await self._ask("ping")
            trip = time.monotonic() - sent
            samples.append((trip, sent + trip / 2 - tick / self.tick_rate))
        quickest, self._tick_zero = min(samples)
        return quickest

    @property
    def clock(self) -> float:
        """An estimate of the server's current tick, including the fraction."""
        return (time.monotonic() - self._tick_zero) * self.tick_rate

    async def until(
        self, condition: Callable[[], Value | None], timeout: float | None = None
    ) -> Value:
        """Test the condition now and after each frame, and return its first true value.

        Raises `TimeoutError` after `timeout` seconds, or `Disconnected` if the session ends.
        """
        if value := condition():
            return value
        future = self._new_future()
        self._watchers[future] = condition
        try:
            async with asyncio.timeout(timeout):
                result: Value = await future
                return result
        except TimeoutError:
            raise TimeoutError(f"the condition did not hold within {timeout} s") from None
        finally:
            del self._watchers[future]

    def _new_future(self) -> asyncio.Future[Any]:
        if self._ended:
            raise Disconnected(self._ended.reason, self._ended.text)
        return asyncio.get_running_loop().create_future()

    async def _ask(self, name: str, /, **arguments: object) -> Any:
        sequence = next(self._sequences)
        message = encode_command(name, sequence, arguments)
        answer = self._answers[sequence] = self._new_future()
        self._unanswered[sequence] = message
        try:
            with suppress(ConnectionClosed):  # the reader task learns why, and fails the future
                await self._connection.send(message)
            return await answer
        finally:
            del self._answers[sequence], self._unanswered[sequence]

    async def _run(self, login: ClientLogin) -> None:
        ended = Disconnected("lost")
        try:
            while True:
                ended = await self._read_until_silent(login)
                if self._is_leaving:
                    break
                is_redirected = self._redirect or ended.reason == "signed_up"
                joined = is_redirected and await login.follow_redirect(self._token, self._redirect)
                if not joined:
                    if not (self._token and login.reconnect_seconds > 0):
                        break
                    joined = await login.reconnect(self._token, ended)
                    self.reconnections += 1
                await self._adopt_connection(*joined)
        except Disconnected as error:
            ended = error
        finally:
            self._ended = ended
            for future in (*self._answers.values(), *self._watchers):
                _resolve(future, Disconnected(ended.reason, ended.text))

    async def _read_until_silent(self, login: ClientLogin) -> Disconnected:
        """Read until the connection ends or, in a cluster, goes silent.

        A frozen process keeps its sockets open while a standby takes over its zones.
        """

        async def watch() -> None:
            received = -1
            while received < self.bytes_received or not self._pace:
                received = self.bytes_received
                await asyncio.sleep(SILENCE_SECONDS)
                await asyncio.sleep(0.05)  # if our own loop stalled, let it read first
            self._connection.transport.abort()

        if not (login.is_shared and login.reconnect_seconds > 0):
            return await self._read()
        watching = asyncio.create_task(watch())
        try:
            return await self._read()
        finally:
            watching.cancel()

    async def _read(self) -> Disconnected:
        """Handle messages until the connection ends, and return the reason."""
        self._close_reason = self._redirect = None
        try:
            while True:
                if not self._handle_message(await self._connection.recv(decode=False)):
                    self.desyncs += 1
                    await self._connection.send(encode("resync", next(self._sequences), {}))
                if self._close_reason:
                    await self._connection.close()
        except ConnectionClosed as closed:
            return self._close_reason or close_reason(closed)

    async def _adopt_connection(
        self, connection: ClientConnection, welcome: dict[str, Any]
    ) -> None:
        """Switch to a new connection.

        If the session was resumed, the server can detect duplicates, so unanswered commands are
        resent in order. Otherwise they fail with `Disconnected`.
        """
        self._handle_update("reloaded", welcome)
        self.welcome, self._unconfirmed = welcome, deepcopy(_EMPTY_PRIVATE_STATE)
        self._token, self._needs_clock, self._pace, sent = welcome.get("resume"), True, 1, 0
        self.tick_rate = self._replica.tick_rate = welcome["tick_rate"]
        self._replica.is_short = welcome.get("short", False)
        for future in () if welcome.get("resumed") else self._answers.values():
            _resolve(future, Disconnected("lost", "it is not known whether this took effect"))
        while due := [
            each for each, answer in self._answers.items() if each > sent and not answer.done()
        ]:
            sent = due[0]
            with suppress(ConnectionClosed):
                await connection.send(self._unanswered[sent])
        self._connection = connection

    def _handle_message(self, data: bytes) -> bool:
        """Handle one message. Return False if the replica has drifted from the server's view."""
        self.bytes_received += frame_size(data)
        message, in_sync = msgpack.unpackb(data), True
        match message[0]:
            case "delta" | "view":
                in_sync = self._handle_frame(message)
            case "pong" | "walls" | "who":
                _resolve(self._answers.get(message[1]), message[2])
            case "message":
                self.events.append(Message(*message[1:4]))
            case "closed":
                self._close_reason = Disconnected(message[1], message[2])
                self._redirect = message[3] if message[1] == "moved" else None
            case name if len(message) > 1:
                self._handle_update(name, message[1])
        return in_sync

    def _handle_frame(self, frame: list[Any]) -> bool:
        self.frames, in_sync = self.frames + 1, True
        if frame[0] == "view":
            self._areas.clear()
            self.party = {}
            for name in list(self._unconfirmed):
                self._handle_private_state(name, self._unconfirmed[name])
        for event in self._replica.apply(frame):
            in_sync &= self._handle_event(event)
        if self._next_zone:  # only now, so that `zone` and `entities` change together
            copy = self._next_zone.get("copy")
            self.crossings += (self._next_zone["name"], copy) != (self.zone, self.zone_copy)
            self.zone_copy = copy
            self.zone, self.zone_id = self._next_zone["name"], self._next_zone["id"]
            self._next_zone, self.id = None, self.welcome["id"]
        if self._needs_clock:
            self._tick_zero = time.monotonic() - self.tick / self.tick_rate
            self._needs_clock = False
        for future, condition in self._watchers.items():
            _check_condition(future, condition)
        return in_sync

    def _handle_update(self, name: str, update: Any) -> None:
        match name:
            case "reloaded":
                self._needs_clock |= update["zone"]["id"] != self.zone_id
                self.welcome, self._next_zone = self.welcome | update, update["zone"]
                self._replica.load_kinds(update)
                self.doors.clear()
                self._collections = {"own": {}, "zone": {}}
            case "collections":
                self._collections = apply_collections(self._collections, update)
            case "credentials":
                self._login.store_credentials(update)
                self._token = update.get("resume", self._token)
            case "doors":
                self.doors.update(update)
            case "pace" | "speed" | "characters":
                setattr(self, f"_{name}", update)
            case _:
                self._handle_private_state(name, update)

    def _handle_private_state(self, name: str, update: Any) -> None:
        self._unconfirmed.pop(name, None)
        match name:
            case "singles":
                self.singles = {each["id"]: Single.read(each) for each in update}
            case "abilities":
                self.welcome = self.welcome | {"abilities": update}
            case "map" | "bound" | "ignored":
                setattr(self, name, update)
            case "quests":
                self.quest_markers = update.get("markers", self.quest_markers)
                self.quests = {
                    each["name"]: each for each in update.get("log", self.quests.values())
                }
            case "dialogue":
                self.dialogue = update and Dialogue.read(update)
            case "trade":
                self.trading = update and Trade.read(update)

    def _handle_event(self, event: list[Any]) -> bool:
        match name := event[0]:
            case "accepted":
                _resolve(self._answers.get(event[1]), Answer(*event[2:5]))
            case "refused":
                refusal = Refused(event[2], event[3], event[4], (event[5], event[6]))
                _resolve(self._answers.get(event[1]), refusal)
            case "inventory":
                self.inventory = event[1]
            case "party":
                self.party = {member[0]: member[1] for member in event[1]}
            case "checksum":
                self.checksums += 1
                in_sync = len(event) < 3 or event[2] == self._replica.variables_checksum()
                return bool(in_sync and event[1] == self._replica.checksum())
            case "areas":
                self._areas.apply(event, self.tick, self.tick_rate)
            case _ if name in EVENTS:
                self._areas.apply(event, self.tick, self.tick_rate)
                self.events.append(EVENTS[name](self.tick, *event[1 : _EVENT_SIZES[name]]))
        return True


def _resolve(future: asyncio.Future[Any] | None, result: object) -> None:
    if future is None or future.done():
        return
    if isinstance(result, Exception):
        future.set_exception(result)
    else:
        future.set_result(result)


def _check_condition(future: asyncio.Future[Any], condition: Callable[[], object]) -> None:
    try:
        if not future.done() and (value := condition()):
            future.set_result(value)
    except Exception as error:  # raise it in the waiting caller, not in the reader task
        future.set_exception(error)
