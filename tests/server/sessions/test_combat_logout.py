"""No way of ending a connection takes a body out of a fight."""

from functools import cache

import pytest

from server.sessions import manager
from tests.support.arena import bake, world_data
from tests.support.net.clients import (
    PASSWORD,
    RawClient,
    eventually,
    outcome,
    players,
    serving,
    ticks,
)
from tests.support.offline_zone import OfflineZone
from world.gameplay.combat import OUT_OF_COMBAT_SECONDS, is_in_combat


@cache
def world():
    player = {"items": {"melon": 9}}
    commands = {"brawl": {"args": {"whom": "entity"}, "do": "hurt(1, on=whom)"}}
    return bake(world_data(wolves=(), player=player, commands=commands, tick_rate=50))


async def fighter(server, name="ada", source="127.0.0.1", **hello):
    """It has just been struck."""
    client, rival = (
        await RawClient.join(server, name, source, **hello),
        await RawClient.join(server, f"x{name}"),
    )
    await ticks(server)
    attack = {"name": "brawl", "arguments": {"whom": client.welcome["id"]}}
    assert (await rival.ask("command", 1, attack))[0] == "accepted"
    return client, rival


def end_the_fight(server):
    server.realm.zones[0].tables.entities["last_combat_tick"][:] -= 1000


async def say_nonsense(client):
    await client.socket.send(b"\xc1")
    await client.next("closed")


async def drop(client):
    client.drop()


@pytest.mark.parametrize("hello", [{}, {"password": PASSWORD}])
@pytest.mark.parametrize("leave", [RawClient.close, say_nonsense])
async def test_a_body_stays_until_its_fight_is_over(hello, leave):
    async with serving(world=world()) as server:
        ada, _rival = await fighter(server, **hello)
        await leave(ada)
        await eventually(lambda: server.logins.sessions.away)
        await ticks(server)
        assert "ada" in players(server)
        end_the_fight(server)
        await ticks(server)
        assert "ada" not in players(server)


async def test_a_body_is_removed_at_the_time_limit_though_the_fight_goes_on(monkeypatch):
    monkeypatch.setattr(manager, "RESUME_SECONDS", 0.2)
    monkeypatch.setattr(manager, "is_in_combat", lambda zone, row: True)
    async with serving(world=world()) as server:
        ada, _rival = await fighter(server)
        await ada.close()
        await eventually(lambda: players(server) == ["xada"])


@pytest.mark.parametrize("hello", [{"resumable": True}, {"password": PASSWORD}])
@pytest.mark.parametrize("leave", [RawClient.close, drop])
async def test_logging_in_again_takes_that_body_over_and_a_stranger_cannot(hello, leave):
    async with serving(world=world()) as server:
        ada, _rival = await fighter(server, **hello)
        await leave(ada)
        await eventually(lambda: server.logins.sessions.away)
        assert await outcome(server, "ada") == "name_taken"
        token = None if "password" in hello else ada.welcome["resume"]
        again = await RawClient.join(server, "ada", resume=token, **hello)
        own = next(each for each in (await again.next("view"))[2] if each[2] == "ada")
        assert (own[0], own[3]) == (ada.welcome["id"], 199)
        end_the_fight(server)
        await ticks(server)
        assert "ada" in players(server)


async def test_others_who_drop_from_its_address_do_not_push_it_out():
    async with serving(world=world(), exempt=(), max_per_address=2) as server:
        ada, _rival = await fighter(server, source="127.0.0.2")
        await ada.close()
        for name in ("bo", "cy"):
            (await RawClient.join(server, name, "127.0.0.2", resumable=True)).drop()
            await eventually(lambda name=name: not server.registry.by_name(name).connection)
        await ticks(server)
        assert players(server) == ["ada", "cy", "xada"]


def test_a_fight_goes_on_while_a_mob_that_was_struck_is_after_the_player():
    more = """
    mobs: {wolf: {speed: 0.1, patience: 99}}
    abilities: {sword: {range: 9}}
    zones: {field: {spawns: [{mob: wolf, at: [18, 10]}]}}
    """
    table = OfflineZone(more, "rules: [{event: [enemy_spotted, attacked], do: attack(target)}]")
    ada = table.join("ada", 10, 10)
    table.run(1)
    assert not is_in_combat(table.zone.tables, ada.row)  # it has only been seen
    ada.do("cast", ability="sword", target=ada.mob("wolf").id)
    table.run(OUT_OF_COMBAT_SECONDS + 1)
    assert is_in_combat(table.zone.tables, ada.row)
    ada.put(90, 10)
    assert not is_in_combat(table.zone.tables, ada.row)


def test_a_summons_fight_is_its_players():
    more = """
    commands: {whistle: {do: summon(wolf)}}
    zones: {field: {spawns: [{mob: dummy, at: [12, 10]}]}}
    mobs: {wolf: {faction: pets, enemies: [wolves]}, dummy: {health: 16}}
    """
    table = OfflineZone(more, "rules: [{event: enemy_spotted, do: attack(target)}]")
    ada = table.join("ada", 10, 10)
    ada.command("whistle")
    table.run(3)
    assert is_in_combat(table.zone.tables, ada.row)
    table.run(OUT_OF_COMBAT_SECONDS)
    assert not is_in_combat(table.zone.tables, ada.row)
