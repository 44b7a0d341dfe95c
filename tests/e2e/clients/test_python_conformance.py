"""The conformance cases cover the protocol, and `Bot` passes them when it is fed their JSON."""

import json

import msgpack
import pytest

from harness.conformance import take_state
from teem import Bot


@pytest.fixture
def cases(conformance_cases):
    return {each.stem: json.loads(each.read_text()) for each in conformance_cases.iterdir()}


def states(case):
    return [each["state"] for each in case["steps"] if "state" in each]


def test_a_bot_reaches_each_state(cases):
    assert len(cases) == 4
    for case in cases.values():
        welcome, *steps = case["steps"]
        bot = Bot(None, json.loads(welcome["message"])[1])
        for step in steps:
            assert bot._handle_message(msgpack.packb(json.loads(step["message"])))
            assert "state" not in step or take_state(bot) == step["state"]
        assert bot.checksums > 0


def test_the_cases_end_as_they_were_played(cases):
    fought, dealt, remembered, travelled = (
        states(cases[each])[-1] for each in ("fighting", "dealing", "remembering", "travelling")
    )
    assert (fought["quest_markers"], fought["vars"]["slain"]) == ({"sage": "ready"}, {})
    assert dealt["inventory"] == {"coin": 6, "melon": 1, "medal": 1, "sabre": 2}
    assert (dealt["ignored"], dealt["party"], dealt["trade"]) == (["bo"], [], None)
    assert (remembered["vars"]["laps"], remembered["vars"]["mana"]) == ([1.5, 2], -0.75)
    assert remembered["vars"]["bank"]["items"] == {"sabre": 1, "medal": 1}
    assert remembered["zone_vars"] == {"weather": "rain", "runners": ["ada", "bo"]}
    assert (travelled["zone"], travelled["zone_vars"], travelled["doors"]) == ("cave", {}, {})
    assert (travelled["vars"]["laps"], list(travelled["quests"])) == ([4], ["rats"])


def test_the_cases_have_every_part_of_the_state_and_the_main_events(cases):
    every = [state for case in cases.values() for state in states(case)]
    assert [key for key in every[0] if not any(each[key] for each in every)] == ["desyncs"]
    events = {name for each in every for name in each["events"]}
    wanted = "hit died casting affected said traded message"
    assert events >= set(wanted.split())
