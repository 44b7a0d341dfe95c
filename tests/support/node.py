"""Installing the TypeScript package and its examples with npm, and running scripts on them."""

import asyncio
import json
import os
import shutil
import subprocess

import pytest

from tests.support.paths import ROOT

PACKAGE = "clients/typescript"
TIMEOUT_SECONDS = 90
PRELUDE = """
import assert from "node:assert/strict";
import { Disconnected, Refused, connect } from "teem-client";

const { url, ...given } = JSON.parse(process.argv[1]);
const ask = (name) => new Promise((resolve) => {
  process.stdin.once("data", () => resolve(process.stdin.unref())).ref();
  console.log(`? ${name}`);
});
const record = (game, name, seen = []) => (game.on(name, (...parts) => seen.push(parts)), seen);
const refused = (promise, reason) => assert.rejects(promise, { name: "Refused", reason });
"""


def npm(folder, *arguments):
    if not shutil.which("npm"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("npm is absent")
    quick = "--no-audit", "--no-fund", "--prefer-offline"
    subprocess.run(["npm", *arguments, *quick], cwd=folder, check=True)


def copy_sources(part, into):
    built = shutil.ignore_patterns("node_modules", "package-lock.json", "dist", "*.tgz")
    return shutil.copytree(ROOT / part, into / part, ignore=built)


def install_example(name, into):
    """Install one of the examples as its user would, and return its folder."""
    copy_sources(PACKAGE, into)
    npm(folder := copy_sources(f"examples/{name}", into), "install")
    return folder


class NodeProject:
    """A user's project, which has installed the tarball that `npm pack` makes."""

    def __init__(self, root):
        package, self.folder = copy_sources(PACKAGE, root), root / "project"
        npm(package, "install")
        npm(package, "pack")
        self.folder.mkdir()
        (self.folder / "package.json").write_text('{"type": "module"}')
        npm(self.folder, "install", *package.glob("*.tgz"))
        self._tsc = package / "node_modules" / ".bin" / "tsc"

    def tsc(self, files, *options):
        """Write the files, which are given by name, and compile them strictly."""
        for name, text in files.items():
            (self.folder / name).write_text(text)
        strict = "--strict", "--module", "nodenext", "--target", "es2022"
        command = [self._tsc, *strict, *options, *files]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout

    async def run(self, script, url=None, prelude=PRELUDE, **given):
        """Run a script, which must end by itself with no error, and return its output lines.

        The script has `url`, and the other values in `given`. A function is not passed, but is
        called when the script does `await ask(name)`.
        """
        values = {"url": url} | {name: each for name, each in given.items() if not callable(each)}
        arguments = "--input-type=module", "--eval", prelude + script, json.dumps(values)
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        node = await asyncio.create_subprocess_exec("node", *arguments, cwd=self.folder, **pipes)
        lines = []
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                while line := (await node.stdout.readline()).decode():
                    if not line.startswith("? "):
                        lines.append(line.rstrip())
                        continue
                    if asyncio.iscoroutine(result := given[line[2:].rstrip()]()):
                        await result
                    node.stdin.write(b"\n")
                errors = (await node.stderr.read()).decode()
                assert (errors, await node.wait()) == ("", 0), errors
        finally:
            if node.returncode is None:
                node.kill()
            await node.communicate()
        return lines
