"""Admin commands, metrics and the log."""

import asyncio
import json
import re
import signal

import pytest
from typer.testing import CliRunner

from harness.processes import serving_process, spawn_teem
from server.app.admin_commands import COMMANDS
from server.auth import bans
from server.replay.recorder import Recorder
from server.sim.template.zone_template import bake_world, check_world
from teem import Bot, Refused, Said
from teem.cli.commands.operations.admin import app
from tests.support.arena import write_world
from tests.support.net.clients import (
    PASSWORD,
    TIMEOUT_SECONDS,
    TOKEN,
    WORLD,
    LossyProxy,
    RawClient,
    admin,
    eventually,
    get,
    outcome,
    refusal,
    serving,
    ticks,
)
from tests.support.paths import ROOT

OPERATING = (ROOT / "docs/how-to/run-a-server.md").read_text()


async def run(server, *words, token=TOKEN):
    words = ["--url", server.url, "--token", token, *map(str, words)]
    return await asyncio.to_thread(CliRunner().invoke, app, words, catch_exceptions=False)


async def done(server, *words):
    result = await run(server, *words)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout) if "--json" in words else result.stdout


async def failure(server, *words, **options):
    result = await run(server, *words, **options)
    assert result.exit_code in (1, 2)
    return result.output


async def test_who_kick_and_announce():
    async with serving(admin_token=TOKEN) as server:
        assert await done(server, "who") == "nobody is playing\n"
        async with Bot.connect(server.url, "Ada", PASSWORD) as ada:
            (row,) = (await done(server, "who", "--json"))["players"]
            assert (row["name"], row["id"], row["at"]) == ("Ada", ada.id, [198, 38])
            assert re.search(r"Ada +\d+ +yes +127.0.0.1", await done(server, "who"))
            assert await done(server, "announce", "<b>Hello") == "told 1 players\n"
            await ada.until(lambda: ada.events, TIMEOUT_SECONDS)
            assert ada.events[0] == Said(ada.events[0].tick, 0, "<b>Hello", "announce")
            await done(server, "kick", "ADA", "--reason", "Take a break")
            with pytest.raises(ConnectionError, match="kicked: Take a break"):
                await ada.until(lambda: False, TIMEOUT_SECONDS)
        assert await outcome(server, "ada", resume=ada.welcome["resume"]) == "expired"
        assert await outcome(server, "ada", password=PASSWORD) == "welcome"


async def test_bans_and_mutes_outlast_a_restart_until_they_are_lifted(tmp_path):
    async with serving(tmp_path / "db", admin_token=TOKEN) as server:
        bad = [
            await RawClient.join(server, "mal", password=PASSWORD),
            await RawClient.join(server, "eve", "127.0.0.2"),
        ]
        assert await done(server, "ban", "MAL") == "banned mal for good\n"
        await done(server, "ban", "eve", "--address", "--minutes", 5)
        await done(server, "ban", "127.5.0.0/16", "--address")
        await done(server, "mute", "Ada", "--reason", "Too loud")
        assert [(await each.next("closed"))[1] for each in bad] == ["banned"] * 2
    async with serving(tmp_path / "db", admin_token=TOKEN) as server:
        listed = {
            each["target"] for each in (await done(server, "sanctions", "--json"))["sanctions"]
        }
        assert listed == {"mal", "127.0.0.2/32", "127.5.0.0/16", "ada"}
        assert "Too loud" in await done(server, "sanctions")
        assert await refusal(server, "Mal", PASSWORD) == "banned"
        assert {await outcome(server, "x", each) for each in ("127.0.0.2", "127.5.6.7")} == {
            "banned"
        }
        async with Bot.connect(server.url, "ada") as ada:
            for speak in (ada.say, ada.shout, lambda text: ada.whisper("ada", text)):
                with pytest.raises(Refused, match="muted: Too loud"):
                    await speak("hello")
            assert await ada.command("bump")
            await done(server, "unmute", "ada")
            assert await ada.say("hello")
        await done(server, "unban", "mal")
        await done(server, "unban", "127.0.0.2", "--address")
    async with serving(tmp_path / "db") as server:
        assert await outcome(server, "mal", "127.0.0.2", password=PASSWORD) == "welcome"


async def test_an_address_can_be_muted_whatever_names_it_takes():
    async with serving(admin_token=TOKEN) as server:
        first = await RawClient.join(server, "mal", "127.0.0.2")
        assert await done(server, "mute", "mal", "--address") == "muted 127.0.0.2/32 for good\n"
        second, other = (
            await RawClient.join(server, "mel", "127.0.0.2"),
            await RawClient.join(server, "ada"),
        )
        answers = [await each.ask("say", 1, {"text": "hi"}) for each in (first, second, other)]
        assert [each[2] == "muted" for each in answers] == [True, True, False]
        await done(server, "unmute", "127.0.0.2", "--address")
        assert (await second.ask("say", 2, {"text": "hi"}))[0] == "accepted"


async def test_a_ban_runs_out(monkeypatch):
    async with serving(admin_token=TOKEN) as server:
        until = (await done(server, "ban", "mal", "--minutes", 1, "--json"))["until"]
        assert await outcome(server, "mal") == "banned"
        monkeypatch.setattr(bans.time, "time", lambda: until + 1)
        assert await outcome(server, "mal") == "welcome"


async def test_spawn_explain_save_and_reload(tmp_path):
    world = bake_world(check_world(write_world(tmp_path, WORLD), strict=False))
    async with (
        serving(world=world, admin_token=TOKEN) as server,
        Bot.connect(server.url, "ada") as ada,
    ):
        await done(server, "spawn", "wolf", 180, 30, "--count", 3)
        await ada.until(lambda: len(ada.entities) == 4, TIMEOUT_SECONDS)
        assert "off the map" in await failure(server, "spawn", "wolf", -1e6, -5)
        assert "roam" in await done(server, "explain", "wolf", "--seconds", 0.05)
        for who in (max(ada.entities), "ADA"):
            assert (await done(server, "explain", who, "--json"))["text"]
        await done(server, "save")
        assert (await server.autosave.ask(server.autosave.store.zones))["field"].checkpoint["tick"]
        write_world(tmp_path, WORLD | {"nmae": "Edited"})
        assert "nmae" in await failure(server, "reload")
        write_world(tmp_path, WORLD | {"name": "Edited"})
        assert "reloaded at tick" in await done(server, "reload")
        await ada.until(lambda: ada.welcome["world"] == "Edited", TIMEOUT_SECONDS)


async def test_bad_arguments_are_explained_and_change_nothing():
    mistakes = [
        (["kick", "nobody"], "nobody named"),
        (["ban", ""], "name"),
        (["mute", " "], "name"),
        (["ban", "x", "--minutes", "nan"], "minutes"),
        (["mute", "x", "--minutes", "0"], "minutes"),
        (["ban", "300.0.0.1", "--address"], "nobody named"),
        (["ban", "10.0.0.1"], "add --address"),
        (["unban", "x"], "not banned"),
        (["unmute", "x"], "not muted"),
        (["announce", "a\nb"], "control characters"),
        (["announce", "x" * 501], "500"),
        (["announce", "x" * 5000], "4096"),
        (["announce", "\udcff"], "cannot be sent"),
        (["spawn", "wolv", 1, 1], "did you mean 'wolf'"),
        (["spawn", "", 1, 1], "unknown mob"),
        (["spawn", "wolf", "inf", 1], "x:"),
        (["spawn", "wolf", 1, 1, "--zone", "moon"], "unknown zone"),
        (["spawn", "wolf", 1, 1, "--count", 0], "count"),
        (["spawn", "wolf", 1, 1, "--count", 10**30], "cannot be sent"),
        (["spawn", "wolf", 1, 1, "--count", 21], "max_summons"),
        (["explain", "9" * 30], "no mob or player"),
        (["explain", "wolf", "--seconds", 61], "seconds"),
        (["drain", "--seconds", -1], "seconds"),
    ]
    async with serving(admin_token=TOKEN) as server:
        for words, log_text in mistakes:
            assert log_text in await failure(server, *words), words
        assert "token" in await failure(server, "who", token="wrong")
        assert "TEEM_ADMIN_TOKEN" in await failure(server, "who", token="")
        for name in (*COMMANDS, "_stop_by", "converse"):
            for arguments in ([5], [{"self": 1}], [{b"name": 1}], [{}, {}], [[["a"]]]):
                assert (await admin(server, name, *arguments))[0] == "failed", (name, arguments)
        assert await done(server, "sanctions") == "none\n"
        assert (server.realm.total("mobs"), server.registry.is_draining) == (1, False)


async def test_a_drain_lets_players_resume_but_none_join_and_ends_with_the_last_one():
    async with serving(admin_token=TOKEN) as server, LossyProxy(server) as link:
        async with Bot.connect(link.url, "ada") as ada:
            await done(server, "drain", "--seconds", 600)
            assert await refusal(server, "bo") == "draining"
            assert (await get(server.port, "/healthz"))[::2] == (503, "draining\n")
            link.cut(stay_down=True)
            await eventually(lambda: server.logins.sessions.away)
            assert await refusal(server, "ada") == "draining"
            await ticks(server)
            assert not server.stopping.is_set()
            link.is_down = False
            assert await ada.stop()
        await asyncio.wait_for(server.stopping.wait(), TIMEOUT_SECONDS)


async def test_each_metric_that_the_docs_list_exists(tmp_path):
    recorder = Recorder(tmp_path / "recording", 10**6)
    async with (
        serving(recorder=recorder, admin_token=TOKEN) as server,
        Bot.connect(server.url, "ada") as ada,
    ):
        await refusal(server, "ada")
        await get(server.port, "/admin")
        with pytest.raises(Refused):
            await ada.use("pelt")
        await eventually(lambda: server.realm.total("thoughts"))
        text = (await get(server.port, "/metrics", headers={"Authorization": f"Bearer {TOKEN}"}))[2]
    listed = re.findall(r"`(teem_\w+)(?:\{(\w+)\})?`", OPERATING)
    assert len(listed) > 30
    for name, label in listed:
        assert re.search(rf"^{name}(_count)?{'{' + label if label else ' '}", text, re.M), name
    for name, label in (("phase_seconds_total", "phase"), ("queue_length", "queue")):
        row = re.search(rf"`teem_{name}\S+ \|(.*)", OPERATING)[1]
        named = set(re.findall(r"`(\w+)`", row)) - {"instances"}  # this world has none
        assert named == set(re.findall(rf'{label}="(\w+)"', text))


async def test_a_real_server_logs_json_with_no_secrets_and_a_drain_ends_it_with_0(tmp_path):
    world, name = write_world(tmp_path, WORLD), '"}%s{0}\\n'
    with serving_process(world, "--log-format", "json", "--admin-token", TOKEN) as server:
        first = await RawClient.join(server, name, password=PASSWORD)
        await RawClient.join(server, name, resume=first.welcome["resume"])
        last = await RawClient.join(server, name, password=PASSWORD)
        assert await outcome(server, name, password="not the password") == "wrong_password"
        assert await outcome(server, "guest") == "welcome"
        await failure(server, "who", token="not the token")
        await done(server, "reload")
        await done(server, "drain")
        assert (await last.event("said"))[2] == "The server is stopping."
        assert (await last.next("closed"))[1] == "stopping"
        assert await asyncio.to_thread(server.wait, TIMEOUT_SECONDS) == 0
        text = server.log_text + server.stderr.read()
    for secret in (TOKEN, PASSWORD, "not the", first.welcome["resume"], last.welcome["resume"]):
        assert secret not in text
    lines = [json.loads(each) for each in text.splitlines()]
    assert all({"time", "level", "message", "event"} <= each.keys() for each in lines)
    events, joined = {each["event"]: each for each in lines}, {"player", "id", "address"}
    expected = dict.fromkeys(("joined", "resumed", "logged_in_again"), joined)
    expected |= {"left": {*joined, "reason"}, "started": {"world", "mobs", "seed", "database"}}
    expected |= {"dropped": {"reason", "address"}, "admin": {"command", "address"}}
    expected |= {"listening": {"url"}, "stopped": {"tick"}, "reloaded": set()}
    for event, facts in expected.items():
        assert f"`{event}`" in OPERATING and facts <= events[event].keys()
    assert events["resumed"]["player"] == name


async def test_a_log_that_nobody_reads_does_not_stall_the_server(tmp_path):
    world = write_world(tmp_path, WORLD)
    with serving_process(world, "--admin-token", TOKEN, start=spawn_teem) as server:
        for _ in range(100):  # each is logged in over 1 kB, and a pipe holds 64
            assert (await admin(server, "none", "\U0001f600" * 400))[0] == "failed"
        async with Bot.connect(server.url, "ada") as ada:
            assert await ada.stop()
        server.send_signal(signal.SIGTERM)
        assert await asyncio.to_thread(server.wait, TIMEOUT_SECONDS) == 0
        assert "stopped" not in server.stderr.read()
