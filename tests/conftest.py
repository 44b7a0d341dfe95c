"""Shared fixtures, and the rules that mark tests as `slow` or `e2e`."""

import os

os.environ["TEEM_CHECK_BOUNDS"] = "1"  # before `world.jit` loads; child processes inherit it

import gc
import inspect
import tempfile
import time
from types import SimpleNamespace

import psutil
import pytest
from hypothesis import HealthCheck, settings

from tests.support.paths import ROOT

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

collect_at_bytes = GARBAGE_BYTES = 2**30
RUNTIME = tempfile.TemporaryDirectory()  # for the tokens of servers, which many tests kill
os.environ["TEEM_RUNTIME_DIR"] = RUNTIME.name


@pytest.fixture(scope="session")
def shared():
    """The folder of third-party maps, which are kept outside the repository."""
    folder = ROOT.parent / "shared"
    if not (folder / "routes").is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("../shared/routes is absent")
    return folder


@pytest.fixture(scope="session")
def postgres():
    """A private PostgreSQL server. Each pytest worker has its own."""
    from harness.postgres import find_programs, private_postgres

    if not (programs := find_programs()):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL's initdb is absent")
    with private_postgres(programs) as server:
        yield server


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.e2e)])
def db(request, tmp_path):
    """The `--db` value of an empty database, on SQLite and on PostgreSQL."""
    if request.param == "sqlite":
        return str(tmp_path / "data" / "game.db")
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
def cluster(postgres, tmp_path):
    """A `LocalCluster` with no game servers started yet."""
    from harness.cluster import NATS_SERVER, LocalCluster

    if not NATS_SERVER:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("nats-server is absent")
    with LocalCluster(postgres, tmp_path) as local_cluster:
        yield local_cluster


@pytest.fixture(scope="session")
def conformance_cases(tmp_path_factory):
    """The folder of the cases that every client must pass; see `harness.conformance`."""
    from harness.conformance import write_cases

    write_cases(folder := tmp_path_factory.mktemp("conformance"))
    return folder


@pytest.fixture
def frozen_rate_limits(monkeypatch):
    """No token bucket refills, so what gets through does not depend on how long a test takes."""
    from server.net.rate_limits import TokenBucket

    now = time.monotonic()
    clock = SimpleNamespace(monotonic=lambda: now)
    monkeypatch.setattr(inspect.getmodule(TokenBucket), "time", clock)


@pytest.hookimpl(tryfirst=True)  # before `-m` selects
def pytest_collection_modifyitems(items):
    for item in items:
        path = item.path.relative_to(ROOT / "tests")
        if path.is_relative_to("e2e") or "postgres" in item.fixturenames:
            item.add_marker(pytest.mark.e2e)
        elif _is_slow(path, item.function):
            item.add_marker(pytest.mark.slow)


def _is_slow(path, function):
    """Return whether a test is slow. An async test is: it waits on a server's real-time ticks."""
    return path.match("test_random_*") or inspect.iscoroutinefunction(function)


def pytest_sessionstart():
    """Compile once, before the workers start and before any test's own time limit begins to run."""
    import harness.preload  # noqa: F401


def pytest_runtest_logfinish():
    """Collect garbage by memory. Python goes by the number of objects, and a finished test's zones
    are few objects with large tables, so a worker would otherwise grow past 10 GB."""
    global collect_at_bytes
    if psutil.Process().memory_info().rss > collect_at_bytes:
        gc.unfreeze()  # a test may have run `teem serve`'s set-up
        gc.collect()
        collect_at_bytes = psutil.Process().memory_info().rss + GARBAGE_BYTES
