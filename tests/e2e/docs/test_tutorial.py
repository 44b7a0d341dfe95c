"""Follows the step-by-step pages: each block is saved, edited in or run, as its words say."""

import re
import shlex
import subprocess
import sys

from harness.processes import serving_process, teem
from tests.support.paths import ROOT


def edit(file, words, block):
    text = file.read_text() if file.exists() else ""
    if words.startswith("Save"):
        return block
    if words.startswith("Add"):
        return text + block
    if words.startswith("Replace the `fight` state"):
        return text[: text.index("      fight:")] + block
    if under := re.search(r"add these lines under `(\w+:)`", words):
        return re.sub(rf"^{under[1]}.*\n", lambda line: line[0] + block, text, flags=re.MULTILINE)
    key = block.partition(":")[0]  # "make the ... line read"
    return re.sub(rf"^{key}:.*\n", block, text, count=1, flags=re.MULTILINE)


def run(folder, block):
    for command, shown in re.findall(r"^\$ teem (.*)\n((?:[^$].*\n)*)", block, re.MULTILINE):
        result = teem(*shlex.split(command), cwd=folder)
        printed = (result.stdout + result.stderr).splitlines()
        assert [line for line in shown.splitlines() if line not in printed] == []
        assert result.returncode == ("FAIL" in shown or "unknown" in shown)


def follow(name, tmp_path):
    """Returns the last file written."""
    page, file = (ROOT / "docs" / name).read_text(), None
    blocks = re.findall(r"(?:^|\n\n)((?:(?!\n\n).)+)\n\n```(\w+)\n(.*?)```", page, re.DOTALL)
    assert len(blocks) == page.count("```") / 2
    for words, language, block in blocks:
        if language == "console":
            run(tmp_path, block)
        elif language != "text":
            named = re.search(r"`([\w/]+\.(?:yaml|py))`", words)
            file = tmp_path / named[1] if named else file
            file.write_text(edit(file, words, block))
    return file


def test_the_how_to_adds_a_command_and_a_stat(tmp_path):
    file = follow("how-to/add-a-command-and-a-stat.md", tmp_path)
    with serving_process(tmp_path / "dojo") as server:
        code = file.read_text().replace("8765", str(server.port))
        printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert (
        f"```text\n{printed}```" in (ROOT / "docs/how-to/add-a-command-and-a-stat.md").read_text()
    )


def test_the_tutorial_leads_to_a_tested_boss_fight(tmp_path):
    file = follow("tutorial.md", tmp_path)
    with serving_process(tmp_path / "crypt", "--watch") as server:
        code = file.read_text().replace("8765", str(server.port))
        with subprocess.Popen(
            [sys.executable, "-c", code], stdout=subprocess.PIPE, text=True
        ) as hero:
            try:
                assert hero.stdout.readline() == "Who disturbs my rest?\n"
            finally:
                hero.kill()
