"""A step's inputs as plain data. A command is as it was on the wire, and is checked again."""

from typing import Any

from ai.scripts.guard import StopScript
from ai.senses.easing import MAX_LOD_LEVEL
from protocol.commands import Command, read_request
from server.step.inputs import (
    Band,
    Character,
    Conjure,
    Displace,
    Ease,
    FarWhisper,
    Input,
    Join,
    Leave,
    Order,
    Reassign,
    Restore,
    Roster,
)

_TAGS: dict[type, str] = {
    Reassign: "reassign",
    Band: "band",
    Roster: "roster",
    FarWhisper: "whisper",
    Conjure: "spawn",
    Displace: "move",
    Ease: "ease",
    StopScript: "stop_script",
}


def encode_input(given: Input) -> list[Any]:
    match given:
        case Order(character, sequence, command):
            return ["order", character, sequence, command.spec.name, vars(command)]
        case Join(character, name, saved=saved, is_crossing=is_crossing):
            has = None if saved is None else vars(saved)
            return ["arrive" if is_crossing else "join", character, name, has]
        case Leave(character, is_crossing=is_crossing):
            return ["depart" if is_crossing else "leave", character]
        case Restore(character, aside):
            return ["restore", character, vars(aside)]
        case _ if type(given) in _TAGS:
            return [_TAGS[type(given)], *given]
    raise TypeError(f"no server gives a step {given!r}")


def decode_input(data: list[Any]) -> Input:
    match data:
        case ["order", int(character), int(sequence), str(name), arguments]:
            command = read_request(name, arguments)
            if isinstance(command, Command):
                return Order(character, sequence, command)
        case ["join" | "arrive" as how, int(character), str(name), saved]:
            has = None if saved is None else Character(**saved)
            return Join(character, name, saved=has, is_crossing=how == "arrive")
        case ["leave" | "depart" as how, int(character)]:
            return Leave(character, is_crossing=how == "depart")
        case ["restore", int(character), aside]:
            return Restore(character, Character(**aside))
    return _from_fields(data)


def _from_fields(data: list[Any]) -> Input:
    """Of those in `_TAGS`."""
    match data:
        case ["reassign", int(guest), int(character)]:
            return Reassign(guest, character)
        case ["band", int(character), int(mate)]:
            return Band(character, mate)
        case ["roster", [*characters], bool(has_far_mates), bool(has_far_leader)]:
            return Roster(characters, has_far_mates, has_far_leader)
        case ["whisper", int(character), str(text)]:
            return FarWhisper(character, text)
        case ["spawn", *fields]:
            return Conjure(*fields)
        case ["move", *fields]:
            return Displace(*fields)
        case ["ease", int(level)] if 0 <= level <= MAX_LOD_LEVEL:
            return Ease(level)
        case ["stop_script", str(function), int(call), int(line)]:
            return StopScript(function, call, line)
    raise ValueError("an input is of no known form")
