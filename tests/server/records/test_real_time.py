"""Resets and real-time cooldowns, while a server is stopped."""

import time
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from server.loop import tick_loop
from tests.support.social_server import outcome, serving, with_command

HOUR = 3600
EDITS = (
    (
        "board: {type: list}}",
        "board: {type: list}, days: {default: 0, seen_by: owner},"
        " prayers: {default: 0, resets: daily, seen_by: owner}}\n"
        "  rules: [{event: new_day, do: days += 1}]",
    ),
    ("yard: {", "yard: {vars: {bells: {default: 0, resets: daily, seen_by: everyone}}, "),
    with_command(
        f"pray: {{cooldown: {2 * HOUR}, real_time: true, zone: yard,"
        " do: prayers += 1; zone.bells += 1}"
    ),
    with_command(f"rest: {{cooldown: {2 * HOUR}, do: days += 0}}"),
)


@pytest.mark.parametrize("crashes", [False, True])
async def test_real_time_passes_while_the_server_is_down(db, crashes, monkeypatch):
    """The server stops with ann in the world, and bob logged out."""
    noon = datetime(2031, 7, 4, 12, tzinfo=UTC).timestamp() - time.time()

    async def visit(hours_later):
        clock = SimpleNamespace(
            time=lambda: time.time() + noon + hours_later * HOUR, monotonic=time.monotonic
        )
        monkeypatch.setattr(tick_loop, "time", clock)
        async with serving(db, *EDITS) as server:
            (ann,), seen = await server.join("ann"), []
            async with server.connect("bob") as bob:
                for bot in (ann, bob):
                    refusals = [await outcome(bot.command(each)) for each in ("pray", "rest")]
                    seen.append((*refusals, bot.vars["prayers"], bot.vars["days"]))
                bells = bob.zone_vars["bells"]
            await server.until(lambda: len(server.realm.zones[0].players) == 1)
            if crashes:
                await server.autosave.save()
                server.crash()
        assert seen[0] == seen[1]
        return *seen[0], bells

    assert await visit(0) == (None, None, 1, 0, 2)
    assert await visit(1) == ("cooldown", "cooldown", 1, 0, 2)
    assert await visit(2.1) == (None, "cooldown", 2, 0, 4)
    assert await visit(72) == (None, "cooldown", 1, 1, 2)
