"""One load run: players join, play for a time, and leave."""

import asyncio
import random
import secrets
import signal
import time
from collections.abc import Callable
from contextlib import suppress

from teem.bot import RECONNECT_SECONDS, Bot
from teem.errors import Disconnected, Refused
from teem.load.light import LightBot
from teem.load.player import Player, Steerer
from teem.load.tally import Tally

JOINING_AT_ONCE = 16
FULL_REPLICAS = 20  # about so many players keep one, and verify every checksum
ANSWER_SECONDS = 10


class LoadRun:
    def __init__(
        self, url: str, players: int, seconds: float, steer: bool = False, reconnect: bool = False
    ) -> None:
        self._reconnect = RECONNECT_SECONDS if reconnect else 0
        self._url, self._players, self._seconds, self._steer = url, players, seconds, steer
        self._prefix = f"load-{secrets.token_hex(3)}"  # so that runs can share a server
        self._full_every = max(players // FULL_REPLICAS, 1)
        self._tally = Tally()
        self._friends: set[int] = set()
        self._bots: list[Bot] = []
        self._tried = 0  # players who have joined or failed to
        self._all_tried, self._over = asyncio.Event(), asyncio.Event()
        self._door = asyncio.Semaphore(JOINING_AT_ONCE)
        self._began, self._began_cpu = time.monotonic(), time.process_time()
        self._at_start: dict[Bot, tuple[int, int]] = {}  # frames and bytes, when measuring began

    async def run(self, show: Callable[[float, str], None]) -> dict[str, object]:
        """`show` gets the share done and a line, once a second. A signal ends the run early."""
        for stop in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(stop, self._end)
        async with asyncio.TaskGroup() as tasks:
            for number in range(self._players):
                tasks.create_task(self._be_player(number))
            while not await _is_set_within(self._all_tried, 1):
                show(0, f"joining: {len(self._bots)} of {self._players}")
            self._begin_measuring()
            while self._playing() and (left := self._began + self._seconds - time.monotonic()) > 0:
                if await _is_set_within(self._over, min(left, 1)):
                    break
                show(min((time.monotonic() - self._began) / self._seconds, 1), self._progress())
            stream = self._stream()
            self._end()
        return self._report(stream)

    def _end(self) -> None:
        self._all_tried.set()
        self._over.set()

    async def _be_player(self, number: int) -> None:
        await self._door.acquire()
        joined = False
        try:
            if self._over.is_set():
                return
            kind = Bot if number % self._full_every == 0 else LightBot
            name = f"{self._prefix}-{number}"
            async with kind.connect(self._url, name, reconnect=self._reconnect) as bot:
                self._bots.append(bot)
                joined = True
                self._let_next_in()
                await self._play(bot, random.Random(number))
        except (Refused, Disconnected) as error:
            self._tally.errors[f"{'dropped' if joined else 'refused'}: {error.reason}"] += 1
        except OSError as error:
            problem = error.strerror or str(error) or "timed out"
            self._tally.errors[f"cannot connect: {problem}"] += 1
        finally:
            if not joined:
                self._let_next_in()

    def _let_next_in(self) -> None:
        self._door.release()
        self._tried += 1
        if self._tried == self._players:
            self._all_tried.set()

    async def _play(self, bot: Bot, chance: random.Random) -> None:
        """Commands go out on schedule even while answers are late: a slow server gets no rest."""
        player = Steerer(bot, chance) if self._steer else Player(bot, chance, self._friends)
        due = time.monotonic() + chance.random() / player.per_second
        async with asyncio.TaskGroup() as commands:
            while True:
                await asyncio.sleep(due - time.monotonic())
                if self._over.is_set() or not bot.connected:
                    break
                commands.create_task(self._command(player))
                due = max(due + 1 / player.per_second, time.monotonic())  # no burst after a lag
        if not bot.connected:
            await bot.stop()  # raises, with the reason

    async def _command(self, player: Player | Steerer) -> None:
        sent = time.monotonic()
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                await player.act()
        except Refused as refusal:
            self._tally.refusals[refusal.reason] += 1
        except TimeoutError:
            self._tally.errors[f"no answer in {ANSWER_SECONDS} s"] += 1
        except Disconnected:
            return
        self._tally.add_latency(time.monotonic() - sent)

    def _begin_measuring(self) -> None:
        self._began, self._began_cpu = time.monotonic(), time.process_time()
        self._at_start = {bot: (bot.frames, bot.bytes_received) for bot in self._bots}
        self._tally.latencies.clear()
        self._tally.refusals.clear()

    def _stream(self) -> dict[str, float]:
        """The rates since measuring began, for the mean player."""
        seconds, players = max(time.monotonic() - self._began, 0.1), max(len(self._at_start), 1)
        ticks = sum(bot.frames - frames for bot, (frames, _) in self._at_start.items())
        received = sum(bot.bytes_received - size for bot, (_, size) in self._at_start.items())
        return {
            "seconds": round(seconds, 1),
            "tick_hz": round(ticks / players / seconds, 2),
            "bytes_per_player_second": round(received / players / seconds),
            "generator_cpu": round((time.process_time() - self._began_cpu) / seconds, 2),
        }

    def _playing(self) -> int:
        return sum(bot.connected for bot in self._bots)

    def _progress(self) -> str:
        stream, p99 = self._stream(), self._tally.latency_ms(99) or 0
        return (
            f"{stream['seconds']:.0f} s: {self._playing()} players, {stream['tick_hz']:.1f} Hz, "
            f"p99 {p99:.0f} ms, {stream['bytes_per_player_second']} B/s each, "
            f"{self._tally.errors.total()} errors"
        )

    def _report(self, stream: dict[str, float]) -> dict[str, object]:
        tally = self._tally
        return {
            "players": len(self._bots),
            **stream,
            "commands": tally.latencies.total(),
            "latency_p50_ms": tally.latency_ms(50),
            "latency_p99_ms": tally.latency_ms(99),
            "checksums": sum(bot.checksums for bot in self._bots),
            "desyncs": sum(bot.desyncs for bot in self._bots),
            "crossings": sum(bot.crossings for bot in self._bots),
            "reconnections": sum(bot.reconnections for bot in self._bots),
            "refusals": dict(tally.refusals),
            "errors": tally.errors.total(),
            "error_kinds": dict(tally.errors),
        }


async def _is_set_within(event: asyncio.Event, seconds: float) -> bool:
    with suppress(TimeoutError):
        await asyncio.wait_for(event.wait(), seconds)
    return event.is_set()
