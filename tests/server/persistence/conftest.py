from functools import cache

import pytest

from server.storage import resuming
from tests.storage.running import ManualServer

old_world = cache(resuming.unpack_content)  # reading the same few again is most of a restart


@pytest.fixture
async def start(db, monkeypatch):
    """Starts a server on that database. The one before, if it still runs, crashes first."""
    runs = []
    monkeypatch.setattr(resuming, "unpack_content", old_world)

    async def start(*arguments, **options):
        if runs:
            await runs[-1].crash()
        runs.append(ManualServer(db, *arguments, **options))
        await runs[-1].save(every_zone=True)
        return runs[-1]

    yield start
    if runs:
        await runs[-1].crash()
