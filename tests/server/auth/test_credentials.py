"""Changing a password, recovering an account, and deleting one."""

import asyncio

import pytest

from harness.processes import teem
from teem import Bot, Disconnected, Refused
from tests.support.net.clients import (
    PASSWORD,
    TOKEN,
    LossyProxy,
    RawClient,
    admin,
    eventually,
    outcome,
    players,
    refusal,
    serving,
)

NEW = "battery staple"


async def test_a_new_password_ends_the_old_one_its_tokens_and_its_code():
    async with serving() as server, LossyProxy(server) as link:
        async with Bot.connect(link.url, "ada", PASSWORD, mode="sign_up") as ada:
            token, code = ada.welcome["resume"], ada.recovery_code
            for passwords, reason in (
                (("x", NEW), "wrong_password"),
                ((PASSWORD, "x"), "bad_password"),
            ):
                with pytest.raises(Refused, match=reason):
                    await ada.change_password(*passwords)
            await ada.change_password(PASSWORD, NEW)
            assert await outcome(server, "ada", resume=token) == "expired"
            assert await refusal(server, "ada", PASSWORD) == "wrong_password"
            stolen = {"mode": "recover", "recovery_code": code, "password": "the thief's"}
            assert await outcome(server, "ada", **stolen) == "wrong_code"
            link.cut()
            assert await ada.say("Still here.") and ada.welcome["resumed"]
        assert await outcome(server, "ada", password=NEW) == "welcome"


async def test_a_recovery_code_takes_an_account_back_once_however_it_is_typed(tmp_path):
    async with serving(tmp_path / "db") as server:
        thief = await RawClient.join(server, "ada", mode="sign_up", password=PASSWORD)
        await thief.ask("drop", 1, {"item": "melon"})
        code = thief.credentials["recovery_code"]
        typed = f" {code.lower().replace('-', ' ').replace('0', 'o').replace('1', 'l')}\n"
        async with Bot.connect(server.url, "ada", NEW, recovery_code=typed) as ada:
            assert ada.inventory == {"melon": 8} and ada.recovery_code not in (code, typed)
            assert (await thief.next("closed"))[1] == "taken_over"
            assert await outcome(server, "ada", resume=thief.welcome["resume"]) == "expired"
            renewed = await ada.new_recovery_code(NEW)
        again = {"mode": "recover", "password": PASSWORD}
        assert await outcome(server, "ada", recovery_code=code, **again) == "wrong_code"
        both = [RawClient.join(server, "ada", recovery_code=renewed, **again) for _ in range(2)]
        assert [each.outcome for each in await asyncio.gather(*both)].count("welcome") == 1
    stored = b"".join(each.read_bytes() for each in tmp_path.iterdir())
    assert renewed.encode() not in stored and renewed.replace("-", "").encode() not in stored


async def test_a_token_in_a_checkpoint_is_no_good_after_a_change_that_was_stored_later(tmp_path):
    async with serving(tmp_path / "db") as server:
        ada = await RawClient.join(server, "ada", password=PASSWORD)
        await ada.ask("stop", 1, {})
        accounts = server.logins.accounts
        await accounts.set_password(await accounts.find_by_name("ada"), "")
    async with serving(tmp_path / "db") as server:
        assert await outcome(server, "ada", resume=ada.welcome["resume"]) == "expired"


async def test_a_deleted_account_is_gone_for_good_and_its_name_is_free(tmp_path):
    async with serving(tmp_path / "db") as server:
        async with Bot.connect(server.url, "ada", PASSWORD) as ada:
            await ada.drop("melon", 4)
            with pytest.raises(Refused, match="wrong_password"):
                await ada.delete_account("x")
            await ada.delete_account(PASSWORD)
            assert not ada.connected
        assert await outcome(server, "ada", resume=ada.welcome["resume"]) == "expired"
        await server.autosave.save()
    async with serving(tmp_path / "db") as server:
        assert players(server) == []
        async with Bot.connect(server.url, "ada", NEW) as other:
            assert other.id != ada.id and other.inventory == {"melon": 9}


async def test_a_guest_has_no_account_to_manage():
    async with serving() as server, Bot.connect(server.url, "ada") as ada:
        for command in (ada.delete_account, ada.new_recovery_code):
            with pytest.raises(Refused, match="no_account"):
                await command(PASSWORD)


async def test_an_operator_resets_a_password_and_deletes_an_account():
    async with serving(admin_token=TOKEN) as server:
        async with Bot.connect(server.url, "ada", PASSWORD) as ada:
            command = "admin", "--url", server.url, "--token", TOKEN, "reset-password", "ADA"
            code = (await asyncio.to_thread(teem, *command)).stdout.split()[-1]
            with pytest.raises(Disconnected, match="password_changed"):
                await ada.until(lambda: False, 20)
        assert await outcome(server, "ada", resume=ada.welcome["resume"]) == "expired"
        assert await refusal(server, "ada", PASSWORD) == "wrong_password"
        async with Bot.connect(server.url, "ada", NEW, recovery_code=code) as ada:
            assert (await admin(server, "delete_account", {"name": "ada"}))[0] == "done"
            with pytest.raises(Disconnected, match="deleted"):
                await ada.until(lambda: False, 20)
        await eventually(lambda: not players(server))
        assert (await admin(server, "delete_account", {"name": "ada"}))[0] == "failed"


async def test_a_bot_that_comes_back_does_not_make_its_deleted_account_again():
    async with (
        serving(admin_token=TOKEN) as server,
        LossyProxy(server) as link,
        Bot.connect(link.url, "ada", PASSWORD) as ada,
    ):
        link.cut(stay_down=True)
        await admin(server, "delete_account", {"name": "ada"})
        link.is_down = False
        with pytest.raises(Disconnected, match="no_account"):
            await ada.until(lambda: False, 20)


async def test_only_an_operator_gives_an_account_a_name_of_the_staffs():
    async with serving(admin_token=TOKEN, registration=False) as server:
        code = (await admin(server, "add_account", {"name": "GM Ada"}))[1]["recovery_code"]
        assert (await admin(server, "add_account", {"name": "gm ada"}))[0] == "failed"
        assert await refusal(server, "GM Ada", PASSWORD) == "wrong_password"
        async with Bot.connect(server.url, "gm ada", PASSWORD, recovery_code=code) as ada:
            assert ada.me.name == "GM Ada"


async def test_new_credentials_reach_a_client_that_resumed_while_they_were_made(monkeypatch):
    async with (
        serving() as server,
        LossyProxy(server) as link,
        Bot.connect(link.url, "ada", PASSWORD, mode="sign_up") as ada,
    ):
        passwords, old_code = server.logins.accounts.passwords, ada.recovery_code
        hashed = passwords.hashed

        async def slowly(password):
            link.cut()
            await eventually(lambda: ada.reconnections)
            return await hashed(password)

        monkeypatch.setattr(passwords, "hashed", slowly)
        await ada.change_password(PASSWORD, NEW)
        assert ada.recovery_code != old_code and await ada.say("Still here.")
