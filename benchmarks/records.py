"""Logins, leaderboards and ticks, on a database with 100,000 characters and a million records.

    python -m benchmarks.records [--only sqlite|postgresql] [--characters N]

Each character has ten records: an entry on one leaderboard and one on another, three letters, a
mailbox, a listing, a stall, a friend list and a guild card. They are written by the code that saves
use, with their ranks. The server is a real process with default settings, on one core with all its
threads. PostgreSQL has its default settings too, and is not told to vacuum or analyse.

- *database*: `Store.look_up` for all that the `leaderboard` command asks: the top ten, and the
  record and place of the last of the board's 100,000.
- *login*: from opening the socket to the welcome, for a random character. That includes checking
  its password with Argon2, which is also timed alone. Its first frame comes with the next tick.
- *leaderboard*: from sending the command to its message, for the last three on the board. A
  command runs in the next tick, and a transaction again in the tick after its answers have come.
  *command* is the round trip of one that needs no database.
- *busy*: the same, while the last 20 players each ask for the board about once a second.
- *frozen*: those 20 go on while the database does not answer for 10 s. PostgreSQL gets SIGSTOP, and
  another connection holds SQLite's write lock.

A tick's time is the upper edge of its bucket in `teem_tick_seconds`.
"""

import argparse
import asyncio
import random
import signal
import sqlite3
import statistics
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import AsyncExitStack, ExitStack, closing, contextmanager
from pathlib import Path

from ai.data.lookups import PLACE, RANKED, RECORD
from benchmarks.measurement import figures, print_columns, served, world_folder
from harness.dealing import ask
from harness.postgres import find_programs, private_postgres
from server.auth.passwords import PasswordHashPool
from server.common.player_names import SKELETON_VERSION, skeleton
from server.persistence.database import schema
from server.persistence.queries.characters import CharacterRow, SavedCharacter
from server.persistence.queries.records import put_records
from server.persistence.store import Store
from server.sim.data.character import Character
from server.sim.data.rankings import rankings_of
from server.sim.realm import account_character_id
from server.sim.template.zone_template import bake_world, check_world
from teem import Bot, Refused
from teem.client.login import ClientLogin
from world.core.collections import CollectionValue, DataType, character_key
from world.core.containers import ItemContainer
from world.core.record_keys import joined_key
from world.core.values import ValueType

PASSWORD = "correct horse"
SAMPLES = 200
READERS, BUSY_SECONDS, FROZEN_SECONDS = 20, 20, 10
CHARACTERS_PER_COMMIT = 2000
WORLD = {
    "name": "Records",
    "modules": ["bank", "friends", "guilds", "mail", "leaderboards", "market"],
    "items": {"coin": {}, "gem": {}},
    "zones": {"town": {"map": {"size": [100, 100]}, "entry": "anywhere"}},
}


def name_of(number):
    """Characters are numbered from 1, and the first is last on the leaderboard."""
    return f"player {number}"


def key_of(number):
    return character_key(name_of(number), account_character_id(number))


def records_of(number, characters, rng):
    own, other = key_of(number), key_of(rng.randint(1, characters))
    gems = ItemContainer({"gem": 2}).stored
    friends = CollectionValue.of(DataType(ValueType.SET, ValueType.CHARACTER), [other]).stored
    price, when = rng.randint(2, 999), 1.7e9 + rng.random() * 1e7
    letter = {"recipient": own, "sender": other, "words": "Well met! " * 8, "parcel": gems}
    listing = {"seller": own, "item": "gem", "count": 2, "goods": gems, "listed_at": when}
    found = {("letter", f"{number:011x}-{n}"): letter | {"sent_at": when + n} for n in range(3)}
    for board, score in (("score", number), ("wolves", rng.randrange(500))):
        entry = {"board": board, "player": own, "score": score}
        found["leaderboard_entry", joined_key(own, board)] = entry
    return found | {
        ("listing", f"{number:011x}-3"): listing | {"price": price, "price_each": price / 2},
        ("mailbox", own): {},
        ("market_stall", own): {"listings": 1},
        ("friend_list", own): {"friends": friends},
        ("guild_card", own): {"guild": ""},
    }


def fill(store, rankings, characters, hashed):
    rng = random.Random(1)
    saved = SavedCharacter(Character(items={"coin": 50, "gem": 5}, zone="town"), Character())
    _, text, aside = CharacterRow.of(0, saved)
    same = {"password": hashed, "home": "", "made_at": 0, "skeleton_version": SKELETON_VERSION}
    while store.maintain_rankings(rankings.values(), False):
        pass
    numbers = rng.sample(range(1, characters + 1), characters)  # so that the rows are in no order
    for first in range(0, characters, CHARACTERS_PER_COMMIT):
        names = {each: name_of(each) for each in numbers[first : first + CHARACTERS_PER_COMMIT]}
        accounts = [
            same | {"id": each, "key": name, "name": name, "skeleton": skeleton(name)}
            for each, name in names.items()
        ]
        rows = [{"account": each, "saved": text, "aside": aside} for each in names]
        records = {k: e for n in names for k, e in records_of(n, characters, rng).items()}
        with store._transaction() as connection:
            connection.execute(schema.accounts.insert(), accounts)
            connection.execute(schema.characters.insert(), rows)
            put_records(connection, records)


def time_queries(store, rankings, characters):
    key, seconds = joined_key(key_of(1), "score"), []
    place = PLACE, "leaders", key
    lookups = [place, (RANKED, "leaders", "score", 0, 10), (RECORD, "leaderboard_entry", key)]
    for _ in range(SAMPLES):
        began = time.perf_counter()
        found = store.look_up(lookups, rankings, {})
        seconds.append(time.perf_counter() - began)
        assert found[place] == characters
    return seconds


async def timed(seconds, work):
    began = time.perf_counter()
    result = await work
    seconds.append(time.perf_counter() - began)
    return result


async def time_hashing(seconds):
    """Time the check of a password, and return its hash."""
    with closing(PasswordHashPool()) as pool:
        hashed = await pool.hashed(PASSWORD)
        for _ in range(SAMPLES // 4):
            await timed(seconds, pool.verify(PASSWORD, hashed))
    return hashed


async def time_logins(url, numbers, seconds):
    for number in numbers:
        await asyncio.sleep(random.uniform(0.02, 0.07))  # at any moment of a tick
        login = ClientLogin(url, Bot._connection_type, name_of(number), PASSWORD, 0, mode="log_in")
        connection, _ = await timed(seconds, login.join())
        await connection.close()


async def keep_asking(bot, place, for_seconds, boards, commands, refusals):
    """Ask for the leaderboard about once a second, as often as its rate limit allows."""
    until = time.monotonic() + for_seconds
    await asyncio.sleep(random.random())
    while time.monotonic() < until:
        try:
            shown = await timed(boards, ask(bot, "leaderboard", seconds=None))
            assert (shown["place"], len(shown["names"])) == (place, 10)
        except Refused as refusal:
            refusals[refusal.reason] += 1
        await asyncio.sleep(random.uniform(0.5, 0.55))
        await timed(commands, bot.stop())
        await asyncio.sleep(random.uniform(0.4, 0.45))


async def play(server, characters, freeze, times):
    """Fill `times`, and return the figures of the ticks."""
    found, numbers = {}, random.Random(2).sample(range(READERS + 1, characters), 2 * SAMPLES)

    async def phase(name, bots, seconds, *more):
        before, refusals = await asyncio.to_thread(server.sample), Counter()
        lists = times[f"{name}leaderboard"], times[f"{name}command"], refusals
        asking = (keep_asking(e, characters - n, seconds, *lists) for n, e in enumerate(bots))
        await asyncio.gather(*asking, *more)
        ticks = figures(before, await asyncio.to_thread(server.sample))
        wanted = "tick_hz", "tick_ms_p99_under", "tick_ms_all_under", "overruns"
        found.update({name + each: ticks[each] for each in wanted})
        found[f"{name}refused"] = refusals.total()

    async def stay_frozen():
        with freeze():
            await asyncio.sleep(FROZEN_SECONDS + 1)

    await time_logins(server.url, numbers[:SAMPLES], times["login"])
    async with AsyncExitStack() as stack:
        joining = (Bot.connect(server.url, name_of(n + 1), PASSWORD) for n in range(READERS))
        bots = [await stack.enter_async_context(each) for each in joining]
        await phase("", bots[:3], BUSY_SECONDS)
        logins = time_logins(server.url, numbers[SAMPLES:], times["busy login"])
        await phase("busy ", bots, BUSY_SECONDS, logins)
        await phase("frozen ", bots, FROZEN_SECONDS, stay_frozen())
    return found


@contextmanager
def sqlite_frozen(file):
    with closing(sqlite3.connect(file, isolation_level=None)) as connection:
        connection.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def postgres_frozen(postgres):
    postgres.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        postgres.send_signal(signal.SIGCONT)


def measure(db, freeze, characters):
    times = defaultdict(list)
    hashed = asyncio.run(time_hashing(times["password alone"]))
    with world_folder(WORLD) as folder:
        rankings = rankings_of(bake_world(check_world(folder))[0].spec)
    with closing(Store(db)) as store:
        fill(store, rankings, characters, hashed)
        times["database"] = time_queries(store, rankings, characters)
    with served(WORLD, "--db", db) as server:
        ticks = asyncio.run(play(server, characters, freeze, times))
    del times["frozen leaderboard"], times["frozen command"]
    found = {}
    for name, seconds in times.items():
        cuts = statistics.quantiles(seconds, n=100, method="inclusive")
        found[f"{name} ms"] = " / ".join(f"{1000 * e:.0f}" for e in (cuts[49], cuts[98]))
    return found | ticks


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--only", choices=["sqlite", "postgresql"])
    parser.add_argument("--characters", type=int, default=100_000)
    args, columns = parser.parse_args(), {}
    with ExitStack() as stack:
        if args.only != "postgresql":
            file = str(Path(stack.enter_context(tempfile.TemporaryDirectory()), "records.db"))
            columns["sqlite"] = measure(file, lambda: sqlite_frozen(file), args.characters)
        if args.only != "sqlite":
            postgres = stack.enter_context(private_postgres(find_programs(), is_durable=True))
            db, freeze = postgres.new_database(), lambda: postgres_frozen(postgres)
            columns["postgresql"] = measure(db, freeze, args.characters)
    print(f"{args.characters} characters, {10 * args.characters} records; times are median / p99")
    print_columns(columns)


if __name__ == "__main__":
    main()
