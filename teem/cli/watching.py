"""`teem serve --watch`."""

import asyncio
import logging
from pathlib import Path

from watchfiles import DefaultFilter, awatch

from server.app import Server
from server.step.blueprint import Blueprint, bake_world, check_world
from world.maps.loading import SUFFIXES as MAP_SUFFIXES

SUFFIXES = {*MAP_SUFFIXES, ".py", ".tsx", ".tsj", ".tx", ".tj"}  # the last four are Tiled's too
SETTLE_MS = 100  # an editor may save in several writes
READY_MS = 200

log = logging.getLogger("teem")


async def reload_on_edits(server: Server, folder: Path, stop: asyncio.Event) -> None:
    """Until `stop` is set. A world is read beside the ticks, and takes over between two of them."""
    blueprints, is_ready = [zone.blueprint for zone in server.realm.zones], False
    files = blueprints[0].compiler.world.sources.files
    changes = awatch(
        *{folder, *(file.parent for file in files)},
        watch_filter=DefaultFilter(),
        step=SETTLE_MS,
        stop_event=stop,
        rust_timeout=READY_MS,
        yield_on_timeout=True,
    )
    async for batch in changes:
        if not is_ready:
            log.info("watching %s", folder)
            is_ready = True
        if any(Path(name).suffix.lower() in SUFFIXES or Path(name) in files for _, name in batch):
            blueprints = await _reload(server, folder, blueprints)


async def _reload(server: Server, folder: Path, running: list[Blueprint]) -> list[Blueprint]:
    try:
        edited = await asyncio.to_thread(lambda: bake_world(check_world(folder), running))
        losses = server.reload(edited)
    except ValueError as error:  # as a `WorldError` is
        log.error("not reloaded; the old content stays:\n%s", error)
        return running
    for line in (*dict.fromkeys(edited[0].compiler.world.findings.warnings), *losses):
        log.warning("%s", line)
    log.info("reloaded at tick %d", server.realm.zones[0].tick)
    return edited
