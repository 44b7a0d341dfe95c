"""A cluster on loopback: real PostgreSQL, NATS and `teem serve` processes."""

import asyncio
import json
import os
import shutil
import signal
import subprocess
import threading
import time
from contextlib import contextmanager

import psycopg

from harness.dealing import MODULES
from harness.forkserver import ForkedProcess
from harness.ports import free_port
from harness.postgres import replicated
from harness.processes import teem

NATS_SERVER = shutil.which("nats-server", path=f"{os.environ['PATH']}:/usr/sbin")
TOKEN = "the token of the operator"
WORLD = """
name: Ring
slots: [hand]
player:
  speed: 20
  items: {coin: 50, gem: 5, ring: 2, sabre: 1}
  vars: {logins: {default: 0, seen_by: owner}, tally: {default: 0, seen_by: owner}}
  rules: [{event: joined, do: logins += 1}]
items:
  coin: {lasts: 3600}
  gem: {lasts: 3600}
  ring: {lasts: 3600, single: true}
  sabre: {lasts: 3600, slot: hand}
commands:
  count: {rate: 50, burst: 100, do: tally += 1}
  muster: {do: tally = count(party)}
mobs: {post: {speed: 0}}
zones:
  yard:
    map: {size: [16, 8]}
    entry: [4, 4]
    portals: [{at: [14, 2], radius: 1, to: cave}, {at: [14, 6], radius: 1, to: attic}]
  cave:
    map: {size: [16, 8]}
    entry: [4, 4]
    portals: [{at: [14, 2], radius: 1, to: yard}, {at: [14, 6], radius: 1, to: attic}]
  attic:
    map: {size: [16, 8]}
    entry: [4, 4]
    portals: [{at: [14, 2], radius: 1, to: yard}, {at: [14, 6], radius: 1, to: cave}]
"""
ZONES = "yard", "cave", "attic"
# An edit for `LocalCluster.write_world`.
WITH_MODULES = "slots:", "".join(f"{k}: {json.dumps(e)}\n" for k, e in MODULES.items()) + "slots:"


def portal_to(bot, zone):
    return next(each["at"] for each in bot.map["portals"] if each["to"] == zone)


async def cross(bot, zone, timeout=10):
    """Walk the bot through the portal to `zone`, and wait until it arrives."""
    await bot.move_to(*portal_to(bot, zone))
    await bot.until(lambda: bot.zone == zone, timeout)


async def eventually(condition, timeout=20):
    """Poll `condition` until its value is true, and return that value."""
    async with asyncio.timeout(timeout):
        while not (value := condition()):  # noqa: ASYNC110
            await asyncio.sleep(0.02)
    return value


class Nats:
    def __init__(self):
        self._port, self._process = free_port(), None
        self.url = f"nats://127.0.0.1:{self._port}"

    def start(self):
        command = [NATS_SERVER, "--addr", "127.0.0.1", "--port", str(self._port)]
        self._process = subprocess.Popen(command, stderr=subprocess.PIPE)
        with self._process.stderr as log:
            assert any(b"Server is ready" in line for line in log)

    def send_signal(self, number):
        self._process.send_signal(number)

    def stop(self):
        self._process.terminate()
        self._process.wait()

    def kill(self):
        self._process.kill()
        self._process.wait()


class Node:
    """One `teem serve` process, which can be restarted on the same port."""

    def __init__(self, arguments, port, env=None):
        self._arguments, self.port, self.url = arguments, port, f"ws://127.0.0.1:{port}/ws"
        self._env = {**os.environ, "TEEM_ADMIN_TOKEN": TOKEN, **(env or {})}
        self.earlier_log, self.log = [], []
        self.start()

    def start(self):
        self.earlier_log, self.log = self.earlier_log + self.log, []
        options = "--port", self.port, "--log-format", "json"
        self.process = ForkedProcess(["serve", *self._arguments, *options], env=self._env)
        self._reader = threading.Thread(target=self._read, args=(self.process, self.log))
        self._reader.start()

    def _read(self, process, log):
        with process.stdout, process.stderr:
            for line in process.stderr:
                is_json = line.startswith("{")
                log.append(json.loads(line) if is_json else {"event": "raw", "message": line})

    def events(self, name, **fields):
        """Return the log records since the last start with this event name and these fields."""
        return [e for e in self.log if e.get("event") == name and fields.items() <= e.items()]

    async def logs(self, name, **fields):
        """Wait for a matching log record, and return the latest."""
        await eventually(lambda: self.events(name, **fields) or not self._reader.is_alive(), 60)
        assert self.events(name, **fields), "\n".join(e["message"].rstrip() for e in self.log)
        return self.events(name, **fields)[-1]

    async def ends(self):
        """Wait for the process to exit, and return its exit status."""
        await eventually(
            lambda: self.process.poll() is not None and not self._reader.is_alive(), 40
        )
        return self.process.poll()

    def send_signal(self, number):
        self.process.send_signal(number)

    def kill(self):
        self.process.kill()
        self.process.wait()


class LocalCluster:
    """A new database, a NATS server, and the game servers that a caller starts on them."""

    def __init__(self, postgres, folder):
        self._postgres, self.nats, self.nodes, self.pair = postgres, Nats(), [], None
        self.db, self._folder = postgres.new_database(), folder
        self.world = self.write_world()

    def __enter__(self):
        self.nats.start()
        return self

    def __exit__(self, *_):
        for each in (*self.nodes, self.nats):
            each.kill()
        if self.postgres.is_running:
            self.postgres.send_signal(signal.SIGCONT)

    @property
    def postgres(self):
        """The current primary."""
        return self.pair.primary if self.pair else self._postgres

    @contextmanager
    def replicated(self):
        """Add a streaming replica. Only servers started inside the block know of it."""
        with replicated(self._postgres) as self.pair:
            self.db = self.pair.db
            try:
                yield self.pair
            finally:
                self.pair = None

    def write_world(self, *edits):
        """Write the world to a new folder, and return it. Each edit is an (old, new) text pair."""
        text, folder = WORLD, self._folder / f"world-{time.monotonic_ns()}"
        for old, new in edits:
            assert old in text, old
            text = text.replace(old, new)
        folder.mkdir()
        (folder / "world.yaml").write_text(text)
        return folder

    def launch(self, *zones, world=None, options=()):
        """Start one server for all of `zones`, without waiting for it."""
        named = [word for zone in zones for word in ("--zone", zone)]
        arguments = [world or self.world, *named, "--db", self.db, "--bus", self.nats.url, *options]
        self.nodes.append(Node(arguments, free_port()))
        return self.nodes[-1]

    async def start(self, *zones, **more):
        """Start one server for all of `zones`, and wait until it is on the bus."""
        node = self.launch(*zones, **more)
        await node.logs("bus_connected")
        return node

    async def start_each(self, *zones, **more):
        """Start a server for each of `zones`, and wait until all are on the bus."""
        nodes = [self.launch(zone, **more) for zone in zones]
        for each in nodes:
            await each.logs("bus_connected")
        return nodes

    def rows(self, query, *values):
        with psycopg.connect(
            self.db, autocommit=True, target_session_attrs="primary"
        ) as connection:
            cursor = connection.execute(query, values or None)
            return cursor.fetchall() if cursor.description else []

    def faults_logged(self):
        """Return the log records that no infrastructure failure should ever cause."""
        lines = (line for node in self.nodes for line in node.earlier_log + node.log)
        unexpected = "raw", "login_failed", None
        return [each for each in lines if each.get("event") in unexpected]


async def admin(node, *words):
    """Run `teem admin` against a node. Return its JSON result and the completed process."""
    command = "admin", "--url", node.url, "--token", TOKEN, "--json", *words
    done = await asyncio.to_thread(teem, *command)
    return json.loads(done.stdout or "null"), done
