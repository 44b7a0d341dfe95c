"""The server serves the files that a world names, whole, and no others."""

import asyncio
import socket
from types import SimpleNamespace

import pytest

from server.common.settings import LOOPBACK, ServerSettings
from server.inspector.replay_viewer import serve_replay
from server.net.connection import CLOSE_SECONDS
from server.sim.template.zone_template import bake_world, bake_zone, check_world
from server.web import downloads
from teem.simulation.recording import record_scenario
from tests.support.art import noise, silence
from tests.support.paths import ROOT
from tests.support.sandbox import write
from tests.support.servers import serving


@pytest.fixture
async def server(tmp_path):
    noise(tmp_path / "large.png", 700, 700)
    noise(tmp_path / "unnamed.png", 8, 8)
    silence(tmp_path / "thud.wav")
    write(tmp_path, more="{sprites: {a: large.png}, sounds: {b: thud.wav}}")
    compiler = check_world(tmp_path, strict=False)
    settings = ServerSettings(trusted_proxies=LOOPBACK, max_per_address=1)
    async with serving(bake_world(compiler), settings) as running:
        running.paths = {url.rpartition(".")[2]: f"/{url}" for url in compiler.world.art.assets}
        yield running


async def request(server, path, method="GET", header="Accept: */*"):
    """Return the response's head as text, and the streams, with the body still unread."""
    own = socket.socket()
    own.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 64 * 1024)
    own.connect(("127.0.0.1", server.port))
    reader, writer = await asyncio.open_connection(sock=own)
    writer.write(f"{method} {path} HTTP/1.1\r\nHost: localhost\r\n{header}\r\n\r\n".encode())
    return (await reader.readuntil(b"\r\n\r\n")).decode(), reader, writer


async def get(server, path, method="GET"):
    head, reader, writer = await request(server, path, method)
    body = await reader.read()
    writer.close()
    return head, body


@pytest.mark.parametrize(("name", "kind"), [("large.png", "image/png"), ("thud.wav", "audio/wav")])
async def test_a_file_comes_with_its_type_and_may_be_cached(server, tmp_path, name, kind):
    head, body = await get(server, server.paths[name[-3:]])
    assert body == (tmp_path / name).read_bytes()
    for part in ("200 OK", f"Type: {kind}", f"Length: {len(body)}", "immutable", "nosniff"):
        assert part in head
    assert await get(server, server.paths[name[-3:]], "HEAD") == (head, b"")


async def test_no_other_file_is_served(server):
    names = "", "large.png", "unnamed.png", "world.yaml", "../world.yaml", "%2e%2e/world.yaml"
    for path in (f"/{folder}{name}" for folder in ("assets/", "assets/../") for name in names):
        assert (await get(server, path))[0].startswith("HTTP/1.1 404"), path


async def test_a_slow_client_gets_a_whole_file(server, tmp_path, caplog):
    _, reader, writer = await request(server, server.paths["png"])
    await asyncio.sleep(1.5 * CLOSE_SECONDS)  # by which time any other response is cut off
    assert await reader.read() == (tmp_path / "large.png").read_bytes()
    writer.close()
    assert [each.message for each in caplog.records if each.levelname == "ERROR"] == []


async def test_a_stalled_download_counts_as_a_connection_until_it_is_dropped(
    server, tmp_path, monkeypatch
):
    admission, counted = server._admission, []
    on_disconnect = admission.on_disconnect
    monkeypatch.setattr(admission, "on_disconnect", lambda p: counted.append(on_disconnect(p)))
    monkeypatch.setattr(downloads, "PIECE_SECONDS", 0.2)
    _, reader, writer = await request(server, server.paths["png"])
    while len(counted) < 2:  # noqa: ASYNC110 (the request's connection, and then the download)
        await asyncio.sleep(0.05)
    assert admission.connections == 0
    assert len(await reader.read()) < (tmp_path / "large.png").stat().st_size
    writer.close()


async def test_one_address_has_only_so_many_downloads_at_once(server):
    forwarded, statuses, writers = "X-Forwarded-For: 192.0.2.1", [], []
    for _ in range(3):
        head, _, writer = await request(server, server.paths["png"], header=forwarded)
        statuses.append(head.split()[1])
        writers.append(writer)
    assert statuses == ["200", "200", "429"]
    for writer in writers:
        writer.close()


async def test_the_viewer_of_a_scenario_serves_its_worlds_art():
    compiler = check_world(ROOT / "maps" / "cove")
    title, zone_def = next(iter(compiler.world.scenarios.items()))
    source, art = record_scenario(bake_zone(compiler, zone_def), title, 1), compiler.world.art
    async with serve_replay(source, "token", "127.0.0.1", 0) as port:
        _, body = await get(SimpleNamespace(port=port), f"/{art.sprites['crab']}")
    assert body == art.assets[art.sprites["crab"]].body
