"""Which player names are allowed, and which count as lookalikes."""

import asyncio
import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from protocol.hello import check_name, fold_name
from protocol.wire import ProtocolError
from server.auth.passwords import PasswordHashPool
from server.common.player_names import check_new_name, skeleton
from server.persistence.store import Store
from teem import Bot
from tests.support.net.clients import PASSWORD, RawClient, outcome, serving

PERSIAN, SINHALA = "\u0639\u0644\u06cc\u200c\u0631\u0636\u0627", "\u0dc1\u0dca\u200d\u0dbb\u0dd3"
JAPANESE = "山田\u3000太郎"
REAL = (
    PERSIAN,
    SINHALA,
    JAPANESE,
    "やまだAki",
    "김철수",
    "Иван 7",
    "Nguyễn",
    "O'Brien-2",
    "Sigmund",
)
EMOJI = "Ada \u2764\ufe0f", "\U0001f469\u200d\U0001f680"
BLANK = "\u2800", "ada\u2800", "\u3164ada", "\u0301", "a\u200dda", "\u200cada", "\U0001d159"
MIXED = "\u0430lice", "Ad\u03b1", "e\u0301\u0301", "a1\u0662"
STAFF = "admin", "GM", "[GM] Bob", "Adm1n", "ADMlN", "admin2", "Game Master", "Mod", "\uff27\uff2d"
DISGUISED = (
    *("ali\u200ace", "ad\u200amin Bob", "\u1d00\u1d05\u1d0d\u026a\u0274", "Alic\u1d07"),
    *("GMBob", "AdminBob", "Game Master Bob", "[Mod] Bob"),
)


def is_allowed(name):
    try:
        check_new_name(check_name(name), ["The King"])
    except ProtocolError as error:
        assert error.reason == "bad_name"
        return False
    return True


@pytest.mark.parametrize(
    "name", [*REAL, *EMOJI, "Badminton", "Moda", "King", "G M Ray", "McAdams", "Ɓala"]
)
def test_names_that_people_have_are_allowed(name):
    assert is_allowed(name)


@pytest.mark.parametrize("name", [*BLANK, *MIXED, *STAFF, "the  king", "TheKing7", *DISGUISED])
def test_blank_mixed_and_staff_names_are_not(name):
    assert not is_allowed(name)


@given(st.text(min_size=1, max_size=8))
def test_any_name_that_is_allowed_has_a_skeleton(name):
    assert not is_allowed(name) or skeleton(name)


@pytest.mark.parametrize("password", [None, PASSWORD])
async def test_no_newcomer_can_look_like_an_account_or_a_guest(password):
    twins = "AIice", "a1ice", "\u0441\u043e\u0441\u043e", "C0C0", "山田 太郎"
    async with serving() as server, Bot.connect(server.url, "coco"):
        for name in ("Alice", JAPANESE):
            await outcome(server, name, password=PASSWORD)
        hello = {"password": password, "mode": password and "sign_up"}
        assert {await outcome(server, each, **hello) for each in twins} == {"name_taken"}
        assert await outcome(server, "GM", **hello) == "bad_name"


async def test_of_two_that_look_alike_and_come_at_once_just_one_gets_in():
    async with serving() as server:
        both = (RawClient.join(server, each, password=PASSWORD) for each in ("Alice", "AIice"))
        assert sorted(e.outcome for e in await asyncio.gather(*both)) == ["name_taken", "welcome"]


async def test_a_name_with_a_joiner_can_be_whispered_to_with_or_without_it():
    async with serving() as server, Bot.connect(server.url, PERSIAN) as ali:
        assert ali.me.name == PERSIAN
        async with Bot.connect(server.url, "bo") as bo:
            assert await bo.whisper(PERSIAN, "hi") and await bo.whisper(fold_name(PERSIAN), "hi")


async def test_accounts_from_before_these_rules_still_log_in_and_are_protected(tmp_path):
    names, hashed = (
        ("alice", "\u0430lice", "admin", "\u2800"),
        await PasswordHashPool().hashed(PASSWORD),
    )
    store = Store(str(tmp_path / "db"))
    for name in names:
        store.add_account(name, fold_name(name), hashed, "")
    store.close()
    with closing(sqlite3.connect(tmp_path / "db")) as database, database:
        database.execute("UPDATE accounts SET skeleton = NULL, skeleton_version = NULL")
    async with serving(tmp_path / "db") as server:
        everyone = [await RawClient.join(server, each, password=PASSWORD) for each in names]
        assert tuple(each.welcome["name"] for each in everyone) == names
        assert await outcome(server, "a1ice") == "name_taken"
