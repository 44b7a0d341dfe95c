"""A copy of the Godot project with the tests' scripts, and a way to call their functions."""

import asyncio
import json
from pathlib import Path

import pytest

from tests.support.godot import godot_command, godot_environment, make_project


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    scripts = Path(__file__).with_name("scripts").glob("*.gd")
    folder = tmp_path_factory.mktemp("godot") / "project"
    return make_project(folder, {each.name: each.read_text() for each in scripts})


@pytest.fixture
def godot(project):
    """Call `script.function` in Godot, and return its result. An error in the script fails.

    When the script prints `ASK name`, the coroutine function of that name is awaited.
    """

    async def call(function, argument, **requests):
        script, name = function.split(".")
        process = await asyncio.create_subprocess_exec(
            *godot_command(project),
            *("--script", "run.gd", "--", f"res://{script}.gd", name, str(argument)),
            env=godot_environment(project),
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
            limit=2**26,
        )
        try:
            async with asyncio.timeout(120):
                return await _follow(process, requests)
        finally:
            if process.returncode is None:
                process.kill()
            print((await process.communicate())[0].decode())

    return call


async def _follow(process, requests):
    async for line in process.stdout:
        word, _, rest = line.decode().strip().partition(" ")
        if word == "RESULT":
            return json.loads(rest)
        print(word, rest)
        if word == "ASK":
            await requests[rest]()
        elif b"ERROR" in line:
            print(place := (await process.stdout.readline()).decode())
            if "modules/websocket/" in place:  # Godot logs every handshake that fails
                continue
            await asyncio.sleep(0.2)  # for the rest of the report
            pytest.fail(line.decode())
    pytest.fail("Godot ended without a result")
