"""Which databases a server takes, and how it finds them."""

import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import Engine, event

from server.persistence.database.urls import parse_url, redact_url
from server.persistence.store import Store, StoreError
from server.sim.realm import account_character_id
from tests.support.persistence.manual_server import ManualServer

PLAIN = "LOCALE 'C' TEMPLATE template0"


@pytest.mark.parametrize(
    ("url", "password", "redacted"),
    [
        ("postgresql://u:hush@a:1,b,[::1]:3/d", "hush", "postgresql://u:***@a:1,b,[::1]:3/d"),
        ("postgres://u:h/u@s?h#@a/d?sslmode=require", "h/u@s?h#", "postgresql://u:***@a/d"),
        ("postgresql+psycopg://u:hu%40sh@a/d", "hu@sh", "postgresql://u:***@a/d"),
        ("postgresql://a:1/d?user=u&password=hu@sh", "hu@sh", "postgresql://u:***@a:1/d"),
        ("postgresql:///d?host=/run/pg", None, "postgresql://%2Frun%2Fpg/d"),
    ],
)
def test_a_url_is_read_as_libpq_reads_it_and_shown_without_its_password(url, password, redacted):
    assert (parse_url(url).get("password"), redact_url(url)) == (password, redacted)


@pytest.mark.parametrize(
    "url", ["postgresql://u:hush/d", "postgresql://u:hush@a/d?hush=1", "mysql://u:hush@a/d"]
)
def test_a_url_that_cannot_be_read_is_not_quoted(url):
    with pytest.raises(StoreError, match="a URL like") as refusal:
        Store(url)
    assert "hush" not in redact_url(url) + str(refusal.value)


async def test_a_sql_ascii_database_keeps_any_name(postgres):
    db = postgres.new_database(f"ENCODING 'SQL_ASCII' {PLAIN}")
    run = ManualServer(db)
    await run.join("é狼")
    run.do("é狼", "dig")
    await run.stop()
    run = ManualServer(db)
    assert run.store.account("é狼").name == "é狼" and (await run.join("é狼")).items["gem"] == 100
    await run.crash()


def test_a_latin1_database_is_refused_with_the_remedy(postgres):
    with pytest.raises(StoreError, match=r"encoding is LATIN1.*createdb --encoding UTF8"):
        Store(postgres.new_database(f"ENCODING 'LATIN1' {PLAIN}"))


def test_a_commit_waits_for_the_disk_whatever_the_defaults_are(db):
    if "://" in db:
        db += "?options=-csynchronous_commit%3Doff"
    wanted = {"SHOW synchronous_commit": "on"} if "://" in db else {"PRAGMA fullfsync": 1}
    with closing(Store(db)) as store, store._transaction() as connection:
        assert {each: connection.exec_driver_sql(each).scalar() for each in wanted} == wanted


async def test_sqlite_is_asked_for_nothing_that_3_27_lacks_and_an_older_is_refused(
    tmp_path, monkeypatch
):
    statements = []

    def note(connection, cursor, statement, *_):
        cursor.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 999)  # as before 3.32
        statements.append(statement)

    monkeypatch.setattr(sqlite3.dbapi2, "sqlite_version_info", (3, 27, 0))  # for SQLAlchemy
    event.listen(Engine, "before_cursor_execute", note)
    try:
        run = ManualServer(str(tmp_path / "game.db"))
        await run.join("ann")
        run.leave("ann")
        run.store.characters([account_character_id(each) for each in range(1, 2000)])
        await run.stop()
    finally:
        event.remove(Engine, "before_cursor_execute", note)
    assert statements and not [each for each in statements if "RETURNING" in each]
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 26, 0))
    with pytest.raises(StoreError, match=r"needs 3\.27 or later"):
        Store(str(tmp_path / "game.db"))
