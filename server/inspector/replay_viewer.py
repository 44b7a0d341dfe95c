"""A server that shows one recording. It serves only the inspector and the world's art."""

import asyncio
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager
from http import HTTPStatus

from websockets.http11 import Request, Response

from server.common.settings import ServerSettings
from server.inspector.endpoint import PATH, InspectorEndpoint
from server.inspector.sources.replay import ReplaySource
from server.net import listener as listening
from server.net.admission import Admission
from server.net.connection import Connection
from server.web.downloads import Downloads
from server.web.static_files import page_files, request_path


@asynccontextmanager
async def serve_replay(
    replay: ReplaySource, token: str, host: str, port: int
) -> AsyncIterator[int]:
    """Serve a recording while the context is open, and yield the bound port."""
    admission, files = Admission(ServerSettings(admin_token=token)), page_files()
    files, downloads = files | {"/": files["/inspect"]}, Downloads(admission)

    def answer(connection: Connection, request: Request) -> Response | Awaitable[Response] | None:
        if file := files.get(request_path(request)):
            return file.response_to(request)
        for zone in replay.zones[:1]:  # a scenario has its world's art; a recording's copy has none
            if asset := zone.template.compiler.world.art.assets.get(request_path(request)[1:]):
                return downloads.answer(connection, request, asset)
        is_socket = request_path(request) == PATH
        return None if is_socket else connection.respond(HTTPStatus.NOT_FOUND, "not found\n")

    handle_connection = InspectorEndpoint(replay, admission).handle_connection
    listener = await listening.listen(host, port, admission, answer, handle_connection)
    running = asyncio.create_task(replay.run())
    try:
        await listener.start_serving()
        yield listening.bound_port(listener)
    finally:
        running.cancel()
        await listening.close(listener)
