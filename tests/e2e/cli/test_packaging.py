"""The built wheel."""

import os
import subprocess
import sys

import pytest

from tests.support.paths import ROOT

PACKAGES = "ai", "maps", "protocol", "server", "teem", "world"


def files_in(root):
    found = (each for package in PACKAGES for each in (root / package).rglob("*"))
    return {str(e.relative_to(root)) for e in found if e.is_file() and "__pycache__" not in e.parts}


@pytest.mark.timeout(400)
def test_the_wheel_is_whole_runs_elsewhere_and_compiles_only_the_first_time(tmp_path):
    """It finds a route and does not serve, since that would compile every kernel again."""
    site = tmp_path / "site"
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check"]
    pip = [sys.executable, "-m", "pip", "install", "--quiet", *offline]
    subprocess.run([*pip, "--target", site, ROOT], check=True)
    assert {each.name for each in site.iterdir() if "-" not in each.name} == {"bin", *PACKAGES}
    assert files_in(site) == files_in(ROOT)
    world = (site / "maps" / "meadow").rename(site / "maps" / "installed")  # no other copy has it
    env = {**os.environ, "PYTHONPATH": str(site), "TEEM_CACHE_DIR": str(tmp_path / "cache")}

    def teem(*arguments):
        command = [sys.executable, site / "bin" / "teem", *arguments]
        return subprocess.run(
            command, cwd=tmp_path, env=env, capture_output=True, text=True, check=True
        )

    assert "no faults" in teem("check", "installed").stdout
    for is_first in (True, False):
        result = teem("path", world / "meadow.yaml", "--from", "20,20", "--to", "100,42")
        assert ("Compiling" in result.stderr) == is_first and "length" in result.stdout
