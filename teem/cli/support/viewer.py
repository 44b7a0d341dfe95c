"""Serves the inspector for a recording or a scenario, for the `--serve` option."""

import asyncio
import signal
import sys

import uvloop

from server.inspector.replay_viewer import serve_replay
from server.inspector.sources.replay import ReplaySource
from teem.cli.support.links import new_token, page_link, print_links


def serve_viewer(source: ReplaySource, host: str, port: int) -> None:
    """Serve the inspector until the process is interrupted."""
    try:
        uvloop.run(_view(source, host, port))
    except OSError as error:
        sys.exit(f"cannot listen on {host}:{port}: {error.strerror}")


async def _view(source: ReplaySource, host: str, port: int) -> None:
    stopping, token = asyncio.Event(), new_token()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    async with serve_replay(source, token, host, port) as port:
        print_links(f"Inspect at {page_link(host, port, 'inspect', token)}", "Ctrl-C ends it.")
        await stopping.wait()
