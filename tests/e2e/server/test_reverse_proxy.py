"""The default settings behind a real nginx, configured as documented, and minimally."""

import asyncio
import ssl
from contextlib import AsyncExitStack
from ipaddress import ip_network

import pytest
from websockets.asyncio.client import connect

from harness.processes import teem
from protocol.wire import encode
from server.sessions import gateway
from teem import Bot, Refused
from teem.cli.support.process import raise_file_limit
from tests.support.net.clients import PASSWORD, TOKEN, admin, get, serving
from tests.support.net.nginx import HURRIED, documented, nginx

BEARER = {"Authorization": f"Bearer {TOKEN}"}


@pytest.fixture
def tls(tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "play.pem"))
    return ssl.create_default_context


def events(caplog, name):
    return [each.getMessage() for each in caplog.records if getattr(each, "event", "") == name]


@pytest.mark.parametrize("proxy", ["127.0.0.1", "127.31.250.1"])  # the second as Docker's gateway
async def test_the_documented_configuration_carries_play_and_admin(tmp_path, tls, proxy):
    configuration = documented().replace("location / {", f"location / {{ proxy_bind {proxy};")
    settings = {"trusted_proxies": (ip_network(proxy),), "admin_token": TOKEN, "exempt": ()}
    async with serving(**settings) as server, nginx(tmp_path, server.port, configuration) as port:
        url = f"wss://127.0.0.1:{port}/ws"
        async with Bot.connect(url, "ada", PASSWORD) as ada:
            assert await ada.say("hello")
            who = await asyncio.to_thread(teem, "admin", "--url", url, "--token", TOKEN, "who")
            assert "ada" in who.stdout, who.stderr
        assert (await get(port, "/metrics", ssl=tls()))[0] == 401
        assert (await get(port, "/admin", ssl=tls()))[0] == 401
        assert (await get(port, "/metrics", headers=BEARER, ssl=tls()))[0] == 200
        headers = {"X-Forwarded-For": "::1", "Cookie": "a=" + "x" * 30_000}
        async with connect(
            url, proxy=None, local_addr=("127.0.0.5", 0), additional_headers=headers
        ) as secured:
            await secured.send(encode("hello", {"protocol": 1, "name": "bo"}))
            await secured.recv()
            assert (await admin(server, "who", {}))[1]["players"][-1]["address"] == "127.0.0.5"


async def test_the_documented_configuration_holds_more_than_debians_384_players(
    tmp_path, tls, monkeypatch
):
    monkeypatch.setattr(gateway, "HELLO_SECONDS", 120)
    raise_file_limit()
    async with (
        serving(trusted_proxies=(ip_network("127.0.0.1"),), exempt=()) as server,
        nginx(tmp_path, server.port, documented()) as port,
        AsyncExitStack() as held,
    ):
        url, context = f"wss://127.0.0.1:{port}/ws", tls()
        for number in range(400):
            source = f"127.1.{number // 200}.{number % 200 + 1}", 0
            await held.enter_async_context(connect(url, proxy=None, ssl=context, local_addr=source))
        assert server._admission.connections == 400


async def test_behind_a_minimal_proxy_no_client_is_trusted_and_the_refusal_says_what_to_set(
    tmp_path, tls, caplog
):
    async with (
        serving(admin_token=TOKEN, exempt=(), max_per_address=3) as server,
        nginx(tmp_path, server.port, HURRIED) as port,
        AsyncExitStack() as held,
    ):
        url = f"wss://127.0.0.1:{port}/ws"
        assert (await get(port, "/metrics", ssl=tls()))[0] == 401
        for name in "abc":
            await held.enter_async_context(Bot.connect(url, name))
        for _ in range(2):
            with pytest.raises(Refused, match="too_many") as refused:
                await held.enter_async_context(Bot.connect(url, "d"))
        (logged,) = events(caplog, "address_limited")
        for advice in ("--trusted-proxies 127.0.0.1", "X-Forwarded-For", "--max-per-address"):
            assert advice in refused.value.text and advice in logged
        await held.enter_async_context(Bot.connect(url, "d", admin_token=TOKEN))

        for guess in range(20):
            await get(port, "/metrics", headers={"Authorization": f"Bearer {guess}"}, ssl=tls())
        assert (await get(port, "/metrics", headers=BEARER, ssl=tls()))[0] == 401
        assert events(caplog, "bad_token") == ["a wrong admin token came from 127.0.0.1"]
