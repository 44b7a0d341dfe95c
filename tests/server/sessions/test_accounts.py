"""Accounts, passwords, and the limits on guessing them."""

import asyncio
import threading
import unicodedata

import msgpack
import pytest
from hypothesis import given
from hypothesis import strategies as st

from protocol.hello import fold_name
from protocol.wire import encode
from server.auth import passwords
from server.net import rate_limits
from teem import Bot
from tests.support.net.clients import (
    PASSWORD,
    RawClient,
    eventually,
    open_socket,
    outcome,
    players,
    refusal,
    serving,
    ticks,
)


@pytest.fixture
def no_refills(monkeypatch, frozen_rate_limits):
    for name in ("FAILED_LOGINS", "FAILED_LOGINS_PER_SOURCE", "REGISTRATIONS"):
        monkeypatch.setattr(rate_limits, name, rate_limits.Rate(0, 3))
    monkeypatch.setattr(rate_limits, "FAILED_LOGINS_PER_ACCOUNT", rate_limits.Rate(0, 6))


async def test_an_account_keeps_its_character_and_only_its_password_opens_it(tmp_path):
    async with serving(tmp_path / "db") as server, Bot.connect(server.url, "Ada", "café") as ada:
        assert ada.welcome["account"]
        await ada.drop("melon", 4)
    async with serving(tmp_path / "db") as server:
        assert await refusal(server, "Ada", "cafe") == "wrong_password"
        async with Bot.connect(server.url, "ADA", "cafe\u0301") as again:
            assert (again.id, again.me.name, again.inventory) == (ada.id, "Ada", {"melon": 5})
        assert server.autosave.store.account("ada").password.startswith("$argon2id$")
    stored = b"".join(each.read_bytes() for each in tmp_path.iterdir())
    assert "café".encode() not in stored and again.welcome["resume"].encode() not in stored


async def test_a_guest_is_not_stored(tmp_path):
    async with serving(tmp_path / "db") as server:
        guest = await RawClient.join(server, "ada", resumable=True)
        assert not guest.welcome["account"]
        await guest.ask("drop", 1, {"item": "melon"})
    async with serving(tmp_path / "db") as server:
        assert (players(server), server.autosave.store.account("ada")) == ([], None)
        assert await outcome(server, "ada", resume=guest.welcome["resume"]) == "expired"
        async with Bot.connect(server.url, "ada") as ada:
            assert ada.inventory == {"melon": 9}


async def test_a_guest_cannot_have_an_accounts_name_in_any_form():
    forms = "ZOË STRASSE", "Zoe\u0308 Straße", "\uff3aoë straße", "Zoë  Straße", "Z\ufe0foë Straße"
    async with serving() as server:
        async with Bot.connect(server.url, "Zoë Straße", PASSWORD):
            assert {await outcome(server, each) for each in forms} == {"name_taken"}
        await eventually(lambda: not players(server))
        assert {await outcome(server, each) for each in forms} == {"name_taken"}
        assert await outcome(server, "Zoe Straße") == "welcome"


@given(st.text(st.characters(max_codepoint=0x2200), max_size=6) | st.just("\u1fb3\u0301\u1fb7"))
def test_a_name_folds_alike_in_every_unicode_form(name):
    forms = [unicodedata.normalize(form, name) for form in ("NFC", "NFD", "NFKC", "NFKD")]
    assert {fold_name(each) for each in (*forms, fold_name(name))} == {fold_name(name)}


def test_greek_with_an_iota_beneath_folds_as_its_capital_does():
    assert fold_name("\u1fb7") == fold_name("\u1fb7".title()) == fold_name("\u1fb7".upper())


async def test_guesses_from_one_address_run_out_whichever_accounts_they_are_at(no_refills):
    async with serving(exempt=()) as server:
        for name in "ab":
            await outcome(server, name, password=PASSWORD)
        guesses = [await outcome(server, name, "127.0.0.2", password="x") for name in "abab"]
        assert guesses == ["wrong_password"] * 3 + ["too_fast"]
        assert await outcome(server, "b", "127.0.0.2", password=PASSWORD) == "too_fast"
        assert await outcome(server, "b", "127.0.0.3", password=PASSWORD) == "welcome"


async def test_guesses_at_one_account_run_out_but_its_owner_is_not_locked_out(
    no_refills, monkeypatch
):
    monkeypatch.setattr(rate_limits, "RESERVE_LOGINS_PER_ACCOUNT", rate_limits.Rate(0, 1))
    async with serving(exempt=()) as server:
        await outcome(server, "ada", password=PASSWORD)
        strangers = [outcome(server, "ada", f"127.0.1.{n}", password="x") for n in range(1, 9)]
        assert sorted(await asyncio.gather(*strangers)) == ["too_fast"] + ["wrong_password"] * 7
        for _ in range(5):  # a right password uses up nothing
            assert await outcome(server, "ada", password=PASSWORD) == "welcome"


async def test_tries_at_an_account_under_siege_cost_an_address_none_of_its_guesses(no_refills):
    async with serving(exempt=()) as server:
        await outcome(server, "ada", password=PASSWORD)
        await outcome(server, "bo", "127.0.0.3", password=PASSWORD)
        for source in ["127.0.0.2"] * 3 + ["127.0.0.4"] * 3 + ["127.0.0.3"] * 3:
            await outcome(server, "ada", source, password="x")
        assert await outcome(server, "bo", "127.0.0.3", password=PASSWORD) == "welcome"


@pytest.mark.usefixtures("frozen_rate_limits")
async def test_one_address_cannot_keep_an_owner_at_a_new_address_locked_out():
    async with serving(exempt=()) as server:
        await outcome(server, "ada", password=PASSWORD)
        guesses = [await outcome(server, "ada", "127.0.0.2", password="x") for _ in range(35)]
        assert guesses.count("wrong_password") == 5
        assert await outcome(server, "ada", "127.0.0.3", password="typo") == "wrong_password"
        assert await outcome(server, "ada", "127.0.0.3", password=PASSWORD) == "welcome"


@pytest.mark.usefixtures("frozen_rate_limits")
async def test_many_addresses_cannot_lock_an_owner_out_and_the_refusal_suggests_no_option():
    async with serving(exempt=()) as server:
        await outcome(server, "ada", password=PASSWORD)
        for number in range(7 * 7):
            await outcome(server, "ada", f"127.0.1.{number // 7 + 1}", password="x")
        assert await outcome(server, "ada", "127.0.0.3", password="typo") == "wrong_password"
        assert await outcome(server, "ada", "127.0.0.3", password=PASSWORD) == "welcome"
        async with await open_socket(server, "127.0.1.1") as socket:
            await socket.send(encode("hello", {"protocol": 1, "name": "ada", "password": "x"}))
            _, reason, text = msgpack.unpackb(await socket.recv())
        assert reason == "too_fast" and "for this account" in text and "--" not in text


async def test_neither_a_stolen_session_nor_a_stolen_device_token_locks_the_owner_out(no_refills):
    async with serving(exempt=()) as server:
        thief = await RawClient.join(server, "ada", mode="sign_up", password=PASSWORD)
        device = thief.credentials["device"]
        for sequence in range(1, 5):
            await thief.ask("new_recovery_code", sequence, {"password": "x"})
        for _ in range(9):
            await outcome(server, "ada", "127.0.0.2", password="x", device=device)
        assert await outcome(server, "ada", password=PASSWORD, device=device) == "welcome"


async def test_a_device_that_has_logged_in_is_not_locked_out_from_a_shared_address(no_refills):
    async with serving(exempt=()) as server:
        owner = await RawClient.join(server, "ada", mode="sign_up", password=PASSWORD)
        await owner.close()
        for _ in range(4):
            await outcome(server, "ada", password="x", device="made up")
        assert await outcome(server, "ada", password=PASSWORD) == "too_fast"
        device = owner.credentials["device"]
        assert await outcome(server, "ada", password="x", device=device) == "wrong_password"
        assert await outcome(server, "ada", password=PASSWORD, device=device) == "welcome"


async def test_logging_in_makes_no_account_and_signing_up_opens_none():
    async with serving() as server:
        assert await outcome(server, "ada", mode="sign_up", password="1234567") == "bad_password"
        assert await outcome(server, "ada", mode="sign_up") == "bad_password"
        assert await outcome(server, "ada", mode="login", password=PASSWORD) == "malformed"
        assert await outcome(server, "ada", mode="sign_up", password=PASSWORD) == "welcome"
        assert await outcome(server, "adda", mode="log_in", password=PASSWORD) == "no_account"
        assert await outcome(server, "ADA", mode="sign_up", password=PASSWORD) == "name_taken"
        assert await outcome(server, "ADA", mode="log_in", password=PASSWORD) == "welcome"
        assert await server.logins.accounts.find_by_name("adda") is None


async def test_an_address_can_make_only_so_many_accounts(no_refills):
    async with serving(exempt=()) as server:
        made = [await outcome(server, name, password=PASSWORD) for name in "abcd"]
        assert made == ["welcome"] * 3 + ["too_fast"]
        assert await outcome(server, "d", "127.0.0.2", password=PASSWORD) == "welcome"


async def test_hashes_wait_in_a_bounded_queue_while_the_ticks_go_on(monkeypatch):
    go, plain = threading.Event(), passwords._normalise
    monkeypatch.setattr(passwords, "_normalise", lambda text: go.wait(20) and plain(text))
    monkeypatch.setattr(passwords, "MAX_WAITING", 3)
    async with serving() as server, Bot.connect(server.url, "guest") as guest:
        logins = asyncio.gather(*(outcome(server, name, password=PASSWORD) for name in "abc"))
        await eventually(lambda: server.logins.accounts.passwords.waiting == 3)
        assert await outcome(server, "d", password=PASSWORD) == "busy"
        assert await guest.say("still here")
        go.set()
        assert await logins == ["welcome"] * 3


@pytest.mark.parametrize(("second", "loser"), [(PASSWORD, "welcome"), ("other", "wrong_password")])
async def test_two_registrations_of_one_name_make_one_account(second, loser):
    async with serving() as server:
        both = await asyncio.gather(
            RawClient.join(server, "ada", password=PASSWORD),
            RawClient.join(server, "ADA", password=second),
        )
        await ticks(server)
        assert sorted(each.outcome for each in both) == ["welcome", loser]
        assert len({each.welcome["id"] for each in both if each.welcome}) == 1
        assert len(players(server)) == 1


async def test_of_a_guest_and_a_registration_at_once_just_one_gets_the_name():
    async def guest(name, delay):
        await asyncio.sleep(delay)
        return await RawClient.join(server, name)

    async with serving() as server:
        for number in range(8):
            name = f"ada{number}"
            peer, owner = await asyncio.gather(
                guest(name, number * 0.01), RawClient.join(server, name, password=PASSWORD)
            )
            assert {peer.outcome, owner.outcome} == {"welcome", "name_taken"}
            account = await server.autosave.ask(server.autosave.store.account, name)
            assert bool(account) == bool(owner.welcome)


async def test_two_logins_at_once_make_one_body():
    async with serving() as server:
        await outcome(server, "ada", password=PASSWORD)
        await eventually(lambda: not players(server))
        both = await asyncio.gather(
            *(RawClient.join(server, "ada", password=PASSWORD) for _ in "ab")
        )
        await eventually(lambda: any(each.socket.close_reason == "taken_over" for each in both))
        (winner,) = (each for each in both if not each.socket.close_reason)
        assert (await winner.event("inventory"))[1] == {"melon": 9}
        assert players(server) == ["ada"]


async def test_a_login_just_as_the_character_leaves_copies_nothing(monkeypatch):
    async def verify(self, password, hashed):  # at once, so that it falls within the same tick
        return True

    monkeypatch.setattr(passwords.PasswordHashPool, "verify", verify)
    async with serving() as server:
        for left in range(9, 1, -1):
            ada = await RawClient.join(server, "ada", password=PASSWORD)
            assert (await ada.event("inventory"))[1] == {"melon": left}
            assert players(server) == ["ada"]
            await ada.send("drop", 1, {"item": "melon"})
            await ada.close()


async def test_guests_and_registration_can_be_turned_off(tmp_path):
    async with serving(tmp_path / "db", guests=False) as server:
        assert await refusal(server, "ada") == "no_guests"
        assert await outcome(server, "ada", resume="made up") == "expired"
        assert await outcome(server, "ada", password=PASSWORD) == "welcome"
    async with serving(tmp_path / "db", registration=False) as server:
        assert await refusal(server, "bo", PASSWORD) == "no_account"
        assert await outcome(server, "bo") == "welcome"
        assert await outcome(server, "ada", password=PASSWORD) == "welcome"


async def test_a_password_that_is_not_text_within_the_limit_is_refused():
    async with serving() as server:
        for password in ("", "x" * 257, 5, b"bytes"):
            assert await outcome(server, "ada", password=password) == "bad_password"
        assert await outcome(server, "ada", password="\0" * 256) == "welcome"


async def test_a_bot_that_asks_for_an_account_with_no_password_is_not_made_a_guest():
    with pytest.raises(ValueError, match="need a `password`"):
        async with Bot.connect("ws://127.0.0.1:1/ws", "ada", mode="sign_up"):
            pass
