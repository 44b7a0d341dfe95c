import asyncio
from types import SimpleNamespace

import pytest

from tests.support.persistence.recordings import record_session


def _recorded(folders, with_reload):
    file = folders.mktemp("recordings") / "visit.rec"
    hashes = asyncio.run(record_session(file, with_reload))
    return SimpleNamespace(file=file, data=file.read_bytes(), hashes=hashes)


@pytest.fixture(scope="session")
def visit(tmp_path_factory):
    return _recorded(tmp_path_factory, with_reload=True)


@pytest.fixture(scope="session")
def plain_visit(tmp_path_factory):
    return _recorded(tmp_path_factory, with_reload=False)
