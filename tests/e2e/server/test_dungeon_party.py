"""The example party of five bots, in the shipped dungeon."""

import runpy

import pytest

from tests.support.net.inspector import shipped
from tests.support.paths import ROOT
from tests.support.servers import serving


@pytest.mark.parametrize("is_careless", [False, True])
async def test_five_bots_clear_the_barrow_unless_they_ignore_the_warnings(is_careless):
    raid = runpy.run_path(ROOT / "examples" / "dungeon_party.py")["raid"]
    async with serving(shipped("meadow")) as server:
        server.tick_loop.set_pace(False, 4)
        assert await raid(server.url, is_careless) is not is_careless
