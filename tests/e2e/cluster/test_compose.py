"""The compose file, and its services' own commands as plain processes on loopback."""

import asyncio
import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack
from ipaddress import ip_network

import pytest

from harness.cluster import TOKEN, Node, admin, eventually
from harness.ports import free_port
from harness.processes import fetch, teem
from teem import Bot
from teem.cli.support.admin_token import IMAGE_LABEL
from tests.support.paths import ROOT

PATH = f"{os.environ['PATH']}:/usr/sbin:{sys.prefix}/compose/bin"
GIVEN = {"TEEM_DB_PASSWORD": "1a", "TEEM_BUS_PASSWORD": "2b", "TEEM_ADMIN_TOKEN": TOKEN}
GIVEN |= {"TEEM_PLAYERS": "25", "TEEM_SECONDS": "1"}
TEEMS = "meadow", "cave", "standby"


@pytest.fixture(autouse=True)
def programs():
    for each in ("docker-compose", "haproxy", "prometheus", "nats-server", "wget"):
        if not shutil.which(each, path=PATH):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{each} is absent")


def configured(*options, **env):
    command = "docker-compose", "--env-file", os.devnull, *options, "config", "--format", "json"
    done = subprocess.run(command, cwd=ROOT, env={"PATH": PATH, **env}, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout.decode().replace("$$", "$")


def test_the_single_server_is_the_default_and_the_cluster_keeps_its_services_to_itself():
    assert list(json.loads(configured())["services"]) == ["server"]
    services = json.loads(configured("--profile", "cluster"))["services"]
    assert {name for name, each in services.items() if "ports" in each} == {
        "server",
        "proxy",
        "prometheus",
    }
    for each in (each for each in services.values() if "build" not in each):
        assert re.search(r":v?\d+\.\d+", each["image"]) and each["healthcheck"]["test"]
    assert services["postgres"]["environment"]["POSTGRES_PASSWORD"] == ""
    nats = subprocess.run(services["nats"]["command"], env={"PATH": PATH}, capture_output=True)
    assert nats.returncode and b"TEEM_BUS_PASSWORD" in nats.stderr


def test_no_address_is_trusted_and_the_health_check_outlasts_the_database():
    whole = json.loads(configured("--profile", "bots"))
    server, bots = whole["services"]["server"], whole["services"]["bots"]
    assert not any(server["environment"].values())
    assert bots["network_mode"] == "service:server"
    image = (ROOT / "Dockerfile").read_text()
    folder = re.search(r"TEEM_RUNTIME_DIR=(\S+)", image)[1]
    for each in (server, bots):
        assert ("run", folder) in [(e["source"], e["target"]) for e in each["volumes"]]
    assert f"LABEL {IMAGE_LABEL}\n" in image and "/livez" in image.partition("HEALTHCHECK")[2]
    gateway = next(ip_network(whole["networks"]["default"]["ipam"]["config"][0]["subnet"]).hosts())
    assert f"TEEM_TRUSTED_PROXIES={gateway}" in (ROOT / "docs/how-to/deploy.md").read_text()


class Stack(ExitStack):
    """Each service's name and port is swapped for a free port, and each mount for a folder."""

    def __init__(self, db, folder):
        super().__init__()
        self.ports = {each: free_port() for each in (*TEEMS, "4222", "8222", "8080", "9090")}
        (folder / "token").write_text(TOKEN)
        self._swaps = {
            "postgresql://teem@postgres:5432/teem": db,
            **{f"{name}:8765": f"127.0.0.1:{self.ports[name]}" for name in TEEMS},
            "/etc/teem": str(folder),
            "=/prometheus": f"={folder}/metrics",
            "/run/secrets/admin_token": f"{folder}/token",
            "_interval: 5s": "_interval: 1s",
        }
        for file in (ROOT / "deploy").iterdir():
            (folder / file.name).write_text(self._swapped(file.read_text()))
        whole = self._swapped(configured("--profile", "cluster", **GIVEN))
        self.services = json.loads(whole)["services"]

    def _swapped(self, text):
        text = re.sub(r"\b(0\.0\.0\.0|nats|proxy):(?=\d{4}\b)", "127.0.0.1:", text)
        text = re.sub(r"(?<=[: ])(4222|8222|8080|9090)\b", lambda n: str(self.ports[n[0]]), text)
        text = text.replace("nats-server ", "nats-server --addr 127.0.0.1 ")
        for old, new in self._swaps.items():
            text = text.replace(old, new)
        return text

    def _env_of(self, name):
        variables = self.services[name].get("environment", {})
        return {"PATH": PATH} | {key: each for key, each in variables.items() if each is not None}

    def start(self, name, *entrypoint):
        """Gives something to wait on."""
        command = *entrypoint, *self.services[name]["command"]
        process = self.enter_context(subprocess.Popen(command, env=self._env_of(name)))
        self.callback(process.kill)
        return eventually(lambda: self.is_healthy(name), 30)

    def is_healthy(self, name):
        test = self.services[name]["healthcheck"]["test"][1:]
        return subprocess.run(test, env={"PATH": PATH}).returncode == 0

    async def serve(self, name):
        node = Node(self.services[name]["command"][1:], self.ports[name], self._env_of(name))
        self.callback(node.kill)
        await node.logs("bus_connected")
        return node

    def ask_prometheus(self, path):
        return json.loads(fetch(self.ports["9090"], f"/api/v1/{path}")[2])["data"]


async def test_clients_change_zones_and_follow_a_drain_behind_the_proxy_while_prometheus_scrapes(
    postgres, tmp_path
):
    with Stack(postgres.new_database(), tmp_path) as stack:
        assert stack.is_healthy("postgres")
        await stack.start("nats")
        meadow, cave = await asyncio.gather(stack.serve("meadow"), stack.serve("cave"))
        standby = await stack.serve("standby")
        await asyncio.gather(stack.start("proxy"), stack.start("prometheus", "prometheus"))
        bots = stack.services["cluster-bots"]
        load = await asyncio.to_thread(teem, *bots["command"], env=bots["environment"])
        assert load.returncode == 0, load.stderr
        port = stack.ports["8080"]
        assert [fetch(port, each)[0] for each in ("/", "/via/cave/inspect", "/metrics")] == [
            200,
            200,
            401,
        ]
        async with Bot.connect(f"ws://127.0.0.1:{port}/ws", "ann", "secret") as ann:
            await ann.move_to(34, 56)
            await ann.until(lambda: ann.zone == "cave", 40)
            cave.url = f"ws://127.0.0.1:{port}/ws"
            assert (await admin(cave, "drain", "--zone", "cave"))[0]["handed_over"] == [
                "cave",
                "barrow",
            ]
            assert await cave.ends() == 0 and await ann.say("Still here.")
            assert ann.reconnections == 0 and standby.events("holding", zone="cave")

        def alerts():
            found = stack.ask_prometheus("alerts")["alerts"]
            return {(e["labels"]["alertname"], e["labels"].get("zone")) for e in found}

        await eventually(
            lambda: (
                alerts() == {("ProcessDown", None), ("NoStandby", "cave"), ("NoStandby", "barrow")}
            )
        )
        standby.kill()
        await eventually(lambda: ("ZoneDown", "cave") in alerts())
        (group,) = stack.ask_prometheus("rules")["groups"]
        used = {name for rule in group["rules"] for name in re.findall(r"teem_\w+", rule["query"])}
        assert used <= set(stack.ask_prometheus("label/__name__/values"))
        assert {each["health"] for each in group["rules"]} == {
            "ok"
        } and meadow.process.poll() is None
