"""A real server with every shipped module, whose database a test can cut off or freeze."""

import asyncio
import json
import threading
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from functools import partial

from sqlalchemy import text

from harness.dealing import ask
from server.app.game_server import GameServer
from server.common.settings import LOOPBACK, ServerSettings
from server.persistence.restore import restore_realm
from server.persistence.store import Store, StoreError
from teem import Bot, Message, Refused
from tests.support.persistence.sql import outside
from tests.support.social import WORLD
from tests.support.yaml_worlds import baked_yaml

PASSWORD = "correct horse"
TIMEOUT = 20
FAST_WORLD = WORLD + "tick_rate: 50\n"


def social(*edits):
    return baked_yaml(FAST_WORLD, *edits)


def with_command(line):
    """Return the edit that adds a command to the world."""
    return "commands:\n", f"commands:\n  {line}\n"


def with_section(lines):
    return "zones:\n", f"{lines}\nzones:\n"


class SwitchedStore(Store):
    def __init__(self, where):
        self.is_down, self.thawed = False, threading.Event()
        self.thawed.set()
        super().__init__(where)

    @contextmanager
    def _transaction(self):
        self.thawed.wait()
        if self.is_down:
            raise StoreError("it is down")
        with super()._transaction() as connection:
            yield connection


class _Crash(Exception):
    pass


class SocialServer(GameServer):
    async def join(self, *names, **options):
        """Return a bot for each name, with an account. They leave after the server has stopped."""
        joining = (self.connect(each, **options) for each in names)
        return [await self.bots.enter_async_context(each) for each in joining]

    def connect(self, name, password=PASSWORD, reconnect=0):
        return Bot.connect(self.url, name, password, reconnect=reconnect)

    def crash(self):
        """End the `serving` block with no further save."""
        raise _Crash

    @contextmanager
    def database_down(self):
        self.autosave.store.is_down = True
        yield
        self.autosave.store.is_down = False

    @contextmanager
    def database_frozen(self):
        self.autosave.store.thawed.clear()
        try:
            yield
        finally:
            self.autosave.store.thawed.set()

    async def waits_for(self, transactions):
        await self.until(lambda: self.tick_loop.transactions.waiting == transactions)

    async def settle(self):
        """Wait until no transaction is queued or waiting."""
        await self.tick_loop.next_reports()
        await self.until(lambda: not any(e.zone.world_data.queues() for e in self.hosts))
        await self.waits_for(0)

    async def until(self, condition):
        async with asyncio.timeout(TIMEOUT):
            while not condition():
                await self.tick_loop.next_reports()


@asynccontextmanager
async def serving(db, *edits, recorder=None):
    store = SwitchedStore(db)
    restored = restore_realm(store, social(*edits), 1, False)
    server = SocialServer(restored, store, ServerSettings(exempt=LOOPBACK), recorder)
    async with AsyncExitStack() as server.bots:
        try:
            async with server.running("127.0.0.1", 0) as port:
                server.url = f"ws://127.0.0.1:{port}/ws"
                yield server
        except* _Crash:
            pass


def messages(bot, name):
    return [each.fields for each in bot.events if isinstance(each, Message) and each.name == name]


async def told(bot, name):
    """Wait for a message of that name, and return the latest one's fields."""
    return (await bot.until(lambda: messages(bot, name), TIMEOUT))[-1]


asks = partial(ask, seconds=TIMEOUT)


async def outcome(command):
    """Return the reason for which a command is refused, or None."""
    try:
        await command
    except Refused as refused:
        return refused.reason
    return None


async def travel(bot):
    await bot.command("travel")
    await bot.until(lambda: bot.zone == "cave", TIMEOUT)


def stored_records(db):
    with outside(db) as connection:
        rows = connection.execute(text("SELECT type, key, fields FROM records"))
        return {(of, key): json.loads(fields) for of, key, fields in rows}
