"""Builds the Dockerfile with buildah, starts the image as Compose would, and plays on it.

    python -m benchmarks.image [--base IMAGE]

It needs root, buildah and docker-compose, but no container engine. Without --base it needs no
registry either: debootstrap makes a Debian base with Python. All that it makes is temporary.

The server runs in a chroot, on this machine's network. So it is given a free port on loopback.
"""

import argparse
import asyncio
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from harness.ports import free_port
from harness.processes import fetch
from teem import Bot

ROOT = Path(__file__).parents[1]
PATH = f"{os.environ['PATH']}:/usr/sbin:{sys.prefix}/compose/bin"
DEBIAN, ITS_PYTHON = "bookworm", "3.11"
START_SECONDS = 60
PASSWORD = "only for this check"


def run(*command):
    """Run a program, and return its output. Exit with that output if it fails."""
    done = subprocess.run(command, env=os.environ | {"PATH": PATH}, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout.strip()


class Image:
    def __init__(self, folder):
        self.folder = folder
        self._buildah = [shutil.which("buildah", path=PATH), "--storage-driver", "vfs"]
        self._buildah += ["--root", folder / "images", "--runroot", folder / "state"]

    def buildah(self, *arguments):
        return run(*self._buildah, *arguments)

    def make_base(self):
        """Make the base. Return the options that let a build on it do without a network."""
        container = self.buildah("from", "scratch")
        root = Path(self.buildah("mount", container))
        run("debootstrap", "--variant=minbase", "--include=python3,python3-venv", DEBIAN, root)
        for each in "var/cache/apt", "var/lib/apt/lists":
            shutil.rmtree(root / each)
        self.buildah("config", "--env", "PATH=/usr/sbin:/usr/bin:/sbin:/bin", container)
        self.buildah("commit", "--rm", container, "base")
        wheels, settings = self.folder / "wheels", self.folder / "pip.conf"
        wanted = "-c", ROOT / "constraints.txt", f"{ROOT}[cluster,plots]", "hatchling"
        target = "--python-version", ITS_PYTHON, "--only-binary", ":all:", "--dest", wheels
        run(sys.executable, "-m", "pip", "download", *target, *wanted)
        settings.write_text("[global]\nno-index = true\nfind-links = /wheels\n")
        return ["--volume", f"{wheels}:/wheels:ro", "--volume", f"{settings}:/etc/pip.conf:ro"]

    def build(self, base, options):
        options = [*options, "--isolation", "chroot", "--format", "docker", "--tag", "teem"]
        self.buildah("build", *options, "--build-arg", f"BASE={base}", ROOT)
        self.config = json.loads(self.buildah("inspect", "teem"))["Docker"]["config"]
        self._container = self.buildah("from", "teem")
        self.root = Path(self.buildah("mount", self._container))

    def megabytes(self, folder=""):
        return round(int(run("du", "-sb", self.root / folder).split()[0]) / 1e6)

    def command(self, service, port, *program):
        """Return the command that runs a program in the image, with a service's settings."""
        variables = {name: each for name, each in service["environment"].items() if each}
        variables |= {"TEEM_HOST": "127.0.0.1", "TEEM_PORT": port}
        options = [f"--env={name}={each}" for name, each in variables.items()]
        options += [f"--cap-drop={each}" for each in service["cap_drop"]]
        options += ["--isolation", "chroot"]
        return [*self._buildah, "run", *options, self._container, "--", *program]


def compose_service():
    command = "docker-compose", "--file", ROOT / "docker-compose.yml", "config", "--format", "json"
    return json.loads(run(*command))["services"]["server"]


@contextmanager
def serving(image, service, port):
    """Yield the server's process, and the seconds from its launch to its first tick."""
    command = image.command(service, port, *image.config["Entrypoint"], *service["command"])
    log, began = image.folder / "log", time.monotonic()
    with log.open("w") as out, psutil.Popen(command, stdout=out, stderr=out) as buildah:
        try:
            while not is_ticking(port):
                if buildah.poll() is not None or time.monotonic() > began + START_SECONDS:
                    sys.exit(f"the server did not start:\n{log.read_text()}")
                time.sleep(0.02)
            seconds = time.monotonic() - began
            server = next(each for each in buildah.children(True) if each.name() == "teem")
            yield server, seconds
            server.terminate()
            require(buildah.wait(service_grace(service)) == 0, "it stops cleanly on SIGTERM")
            require("Compiling" not in log.read_text(), "it compiles nothing")
        finally:
            with suppress(psutil.NoSuchProcess):
                for each in buildah.children(True):
                    each.kill()


def service_grace(service):
    return int(service["stop_grace_period"].removesuffix("s"))


def is_ticking(port):
    with suppress(OSError):
        return fetch(port, "/healthz")[0] == 200
    return False


def require(holds, what):
    if not holds:
        sys.exit(f"FAILED: {what}")
    print(f"ok: {what}")


async def play(port, is_new):
    """Log in, and walk if the account is new. Return where the character then stands."""
    url = f"ws://127.0.0.1:{port}/ws"
    async with Bot.connect(url, "ada", PASSWORD, mode="sign_up" if is_new else "log_in") as bot:
        if is_new:
            x, y = bot.me.x, bot.me.y
            await bot.move_to(x + 2, y)
            await bot.until(lambda: abs(bot.me.x - x - 2) < 0.05, timeout=10)
            await asyncio.sleep(0.2)
        return bot.me.x, bot.me.y


def check(image):
    service, port, figures = compose_service(), free_port(), {}
    with serving(image, service, port) as (server, figures["first_tick_seconds"]):
        require(server.uids().real == int(image.config["User"]) != 0, "it runs as its own user")
        run(*image.command(service, port, *image.config["Healthcheck"]["Test"][1:]))
        require(fetch(port, "/")[0] == 200, "it passes its health check, and serves the page")
        left_at = asyncio.run(play(port, is_new=True))
        figures["memory_mb"] = server.memory_info().rss / 1e6
    with serving(image, service, port) as (_, figures["first_tick_seconds_after_restart"]):
        require(asyncio.run(play(port, is_new=False)) == left_at, "a bot's walk outlasts a restart")
    run(*image.command(service, port, "python", "-c", "import matplotlib, nats, psycopg"))
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--base", help="an image to pull, in place of one made by debootstrap")
    base = parser.parse_args().base
    for program in "buildah", "docker-compose", *["debootstrap"] * (not base):
        if not shutil.which(program, path=PATH):
            sys.exit(f"this needs {program}")
    if os.geteuid():
        sys.exit("this needs root")
    with tempfile.TemporaryDirectory() as folder:
        image = Image(Path(folder))
        print("Making the base and building. This takes a few minutes.", flush=True)
        options = [] if base else image.make_base()
        began = time.monotonic()
        image.build(base or "localhost/base", options)
        figures = {"build_seconds": time.monotonic() - began, "image_mb": image.megabytes()}
        figures |= {"of_which_teem_and_libraries_mb": image.megabytes("opt/teem")} | check(image)
    for name, value in figures.items():
        print(f"{name:<36}{value:8.1f}")


if __name__ == "__main__":
    main()
