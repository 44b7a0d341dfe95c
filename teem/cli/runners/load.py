"""Runs `teem load`, showing its progress on standard error."""

import math
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from pathlib import Path

import typer
import uvloop
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn
from websockets.exceptions import InvalidURI
from websockets.uri import parse_uri

from teem.cli.support.process import raise_file_limit
from teem.common.atomic_write import write_atomically
from teem.loadtest.custom_behaviour import load_behaviour
from teem.loadtest.ramp import Ramp
from teem.loadtest.report import render_report
from teem.loadtest.run import LoadRun, ShowProgress
from teem.loadtest.stats import Figures
from teem.loadtest.swarm import SwarmConfig
from teem.loadtest.swarm_process import GeneratorError, SwarmProcess

LOG_EVERY = 5  # when standard error is not a terminal, print one update in this many
FULL_REPLICAS = 20  # about this many players keep a full replica
RAMP_FULL_EVERY = 50


@dataclass(frozen=True)
class LoadOptions:
    """The options of `teem load`."""

    url: str
    players: int
    seconds: float
    steer: bool
    reconnect: bool
    bot: str | None
    processes: int
    ramp: Ramp | None
    report: Path | None
    admin_token: str | None


def run_load_test(load: LoadOptions) -> Figures:
    _check(load)
    raise_file_limit()
    with redirect_stdout(sys.stderr):  # a user's behaviour may print
        config = _swarm_config(load)
        subprocesses = [SwarmProcess(config) for _ in range(load.processes - 1)]
        try:
            result, samples = uvloop.run(_run(load, config, subprocesses))
        except GeneratorError as error:
            sys.exit(str(error))
    for warning in result["warnings"]:
        print(f"warning: {warning}", file=sys.stderr)
    if load.report and result["players"]:  # a mistyped URL must not overwrite the last report
        _write_report(load.url, load.report, result, samples)
    return result


def _check(load: LoadOptions) -> None:
    try:
        parse_uri(load.url)
    except (InvalidURI, ValueError):
        raise typer.BadParameter(
            "should be like ws://127.0.0.1:8765/ws", param_hint="URL"
        ) from None
    numbers = {"--seconds": load.seconds}
    if ramp := load.ramp:
        numbers |= {"--max-latency-ms": ramp.max_latency_ms, "--min-tick-hz": ramp.min_tick_hz or 0}
    for option, number in numbers.items():
        if math.isnan(number):
            raise typer.BadParameter("should be a number", param_hint=option)
    if load.bot and load.steer:
        raise typer.BadParameter("cannot go with --bot", param_hint="--steer")
    if load.report and load.report.suffix.lower() not in (".html", ".htm"):
        raise typer.BadParameter("should end in .html", param_hint="--report")


def _swarm_config(load: LoadOptions) -> SwarmConfig:
    try:
        behaviour = load_behaviour(load.bot) if load.bot else None
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--bot") from None
    full_every = max(min(load.players // FULL_REPLICAS, RAMP_FULL_EVERY if load.ramp else 500), 1)
    prefix = f"load-{secrets.token_hex(3)}"
    return SwarmConfig(
        load.url, prefix, full_every, load.steer, load.reconnect, behaviour, load.admin_token
    )


async def _run(
    load: LoadOptions, config: SwarmConfig, subprocesses: list[SwarmProcess]
) -> tuple[Figures, list[Figures]]:
    with _progress(is_logged=not load.ramp) as show:
        run = LoadRun(config, subprocesses, show)
        if load.ramp:
            return await load.ramp.climb(run, lambda line: print(line, file=sys.stderr)), []
        return await run.run_steady(load.players, load.seconds), run.samples


@contextmanager
def _progress(is_logged: bool) -> Iterator[ShowProgress]:
    console, updates = Console(stderr=True), 0
    columns = BarColumn(20), TextColumn("{task.description}", markup=False)
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("joining", total=1)

        def show(share: float, line: str) -> None:
            nonlocal updates
            bar.update(task, completed=share, description=line)
            if is_logged and not console.is_terminal and updates % LOG_EVERY == 0:
                print(line, file=sys.stderr, flush=True)
            updates += 1

        yield show


def _write_report(url: str, file: Path, result: Figures, samples: list[Figures]) -> None:
    """Write the HTML report. A failure does not exit, so that the figures are still printed."""
    address = parse_uri(url)  # without any password in it
    try:
        write_atomically(
            file, render_report(f"{address.host}:{address.port}", result, samples).encode()
        )
    except OSError as error:
        print(f"cannot write {file}: {error.strerror}", file=sys.stderr)
        result["report"] = None
    else:
        result["report"] = str(file)
