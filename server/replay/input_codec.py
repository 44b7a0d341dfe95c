"""Converts a step's inputs to and from plain data.

A command is stored in its wire form, and is validated again when it is decoded.
"""

from typing import Any

from ai.data.lookups import Answers
from ai.data.runtime import Publication
from ai.lod.think_rate import MAX_LOD_LEVEL
from ai.scripting.guard import StopScript
from protocol.commands import Command, read_request
from server.sim.data.character import Character
from server.sim.data.inputs import (
    GmSpawn,
    GmTeleport,
    Join,
    Leave,
    LoadShedding,
    PartyChange,
    PartyRoster,
    PlayerCommand,
    ReassignGuest,
    RemoteWhisper,
    RestoreSetAside,
    Retry,
    RunQueue,
    SetClock,
    StepInput,
)

_TAGS: dict[type, str] = {
    ReassignGuest: "reassign",
    PartyChange: "band",
    PartyRoster: "roster",
    RemoteWhisper: "whisper",
    GmSpawn: "spawn",
    GmTeleport: "move",
    LoadShedding: "ease",
    StopScript: "stop_script",
    SetClock: "clock",
    Publication: "publication",
}


def encode_input(step_input: StepInput) -> list[Any]:
    match step_input:
        case PlayerCommand(character, sequence, command):
            return ["order", character, sequence, command.spec.name, vars(command)]
        case Join(character, name, saved=saved, is_transfer=is_transfer, class_name=chosen):
            state = None if saved is None else vars(saved)
            return [
                "arrive" if is_transfer else "join",
                character,
                name,
                state,
                *filter(None, [chosen]),
            ]
        case Leave(character, is_transfer=is_transfer):
            return ["depart" if is_transfer else "leave", character]
        case RestoreSetAside(character, aside):
            return ["restore", character, vars(aside)]
        case Retry(order, answers):
            return ["retry", encode_input(order), *_encode_answers(answers)]
        case RunQueue(character, answers, gives_up):
            return ["queue", character, gives_up, *_encode_answers(answers)]
        case _ if type(step_input) in _TAGS:
            return [_TAGS[type(step_input)], *step_input]
    raise TypeError(f"no server gives a step {step_input!r}")


def decode_input(data: list[Any]) -> StepInput:
    match data:
        case ["order", int(character), int(sequence), str(name), arguments]:
            command = read_request(name, arguments)
            if isinstance(command, Command):
                return PlayerCommand(character, sequence, command)
        case ["join" | "arrive" as how, int(character), str(name), saved, *chosen]:
            state = None if saved is None else Character(**saved)
            return Join(
                character,
                name,
                saved=state,
                is_transfer=how == "arrive",
                class_name="".join(chosen),
            )
        case ["leave" | "depart" as how, int(character)]:
            return Leave(character, is_transfer=how == "depart")
        case ["restore", int(character), aside]:
            return RestoreSetAside(character, Character(**aside))
        case ["retry", [*first], *answers] if isinstance(
            order := decode_input(first), PlayerCommand
        ):
            return Retry(order, _decode_answers(*answers))
        case ["queue", int(character), bool(gives_up), *answers]:
            return RunQueue(character, _decode_answers(*answers), gives_up)
        case ["publication", str(channel), characters, [*payload]]:
            return Publication(channel, characters, payload)
    return _from_fields(data)


def _encode_answers(answers: Answers) -> list[Any]:
    return [list(answers.values.items()), answers.is_locked]


def _decode_answers(pairs: list[list[Any]], is_locked: bool) -> Answers:
    return Answers({tuple(lookup): each for lookup, each in pairs}, is_locked)


def _from_fields(data: list[Any]) -> StepInput:
    """Decode an input of one of the types in `_TAGS`."""
    match data:
        case ["reassign", int(guest), int(character)]:
            return ReassignGuest(guest, character)
        case ["band", int(character), int(mate)]:
            return PartyChange(character, mate)
        case ["roster", [*characters], bool(has_remote_members), bool(has_remote_leader)]:
            return PartyRoster(characters, has_remote_members, has_remote_leader)
        case ["whisper", int(character), str(text)]:
            return RemoteWhisper(character, text)
        case ["spawn", *fields]:
            return GmSpawn(*fields)
        case ["move", *fields]:
            return GmTeleport(*fields)
        case ["ease", int(level)] if 0 <= level <= MAX_LOD_LEVEL:
            return LoadShedding(level)
        case ["clock", float(seconds), *calendar]:
            return SetClock(seconds, *calendar)
        case ["stop_script", str(function), int(call), int(line)]:
            return StopScript(function, call, line)
    raise ValueError("an input is of no known form")
