"""A server that ticks and saves only when a test asks it to, and players without sockets."""

import tempfile
from functools import cache
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from protocol.commands import read_request
from protocol.hello import Hello
from server.app.game_server import GameServer
from server.persistence.restore import restore_realm
from server.persistence.store import Store
from server.sessions.session import Identity
from server.sim.realm import account_character_id
from server.sim.template.zone_template import bake_world, check_world
from server.zones.host import discard_message
from tests.support.paths import WORLDS
from world.core.roles import Role
from world.entities.role_lists import CONTROLLERS

WORLD = WORLDS / "keep"

DIG = '"exchange(create(gem, 100), create(idol)); newest(idol).age = 900; luck = 7"'
POORER = (
    (DIG, "wait(0)"),
    ("  gem: {lasts: 600}\n  idol: {single: true, properties: {age: 1}}\n", ""),
    ("    luck: 0\n", ""),
)


def write_world(folder, *edits):
    """Write the world `keep`. Each edit is an (old, new) text pair, for whichever file has it."""
    files = {name: (WORLD / name).read_text() for name in ("world.yaml", "tricks.py")}
    for old, new in edits:
        assert any(old in text for text in files.values()), old
        files = {name: text.replace(old, new) for name, text in files.items()}
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


@cache
def world(*edits):
    """Return the edited world's templates. Its folder is deleted before it runs."""
    with tempfile.TemporaryDirectory() as folder:
        return bake_world(check_world(write_world(Path(folder), *edits)))


class ManualServer:
    def __init__(self, db, templates=None, fresh=False, recorder=None):
        self.store, self._is_over = Store(db), False
        try:
            self.resumed = restore_realm(self.store, templates or world(), 1, fresh)
        except BaseException:
            self.store.close()
            raise
        self.server = GameServer(self.resumed, self.store, recorder=recorder)
        self.realm, self.save = self.server.realm, self.server.autosave.save
        self._sessions, self._sequences = self.server.logins.sessions, count(1)

    @property
    def zone(self):
        return self.realm.zones[0]

    def tick(self, ticks=1):
        for _ in range(ticks):
            self.server.tick_loop.tick()

    async def join(self, name):
        """Log a player in, unless it is there already, and return its `Character`."""
        if not self.server.registry.by_name(name):
            account = self.store.account(name) or self.store.add_account(name, name, "-", "-")
            character = account_character_id(account.id)
            saved = await self.server.autosave.load(character)
            line = SimpleNamespace(
                send_now=discard_message, writer=0, peer=SimpleNamespace(address="-")
            )
            hello, line.end = Hello(name), lambda reason, text: None
            self._sessions.open(Identity(character, name), saved, hello, line)
        self.tick()
        return self.has(name)

    def leave(self, name):
        self._sessions.close(self.server.registry.by_name(name))
        self.tick()

    def send(self, who, command, /, **arguments):
        if command in self.realm.spec.commands:
            command, arguments = "command", {"name": command, "arguments": arguments}
        request = read_request(command, arguments)
        client = self.server.registry.by_name(who).client
        client.host.queue_command(client, next(self._sequences), request)

    def do(self, who, command, /, **arguments):
        self.send(who, command, **arguments)
        self.tick(2)

    def row(self, name):
        """Return the row of a player, or of the first mob of a kind."""
        if session := self.server.registry.by_name(name):
            return self.zone.players[session.client.character].row
        return next(row for row in self._rows(Role.MOB) if self.zone.kind_of(row).name == name)

    def id(self, name):
        return int(self.zone.tables.entities[self.row(name)].id)

    def has(self, name):
        if session := self.server.registry.by_name(name):
            zone = session.client.host.zone
            return zone.characters.take(zone.players[session.client.character].row)
        return self.zone.characters.take(self.row(name))

    def items(self, name):
        return self.zone.inventory(self.row(name))

    def zone_variables(self):
        return self.zone.characters.take(self.zone.list_rows(CONTROLLERS)[0]).variables

    def piles(self, item):
        """Return the contents of each pile that has `item`, by entity id."""
        return {
            int(self.zone.tables.entities[row].id): self.zone.characters.take(row)
            for row in self._rows(Role.PILE)
            if item in self.zone.inventory(row)
        }

    async def stop(self):
        self._is_over = True
        async with self.server.running("127.0.0.1", 0):
            pass

    async def crash(self):
        if not self._is_over:
            self._is_over = True
            await self.server.autosave.close()

    def _rows(self, role):
        entities = np.asarray(self.zone.tables.entities)
        return np.flatnonzero((entities["handle"] != 0) & (entities["role"] == role)).tolist()
