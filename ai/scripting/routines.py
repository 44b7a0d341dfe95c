"""Routines: Python functions that the interpreter can call, and the built-in ones."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from ai.core.vocabulary import Parameter, ParameterType, Word, build_parameters, declare_word
from ai.scripting.messages import pack_message
from world.core.values import MAX_TEXT_CHARS, ValueType


class RoutineType(Enum):
    """What a routine's function receives before its arguments."""

    PLAIN = auto()  # nothing
    TEMPLATE = auto()  # nothing; its arguments are formatted for display
    MESSAGE = auto()  # nothing; its arguments are converted as for a client
    EXAMPLE = auto()  # the same as MESSAGE
    DATA = auto()  # an `ai.data.runtime.DataRuntime` and a row; its arguments stay numbers
    RECORD = auto()  # the `ActorLog` of the entity before the dot
    CONDITION = auto()  # a `Mob`
    ACTION = auto()  # a `Mob` that can act
    HANDLER = auto()  # a `Mob` that can act, and an `Event`
    GAME = auto()  # the routine is a class; see `ai.scripting.game_adapter`


@dataclass(frozen=True)
class Routine:
    word: Word
    type: RoutineType
    file: Path | None = None  # only for a script's function
    line: int = 0
    event: str = ""  # only for a handler

    @cached_property
    def key(self) -> str:
        """The name of a script's function in a recording, independent of the world's folder."""
        return f"{self.file and self.file.name}:{self.word.name}"

    @property
    def types(self) -> list[ValueType]:
        """The types of the values that the routine takes from the stack."""
        return [ValueType.ENTITY] * (self.type is RoutineType.RECORD) + [
            each.type for each in self.word.parameters
        ]


@dataclass
class ActorLog:
    """What one entity has done in a simulation. A running server does not keep these."""

    said: list[str] = field(default_factory=list)
    cues: list[str] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)
    messages: list[tuple[str, dict[str, Any]]] = field(default_factory=list)  # received
    heard: list[str] = field(default_factory=list)  # on channels, as `channel: speaker: text`
    page: str = ""  # the text of its current dialogue page
    replies: list[str] = field(default_factory=list)
    zone: str = ""  # the zone that an actor is in


class TrainingExample(NamedTuple):
    """What one `note` or `teach` has recorded."""

    name: str
    fields: dict[str, Any]


TEXT_ROUTINES: dict[str, Routine] = {}
SCENARIO_ROUTINES: dict[str, Routine] = {}


def _routine(
    routine_type: RoutineType, result: ValueType, /, **parameters: ParameterType
) -> Callable[[Any], None]:
    def add(function: Callable[..., Any]) -> None:
        word = declare_word(function, build_parameters(parameters), function, result=result)
        (TEXT_ROUTINES if routine_type is RoutineType.PLAIN else SCENARIO_ROUTINES)[word.name] = (
            Routine(word, routine_type)
        )

    return add


@_routine(RoutineType.PLAIN, ValueType.TRUTH, text=ValueType.TEXT, part=ValueType.TEXT)
def contains(text: str, part: str) -> bool:
    """The text contains `part`, ignoring letter case."""
    return part.casefold() in text.casefold()


@_routine(RoutineType.PLAIN, ValueType.TRUTH, text=ValueType.TEXT, word=ValueType.TEXT)
def mentions(text: str, word: str) -> bool:
    """The text contains `word` as a whole word, ignoring letter case: `mentions(text, name)`."""
    return bool(re.search(rf"(?<!\w){re.escape(word.casefold())}(?!\w)", text.casefold()))


@_routine(RoutineType.PLAIN, ValueType.TRUTH, text=ValueType.TEXT, start=ValueType.TEXT)
def starts_with(text: str, start: str) -> bool:
    """The text begins with `start`, ignoring letter case and leading spaces."""
    return text.casefold().lstrip().startswith(start.casefold())


@_routine(RoutineType.PLAIN, ValueType.TRUTH, text=ValueType.TEXT, end=ValueType.TEXT)
def ends_with(text: str, end: str) -> bool:
    """The text ends with `end`, ignoring letter case and trailing spaces."""
    return text.casefold().rstrip().endswith(end.casefold())


@_routine(RoutineType.RECORD, ValueType.NUMBER, part=(ValueType.TEXT, '""'))
def times_said(record: ActorLog, part: str) -> float:
    """How many of the things that the actor has said, shouted or whispered contain `part`."""
    return sum(part.casefold() in text.casefold() for text in record.said)


@_routine(RoutineType.RECORD, ValueType.TRUTH, part=(ValueType.TEXT, '""'))
def said(record: ActorLog, part: str) -> bool:
    """The actor has said, shouted or whispered something that contains `part`. With no actor before
    the dot, it is true if anyone has."""
    return any(part.casefold() in text.casefold() for text in record.said)


@_routine(RoutineType.RECORD, ValueType.TRUTH, part=(ValueType.TEXT, '""'))
def heard_chat(record: ActorLog, part: str) -> bool:
    """The player has heard a line on a channel that contains `part`. A line reads `guild: ann:
    Hello`."""
    return any(part.casefold() in text.casefold() for text in record.heard)


@_routine(RoutineType.RECORD, ValueType.TEXT)
def last_said(record: ActorLog) -> str:
    """The last thing that the actor said."""
    return record.said[-1] if record.said else ""


@_routine(RoutineType.RECORD, ValueType.TRUTH, name=ValueType.CUE)
def cued(record: ActorLog, name: str) -> bool:
    """The actor has sent that cue."""
    return name in record.cues


@_routine(RoutineType.RECORD, ValueType.TRUTH, reason=ValueType.REASON)
def refused(record: ActorLog, reason: str) -> bool:
    """One of the actor's commands has been refused, or has failed, for that reason."""
    return reason in record.refusals


@_routine(RoutineType.RECORD, ValueType.TRUTH, name=ValueType.ZONE)
def in_zone(record: ActorLog, name: str) -> bool:
    """The actor is in that zone."""
    return record.zone == name


@_routine(RoutineType.RECORD, ValueType.TRUTH, part=(ValueType.TEXT, '""'))
def told(record: ActorLog, part: str) -> bool:
    """The player's current dialogue page contains `part`."""
    return bool(record.page) and part.casefold() in record.page.casefold()


@_routine(RoutineType.RECORD, ValueType.TRUTH, part=ValueType.TEXT)
def can_choose(record: ActorLog, part: str) -> bool:
    """One of the replies on the player's current dialogue page contains `part`."""
    return any(part.casefold() in text.casefold() for text in record.replies)


@_routine(RoutineType.RECORD, ValueType.TRUTH, name=ValueType.CUE)
def got_message(record: ActorLog, name: str) -> bool:
    """The player has been sent a message of that name."""
    return any(name == each for each, _ in record.messages)


@_routine(RoutineType.RECORD, ValueType.TEXT, name=ValueType.CUE, field=ValueType.CUE)
def message_field(record: ActorLog, name: str, field: str) -> str:
    """A field of the player's last message of that name, as text: `hero.message_field(quest, slain)
    == "3"`."""
    value = dict(record.messages).get(name, {}).get(field, "")
    return value if isinstance(value, str) else json.dumps(value)


def message_routine(name: str, types: dict[str, ValueType]) -> Routine:
    """Return a routine that packs a `send` message. It returns None if the message is too long."""

    def fill(*values: object) -> str | None:
        try:
            return pack_message(name, dict(zip(types, values, strict=True)), str)
        except ValueError:
            return None

    parameters = tuple(Parameter(*each) for each in types.items())
    return Routine(Word("send", parameters, "", fill, ValueType.TEXT), RoutineType.MESSAGE)


def example_routine(name: str, types: dict[str, ValueType]) -> Routine:
    def fill(*values: object) -> TrainingExample:
        return TrainingExample(name, dict(zip(types, values, strict=True)))

    parameters = tuple(Parameter(*each) for each in types.items())
    return Routine(Word("note", parameters, "", fill), RoutineType.EXAMPLE)


def template_routine(pieces: list[str], types: list[ValueType], is_limited: bool) -> Routine:
    """Return a routine that fills in a text with values in braces.

    There is one more piece than there are values. If `is_limited`, the routine returns None for a
    text that is too long.
    """

    def fill(*values: str) -> str | None:
        text = "".join(piece + value for piece, value in zip(pieces, (*values, ""), strict=True))
        return None if is_limited and len(text) > MAX_TEXT_CHARS else text

    parameters = tuple(Parameter("value", each) for each in types)
    return Routine(Word("text", parameters, "", fill, ValueType.TEXT), RoutineType.TEMPLATE)
