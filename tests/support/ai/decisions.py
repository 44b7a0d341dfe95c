"""Reading a simulation's load errors, traced decisions and tables."""

import pytest

from teem import WorldError
from tests.support.sandbox import simulate


def faults(brain="", more="", script=None):
    """Return the text of the error that loading this world raises."""
    with pytest.raises(WorldError) as caught:
        simulate(brain, more, script)
    return str(caught.value)


def decisions(actor, part=""):
    return [each for each in actor.explain().decisions if part in each.text]


def tables(simulation):
    return simulation._runner.zone.tables
