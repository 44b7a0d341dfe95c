"""An install without the optional libraries."""

import asyncio
import json
import subprocess
import sys

import pytest

from harness.processes import serving_process
from teem import Bot
from tests.support.paths import ROOT
from tests.support.servers import serving

OPTIONAL = "matplotlib", "psycopg", "nats", "sklearn"


def python_without(modules, program, *arguments, **options):
    hide = f"import sys; sys.modules.update(dict.fromkeys({modules}))\n"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = [sys.executable, "-c", hide + program, *map(str, arguments)]
    return subprocess.Popen(command, **pipes, **options)


def lean_teem(arguments, **options):
    return python_without(OPTIONAL, "from teem.__main__ import main; main()", *arguments, **options)


@pytest.mark.parametrize(
    ("arguments", "extra"),
    [
        ("serve --db postgresql://ada:secret@127.0.0.1:1/game", "postgres"),
        ("serve --db postgresql://127.0.0.1:1/game --bus nats://127.0.0.1:1", "cluster"),
        ("census valley --plot valley.png", "plots"),
    ],
)
def test_a_command_that_needs_an_extra_names_it(arguments, extra, tmp_path):
    process = lean_teem(arguments.split(), cwd=tmp_path)
    (message,) = process.communicate()[1].splitlines()
    assert process.returncode == 1 and message.endswith(f"pip install 'PATH-TO-TEEM[{extra}]'")


async def test_a_server_and_a_load_report_need_no_extra(tmp_path):
    with serving_process("meadow", start=lean_teem) as server:
        async with Bot.connect(server.url, "ada", "a long password") as bot:
            await bot.say("hello")
        options = "--players", 2, "--seconds", 1, "--json", "--report", tmp_path / "load.html"
        output, _ = await asyncio.to_thread(lean_teem(["load", server.url, *options]).communicate)
    report = (tmp_path / "load.html").read_text()
    assert json.loads(output)["players"] == 2 and "<table>" in report and "[plots]" in report


async def test_a_bot_needs_only_the_libraries_that_the_manual_lists():
    manual = (ROOT / "docs/reference/python.md").read_text()
    listed = manual.split("\npip install --no-deps PATH-TO-TEEM")[0].split("pip install ")[-1]
    allowed = {each.strip("'").partition(">")[0] for each in listed.split()}
    program = """
import asyncio
from importlib.metadata import packages_distributions
before = set(sys.modules)
from teem import Bot

async def main():
    async with Bot.connect(sys.argv[1], "ada") as bot:
        await bot.say("hello")
        await bot.pilot()

asyncio.run(main())
owners = packages_distributions()
print(*{each for name in set(sys.modules) - before for each in owners.get(name, ())})
"""
    async with serving() as server:
        output, errors = await asyncio.to_thread(
            python_without((), program, server.url).communicate
        )
    pydantics = {"pydantic_core", "annotated-types", "typing_extensions", "typing-inspection"}
    assert {"websockets"} <= set(output.split()) <= allowed | pydantics | {"teem"} and not errors
