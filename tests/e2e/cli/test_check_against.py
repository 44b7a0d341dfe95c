"""`teem check --against`, as a process."""

import json
import shutil

from harness.processes import teem
from tests.support.paths import STORED
from tests.support.persistence.manual_server import write_world


def test_it_reports_in_text_or_json_and_fails_only_if_a_migration_would(tmp_path):
    db, world = shutil.copy(STORED / "v5.db", tmp_path), tmp_path / "keep"
    done = teem("check", write_world(world, ("coin", "ducat")), "--against", db)
    assert done.returncode == 0
    assert "Would be set aside:\n  item 'coin': 2 characters, 15 in all" in done.stdout
    broken = "\nzones:", "\nmigrations: {1: {do: exchange(destroy(gem))}}\nzones:"
    done = teem("check", write_world(world, broken), "--against", db, "--json")
    (failure,) = json.loads(done.stdout)["patch"]["failed"]
    assert (done.returncode, failure["characters"]) == (1, 2)


def test_a_database_that_cannot_be_read_is_an_error_of_one_line(tmp_path):
    (text := tmp_path / "notes.txt").write_text("not a database, though long enough to seem one")
    for where, why in (tmp_path / "none.db", "no such file"), (text, "not a database"):
        done = teem("check", "meadow", "--against", where)
        assert (done.returncode, done.stderr.count("\n")) == (1, 1) and why in done.stderr
