"""One declaration replicates a field, and clients that do not know the field still work."""

import json
import shutil
import subprocess

import msgpack
import pytest

from protocol.replica import Replica
from server.replication.fields import NAMED_FIELDS, replicated
from server.web.static_files import CLIENT
from server.zones.host import ZoneHost
from tests.support.arena import Arena
from world.core.roles import Role
from world.core.values import ValueType

WORLD = {"brain": {"enter": "wait(1); hurt(4)"}, "wolves": [(190, 30)], "wolf": {"health": 15}}

PAGE_CLIENT = """
import { readFileSync } from "node:fs";
import { Replica } from "./replica.js";

const [welcome, ...frames] = JSON.parse(readFileSync(0, "utf8"));
const replica = new Replica(welcome);
for (const frame of frames) replica.apply(frame);
const fields = [...replica.entities].map(([id, each]) => [id, Object.fromEntries(each.fields)]);
console.log(JSON.stringify([fields, replica.checksums()]));
"""


@pytest.fixture(scope="module")
def new_fields():
    """Nested functions are cached by their code, so an edit here compiles them again."""
    count = len(NAMED_FIELDS)

    @replicated(ValueType.TRUTH, roles=[Role.MOB])
    def is_wounded(zone, row):
        return zone.entities[row].health < zone.entities[row].max_health

    @replicated(seen_by="owner")
    def half_health(zone, row):
        return zone.entities[row].health / 2

    declared = NAMED_FIELDS[count:]
    del NAMED_FIELDS[count:]
    return declared


@pytest.fixture
def play(monkeypatch):
    def play(fields, is_short=False):
        """Ada's welcome and frames, over two seconds in which a wolf is hurt and Bob looks on."""
        monkeypatch.setattr("server.replication.replicator.NAMED_FIELDS", fields)
        host, received = ZoneHost(Arena(**WORLD).zone), []
        host.join(1, "ada", received.append, welcome={"short": is_short}).is_short = is_short
        host.join(3, "bob", lambda _: None)
        for _ in range(40):
            host.tick()
        messages = [msgpack.unpackb(each) for each in received]
        return messages[0][1], [each for each in messages if each[0] in ("view", "delta")]

    return play


def replay(welcome, frames):
    """Verifies each checksum on the way."""
    replica, verified = Replica(welcome), 0
    for frame in frames:
        for name, *sums in replica.apply(frame):
            if name == "checksum":
                assert sums == [replica.checksum(), replica.variables_checksum()]
                verified += 1
    assert verified == 2
    return replica


@pytest.mark.parametrize("is_short", [False, True])
def test_a_declared_field_reaches_those_who_may_see_it(play, new_fields, is_short):
    replica = replay(*play(new_fields, is_short))
    assert {each.name: each.fields for each in replica.entities.values()} == {
        "ada": {"half_health": replica.entities[1].health / 2},
        "bob": {},
        "wolf": {"is_wounded": True},
    }
    assert not any(each.vars for each in replica.entities.values())


def test_a_field_is_sent_as_its_entity_enters_and_then_only_when_it_changes(play, new_fields):
    welcome, frames = play(new_fields[:1])
    assert welcome["variables"] == ["@is_wounded"]
    sent = [(frame[0], frame[7][0][1:]) for frame in frames if len(frame) > 7]
    assert sent == [("view", [0, False]), ("delta", [0, True])]


@pytest.mark.parametrize("is_short", [False, True])
def test_a_client_that_takes_fields_for_variables_stays_in_sync(play, new_fields, is_short):
    welcome, frames = play(new_fields, is_short)
    _, without = play([], is_short)
    assert [each[:5] + each[6:7] for each in frames] == [each[:5] + each[6:7] for each in without]
    welcome["variables"] = [name.replace("@", "unknown_") for name in welcome["variables"]]
    assert list(replay(welcome, frames).entities[1].vars) == ["unknown_half_health"]


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_the_page_holds_the_same_fields_as_a_bot(play, new_fields, tmp_path):
    welcome, frames = play(new_fields)
    replica = replay(welcome, frames)
    shutil.copytree(CLIENT / "state", tmp_path, dirs_exist_ok=True)
    (tmp_path / "package.json").write_text('{"type": "module"}')
    (tmp_path / "client.js").write_text(PAGE_CLIENT)
    printed = subprocess.check_output(
        ["node", tmp_path / "client.js"], input=json.dumps([welcome, *frames]), text=True
    )
    assert json.loads(printed) == [
        [[each.id, each.fields] for each in replica.entities.values()],
        [replica.checksum(), replica.variables_checksum()],
    ]


def test_a_kind_with_more_than_clients_can_be_sent_is_refused(play, new_fields):
    with pytest.raises(ValueError, match="65 variables and fields of 'wolf'"):
        play(new_fields[:1] * 65)
