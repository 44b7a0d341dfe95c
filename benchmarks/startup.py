"""How long Teem takes to start: from source, with a warm cache, from a wheel, and after an edit.

    python -m benchmarks.startup [source] [wheel] [edit]

A start is timed in wall time, from the launch of `teem serve meadow` until /healthz answers 200,
which it does from the first tick. Each part has a cache folder of its own, which starts empty.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.measurement import TEEM
from harness.ports import free_port
from harness.processes import fetch

ROOT = Path(__file__).parents[1]
PACKAGES = "ai", "maps", "protocol", "server", "teem", "world"
REPEATS = 5
SETTLE_SECONDS = 2
EDITS = {  # by what is edited: the file, a text in it, and what replaces the text
    "a comment": ("world/core/vectors.py", "import math", "import math  # edited"),
    "one kernel": ("ai/brains/leash.py", "// 2), 2)", "// 2), 3)"),
    "a shared function": ("world/core/vectors.py", "dx * dx + dy * dy", "dy * dy + dx * dx"),
    "the entity table": (
        "world/state/records/entities.py",
        "    home_x: float\n",
        "    extra: float\n    home_x: float\n",
    ),
}


class Machine:
    """A folder to work in, and a cache that starts empty."""

    def __init__(self, folder, teem=TEEM):
        self.folder, self._teem = folder, teem
        environment = os.environ | {"TEEM_CACHE_DIR": str(folder / "cache")}
        for name in "PYTHONDONTWRITEBYTECODE", "TEEM_CHECK_BOUNDS":
            environment.pop(name, None)
        self._options = {"cwd": folder, "env": environment, "stdout": subprocess.DEVNULL}

    def run(self, *arguments):
        """Run a `teem` command, and return how many seconds it took."""
        began = time.monotonic()
        subprocess.run([*self._teem, *arguments], check=True, **self._options)
        return time.monotonic() - began

    def start(self):
        """Return the seconds until a server answers and until it ticks, and its memory in MB."""
        port, log = free_port(), self.folder / "log"
        command = [*self._teem, "serve", "meadow", "--port", str(port)]
        began, first_seen = time.monotonic(), {}
        with log.open("w") as out, psutil.Popen(command, stderr=out, **self._options) as server:
            try:
                while 200 not in first_seen:
                    if server.poll() is not None:
                        sys.exit(f"the server did not start:\n{log.read_text()}")
                    with suppress(OSError):
                        first_seen.setdefault(fetch(port, "/healthz")[0], time.monotonic() - began)
                    time.sleep(0.25 if 503 in first_seen else 0.02)
                time.sleep(SETTLE_SECONDS)
                return min(first_seen.values()), first_seen[200], server.memory_info().rss / 1e6
            finally:
                server.terminate()


def source(folder):
    machine = Machine(folder)
    answered, ticked, memory = machine.start()
    yield "From source: seconds until the page answers", answered
    yield "From source: seconds until the first tick", ticked
    yield "From source: memory, MB", memory
    yield "Compiling the words that the world does not use, seconds", machine.run("compile")
    _, starts, memories = zip(*(machine.start() for _ in range(REPEATS)), strict=True)
    yield "Warm: seconds until the first tick", statistics.median(starts)
    yield "Warm: memory, MB", statistics.median(memories)
    machine.run("new", "crypt")
    checks = [machine.run("check", "crypt") for _ in range(REPEATS)]
    yield "Warm: seconds for `teem check` on a new world", statistics.median(checks)


def wheel(folder):
    subprocess.run(["make", "--silent", "wheel"], cwd=ROOT, check=True)
    built = max(ROOT.glob("dist/teem-*.whl"), key=os.path.getmtime)
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    install = "install", "--quiet", "--constraint", ROOT / "constraints.txt", built
    subprocess.run([folder / "venv/bin/pip", *install], check=True)
    _, ticked, memory = Machine(folder, [folder / "venv/bin/teem"]).start()
    if "Compiling" in (folder / "log").read_text():
        sys.exit("the wheel's machine code was not used")
    yield "Wheel: size, MB", built.stat().st_size / 1e6
    yield "Wheel: seconds until the first tick", ticked
    yield "Wheel: memory, MB", memory


def edit(folder):
    """Edit a copy of the source, which `python -m teem` finds first in its working folder."""
    for package in PACKAGES:
        shutil.copytree(ROOT / package, folder / package)
    machine = Machine(folder)
    yield "Seconds to compile everything", machine.run("compile")
    for what, (path, old, new) in EDITS.items():
        text, before = (folder / path).read_text(), kernel_files(folder)
        if old not in text:
            sys.exit(f"{path} no longer has {old!r}")
        (folder / path).write_text(text.replace(old, new, 1))
        yield f"After an edit to {what}: seconds", machine.run("compile")
        yield f"After an edit to {what}: kernels compiled", len(kernel_files(folder) - before)


def kernel_files(folder):
    return set(folder.glob("cache/**/*.o"))


def main():
    parts = {each.__name__: each for each in (source, wheel, edit)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="all of them, by default")
    for name in parser.parse_args().parts or parts:
        if name not in parts:
            parser.error(f"the parts are {', '.join(parts)}")
        with tempfile.TemporaryDirectory() as folder:
            for what, figure in parts[name](Path(folder)):
                print(f"{what:<64}{figure:8.2f}", flush=True)


if __name__ == "__main__":
    main()
