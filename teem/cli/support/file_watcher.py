"""Hot reload for `teem serve --watch`."""

import logging
from contextlib import suppress
from pathlib import Path

from watchfiles import DefaultFilter, awatch

from server.app.game_server import GameServer
from world.looks.assets import IMAGE_SUFFIXES, SOUND_SUFFIXES
from world.maps.loader import SUFFIXES as MAP_SUFFIXES

TILED_SUFFIXES = ".tsx", ".tsj", ".tx", ".tj"  # tilesets and templates
SUFFIXES = {*MAP_SUFFIXES, *TILED_SUFFIXES, *IMAGE_SUFFIXES, *SOUND_SUFFIXES, ".py"}
SETTLE_MS = 100  # an editor may save in several writes
READY_MS = 200

log = logging.getLogger("teem")


async def reload_on_edits(server: GameServer) -> None:
    """Reload the world whenever one of its files changes, until the server stops."""
    sources, is_ready = server.realm.templates[0].compiler.world.sources, False
    files = {each for each in map(Path, sources.contents) if each.is_absolute()}
    changes = awatch(
        *{sources.folder, *(file.parent for file in files)},
        watch_filter=DefaultFilter(),
        step=SETTLE_MS,
        stop_event=server.stopping,
        rust_timeout=READY_MS,
        yield_on_timeout=True,
    )
    async for batch in changes:
        if not is_ready:
            log.info("watching %s", sources.folder, extra={"event": "watching"})
            is_ready = True
        paths = (Path(name) for _, name in batch)  # a folder that is moved in has only one event
        if any(each.suffix.lower() in SUFFIXES or each in files or each.is_dir() for each in paths):
            with suppress(ValueError):  # it has been logged
                await server.tick_loop.reload_from_files()
