import math

import msgpack
import pytest
from hypothesis import given
from hypothesis import strategies as st

from protocol.commands import REQUESTS, BadRequest, read_request, read_sequence
from protocol.hello import read_hello
from protocol.wire import ProtocolError, decode

VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(2**63), 2**64 - 1)
    | st.floats()
    | st.text()
    | st.binary(),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text() | st.binary(), inner, max_size=3)
    ),
    max_leaves=5,
)
KEYS = st.sampled_from(["x", "y", "target", "item", "seconds", "text", "tasks", "name", b"x"])


def understood(data):
    try:
        message = decode(data)
        read_sequence(message)
        return read_request(message[0], message[2])
    except (ProtocolError, BadRequest) as error:
        return error.reason


@given(st.binary(max_size=40) | VALUES.map(msgpack.packb))
def test_arbitrary_bytes_get_a_reason_and_never_another_exception(data):
    assert understood(data) in ("malformed", "unknown_command", "bad_arguments")


@given(st.sampled_from(list(REQUESTS)), st.dictionaries(KEYS, VALUES, max_size=3) | VALUES)
def test_arbitrary_arguments_are_understood_or_refused(name, arguments):
    result = understood(msgpack.packb([name, 1, arguments]))
    assert result == "bad_arguments" or isinstance(result, REQUESTS[name])


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"\x91" * 4000,
        b"\xdd\xff\xff\xff\xff",
        b"\x91\xa1\xff",
        b"\x93\xa4stop\x01\x80\x00",
    ]
    + [msgpack.packb(["stop", sequence, {}]) for sequence in (-1, 1.5, True, None, 2**60, 2.0**53)],
    ids=lambda data: repr(data[:12]),
)
def test_what_cannot_be_answered_is_malformed(data):
    assert understood(data) == "malformed"


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        *(("move_to", {"x": x, "y": 1}) for x in (math.nan, math.inf, 1e7, "1", True)),
        ("move_to", {"x": 1}),
        ("move_to", {"x": 1, "y": 1, "speed": 99}),
        ("attack", {"target": 1.5}),
        ("wait", {"seconds": -1}),
        *(("say", {"text": text}) for text in ("", "x" * 501, "a\nb", "\x1b[2J", "\u202eevil")),
    ],
)
def test_bad_arguments_are_refused(name, arguments):
    assert understood(msgpack.packb([name, 1, arguments])) == "bad_arguments"


def test_chat_may_use_any_script_and_joined_emoji():
    text = "héllo 你好 שלום 👩\u200d🌾"
    assert read_request("say", {"text": text}).text == text


@pytest.mark.parametrize(
    ("hello", "reason"),
    [
        ({"protocol": 2}, "wrong_protocol"),
        ({"name": "ada"}, "malformed"),
        *(({"protocol": 1, "name": name}, "bad_name") for name in ("", " ada", "a" * 33, "a\nb")),
    ],
)
def test_a_bad_hello_has_its_reason(hello, reason):
    with pytest.raises(ProtocolError) as caught:
        read_hello(["hello", hello])
    assert caught.value.reason == reason
