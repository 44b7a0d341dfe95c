"""A database that fails, belongs to another server, or must not be changed."""

import asyncio
import re
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from harness.processes import TEEM, fetch
from server.app.game_server import GameServer
from server.persistence.database import schema
from server.persistence.queries.sanctions import SanctionChange
from server.persistence.queries.save_batch import SaveBatch
from server.persistence.restore import restore_realm
from server.persistence.store import Sanction, Store, StoreError, SupersededError
from teem import Bot, Refused
from teem.cli.support.databases import default_database
from tests.support.paths import ROOT
from tests.support.persistence.manual_server import ManualServer, world
from tests.support.persistence.sql import execute, outside, refuse_row_of


async def health_becomes(port, status):
    async with asyncio.timeout(30):
        while (await asyncio.to_thread(fetch, port, "/healthz"))[0] != status:  # noqa: ASYNC110
            await asyncio.sleep(0.05)


async def test_a_refused_row_holds_up_no_other_and_is_kept_through_a_crash(db, start, caplog):
    run, names = await start(), ("ann", "bob", "cy")
    for name in names:
        await run.join(name)
    ann, bob, cy = map(run.id, names)
    run.do("ann", "give", target=bob, item="coin", count=3)
    run.do("ann", "drop", item="coin", count=2)
    for name in names:
        run.leave(name)
    undo = refuse_row_of(db, run.store.account("bob").id)
    run.server.autosave.backlog.add_sanction(Sanction("mute", "eve", None, "half a pair: \ud800"))
    run.server.autosave.backlog.add_sanction(kept := Sanction("ban", "eve", None, ""))
    for _ in range(2):
        await run.save()
    assert len(re.findall("refuses the character of.*no_bob", caplog.text)) == 1
    assert "refuses the mute of 'eve'" in caplog.text and run.store.sanctions() == [kept]
    assert {key for key, row in run.store.characters([ann, bob, cy]).items() if row} == {ann, cy}
    run = await start()
    execute(db, undo)
    await run.save(every_zone=True)
    assert run.store.characters([bob])[bob] and not run.store.zones()["yard"].refused
    assert [(await run.join(name)).items["coin"] for name in names] == [5, 13, 10]
    assert len(run.piles("coin")) == 1


async def test_the_character_of_a_deleted_account_is_never_brought_back(db, start, caplog):
    run = await start()
    for name in ("ann", "bob", "cy"):
        await run.join(name)
    await run.save()
    cy = run.id("cy")
    run.leave("bob")
    execute(db, "DELETE FROM accounts WHERE key <> 'ann'")
    await run.save()
    assert not run.server.autosave.unsaved and "was deleted, or lost" in caplog.text
    run = await start()  # whose checkpoint has Cy
    await run.server.logins.end_stale_sessions()
    run.tick()
    await run.save()
    assert list(run.zone.players) == [run.id("ann")] and not run.server.autosave.unsaved
    await run.join("cy")
    assert run.id("cy") != cy


async def test_the_copy_of_the_world_is_sent_again_if_it_is_missing(db, start):
    run = await start()
    await run.join("ann")
    execute(db, "UPDATE zones SET content = NULL", "DELETE FROM contents")
    await run.server.autosave.try_save()
    await run.save(every_zone=True)
    run = await start(world(("sight: 6", "sight: 7")))
    assert run.resumed.losses == []


def fill_disk(store):
    """No page may be added, and a trigger has each save want a few."""
    with store._transaction() as connection:
        connection.exec_driver_sql("CREATE TABLE ballast (weight)")
        connection.exec_driver_sql(
            "CREATE TRIGGER grow AFTER UPDATE ON zones"
            " BEGIN INSERT INTO ballast VALUES (zeroblob(100000)); END"
        )
        connection.exec_driver_sql("PRAGMA max_page_count = 1")


def free_disk(store):
    with store._transaction() as connection:
        connection.exec_driver_sql("PRAGMA max_page_count = 1000000")


async def test_play_goes_on_and_nothing_is_lost_while_saves_fail(db, start, request, caplog):
    """PostgreSQL is stopped, and SQLite's disk is full."""
    store = Store(db)
    server = GameServer(restore_realm(store, world(), 1), store)
    postgres = "://" in db and request.getfixturevalue("postgres")
    with pytest.raises(ExceptionGroup) as crash:
        async with server.running("127.0.0.1", 0) as port:
            url, ask = f"ws://127.0.0.1:{port}/ws", server.autosave.ask
            async with Bot.connect(url, "bob", "bob's password") as bob:
                async with Bot.connect(url, "ann", "ann's password") as ann:
                    await (asyncio.to_thread(postgres.stop) if postgres else ask(fill_disk, store))
                    await health_becomes(port, 503)
                    await ann.give(bob.id, "coin", 3)
                    await bob.until(lambda: bob.inventory["coin"] == 13, 10)
                await bob.until(lambda: ann.id not in bob.entities, 10)
                assert (await asyncio.to_thread(fetch, port, "/livez"))[0] == 200
                if postgres:
                    with pytest.raises(Refused) as refusal:
                        async with Bot.connect(url, "ann", "ann's password"):
                            pass
                    assert refusal.value.reason == "unavailable"
                await (asyncio.to_thread(postgres.start) if postgres else ask(free_disk, store))
                await health_becomes(port, 200)
                raise InterruptedError  # so there is no last save
    assert crash.group_contains(InterruptedError), crash.value.exceptions
    assert "cannot save" in caplog.text and (postgres or "disk is full" in caplog.text)
    run = await start()
    assert [(await run.join(name)).items["coin"] for name in ("ann", "bob")] == [7, 13]


async def test_a_second_server_is_refused_and_the_first_goes_on(db, start):
    run = await start()
    with pytest.raises(StoreError, match="another server is using it"):
        Store(db)
    assert await run.server.autosave.try_save()


async def test_a_superseded_server_writes_nothing(db, start, request):
    run = await start()
    await run.join("ann")
    await run.save()
    if "://" in db:  # each loses its lock
        request.getfixturevalue("postgres").stop()
        request.getfixturevalue("postgres").start()
        assert not await run.server.autosave.try_save()
        Store(db).close()
    else:
        execute(db, "UPDATE tenure SET epoch = epoch + 1")
    run.do("ann", "dig")
    with pytest.raises(SupersededError):
        await run.server.autosave.try_save()
    with pytest.raises(SupersededError):
        run.store.add_account("bob", "bob", "-", "-")
    run = await start()
    assert (await run.join("ann")).items == {"coin": 10} and not run.store.account("bob")


def contents_of(db):
    if "://" not in db:
        return Path(db).read_bytes()
    with outside(db) as connection:
        return [connection.execute(each.select()).all() for each in schema.metadata.sorted_tables]


async def test_a_newer_schema_is_refused_untouched(db, start):
    await (await start()).stop()
    execute(db, f"UPDATE {schema.VERSION_TABLE} SET version_num = '9999'")
    before = contents_of(db)
    with pytest.raises(StoreError, match="schema 9999, from a newer Teem"):
        Store(db)
    assert contents_of(db) == before


def test_the_migrations_make_the_tables_of_the_schema(db):
    Store(db).close()
    with outside(db) as connection:
        options = {"version_table": schema.VERSION_TABLE}
        context = MigrationContext.configure(connection, opts=options)
        assert compare_metadata(context, schema.metadata) == []
        assert context.get_current_revision() == schema.VERSION


def test_the_latest_change_of_a_sanction_stands_in_whatever_order_they_are_stored(db):
    kept, lifted = Sanction("ban", "eve", None, "spam"), Sanction("mute", "eve", time.time(), "")
    changes = (
        (kept, 2),
        (kept._replace(reason=""), 1),
        (lifted, 4),
        (lifted._replace(until=None), 3),
    )
    with closing(Store(db)) as store:
        for each in changes:
            store.commit(SaveBatch({}, {}, {}, {}, None, sanctions=[SanctionChange(*each)]))
    with closing(Store(db)) as store:
        assert store.sanctions() == [kept]


def test_a_file_that_is_not_a_teem_database_is_refused_untouched(tmp_path):
    (text := tmp_path / "notes.txt").write_text("not a database\n" * 99)
    with closing(sqlite3.connect(other := tmp_path / "other.db")) as connection:
        connection.execute("CREATE TABLE recipes (name)")
    for file, message in ((text, "not a database"), (other, "another program's")):
        before = file.read_bytes()
        with pytest.raises(StoreError, match=message):
            Store(str(file))
        assert file.read_bytes() == before


@pytest.mark.parametrize(("table", "column"), [("snapshots", "state"), ("contents", "files")])
async def test_a_damaged_snapshot_is_reported_and_the_checkpoint_stands(db, start, table, column):
    run = await start()
    await run.join("ann")
    run.do("ann", "dig")
    await run.stop()
    with outside(db) as connection:
        found = schema.metadata.tables[table]
        data = connection.scalar(found.select().with_only_columns(found.c[column]))
        connection.execute(found.update().values({column: data[:-6] + b"damage"}))
    run = await start(world(("sight: 6", "sight: 7")))
    assert "its snapshot cannot be opened" in run.resumed.losses[0]
    assert (await run.join("ann")).items["gem"] == 100


async def test_another_worlds_database_is_refused_except_on_a_fresh_start(db, start):
    await (await start()).stop()
    other = world(("name: Keep", "name: Moor"), ("  yard:", "  heath:"), ("  cellar:", "  bog:"))
    with pytest.raises(StoreError, match="of the world 'Keep', not 'Moor'"):
        ManualServer(db, other)
    assert (await start(other, fresh=True)).zone.template.name == "heath"


async def test_saves_fail_loudly_while_the_database_file_is_missing(tmp_path):
    run = ManualServer(str(file := tmp_path / "game.db"))
    file.rename(tmp_path / "aside.db")
    with pytest.raises(StoreError, match="deleted, moved or replaced"):
        await run.save()
    (tmp_path / "aside.db").rename(file)
    await run.save()
    assert run.server.autosave.health_problem is None
    await run.crash()


async def test_a_damaged_character_is_a_plain_error(db, start, caplog):
    run = await start()
    await run.join("ann")
    run.leave("ann")
    await run.save()
    execute(db, "UPDATE characters SET saved = '{'")
    message = f"account {run.store.account('ann').id} is damaged"
    with pytest.raises(StoreError, match=message):
        await run.join("ann")
    assert message in caplog.text


def test_the_default_database_is_never_in_the_worlds_folder(tmp_path, monkeypatch):
    (inner := tmp_path / "glen" / "maps").mkdir(parents=True)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "home"))
    for folder in (inner, inner.parent, tmp_path):
        monkeypatch.chdir(folder)
        assert not default_database(inner.parent).is_relative_to(inner.parent)
    assert default_database(Path("glen")) == tmp_path / "teem-data" / "glen.db"


async def test_backup_and_restore_by_the_commands_in_the_docs(db, request, tmp_path):
    page = (ROOT / "docs/topics/persistence.md").read_text().partition("## Backup and restore")[2]
    back_up, restore, for_postgres = re.findall(r"```sh\n(.*?)```", page, re.DOTALL)
    setting = f'teem() {{ PYTHONPATH="{ROOT}" {" ".join(TEEM)} "$@"; }}'
    if "://" in db:
        back_up, restore = for_postgres.splitlines()
        setting = f'TEEM_DB="{db}"; PATH="{request.getfixturevalue("postgres").programs}:$PATH"'
    else:
        db = str(tmp_path / "teem-data" / "meadow.db")

    def shell(commands):
        subprocess.run(["sh", "-ec", f"{setting}\n{commands}"], cwd=tmp_path, check=True)

    run = ManualServer(db)
    await run.join("ann")
    run.do("ann", "drop", item="coin", count=4)
    await run.save()
    shell(back_up)
    await run.join("bob")
    lost = run.id("bob")
    run.do("ann", "dig")
    await run.stop()
    shell(restore)
    run = ManualServer(db)
    assert (await run.join("ann")).items == {"coin": 6} and len(run.piles("coin")) == 1
    assert run.store.account("bob") is None
    assert (await run.join("cy")).items == {"coin": 10}
    assert lost < run.id("cy") < 2**53
    await run.stop()
