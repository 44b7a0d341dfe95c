"""The error messages for a value of the wrong type, size or range."""

import math
import re
from pathlib import Path

import pytest

from teem.tools.scaffold.descriptions import all_models
from world.content.specs.abilities import AbilitySpec
from world.content.specs.creatures import MobSpec
from world.content.specs.world import WorldSpec
from world.content.specs.zones import SpawnSpec
from world.maps.model.specs import TerrainSpec
from world.parsing.diagnostics import Diagnostic, WorldError
from world.parsing.validation import validate

pytestmark = pytest.mark.slow

WRONG_VALUES = (
    *(-(10**12), 10**12, 0, 1.5, math.nan, True, "", "word", "x" * 3000, "\0"),
    *([], [None], [[]], ["a"] * 300, {"a": [1]}, {"": 1}, {f"k{n}": 1 for n in range(300)}),
)
# Pydantic's phrases, its names for the members of a union, and the message of last resort.
LEAKED = re.compile(
    r"(?i)\b(input|valid|validation|dictionary|instance of|equal to|should have|constrained)\b"
    r"|^(bool|str|int|float):|used here$"
)


def messages(model, data):
    try:
        validate(model, data, lambda _, text: Diagnostic(Path(), None, text))
    except WorldError as error:
        return [each.message for each in error.faults]
    return []


@pytest.mark.parametrize(
    ("model", "data", "message"),
    [
        (
            MobSpec,
            {"items": {f"item{n}": 1 for n in range(67)}},
            "items: has 67 entries, but the limit is 64; remove 3",
        ),
        (MobSpec, {"shape": [[0, 0]]}, "shape: has 1 entry, but needs at least 3 entries"),
        (MobSpec, {"name": "x" * 70}, "name: has 70 characters, but the limit is 64; remove 6"),
        (
            MobSpec,
            {"items": {"": 1}},
            "items: the name '' is empty, but needs at least 1 character",
        ),
        (MobSpec, {"health": 0}, "health: should be more than 0, not 0"),
        (MobSpec, {"sight": 1001}, "sight: should be at most 1,000, not 1001"),
        (MobSpec, {"brain": True}, "brain: should be text, not true"),
        (
            SpawnSpec,
            {"mob": "a", "at": [1, 1], "count": 1.5},
            "count: should be a whole number, not 1.5",
        ),
        (
            AbilitySpec,
            {"damage": 1, "around": "slef"},
            "around: should be 'target' or 'self', not 'slef'; did you mean 'self'?",
        ),
        (
            TerrainSpec,
            {"hazard": [1]},
            "hazard: should be true, false or an effect's name, not [1]",
        ),
        (WorldSpec, {"zones": {}}, "zones: is empty, but needs at least 1 entry"),
    ],
)
def test_a_message_names_the_key_the_limit_and_what_was_found(model, data, message):
    assert messages(model, data) == [message]


def test_no_wrong_value_of_any_key_is_reported_in_pydantics_words():
    found = {
        message
        for model in all_models()
        for key in model.fields_by_key()
        for value in WRONG_VALUES
        for message in messages(model, {**model.placeholder, key: value})
    }
    assert len(found) > 1000
    assert sorted(each for each in found if LEAKED.search(each)) == []
