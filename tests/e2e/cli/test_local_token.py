"""Tools on a server's own machine find its token."""

import json
import os
import stat

import pytest

from harness.ports import free_port
from harness.processes import serving_process, teem
from teem.client.local_token import find_local_server, publish_token, runtime_folder


@pytest.mark.parametrize(
    ("host", "asked", "found"),
    [
        ("127.0.0.1", "ws://127.0.0.1:81/ws", "ws://127.0.0.1:81/ws"),
        ("127.0.0.1", "ws://localhost:81/ws", "ws://127.0.0.1:81/ws"),
        ("0.0.0.0", "ws://127.0.0.1:81/ws", "ws://127.0.0.1:81/ws"),
        ("::1", "ws://localhost:81/ws", "ws://[::1]:81/ws"),
        ("127.0.0.1", "ws://127.0.0.1:82/ws", None),
        ("127.0.0.1", "ws://127.0.0.2:81/ws", None),
        ("127.0.0.1", "wss://127.0.0.1:81/ws", None),
        ("0.0.0.0", "ws://203.0.113.7:81/ws", None),
        ("0.0.0.0", "ws://play.example.com:81/ws", None),
        ("0.0.0.0", "ws://[nonsense/ws", None),
    ],
)
def test_a_token_goes_only_to_the_address_that_its_server_listens_on(host, asked, found):
    with publish_token("secret", host, 81):
        assert find_local_server(asked) == (found and (found, "secret"))
    assert find_local_server(asked) is None


def test_load_and_admin_need_no_token_and_a_killed_servers_is_not_used(tmp_path):
    with serving_process("--admin-token", "the operator's own") as server:
        (file,) = runtime_folder().glob(f"*-{server.port}.token")
        assert stat.S_IMODE(file.stat().st_mode) == 0o600 and "own" not in file.read_text()
        assert teem("admin", "--url", server.url, "who").stdout == "nobody is playing\n"
        load = "load", server.url, "--players", 50, "--seconds", 0.5, "--json"
        assert json.loads(teem(*load).stdout)["players"] == 50

        stranger = teem(*load, env=os.environ | {"TEEM_RUNTIME_DIR": str(tmp_path)})
        assert stranger.stdout, stranger.stderr
        assert json.loads(stranger.stdout)["players"] == 10 and stranger.returncode == 1
        assert "set TEEM_ADMIN_TOKEN" in stranger.stderr
        server.kill()
        server.wait()
        assert file.exists() and find_local_server(server.url) is None


def test_the_token_of_a_server_in_a_container_is_asked_of_docker(tmp_path):
    """A script stands in for Docker, and another folder of tokens for the container's."""
    port, inside = free_port(), os.environ | {"TEEM_RUNTIME_DIR": str(tmp_path)}
    (tmp_path / "docker").write_text(
        '#!/bin/sh\ncase "$*" in\n'
        f'"ps "*title=Teem*publish={port}) echo abc;;\n'
        f'"exec abc teem admin token") cat {tmp_path}/*.token;;\nesac\n'
    )
    (tmp_path / "docker").chmod(0o755)
    with serving_process("--port", port, env=inside) as server:
        printed = teem("admin", "--url", server.url, "token", env=inside).stdout.strip()
        assert printed == next(tmp_path.glob("*.token")).read_text()
        outside = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
        load = teem("load", server.url, "--players", 30, "--seconds", 0.5, "--json", env=outside)
        assert json.loads(load.stdout)["players"] == 30
