"""Measures what bad clients cost a good one.

    python -m benchmarks.hostile [--seconds 60] [--clients 100] [--json]

It serves the meadow on a free loopback port, with a temporary database. The bad clients are exempt
from the per-address limits, as if each had many addresses. One griefer is not exempt.
"""

import argparse
import asyncio
import json
import math
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count, pairwise
from pathlib import Path
from typing import Any

import psutil
from websockets.frames import Frame, Opcode

from benchmarks.griefer import Client, Griefer
from benchmarks.measurement import fetch_metrics
from protocol.wire import encode
from teem import Bot, Invited, Refused, Said, TradeOffered

OWNER, PASSWORD = "good", "the good bot's own"
PAUSE_SECONDS = 0.5  # on average, before a dropped client reconnects
COMMAND_SECONDS = 0.1
MEMORY_SAMPLES = 12
UPGRADE = (
    b"GET /ws HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)


def frame(payload: bytes) -> bytes:
    return Frame(Opcode.BINARY, payload).serialize(mask=True)


class BadClient(asyncio.Protocol):
    """One connection of a bad client. Each of `BEHAVIOURS` is a method."""

    transport: asyncio.Transport

    def __init__(self, name: str, rng: random.Random) -> None:
        self.name, self.rng, self.sequences = name, rng, count()
        self.ended, self.welcomed = asyncio.Event(), asyncio.Event()

    def data_received(self, data: bytes) -> None:
        if not self.welcomed.is_set() and b"welcome" in data:
            self.welcomed.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self.ended.set()
        self.welcomed.set()

    def write(self, data: bytes) -> None:
        if not self.transport.is_closing():
            self.transport.write(data)

    async def join(self, **hello: object) -> None:
        self.write(UPGRADE + frame(encode("hello", {"protocol": 1, "name": self.name, **hello})))
        await self.welcomed.wait()

    async def keep_sending(self, *commands: tuple[str, dict[str, Any]]) -> None:
        await self.join()
        while not self.ended.is_set():
            for name, arguments in commands:
                self.write(frame(encode(name, next(self.sequences), arguments)))
            await asyncio.sleep(COMMAND_SECONDS)

    async def flooding(self) -> None:
        await self.join()
        self.write(frame(encode("say", 1, {"text": "spam"})) * 20_000)

    async def stalled(self) -> None:
        await self.join()
        self.transport.pause_reading()
        while not self.ended.is_set():  # a write is how it learns that it was dropped
            self.write(frame(encode("walls", 1, {})) + frame(encode("resync", 2, {})))
            await asyncio.sleep(0.5)

    async def half_open(self) -> None:
        self.write(UPGRADE[: self.rng.choice([0, 30, len(UPGRADE)])])

    async def garbage(self) -> None:
        noise = self.rng.randbytes(2000)
        self.write(self.rng.choice([noise, UPGRADE + noise, UPGRADE + frame(noise)]))

    async def huge(self) -> None:
        await self.join()
        self.write(self.rng.choice([frame(bytes(60_000)) * 20, frame(b"\xdd\xff\xff\xff\xff")]))

    async def deep(self) -> None:
        await self.join()
        wide = encode("stop", 1, [[[[]] * 15] * 15] * 15)
        self.write(frame(self.rng.choice([b"\x91" * 4000, wide])) * 50)

    async def not_numbers(self) -> None:
        await self.keep_sending(
            ("move_to", {"x": math.nan, "y": math.inf}),
            ("command", {"name": "craft", "arguments": {"recipe": math.nan}}),
        )

    async def others_ids(self) -> None:
        target = self.rng.randrange(1, 400)
        await self.keep_sending(
            ("drop", {"item": target}), ("pick_up", {"target": target}), ("accept", {"target": "x"})
        )

    async def out_of_reach(self) -> None:
        targets = (2 * (2**20 + self.rng.randrange(80)) for _ in range(2))
        await self.keep_sending(*(("attack", {"target": each}) for each in targets))

    async def guessing(self) -> None:
        await self.join(name=OWNER, password=str(self.rng.random()))

    async def coming_and_going(self) -> None:
        await self.join(resumable=self.rng.random() < 0.5)
        self.transport.abort()


BEHAVIOURS = (
    *(
        BadClient.flooding,
        BadClient.stalled,
        BadClient.half_open,
        BadClient.garbage,
        BadClient.huge,
        BadClient.deep,
    ),
    *(BadClient.not_numbers, BadClient.others_ids, BadClient.out_of_reach, BadClient.guessing),
    BadClient.coming_and_going,
)


async def misbehave(port: int, number: int, visits: Counter[str]) -> None:
    behaviour, rng = BEHAVIOURS[number % len(BEHAVIOURS)], random.Random(number)
    while True:
        await asyncio.sleep(rng.uniform(0, 2 * PAUSE_SECONDS))
        client = BadClient(f"bad{number}", rng)
        with suppress(OSError):
            client.transport, _ = await asyncio.get_running_loop().create_connection(
                lambda client=client: client, "127.0.0.1", port
            )
            visits[behaviour.__name__] += 1
            await behaviour(client)
            await client.ended.wait()


async def run_bad_clients(port: int, clients: int) -> None:
    """Run the bad clients until standard input ends, then print their connection counts."""
    visits = Counter[str]()
    async with asyncio.TaskGroup() as tasks:
        crowd = [tasks.create_task(misbehave(port, each, visits)) for each in range(clients)]
        await asyncio.to_thread(sys.stdin.read)
        for each in crowd:
            each.cancel()
    print(json.dumps(visits))


@contextmanager
def meadow() -> Iterator[tuple[subprocess.Popen[bytes], int]]:
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("w") as log:
        command = ["serve", "meadow", "--host", "127.0.0.1", "--port", "0", "--seed", "1"]
        command += ["--db", f"{folder}/meadow.db"]
        command += ["--exempt", "127.0.0.1", "--trusted-proxies", "127.0.0.1"]
        command = [sys.executable, "-m", "teem", *command]
        with subprocess.Popen(command, stdout=log, stderr=log) as server:
            try:
                while not (found := re.search(r":(\d+)/ws", output := Path(log.name).read_text())):
                    if server.poll() is not None:
                        sys.exit(output)
                    time.sleep(0.1)
                yield server, int(found[1])
            finally:
                server.terminate()


def counts(port: int) -> dict[str, dict[str, int]]:
    """Return the server's counts of dropped clients and of refusals, by reason."""
    text = fetch_metrics(f"127.0.0.1:{port}")
    return {
        name: {
            reason: int(float(total))
            for reason, total in re.findall(rf'teem_{name}_total{{reason="(\w+)"}} (.+)', text)
        }
        for name in ("clients_dropped", "refusals")
    }


async def play(bot: Bot, server: psutil.Process, seconds: float) -> dict[str, Any]:
    frames, waits, memory, rng = list[float](), list[float](), list[float](), random.Random(1)
    watching = asyncio.create_task(bot.until(lambda: frames.append(time.monotonic())))
    began, first_tick, cpu = time.monotonic(), bot.tick, sum(server.cpu_times()[:2])
    while (sent := time.monotonic()) < began + seconds:
        if len(memory) <= (sent - began) / seconds * MEMORY_SAMPLES:
            memory.append(round(server.memory_info().rss / 1e6, 1))
        with suppress(Refused):
            await bot.move_to(rng.uniform(15, 25), rng.uniform(15, 25))
        waits.append(time.monotonic() - sent)
        await asyncio.sleep(rng.uniform(0, 2 * COMMAND_SECONDS))
    watching.cancel()
    took = time.monotonic() - began
    return {
        "tick_hz": round((bot.tick - first_tick) / took, 2),
        "worst_gap_ms": round(1000 * max(b - a for a, b in pairwise(frames))),
        "commands": len(waits),
        "latency_p50_ms": round(1000 * statistics.median(waits)),
        "latency_p99_ms": round(1000 * sorted(waits)[len(waits) * 99 // 100]),
        "checksums": bot.checksums,
        "desyncs": bot.desyncs,
        "server_cpu": round((sum(server.cpu_times()[:2]) - cpu) / took, 2),
        "memory_mb": memory,
    }


async def measure_harm(bot: Bot, url: str) -> dict[str, Any]:
    """Measure the harm to the bot while the griefer is still active.

    The last step logs in as the bot, which takes its character over.
    """
    pestered = [e for e in bot.events if isinstance(e, Invited | TradeOffered | Said)]
    found = {
        "messages_received": sum(getattr(e, "manner", "whisper") == "whisper" for e in pestered),
        "piles_in_view": sum(bool(each.item) for each in bot.entities.values()),
        "friend_can_invite": False,
    }
    friend = await Client.join(url, "198.51.100.1", name="friend")
    await friend.send("invite", target=OWNER)
    with suppress(TimeoutError, Refused):
        await bot.until(lambda: any(getattr(e, "name", "") == "friend" for e in bot.events), 2)
        found["friend_can_invite"] = bool(await bot.accept("friend"))
    owner = await Client.join(url, "198.51.100.2", name=OWNER, password=PASSWORD)
    return found | {"owner_can_log_in": owner is not None}


async def measure(pid: int, port: int, clients: int, seconds: float) -> dict[str, Any]:
    url = f"ws://127.0.0.1:{port}/ws"
    async with Bot.connect(url, OWNER, PASSWORD, reconnect=0) as bot:
        griefer = Griefer(url, OWNER)
        pestering = asyncio.create_task(griefer.play())
        command = ["-m", "benchmarks.hostile", "--clients", str(clients), "--crowd", str(port)]
        crowd = await asyncio.create_subprocess_exec(
            sys.executable, *command, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        try:
            figures = await play(bot, psutil.Process(pid), seconds)
            figures["rude_player"] = griefer.figures() | await measure_harm(bot, url)
        finally:
            pestering.cancel()
            assert crowd.stdin
            crowd.stdin.close()
            visits, _ = await crowd.communicate()
    return figures | {"visits": json.loads(visits)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--clients", type=int, default=100)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--crowd", type=int, help=argparse.SUPPRESS)  # the second process's port
    options = parser.parse_args()
    if options.crowd:
        asyncio.run(run_bad_clients(options.crowd, options.clients))
        return
    with meadow() as (server, port):
        figures = asyncio.run(measure(server.pid, port, options.clients, options.seconds))
        figures |= counts(port)
    figures["exit_status"] = server.returncode
    lines = (f"{name:16} {value}" for name, value in figures.items())
    print(json.dumps(figures) if options.json else "\n".join(lines))


if __name__ == "__main__":
    main()
