"""The options of `teem load`."""

from pathlib import Path
from typing import Annotated

import typer

from teem.cli.support.admin_token import AdminToken, find_admin_token
from teem.cli.support.options import AsJson, env_option, print_figures

MAX_PLAYERS = 10_000


def load(
    url: Annotated[str, typer.Argument(envvar="TEEM_URL", help="Such as ws://127.0.0.1:8765/ws.")],
    players: Annotated[
        int | None,
        env_option(
            "players",
            "How many players join (default 100). With --ramp, the maximum (default 10,000).",
            min=1,
            max=MAX_PLAYERS,
        ),
    ] = None,
    seconds: Annotated[
        float | None,
        env_option(
            "seconds",
            "Seconds to measure once all have joined (default 30), or per --ramp step (10).",
            min=0.5,
            max=86_400,
        ),
    ] = None,
    steer: Annotated[
        bool,
        env_option(
            "steer", "Steer ten times a second, in place of walking and fighting.", "--steer"
        ),
    ] = False,
    bot: Annotated[
        str | None,
        env_option("bot", "Run FILE.py's `async def play(bot)`, or FILE.py:NAME.", metavar="FILE"),
    ] = None,
    reconnect: Annotated[
        bool, env_option("reconnect", "Reconnect after a lost connection.", "--reconnect")
    ] = False,
    processes: Annotated[
        int, env_option("processes", "Processes to divide the players among.", min=1, max=64)
    ] = 1,
    ramp: Annotated[
        bool, env_option("ramp", "Add players in steps until a limit is exceeded.", "--ramp")
    ] = False,
    step: Annotated[
        int | None,
        env_option("step", "Players added at each step (default 100).", min=1, max=MAX_PLAYERS),
    ] = None,
    max_latency_ms: Annotated[
        float | None,
        env_option(
            "max_latency_ms", "The ramp's limit on p99 latency (default 120).", min=0, max=10_000
        ),
    ] = None,
    min_tick_hz: Annotated[
        float | None,
        env_option(
            "min_tick_hz",
            "The ramp's lowest tick rate (default 95% of the world's).",
            min=0,
            max=1000,
        ),
    ] = None,
    report: Annotated[
        Path | None,
        env_option("report", "An HTML file with plots. With --ramp: load.html.", dir_okay=False),
    ] = None,
    token: AdminToken = "",
    as_json: AsJson = False,
) -> None:
    """Load a server with simulated players, and report how it served them."""
    from teem.cli.runners.load import LoadOptions, run_load_test
    from teem.loadtest.ramp import Ramp

    if ramp:
        players, seconds = players or MAX_PLAYERS, seconds or 10
        latency = 120 if max_latency_ms is None else max_latency_ms
        plan: Ramp | None = Ramp(step or 100, players, seconds, latency, min_tick_hz)
        report = report or Path("load.html")
    elif (step, max_latency_ms, min_tick_hz) != (None, None, None):
        raise typer.BadParameter("--step, --max-latency-ms and --min-tick-hz need --ramp")
    else:
        players, seconds, plan = players or 100, seconds or 30, None
    result = run_load_test(
        LoadOptions(
            url,
            players,
            seconds,
            steer,
            reconnect,
            bot,
            processes,
            plan,
            report,
            find_admin_token(url, token),
        )
    )
    print_figures(result, as_json, unlisted=("steps", "warnings"))  # both were printed already
    expected_errors = ("refused", "no answer") if ramp else ()
    errors = [kind for kind in result["error_kinds"] if not kind.startswith(expected_errors)]
    has_failed = errors or result["desyncs"] or result.get("capacity") == 0
    raise typer.Exit(1 if has_failed or (report and not result.get("report")) else 0)
