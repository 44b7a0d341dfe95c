"""Runs `teem replay`: plays, explains or compares a recording."""

import json
import os
import sys
import traceback
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from protocol.commands import BadRequest
from server.replay.file_format import Recording, RecordingError, read_recording
from teem.cli.support.options import CommandOutput, redirect_script_output
from world.parsing.diagnostics import WorldError

if TYPE_CHECKING:  # the engine loads only once it is known whether it needs bounds checks
    from server.replay.comparison import Divergence
    from server.replay.playback import FailedTick, Playback

_MALFORMED = (
    ArithmeticError,
    AttributeError,
    LookupError,
    TypeError,
    ValueError,
    BadRequest,
    zlib.error,
)


def replay_file(
    file: Path,
    tick: int | None,
    mob: str | None,
    world: str | None,
    scripts: str | None,
    as_json: bool,
) -> bool:
    """Replay a recording. Return False if a tick raises, or a hash differs on the same engine."""
    with open_recording(file) as recording, redirect_script_output():
        data, lines = _replay(recording, tick, mob, world, scripts)
    for note in data["notes"]:
        print(note, file=sys.stderr)
    print(json.dumps(data) if as_json else "\n".join(lines))
    has_raised = data["failure"] and data["failure"]["raised"]
    return not (has_raised or (data["mismatches"] and data["same_engine"]))


def view_file(file: Path, tick: int | None, scripts: str | None, host: str, port: int) -> None:
    with open_recording(file) as recording:
        playback, folder = make_playback(recording, scripts)
        from server.inspector.sources.replay import ReplaySource
        from teem.cli.support.viewer import serve_viewer

        serve_viewer(
            ReplaySource(playback, file.name, tick or 0, _notes(playback, folder)), host, port
        )


@contextmanager
def open_recording(file: Path) -> Iterator[Recording]:
    """Open a recording. Any problem with it, even inside the block, exits with a message."""
    try:
        with file.open("rb") as stream:
            yield read_recording(stream)
    except OSError as error:
        sys.exit(f"{file}: cannot be read: {error.strerror}")
    except RecordingError as error:
        sys.exit(f"{file}: {error}")
    except WorldError as error:
        sys.exit(str(error))
    except _MALFORMED as error:
        sys.exit(f"{file}: is damaged: {error!r:.200}")


def make_playback(recording: Recording, scripts: str | None) -> tuple["Playback", Path | None]:
    """Return a playback of the recording, and the folder of the scripts that it may run."""
    if not recording.is_own:
        os.environ["TEEM_CHECK_BOUNDS"] = "1"
    from server.replay.playback import Playback
    from teem.cli.support.worlds import find_world, prepare_kernels

    folder = find_world(scripts) if scripts else None
    prepare_kernels()
    return Playback(recording, folder), folder


def _replay(
    recording: Recording, tick: int | None, mob: str | None, world: str | None, scripts: str | None
) -> CommandOutput:
    playback, folder = make_playback(recording, scripts or world)
    if world:
        data, lines = _compared(playback, world, tick)
    elif mob:
        data, lines = _explained(playback, mob, playback.last_tick if tick is None else tick)
    else:
        data, lines = _played(playback, tick)
    facts = {
        "world": playback.header["world"],
        "first_tick": playback.first_tick,
        "last_tick": playback.last_tick,
        "truncated": recording.is_cut,
        "same_engine": playback.is_same_engine,
        "hashes_checked": playback.hashes_checked,
        "mismatches": sorted(set(playback.mismatches)),
        "notes": _notes(playback, folder),
        "failure": None,
    }
    return facts | data, lines


def _played(playback: "Playback", tick: int | None) -> CommandOutput:
    if tick is None:
        for _ in playback.play(playback.last_tick):
            pass
    else:
        playback.seek(tick)
    zones, differ = playback.zones, len(playback.mismatches)
    players = [each.name for zone in zones for each in zone.players.values()]
    mobs = sum(int(zone.tables.counters.mobs) for zone in zones)
    data: dict[str, Any] = {
        "tick": playback.tick,
        "state_hash": playback.state_hash(),
        "mobs": mobs,
        "players": players,
    }
    lines = [
        f"{playback.header['world']!r}, from tick {playback.first_tick} to {playback.last_tick}",
        f"{playback.hashes_checked} hashes checked: "
        + (f"{differ} differ" if differ else "all match"),
        f"at tick {playback.tick}: {mobs} mobs, {len(players)} players",
        f"state hash {data['state_hash']}",
    ]
    if tick is None and playback.failure:
        data["failure"], more = _failed(playback, playback.failure)
        lines += more
    return data, lines


def _failed(playback: "Playback", failure: "FailedTick") -> CommandOutput:
    from server.replay.recorder import summarise

    data = {"tick": failure.tick, "recorded": failure.error, "raised": None}
    try:
        playback.play_failure()
    except Exception as error:
        data |= {"raised": summarise(error), "traceback": traceback.format_exc()}
        how = "as it did in the server" if data["raised"] == failure.error else "another error"
        heading = f"tick {failure.tick} raises {how}:"
    else:
        data["traceback"] = failure.traceback
        heading = (
            f"tick {failure.tick} raises nothing here, so the fault is mended, or was outside "
            "the step. In the server it raised:"
        )
    return data, [heading, *map(_printable, str(data["traceback"]).splitlines())]


def _printable(line: str) -> str:
    """Replace control characters, so that an untrusted recording cannot control the terminal."""
    return "".join(each if each.isprintable() else "?" for each in line)


def _explained(playback: "Playback", mob: str, tick: int) -> CommandOutput:
    playback.seek(tick)
    from server.sim.queries.entity_lookup import find_entity

    try:
        find_entity(playback.zones, mob)
    except ValueError as error:
        raise RecordingError(f"at tick {tick}: {error}") from None
    explanation = playback.explain(mob, tick)
    return {"tick": tick, "explanation": explanation.as_dict()}, [str(explanation)]


def _compared(playback: "Playback", world: str, tick: int | None) -> CommandOutput:
    from server.replay.comparison import compare
    from teem.cli.support.worlds import load_world

    found = compare(playback, load_world(world), playback.first_tick if tick is None else tick)
    lines = [f"The edit changes no decision up to tick {playback.last_tick}."]
    if found.decision:
        lines = [f"The first decision that the edit changes {_headline(found.decision)}"]
        for title, each in (
            ("As recorded", found.decision.recorded),
            ("As edited", found.decision.edited),
        ):
            lines += ["", f"{title}:", str(each)]
    if found.earlier:
        lines.insert(1, f"The first difference of any other sort {_headline(found.earlier)}")
    return {name: each and _as_data(each) for name, each in vars(found).items()}, lines


def _as_data(found: "Divergence") -> dict[str, Any]:
    return vars(found) | {"recorded": found.recorded.as_dict(), "edited": found.edited.as_dict()}


def _headline(found: "Divergence") -> str:
    where = f"tick {found.tick} ({found.recorded.time:.2f} s), in {found.zone!r}"
    return f"is at {where}: {found.recorded.name} differs in {found.what}."


def _notes(playback: "Playback", scripts: Path | None) -> list[str]:
    notes = []
    if playback.recording.is_cut:
        notes.append(
            f"The recording is cut short or damaged. It plays up to tick {playback.last_tick}."
        )
    if not playback.is_same_engine:
        made_by = f"another version of the engine (Teem {playback.header['version']!r:.40})"
        notes.append(
            f"It was made by {made_by}, so hashes may differ. It goes on from each keyframe."
        )
    if playback.zones[0].template.spec.scripts and not scripts:
        notes.append(
            "Its world has scripts, which were not run, so hashes may differ. "
            "To run them, name the world's folder with --scripts."
        )
    if failure := playback.failure:
        notes.append(f"The server failed in tick {failure.tick}, with {failure.error!r:.200}.")
    if playback.mismatches:
        notes.append(f"The first hash that differs is at tick {min(playback.mismatches)}.")
    return notes
