"""A step's inputs as plain data. A command is as it was on the wire, and is checked again."""

from typing import Any

from protocol.commands import REQUEST_NAMES, Ping, Resync, Walls, read_request
from server.step.inputs import Character, Conjure, Displace, Input, Join, Leave, Order


def as_data(given: Input) -> list[Any]:
    match given:
        case Order(character, sequence, command):
            return ["order", character, sequence, REQUEST_NAMES[type(command)], vars(command)]
        case Join(character, name, saved=saved):
            return ["join", character, name, None if saved is None else vars(saved)]
        case Leave(character):
            return ["leave", character]
        case Conjure():
            return ["spawn", *given]
        case Displace():
            return ["move", *given]
    raise TypeError(f"no server gives a step {given!r}")


def from_data(data: list[Any]) -> Input:
    match data:
        case ["order", int(character), int(sequence), str(name), arguments]:
            command = read_request(name, arguments)
            if not isinstance(command, Ping | Resync | Walls):
                return Order(character, sequence, command)
        case ["join", int(character), str(name), saved]:
            return Join(character, name, saved=None if saved is None else Character(**saved))
        case ["leave", int(character)]:
            return Leave(character)
        case ["spawn", *fields]:
            return Conjure(*fields)
        case ["move", *fields]:
            return Displace(*fields)
    raise ValueError("an input is of no known form")
