from functools import cache

import pytest

from server.persistence import restore
from tests.support.persistence.manual_server import ManualServer

old_world = cache(restore.unpack_content)  # reading the same few again is most of a restart


@pytest.fixture
async def start(db, monkeypatch):
    """Starts a server on that database. The one before, if it still runs, crashes first."""
    runs = []
    monkeypatch.setattr(restore, "unpack_content", old_world)

    async def start(*arguments, **options):
        if runs:
            await runs[-1].crash()
        runs.append(ManualServer(db, *arguments, **options))
        await runs[-1].save(every_zone=True)
        return runs[-1]

    yield start
    if runs:
        await runs[-1].crash()
