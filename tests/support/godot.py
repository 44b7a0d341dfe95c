"""Running Godot without a window, on a copy of the addon's project."""

import os
import shutil
import subprocess

import pytest

from tests.support.paths import ROOT

PROJECT = ROOT / "clients/godot"


def godot_command(project=None):
    """Return the command line that starts Godot headless, in the folder `project` if given."""
    places = os.environ.get("GODOT"), ROOT / ".venv/godot/bin/godot", "godot"
    if not (program := next(filter(None, (each and shutil.which(each) for each in places)), None)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("run .ci/install-godot")
    return [str(program), "--headless", "--no-header", *(["--path", project] if project else [])]


def godot_environment(project):
    """Return an environment in which Godot keeps its settings and caches beside the project."""
    home = project.with_name(f"{project.name}-home")
    return os.environ | {f"XDG_{each}_HOME": str(home) for each in ("CONFIG", "DATA", "CACHE")}


def run_godot(project, *arguments):
    """Run Godot to its end. The result's `stdout` has the errors too."""
    return subprocess.run(
        [*godot_command(project), *arguments],
        env=godot_environment(project),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=200,
    )


def make_project(folder, scripts):
    """Copy the addon's project to a new folder, add the scripts, and register their classes.

    `scripts` maps each file's name to its text.
    """
    shutil.copytree(PROJECT, folder, ignore=shutil.ignore_patterns(".godot"))
    for name, text in scripts.items():
        (folder / name).write_text(text)
    done = run_godot(folder, "--import")
    assert done.returncode == 0, done.stdout
    return folder
