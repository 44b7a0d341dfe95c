"""The words that a cold start leaves out are those that the world does not run."""

import pytest

from ai.actions.dispatch import ACTIONS
from server.sim.realm import Realm
from server.sim.template.word_usage import unused_word_kernels
from server.sim.template.zone_template import bake_world, check_world
from teem.common.engine import find_world

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("world", ["meadow", "valley", "gallery"])
def test_no_mob_of_a_shipped_world_takes_up_an_action_that_was_left_out(world):
    compiler = check_world(find_world(world))
    unused, realm, seen = unused_word_kernels(compiler), Realm(bake_world(compiler), 1), set()
    for zone in realm.zones:
        for _ in range(600):
            zone.step()
            queued = zone.tables.task_queues["task_count"] > 0
            seen.update(zone.tables.tasks["action"][0, queued].tolist())
    kernels = [word.run for word in ACTIONS.values()]
    assert seen and len(unused) > 20 and not {kernels[each] for each in seen} & set(unused)
