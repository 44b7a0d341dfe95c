"""Limits on connections, handshakes and logins, and which proxies and origins are trusted."""

import asyncio
from contextlib import suppress
from ipaddress import ip_address, ip_network

import pytest
from websockets.datastructures import Headers
from websockets.exceptions import InvalidMessage

from protocol.wire import MAX_DEPTH
from server.app import game_server
from server.common.settings import LOOPBACK, ServerSettings
from server.net import listener, rate_limits
from server.net.admission import Admission, parse_address, subscriber_network
from server.sessions import gateway
from teem import Bot, Refused
from tests.support.net.clients import (
    PASSWORD,
    TIMEOUT_SECONDS,
    TOKEN,
    RawClient,
    admin,
    eventually,
    get,
    open_socket,
    outcome,
    refusal,
    serving,
)

PROXY = (ip_network("127.0.0.1"),)
BEARER = {"Authorization": f"Bearer {TOKEN}"}


def forwarded(hops):
    return {"X-Forwarded-For": hops}


async def plain(server, source="127.0.0.1"):
    return await asyncio.open_connection("127.0.0.1", server.port, local_addr=(source, 0))


async def last_bytes(reader):
    with suppress(ConnectionError):
        return await asyncio.wait_for(reader.read(), TIMEOUT_SECONDS)
    return b""


async def test_connections_in_all_are_limited_but_health_and_admin_still_answer():
    async with serving(max_connections=2, admin_token=TOKEN) as server:
        ada, silent = await RawClient.join(server, "ada"), await plain(server, "127.0.0.2")
        assert await refusal(server, "bo") == "full"
        assert (await get(server.port, "/ws"))[0] == 503
        assert (await get(server.port, "/healthz"))[0] == 200
        assert (await admin(server, "who", {}))[0] == "done"
        silent[1].close()
        await eventually(lambda: server._admission.connections == 1)
        assert await outcome(server, "bo") == ada.outcome == "welcome"


async def test_sockets_that_never_speak_count_against_their_address():
    async with serving(exempt=(), max_per_address=2) as server:
        silent = [await plain(server, "127.0.0.2") for _ in range(2)]
        assert await outcome(server, "ada", "127.0.0.2") == "too_many"
        assert await outcome(server, "ada", "127.0.0.3") == "welcome"
        await eventually(lambda: server._admission.connections == 2)
        silent += [await plain(server, "127.0.0.2") for _ in range(3)]
        await eventually(lambda: silent[-1][0].at_eof() or silent[-1][0].exception())
        assert server._admission.connections == 4
        for _, writer in silent:
            writer.close()
        await eventually(lambda: not server._admission.connections)
        assert not server._admission._counts
        assert await outcome(server, "bo", "127.0.0.2") == "welcome"


async def test_only_exempt_networks_may_connect_as_often_and_as_many_as_they_like(monkeypatch):
    monkeypatch.setattr(rate_limits, "CONNECTIONS", rate_limits.Rate(0, 2))
    async with serving(exempt=(ip_network("127.9.0.0/16"),), max_per_address=3) as server:
        visits = [await outcome(server, name, "127.0.0.2") for name in "abc"]
        assert visits == ["welcome", "welcome", "too_fast"]
        crowd = [await RawClient.join(server, name, "127.9.0.1") for name in "defghijk"]
        assert {each.outcome for each in crowd} == {"welcome"}


@pytest.mark.parametrize(
    ("source", "hops", "client"),
    [
        ("127.0.0.1", "203.0.113.7", "203.0.113.7"),
        ("127.0.0.1", "127.0.0.1, 198.51.100.1, 203.0.113.7:4711", "203.0.113.7"),
        ("127.0.0.1", "[2001:db8::1]:80, 127.0.0.1", "2001:db8::1"),
        ("127.0.0.1", "127.0.0.1, nonsense", "0.0.0.0"),
        ("127.0.0.2", "203.0.113.7", "127.0.0.2"),
    ],
)
async def test_only_a_trusted_proxy_is_believed_and_only_for_what_it_added(source, hops, client):
    async with serving(trusted_proxies=PROXY, admin_token=TOKEN) as server:
        await RawClient.join(server, "ada", source, forwarded(hops))
        assert (await admin(server, "who", {}))[1]["players"][0]["address"] == client


async def test_behind_a_proxy_each_client_has_its_own_limit_which_forgery_does_not_lift():
    async with serving(trusted_proxies=PROXY, max_per_address=1) as server:
        hops = "2001:db8::1", "203.0.113.7", "203.0.113.8", "127.0.0.1, 203.0.113.7", "2001:db8::2"
        crowd = [
            await RawClient.join(server, f"p{number}", headers=forwarded(each))
            for number, each in enumerate(hops)
        ]
        assert [each.outcome for each in crowd] == ["welcome"] * 3 + ["too_many"] * 2


def test_an_ipv4_client_of_an_ipv6_socket_has_its_own_address():
    assert parse_address("::ffff:203.0.113.7") == ip_address("203.0.113.7")
    assert subscriber_network(parse_address("fe80::1%eth0")) == ip_network("fe80::/64")


def test_a_rate_limiter_remembers_a_bounded_number_of_keys(monkeypatch):
    monkeypatch.setattr(rate_limits, "MAX_LIMITER_KEYS", 2)
    new_limiter = rate_limits.RateLimiter(rate_limits.Rate(0, 1))
    assert [new_limiter[key].take() for key in "abacab"] == [True, True, False, True, False, True]


async def test_only_the_named_origins_and_clients_with_none_may_connect():
    async with serving(origins=("https://play.example.com",)) as server:
        for origin in ("https://example.com", "https://play.example.com.example", "null", ""):
            assert await outcome(server, "ada", headers={"Origin": origin}) == "bad_origin"
        allowed = {"Origin": "https://Play.example.com"}
        assert await outcome(server, "ada", headers=allowed) == "welcome"
        assert await outcome(server, "bo") == "welcome"


def nested(levels):
    return [nested(levels - 1)] if levels else 0


@pytest.mark.parametrize(
    ("most", "too_much"),
    [
        (nested(MAX_DEPTH - 3), nested(MAX_DEPTH - 2)),
        ([[[]] * 14] * 4, [[[]] * 14] * 4 + [[]]),
    ],
)
async def test_nesting_is_limited_and_a_bot_refuses_just_what_would_close_it(most, too_much):
    async with serving() as server, Bot.connect(server.url, "bo") as bo:
        with pytest.raises(Refused, match="is no argument"):
            await bo.command("bump", deep=most)
        with pytest.raises(Refused, match="at most"):
            await bo.command("bump", deep=too_much)
        ada = await RawClient.join(server, "ada")
        await ada.send("command", 1, {"name": "bump", "arguments": {"deep": too_much}})
        assert (await ada.next("closed"))[1] == "malformed"
        assert await bo.stop()


async def test_a_handshake_that_is_too_large_or_too_slow_is_closed(monkeypatch):
    async with serving() as server:
        padding = {f"X-{number}": "x" * 4000 for number in range(9)}
        with pytest.raises((OSError, InvalidMessage)):
            await open_socket(server, headers=padding)
        assert await outcome(server, "ada", headers=dict([*padding.items()][:7])) == "welcome"
    monkeypatch.setattr(listener, "HANDSHAKE_SECONDS", 0.1)
    async with serving() as server:
        reader, writer = await plain(server)
        writer.write(b"GET /ws HTTP/1.1\r\n")
        assert await last_bytes(reader) == b""
        await eventually(lambda: not server._admission.connections)


async def test_a_login_is_limited_in_time_and_in_the_commands_that_wait_for_it(monkeypatch):
    async with serving() as server:
        monkeypatch.setattr(
            server.logins.accounts.passwords, "hashed", lambda _: asyncio.Event().wait()
        )
        eager = RawClient()
        eager.socket = await open_socket(server)
        await eager.send("hello", {"protocol": 1, "name": "bo", "password": PASSWORD})
        for sequence in range(gateway.MAX_COMMANDS_BEFORE_LOGIN + 1):
            await eager.send("stop", sequence, {})
        assert (await eager.next("closed"))[1] == "flooding"
        monkeypatch.setattr(gateway, "LOGIN_SECONDS", 0.05)
        assert await outcome(server, "ada", password=PASSWORD) == "busy"


async def test_what_a_dropped_client_goes_on_sending_is_left_unread(monkeypatch):
    read, receive = [], game_server.Connection.data_received
    monkeypatch.setattr(
        game_server.Connection,
        "data_received",
        lambda self, data: read.append(len(data)) or receive(self, data),
    )
    async with serving() as server:
        bad = await RawClient.join(server, "bad")
        bad.socket.transport.pause_reading()
        bad.socket.transport.write(b"\xff" * 20_000_000)
        await eventually(lambda: not server._admission.connections)
        bad.drop()
    assert sum(read) < 1_000_000


@pytest.mark.parametrize("path", ["/metrics?x", "/admin"])
@pytest.mark.parametrize("token", [TOKEN, None])
async def test_metrics_and_admin_need_the_token_even_on_loopback(path, token):
    async with serving(admin_token=token) as server:
        for word in (
            None,
            "Bearer",
            "Bearer None",
            "Bearer é",
            f"Bearer {TOKEN}x",
            f"Basic {TOKEN}",
        ):
            status, headers, _ = await get(
                server.port, path, headers=word and {"Authorization": word}
            )
            assert (status, headers["Teem-Reason"]) == (401, "bad_token")
        assert (await get(server.port, "/metrics", headers=BEARER))[0] == (200 if token else 401)


async def test_a_server_for_development_shows_its_metrics_on_loopback():
    async with serving(is_dev_mode=True) as server:
        assert (await get(server.port, "/metrics"))[0] == 200


async def test_a_cookie_may_take_nearly_all_of_a_request():
    async with serving() as server:
        assert await outcome(server, "ada", headers={"Cookie": "a=" + "x" * 31_000}) == "welcome"


async def test_guesses_at_the_token_run_out(monkeypatch):
    monkeypatch.setattr(rate_limits, "FAILED_LOGINS", rate_limits.Rate(0, 2))
    async with serving(admin_token=TOKEN, trusted_proxies=PROXY) as server:

        async def status(client, word):
            headers = forwarded(client) | {"Authorization": f"Bearer {word}"}
            return (await get(server.port, "/metrics", headers=headers))[0]

        words = TOKEN, TOKEN, "a", TOKEN, "b", TOKEN
        assert [await status("203.0.113.7", each) for each in words] == [
            200,
            200,
            401,
            200,
            401,
            401,
        ]
        assert await status("203.0.113.8", TOKEN) == 200


@pytest.mark.parametrize(
    ("trusted", "peer_name", "forwarded", "is_advised"),
    [
        ((), "172.17.0.1", None, True),
        ((), "9.9.9.9", None, False),
        ((), "9.9.9.9", "8.8.8.8", True),
        (LOOPBACK, "127.0.0.1", "8.8.8.8", False),
        (LOOPBACK, "127.0.0.1", "1.1.1.1, 8.8.8.8", False),
        (LOOPBACK, "127.0.0.1", "192.168.0.7", False),
        (LOOPBACK, "127.0.0.1", "8.8.8.8, 10.0.0.2", True),
    ],
)
def test_the_operator_is_never_advised_to_trust_a_player(trusted, peer_name, forwarded, is_advised):
    admission = Admission(ServerSettings(trusted_proxies=trusted))
    peer = admission.on_connect(peer_name)
    admission.identify(peer, Headers({"X-Forwarded-For": forwarded} if forwarded else {}))
    assert ("--trusted-proxies" in admission.report_limit(peer, "too many")) == is_advised


def test_a_burst_is_not_cut_off_just_after_its_address_has_shown_the_token():
    admission = Admission(ServerSettings(run_token="token"))
    peer = admission.on_connect("10.0.0.1")
    admission.identify(peer, Headers({"Authorization": "Bearer token"}))
    admission.on_disconnect(peer)
    assert not any(
        admission.is_over_hard_limit(admission.on_connect("10.0.0.1")) for _ in range(100)
    )
    assert any(admission.is_over_hard_limit(admission.on_connect("10.0.0.2")) for _ in range(100))
