import os

os.environ["NUMBA_BOUNDSCHECK"] = "1"  # before numba loads; child processes inherit it

import inspect
import tempfile
import time
from types import SimpleNamespace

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

SLOW_FOLDERS = (
    *("ai/minimax", "ai/movement", "ai/navigation", "ai/scripting", "ai/squads", "ai/steering"),
    *("server/inspector", "server/persistence", "server/replay", "server/sim"),
    *("maps", "teem", "world/jit"),
)
RUNTIME = tempfile.TemporaryDirectory()  # for the tokens of servers, which many tests kill
os.environ["TEEM_RUNTIME_DIR"] = RUNTIME.name


@pytest.fixture(scope="session")
def shared():
    """Maps that belong to others, and so stay outside the project."""
    folder = ROOT.parent / "shared"
    if not (folder / "routes").is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("../shared/routes is absent")
    return folder


@pytest.fixture(scope="session")
def postgres():
    """Each worker has its own."""
    from harness.postgres import find_programs, private_postgres

    if not (programs := find_programs()):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL's initdb is absent")
    with private_postgres(programs) as server:
        yield server


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.e2e)])
def db(request, tmp_path):
    """What `--db` takes, for an empty database."""
    if request.param == "sqlite":
        return str(tmp_path / "data" / "game.db")
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
def rig(postgres, tmp_path):
    """For the processes of a shared world."""
    from harness.cluster import NATS_SERVER, LocalCluster

    if not NATS_SERVER:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("nats-server is absent")
    with LocalCluster(postgres, tmp_path) as rig:
        yield rig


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
    """An asynchronous test waits for a server that ticks in real time."""
    is_listed = any(path.is_relative_to(each) for each in SLOW_FOLDERS)
    return is_listed or path.match("test_random_*") or inspect.iscoroutinefunction(function)


def pytest_sessionstart():
    """Compile once, before the workers start and before any test's own time limit begins to run."""
    import harness.preload  # noqa: F401
