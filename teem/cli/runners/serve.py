"""Runs `teem serve`: builds the server and runs it until it is stopped."""

import gc
import logging
import secrets
import sys
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import uvloop

from server.app.game_server import GameServer
from server.common.extras import require_extra
from server.common.settings import ServerSettings
from server.net.listener import ListenError
from server.persistence.database.urls import redact_url
from server.persistence.restore import restore_realm
from server.persistence.shared.directory import IncompatibleError
from server.persistence.store import Store, StoreError, SupersededError
from server.replay.file_format import RecordingError
from server.replay.recorder import Recorder
from server.sim.template.zone_template import ZoneTemplate
from teem.cli.support.cold_start import ColdStart
from teem.cli.support.databases import default_database
from teem.cli.support.file_watcher import reload_on_edits
from teem.cli.support.links import format_address, is_loopback, new_token, page_link, print_links
from teem.cli.support.process import raise_file_limit, report_hangs
from teem.cli.support.shutdown import prompt_shutdown, stop_on_signals
from teem.cli.support.worlds import bake_zones, find_world, read_compiler
from teem.client.local_token import publish_token

GOOD_TOKEN_CHARS = 16
# Gameplay makes no reference cycles and keeps fewer objects than this, so only logins trigger GC.
GC_THRESHOLDS = 20_000, 1, 10

log = logging.getLogger("teem")


@dataclass(frozen=True)
class ServeOptions:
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
    zones: list[str]
    bus: list[str]  # NATS URLs; with any, the server is part of a cluster
    public_url: str


@prompt_shutdown()
def serve_world(run: ServeOptions, settings: ServerSettings) -> None:
    raise_file_limit(2 * settings.max_connections)
    token = new_token()
    settings = replace(settings, run_token=token)
    db = run.db or str(default_database(find_world(run.world)))
    if run.bus or "://" in db:
        require_extra("cluster" if run.bus else "postgres")
    try:
        cold_start = ColdStart(run.host, run.port)
        try:
            compiler = read_compiler(run.world)
            cold_start.load_kernels(compiler)
            run = replace(run, port=cold_start.port)
            server = _make_server(bake_zones(compiler, run.zones), run, settings, db)
        finally:
            cold_start.close_page()
        gc.collect()
        gc.freeze()  # the world's objects would make each full collection outlast a tick
        gc.set_threshold(*GC_THRESHOLDS)
        with cold_start.compiling_the_rest():
            uvloop.run(_run_until_stopped(server, run, token, bool(settings.admin_token)))
    except* (IncompatibleError, SupersededError) as errors:
        log.error("%s", errors.exceptions[0], extra={"event": "failed"})
    except* StoreError as errors:
        log.error(
            "cannot use the database %s: %s",
            redact_url(db),
            errors.exceptions[0],
            extra={"event": "failed"},
        )
    except* ListenError as errors:
        log.error("%s; see --host and --port", errors.exceptions[0], extra={"event": "failed"})
    else:
        return
    sys.exit(1)


def _make_server(
    templates: list[ZoneTemplate], run: ServeOptions, settings: ServerSettings, db: str
) -> GameServer:
    seed = secrets.randbelow(2**32) if run.seed is None else run.seed
    if run.bus:
        from server.cluster.node import ClusterConfig, ClusterNode

        resumed, sharing = None, ClusterConfig(db, run.bus, partial(_public_url, run), run.fresh)
        server: GameServer = ClusterNode(templates, seed, sharing, settings, _recorder_for(run))
    else:
        store = Store(db)
        recorder, resumed = _recorder_for(run), restore_realm(store, templates, seed, run.fresh)
        server = GameServer(resumed, store, settings, recorder)
    name, mobs = server.realm.spec.name, server.realm.total("mobs")
    facts = {
        "event": "started",
        "world": name,
        "mobs": mobs,
        "seed": seed,
        "database": redact_url(db),
    }
    counted = "shared" if run.bus else f"{mobs} mobs"
    log.info("world %r: %s, seed %d, database %s", name, counted, seed, redact_url(db), extra=facts)
    if resumed:
        resumed.log()
    if 0 < len(settings.admin_token or "") < GOOD_TOKEN_CHARS:
        log.warning(
            "the operator's token is short; use %d random characters or more",
            GOOD_TOKEN_CHARS,
            extra={"event": "short_token"},
        )
    return server


def _recorder_for(run: ServeOptions) -> Recorder | None:
    try:
        return Recorder(run.record, int(run.record_mb * 1e6)) if run.record else None
    except (OSError, RecordingError) as error:
        sys.exit(f"cannot record to {run.record}: {getattr(error, 'strerror', error)}")


def _public_url(run: ServeOptions, port: int) -> str:
    """Return the URL that clients are redirected to. The option may leave out the /ws."""
    url = run.public_url or format_address("ws", run.host, port)
    return url if "?" in url else url.rstrip("/").removesuffix("/ws") + "/ws"


async def _run_until_stopped(
    server: GameServer, run: ServeOptions, token: str, has_token: bool
) -> None:
    stop_on_signals(server.stopping.set)
    report_hangs()
    async with server.running(run.host, run.port) as port:
        url, page = f"{format_address('ws', run.host, port)}/ws", partial(page_link, run.host, port)
        with ExitStack() as held:
            _publish(held, token, run.host, port)
            log.info("listening on %s", url, extra={"event": "listening", "url": url})
            # Output may be collected, and an operator who has set a token needs no link.
            is_wanted = not has_token or sys.stdout.isatty()
            linked = token if is_loopback(run.host) and is_wanted else None
            if linked or not run.logs_json:
                print_links(f"Play at    {page()}", f"Inspect at {page('inspect', linked)}")
            await (reload_on_edits(server) if run.watch else server.stopping.wait())
    tick = server.realm.tick
    log.info("stopped at tick %d", tick, extra={"event": "stopped", "tick": tick})


def _publish(held: ExitStack, token: str, host: str, port: int) -> None:
    try:
        held.enter_context(publish_token(token, host, port))
    except OSError as error:
        message = "tools on this machine will need TEEM_ADMIN_TOKEN; set TEEM_RUNTIME_DIR: %s"
        log.warning(message, error, extra={"event": "token_not_published"})
