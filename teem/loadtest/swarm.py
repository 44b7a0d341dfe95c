"""The simulated players of one process."""

import asyncio
import gc
import os
import random
import sys
import time
import traceback
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from teem.client.bot import RECONNECT_SECONDS, Bot
from teem.client.errors import Disconnected, Refused
from teem.loadtest.custom_behaviour import Behaviour
from teem.loadtest.light_bot import LightBot
from teem.loadtest.players import FightingPlayer, SteeringPlayer
from teem.loadtest.stats import LoadStats

JOINING_AT_ONCE = 500  # a join takes many turns of the loop, and a crowd makes each turn long
JOINING_A_CLUSTER = 50  # each join there waits for a commit, so a longer queue would time out
ANSWER_SECONDS = 10
PROBE_SECONDS = 0.02
YOUNG_OBJECTS = 50_000  # between collections; a full one would show in the latency
REPEAT_SECONDS = 0.5  # the least time from one call of a user's behaviour to the next
_SUMMED = "frames", "bytes_received", "checksums", "desyncs", "crossings", "reconnections"


@dataclass(frozen=True)
class SwarmConfig:
    """The settings that all simulated players share."""

    url: str
    prefix: str  # starts each player's name, so that runs can share a server
    full_every: int  # one bot in this many keeps a full replica, and verifies every checksum
    steer: bool = False
    reconnect: bool = False
    behaviour: Behaviour | None = None  # a user's own
    admin_token: str | None = field(default=None, repr=False)


class _TimedBot(Bot):
    stats: LoadStats

    async def _ask(self, name: str, /, **arguments: object) -> Any:
        sent = time.monotonic()
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                answer = await super()._ask(name, **arguments)
        except (Refused, TimeoutError) as error:
            self.stats.add_latency(time.monotonic() - sent)
            if isinstance(error, Refused):
                self.stats.refusals[error.reason] += 1
            else:
                self.stats.errors[f"no answer in {ANSWER_SECONDS} s"] += 1
            raise
        if name != "ping":  # a ping does not wait for a tick
            self.stats.add_latency(time.monotonic() - sent)
        return answer


class _TimedLightBot(_TimedBot, LightBot):
    pass


class Swarm:
    def __init__(self, config: SwarmConfig) -> None:
        gc.set_threshold(YOUNG_OBJECTS)
        self._config, self._stats = config, LoadStats()
        self._friends: set[int] = set()
        self._bots: list[Bot] = []
        self._tasks = [asyncio.create_task(self._probe())]
        self._at_once = 1
        self._join_slots, self._over = asyncio.Semaphore(self._at_once), asyncio.Event()

    async def add(self, numbers: range) -> None:
        """Start players with these numbers. They join in the background."""
        self._tasks += [asyncio.create_task(self._run_player(each)) for each in numbers]

    async def count(self) -> LoadStats:
        """Return the stats so far. `tried` counts the players who have joined or failed to."""
        bots = self._bots
        totals = Counter({name: sum(getattr(bot, name) for bot in bots) for name in _SUMMED})
        totals.update(
            joined=len(bots),
            gone=sum(not bot.connected for bot in bots),
            tick_rates=sum(bot.tick_rate for bot in bots),
        )
        cpu = Counter({os.getpid(): round(1000 * time.process_time())})
        return self._stats + LoadStats(totals=totals, cpu=cpu)

    async def end(self) -> LoadStats:
        self._over.set()
        await asyncio.gather(*self._tasks)
        return await self.count()

    async def _probe(self) -> None:
        """Measure the event loop's lag, which also delays the reading of answers."""
        while not self._over.is_set():
            due = time.monotonic() + PROBE_SECONDS
            await asyncio.sleep(PROBE_SECONDS)
            self._stats.add_lag(max(time.monotonic() - due, 0))

    async def _run_player(self, number: int) -> None:
        config, errors, joined = self._config, self._stats.errors, False
        kind = _TimedBot if config.behaviour or number % config.full_every == 0 else _TimedLightBot
        name, reconnect_seconds = f"{config.prefix}-{number}", RECONNECT_SECONDS * config.reconnect
        await self._join_slots.acquire()
        try:
            if self._over.is_set():
                return
            async with kind.connect(
                config.url, name, reconnect=reconnect_seconds, admin_token=config.admin_token
            ) as bot:
                bot.stats, joined = self._stats, True
                self._bots.append(bot)
                self._admit_next()
                if config.behaviour:
                    await self._behave(bot, config.behaviour)
                else:
                    await self._play(bot, random.Random(number))
                if not bot.connected:
                    await bot.stop()  # raises, with the reason
        except (Refused, Disconnected) as error:
            sort = f"{'dropped' if joined else 'refused'}: {error.reason}"
            if not (joined or errors[sort]):  # its text may say what to set
                print(f"refused: {error}", file=sys.stderr)
            errors[sort] += 1
        except OSError as error:
            sort = "timed out" if isinstance(error, TimeoutError) else type(error).__name__
            errors[f"cannot connect: {error.strerror or str(error) or sort}"] += 1
        finally:
            if not joined:
                self._admit_next()

    def _admit_next(self) -> None:
        """Let the next player join, and allow more concurrent joins as more succeed.

        Without its admin token, a server would cut off a burst as a flood, without saying why.
        """
        self._stats.totals["tried"] += 1
        self._join_slots.release()
        is_cluster = bool(self._bots and self._bots[0].welcome.get("shared"))
        limit = JOINING_A_CLUSTER if is_cluster else JOINING_AT_ONCE
        if self._at_once < min(len(self._bots) // 2, limit):
            self._at_once += 1
            self._join_slots.release()

    async def _play(self, bot: Bot, rng: random.Random) -> None:
        """Commands go out on schedule even while answers are late: a slow server gets no rest."""
        player = (
            SteeringPlayer(bot, rng)
            if self._config.steer
            else FightingPlayer(bot, rng, self._friends)
        )
        due = time.monotonic() + rng.random() / player.per_second
        async with asyncio.TaskGroup() as commands:
            while True:
                await asyncio.sleep(due - time.monotonic())
                if self._over.is_set() or not bot.connected:
                    break
                commands.create_task(_act(player))
                due = max(due + 1 / player.per_second, time.monotonic())  # no burst after a lag

    async def _behave(self, bot: Bot, behaviour: Behaviour) -> None:
        playing = asyncio.create_task(self._repeat(bot, behaviour))
        ending = asyncio.create_task(self._over.wait())
        await asyncio.wait([playing, ending], return_when=asyncio.FIRST_COMPLETED)
        playing.cancel()
        ending.cancel()

    async def _repeat(self, bot: Bot, behaviour: Behaviour) -> None:
        while bot.connected:
            again = time.monotonic() + REPEAT_SECONDS
            try:
                await behaviour(bot)
            except (Refused, Disconnected):
                pass
            except (Exception, SystemExit) as error:  # a user's bug: show it once
                kind = f"the behaviour raised {type(error).__name__}"
                if not self._stats.errors[kind]:
                    traceback.print_exception(error)
                self._stats.errors[kind] += 1
            await asyncio.sleep(again - time.monotonic())


async def _act(player: FightingPlayer | SteeringPlayer) -> None:
    with suppress(Refused, TimeoutError, Disconnected):  # each has been counted, or will be
        await player.act()
