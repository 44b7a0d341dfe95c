"""`teem serve`."""

import asyncio
import gc
import logging
import secrets
import signal
import sys
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import uvloop

from server.app import Server
from server.replay.recorder import Recorder
from server.replay.records import RecordingError
from server.settings import Settings
from server.storage.opening import shown
from server.storage.resuming import resume
from server.storage.store import Store, StoreError
from teem.cli.databases import default_database
from teem.cli.links import address_of, is_loopback, new_token, page_link, print_links
from teem.cli.process import allow_many_connections
from teem.cli.watching import reload_on_edits
from teem.cli.worlds import find_world, load_world

GOOD_TOKEN_CHARS = 16

log = logging.getLogger("teem")


@dataclass(frozen=True)
class Run:
    """The options of `teem serve` that are not about who may connect."""

    world: str
    host: str
    port: int
    seed: int | None
    watch: bool
    db: str | None
    fresh: bool
    record: Path | None
    record_mb: float
    logs_json: bool


def serve_world(run: Run, settings: Settings) -> None:
    allow_many_connections(2 * settings.max_connections)
    # One that the operator chose lasts, so it is kept out of whatever collects the output.
    shows_token = is_loopback(run.host) and (not settings.admin_token or sys.stdout.isatty())
    if is_loopback(run.host) and not settings.admin_token:
        settings = replace(settings, admin_token=new_token())
    db = run.db or str(default_database(find_world(run.world)))
    try:
        server = _make_server(run, settings, db)
        gc.collect()
        gc.freeze()  # the compiler's objects would make each full collection outlast a tick
        gc.set_threshold(2000)  # while ticking, many short pauses are better than a few long ones
        uvloop.run(_run_until_stopped(server, run, settings.admin_token if shows_token else None))
    except* StoreError as errors:
        log.error(
            "cannot use the database %s: %s",
            shown(db),
            errors.exceptions[0],
            extra={"event": "failed"},
        )
    except* OSError as errors:
        reason = getattr(errors.exceptions[0], "strerror", errors)
        log.error(
            "cannot listen on %s:%d: %s", run.host, run.port, reason, extra={"event": "failed"}
        )
    else:
        return
    sys.exit(1)


def _make_server(run: Run, settings: Settings, db: str) -> Server:
    blueprints, seed = (
        load_world(run.world),
        secrets.randbelow(2**32) if run.seed is None else run.seed,
    )
    store = Store(db)
    try:
        recorder = Recorder(run.record, int(run.record_mb * 1e6)) if run.record else None
    except (OSError, RecordingError) as error:
        sys.exit(f"cannot record to {run.record}: {getattr(error, 'strerror', error)}")
    resumed = resume(store, blueprints, seed, run.fresh)
    name, mobs = resumed.realm.spec.name, resumed.realm.total("mobs")
    facts = {"event": "started", "world": name, "mobs": mobs, "seed": seed, "database": store.where}
    log.info("world %r: %d mobs, seed %d, database %s", name, mobs, seed, store.where, extra=facts)
    for note in resumed.notes:
        log.info("%s", note, extra={"event": "zone_resumed"})
    for loss in resumed.losses:
        log.warning("%s", loss, extra={"event": "not_carried_over"})
    if 0 < len(settings.admin_token or "") < GOOD_TOKEN_CHARS:
        log.warning(
            "the operator's token is short; use %d random characters or more",
            GOOD_TOKEN_CHARS,
            extra={"event": "short_token"},
        )
    return Server(resumed, store, settings, recorder)


async def _run_until_stopped(server: Server, run: Run, token: str | None) -> None:
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, server.stopping.set)
    async with server.running(run.host, run.port) as port:
        url, page = f"{address_of('ws', run.host, port)}/ws", partial(page_link, run.host, port)
        log.info("listening on %s", url, extra={"event": "listening", "url": url})
        if token or not run.logs_json:
            print_links(f"Play at    {page()}", f"Inspect at {page('inspect', token)}")
        await (reload_on_edits(server) if run.watch else server.stopping.wait())
    tick = server.realm.zones[0].tick
    log.info("stopped at tick %d", tick, extra={"event": "stopped", "tick": tick})
