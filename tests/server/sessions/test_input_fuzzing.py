"""Whatever a client sends is understood or refused, and no tick is the worse for it."""

from contextlib import suppress
from dataclasses import fields
from functools import cache
from itertools import count
from typing import get_args

import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ai.data.lookups import Answers
from protocol.commands import REQUESTS, BadRequest, Command, read_request, read_sequence
from protocol.hello import read_hello
from protocol.wire import ProtocolError, decode, encode
from server.replay.input_codec import encode_input
from server.sim.zone.instance import ZoneInstance
from server.zones.host import ZoneHost
from tests.support.arena import bake, world_data
from world.content.specs.commands import ArgumentSpec

pytestmark = pytest.mark.slow

TYPES = get_args(ArgumentSpec.model_fields["type"].annotation)
EDGES = [
    *(None, True, 0, -1, 1, 3, 5, 2**31, 2**53 - 1, 2**63, 2**64 - 1, -(2**63), 10**6, 10**9),
    *(-0.0, 5e-324, 1e-160, 1e6, -1e6, 1e308, float("nan"), float("inf"), -float("inf")),
    *("", "\0", "{x}", "\U0010ffff", "\ufdfa" * 64, "melon", "sword", "wolf", "bo", "back"),
    *(b"", b"melon", msgpack.ExtType(1, b"x"), msgpack.Timestamp(2**40, 1)),
    *([], {}, ["sword"] * 16, [""], [1e6, -1e6], [float("nan"), 1], [2**64 - 1, 0], {b"x": 1}),
]
scalars = st.sampled_from(EDGES) | st.integers(-(2**63), 2**64 - 1) | st.floats() | st.text()
keys = st.text(max_size=3) | st.binary(max_size=2) | st.integers(0, 1)
values = st.recursive(
    scalars, lambda inner: st.lists(inner) | st.dictionaries(keys, inner), max_leaves=6
)
hellos = st.fixed_dictionaries(
    {"protocol": st.just(1) | values, "name": st.text() | values},
    optional=dict.fromkeys(("password", "resume", "resumable"), values),
)
messages = st.one_of(
    values,
    st.tuples(st.just("hello"), hellos),
    st.tuples(st.sampled_from(list(REQUESTS)), st.just(1) | values, values),
)


def read(data):
    """The request, if it is one. Only the readers' own errors are caught."""
    with suppress(ProtocolError, BadRequest):
        message = decode(data)
        with suppress(ProtocolError):
            assert read_hello(message).name.isprintable()
        assert 0 <= read_sequence(message) < 2**53
        return read_request(message[0], message[2])
    return None


@settings(max_examples=200)
@given(messages, st.integers(0, 60), st.binary(max_size=3))
def test_no_message_whole_or_damaged_raises_anything_but_the_readers_own_errors(message, at, noise):
    data = msgpack.packb(message)
    for each in (data, noise, data[:at], data[:at] + noise + data[at + len(noise) :]):
        assert type(read(each)) in (type(None), *REQUESTS.values())


@pytest.mark.parametrize(
    "value",
    [
        b"\xa3\xed\xa0\x80",
        b"\xd4\xff\x00",
        b"\xd4\x80\x00",
        b"\xdb\xff\xff\xff\xff",
        b"\x81\x90\x00",
    ],
    ids=["surrogate", "bad timestamp", "reserved ext", "4 GB of text", "a list as a key"],
)
def test_what_msgpack_cannot_read_is_malformed(value):
    with pytest.raises(ProtocolError):
        decode(encode("command", 1, {"name": "text", "arguments": {"it": None}})[:-1] + value)


@cache
def template():
    commands = {each: {"args": {"it": each}, "do": "send(self, echo, it=it)"} for each in TYPES}
    commands["place"]["do"] += "; approach(it)"
    del commands["door"]  # the map has none
    return bake(world_data(commands=commands, wolves=[(180, 30)]))[0]


class Table:
    def __init__(self):
        self.host, self._sequences = ZoneHost(ZoneInstance(template(), 1, 1)), count()
        self.ada = self.host.join(1, "ada", msgpack.unpackb)  # which must be able to read it all
        self.host.join(5, "bo", msgpack.unpackb)

    def answer(self, name, arguments):
        """None if it does not reach the step."""
        request, sequence = read(encode(name, 0, arguments)), next(self._sequences)
        if not isinstance(request, Command):
            return None
        self.host.queue_command(self.ada, sequence, request)
        while not (answers := (report := self.host.tick()).answers):
            for order, needs in report.waiting:  # a character's name is looked up
                self.host.retry(order, Answers(dict.fromkeys(needs.lookups, "")))
        assert msgpack.packb(
            [encode_input(each) for each in self.host.last_inputs]
        )  # to be recorded
        assert [each.sequence for each in answers] == [sequence]
        return "refused" if answers[0].refusal else "accepted"


def test_no_edge_value_of_any_argument_of_any_command_makes_a_tick_raise():
    sound = {"x": 190, "y": 30, "dx": 1, "dy": 0, "target": 5, "item": "melon", "seconds": 0}
    sound |= {"ability": "sword", "text": "hi", "turn": 1, "choice": 0, "revision": 1, "name": "x"}
    seen = set()
    for name, kind in REQUESTS.items():
        table, names = Table(), [each.name for each in fields(kind)]
        usual = {key: sound[key] for key in names if key in sound}
        seen |= {table.answer(name, usual | {key: edge}) for key in names for edge in EDGES}
    for name in TYPES:
        seen |= {table.answer("command", {"name": name, "arguments": {"it": it}}) for it in EDGES}
    assert seen == {None, "accepted", "refused"}


@settings(max_examples=60)
@given(st.lists(st.tuples(st.sampled_from(TYPES), values), min_size=1, max_size=8))
def test_no_argument_of_a_worlds_command_makes_a_tick_raise(orders):
    table = Table()
    for name, value in orders:
        table.answer("command", {"name": name, "arguments": {"it": value}})
    assert table.answer("stop", {}) == "accepted"
