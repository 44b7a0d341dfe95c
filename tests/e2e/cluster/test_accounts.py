"""Accounts in a cluster."""

import pytest

from harness.cluster import admin, cross
from teem import Bot, Disconnected, Refused
from tests.support.net.jwts import SECRET, signed

PASSWORD, NEW = "correct horse", "battery staple"


async def refusal(url, name, password=None, **more):
    with pytest.raises(Refused) as refused:
        async with Bot.connect(url, name, password, **more):
            pass
    return refused.value.reason


async def test_an_account_is_made_changed_recovered_and_deleted_from_any_process(cluster, tmp_path):
    (tmp_path / "key").write_bytes(SECRET)
    yard, cave = await cluster.start_each("yard", "cave", options=("--jwt-key", tmp_path / "key"))
    async with Bot.connect(yard.url, "Alice") as alice:
        await alice.drop("coin", 20)
        await cross(alice, "cave")
        assert await refusal(yard.url, "AIice") == "name_taken"
        assert await refusal(yard.url, "a1ice", PASSWORD) == "name_taken"
        await alice.sign_up(PASSWORD)
        assert (alice.zone, alice.inventory["coin"]) == ("cave", 30)
        await alice.change_password(PASSWORD, NEW)
        await cross(alice, "yard")
        async with Bot.connect(
            cave.url, "alice", PASSWORD, recovery_code=alice.recovery_code
        ) as own:
            assert (own.zone, own.inventory["coin"]) == ("yard", 30)
            assert await refusal(cave.url, "alice", NEW) == "wrong_password"
            assert (await admin(cave, "delete-account", "alice"))[0] == {"deleted": "Alice"}
            with pytest.raises(Disconnected, match="deleted"):
                await own.until(lambda: False, 20)

    async with Bot.connect(cave.url, "x", jwt=signed(preferred_username="Bo")) as bo:
        assert (bo.me.name, bo.zone) == ("Bo", "yard")
        cluster.nats.kill()
        cluster.rows("UPDATE accounts SET stamp = 'as another process would'")
        with pytest.raises(Disconnected, match="password_changed"):
            await bo.until(lambda: False, 20)
    assert not cluster.faults_logged()
