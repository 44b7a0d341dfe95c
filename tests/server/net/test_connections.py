"""Bad clients lose their own connection, with a reason, while a good one plays on."""

import asyncio
import socket
from contextlib import asynccontextmanager

import msgpack
import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from harness.processes import fetch, metric
from server.net import connection
from server.sessions import gateway
from teem import Bot, Refused
from tests.support.servers import serving

HELLO = msgpack.packb(["hello", {"protocol": 1, "name": "mallory"}])


@asynccontextmanager
async def with_a_good_bot(**world):
    async with serving(**world) as server, Bot.connect(server.url, "good") as bot:
        yield server, bot
        await bot.until(lambda: len(server.realm.zones[0].players) == 1, 20)
        assert await bot.move_to(190, 30)
        assert bot.desyncs == 0


async def last_words(websocket):
    last = None
    with pytest.raises(ConnectionClosed) as closed:
        while True:
            last = msgpack.unpackb(await asyncio.wait_for(websocket.recv(), 20))
    return last, closed.value.rcvd


async def dropped(server, reason):
    return await asyncio.to_thread(
        metric, server.port, f'teem_clients_dropped_total{{reason="{reason}"}}'
    )


@pytest.mark.parametrize(
    ("messages", "reason"),
    [
        ([b"\xc1"], "malformed"),
        ([msgpack.packb(["hello", {"protocol": 99, "name": "x"}])], "wrong_protocol"),
        ([msgpack.packb(["stop", 1, {}])], "malformed"),
        ([HELLO, "text"], "malformed"),
        ([HELLO, b"\x91" * 4000], "malformed"),
        ([HELLO, HELLO], "malformed"),
        ([], "no_hello"),
    ],
)
async def test_what_cannot_be_answered_closes_that_client_alone(messages, reason, monkeypatch):
    async with with_a_good_bot() as (server, _), connect(server.url, proxy=None) as bad:
        if not messages:
            monkeypatch.setattr(gateway, "HELLO_SECONDS", 0.05)
            bad = await connect(server.url, proxy=None)
        for message in messages:
            await bad.send(message)
        last, close = await last_words(bad)
        assert (last[:2], close.code, close.reason) == (["closed", reason], 1008, reason)
        assert await dropped(server, reason) == 1


async def test_an_oversized_message_closes_that_client_alone():
    async with with_a_good_bot() as (server, _), connect(server.url, proxy=None) as bad:
        await bad.send(HELLO)
        await bad.send(b"x" * 4097)
        _, close = await last_words(bad)
        assert close.code == 1009
        assert "4096" in close.reason


@pytest.mark.usefixtures("frozen_rate_limits")
async def test_a_flood_is_cut_off_before_it_is_all_read(monkeypatch):
    heard, decode = [], gateway.decode
    monkeypatch.setattr(gateway, "decode", lambda data: heard.append(data) or decode(data))
    async with with_a_good_bot() as (server, _), connect(server.url, proxy=None) as bad:
        await bad.send(HELLO)
        stop = msgpack.packb(["stop", 1, {}])
        bad.transport.write(masked(stop) * 20_000)
        last, _ = await last_words(bad)
        assert last[:2] == ["closed", "flooding"]
    assert len(heard) < 2000


@pytest.mark.usefixtures("frozen_rate_limits")
async def test_commands_and_chat_past_their_rates_are_refused_and_all_are_answered():
    async with with_a_good_bot() as (server, _), Bot.connect(server.url, "eager") as eager:
        for command, allowed in ((lambda: eager.say("hi"), 10), (eager.stop, 70)):
            answers = await asyncio.gather(
                *(command() for _ in range(2 * allowed)), return_exceptions=True
            )
            assert all(isinstance(answer, int) for answer in answers[:allowed])
            assert {each.reason for each in answers if isinstance(each, Refused)} == {"too_fast"}


@pytest.mark.parametrize("limit", ["MAX_BACKLOG_BYTES", "MAX_BACKLOG_SECONDS"])
async def test_a_client_that_stops_reading_is_dropped(limit, monkeypatch):
    chatter = {"think_every": 0.05, "rules": [{"do": f'say("{"x" * 500}")'}]}
    if limit == "MAX_BACKLOG_SECONDS":
        monkeypatch.setattr(connection, "MAX_BACKLOG_BYTES", 10**12)
        monkeypatch.setattr(connection, "MAX_BACKLOG_SECONDS", 0.5)
    async with with_a_good_bot(brain=chatter, wolves=[(190, 30)] * 100) as (server, bot):
        raw = socket.socket()
        raw.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        raw.connect(("127.0.0.1", server.port))
        stalled = await connect(server.url, sock=raw, proxy=None)
        await stalled.send(HELLO)
        stalled.transport.pause_reading()
        await bot.until(lambda: len(server.realm.zones[0].players) == 2, 20)
        await bot.until(lambda: len(server.realm.zones[0].players) == 1, 20)
        assert await dropped(server, "stalled") == 1
        stalled.transport.abort()


async def test_a_map_larger_than_the_socket_buffers_arrives_whole():
    circles = [{"circle": [2 + 2 * x, 2 + 2 * y, 0.3]} for x in range(40) for y in range(12)]
    zone = {"map": {"size": [200, 40], "obstacles": circles}, "routing": {"method": "astar"}}
    async with serving(wolves=[], zone=zone) as server, Bot.connect(server.url, "ada") as bot:
        assert len(server.hosts[0].zone_info.map_message) > 2 * connection.KERNEL_BUFFER_BYTES
        assert len(bot.map["ground"][0]) == 1 + len(circles)


async def test_one_port_serves_health_and_metrics():
    async with with_a_good_bot(wolves=[(5, 5)] * 3) as (server, _):
        pages = {
            (path, method): await asyncio.to_thread(fetch, server.port, path, method)
            for path, method in [
                ("/healthz?x", "GET"),
                ("/healthz", "HEAD"),
                ("/", "GET"),
                ("/no", "GET"),
                ("/metrics", "GET"),
            ]
        }
    assert [status for status, _, _ in pages.values()] == [200, 200, 200, 404, 200]
    _, headers, text = pages["/metrics", "GET"]
    assert headers.get_all("Content-Type") == ["text/plain; version=0.0.4; charset=utf-8"]
    lines = dict(line.rsplit(" ", 1) for line in text.splitlines() if line[0] != "#")
    assert (lines["teem_players"], lines["teem_mobs_awake"]) == ("1.0", "3.0")
    assert lines["teem_ticks_total"] == lines["teem_tick_seconds_count"] != "0.0"
    assert "teem_tick_overruns_total" in lines


async def test_a_tick_that_raises_stops_the_server_rather_than_leaving_it_looking_healthy():
    with pytest.raises(ExceptionGroup) as caught:
        async with serving() as server:
            server.hosts[0].tick = lambda: 1 / 0
            await asyncio.Event().wait()
    assert caught.group_contains(ZeroDivisionError)


async def test_a_message_may_come_in_fragments_and_commands_may_follow_the_hello_at_once():
    async with with_a_good_bot() as (server, _), connect(server.url, proxy=None) as client:
        await client.send([HELLO[:5], HELLO[5:]])
        await client.send(msgpack.packb(["stop", 7, {}]))
        events = []
        while not any(event[:2] == ["accepted", 7] for event in events):
            message = msgpack.unpackb(await asyncio.wait_for(client.recv(), 20))
            events = message[5] if message[0] in ("view", "delta") else []
        await client.send([b"x" * 3000] * 2)
        assert (await last_words(client))[1].code == 1009
        assert await dropped(server, "oversized") == 1


async def test_a_client_that_vanishes_or_says_goodbye_leaves_and_is_not_counted_as_dropped():
    async with with_a_good_bot() as (server, bot):
        for abruptly in (True, False):
            client = await connect(server.url, proxy=None)
            await client.send(HELLO)
            await bot.until(lambda: len(bot.entities) == 2, 20)
            client.transport.abort() if abruptly else await client.close()
            await bot.until(lambda: len(bot.entities) == 1, 20)
        assert "dropped_total{" not in (await asyncio.to_thread(fetch, server.port, "/metrics"))[2]


def masked(message, opcode=0x82):
    return bytes([opcode, 0x80 | len(message), 0, 0, 0, 0]) + message


async def test_what_is_sent_behind_a_request_waits_for_its_answer_and_a_last_word_is_heard():
    upgrade = (
        b"GET /ws HTTP/1.1\r\nHost: x\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
    )
    goodbye = masked(msgpack.packb(["say", 1, {"text": "bye"}])) + masked(b"", 0x88)
    async with with_a_good_bot() as (server, bot):
        reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
        writer.write(b"GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n" * 2)
        assert (await reader.readline()).startswith(b"HTTP/1.1 200")
        writer.close()

        reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
        writer.write(upgrade + masked(b"", 0x89) + masked(HELLO))
        assert (await reader.readline()).startswith(b"HTTP/1.1 101")
        await bot.until(lambda: len(bot.entities) == 2, 20)
        writer.write(goodbye)
        await bot.until(lambda: bot.events, 20)
        assert bot.events[0].text == "bye"
        writer.close()
