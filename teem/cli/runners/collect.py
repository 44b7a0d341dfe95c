"""Runs `teem collect`: gathers training examples and writes them as CSV."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from teem.cli.runners.replay import make_playback, open_recording
from teem.cli.support.options import CommandOutput
from teem.common.atomic_write import write_atomically

if TYPE_CHECKING:  # the engine loads only once it is known whether it needs bounds checks
    from teem.tools.train.collector import Collected


def collect_from_recording(file: Path, scripts: str | None, name: str, out: Path) -> CommandOutput:
    with open_recording(file) as recording:
        playback, _ = make_playback(recording, scripts)
        from teem.tools.train.collector import from_recording

        if playback.zones[0].template.spec.scripts and not scripts:
            sys.exit(f"{file}: its world has scripts; give --scripts WORLD, which will run them")
        rows = _rows_of(from_recording(playback), name)
    if playback.mismatches and playback.is_same_engine:
        sys.exit(f"{file}: from tick {playback.mismatches[0]} it does not replay as it was played")
    if not playback.is_same_engine:
        print("It is from another version, so some decisions may differ.", file=sys.stderr)
    return _write(rows, out)


def collect_from_world(world: str, only: str, seeds: range, name: str, out: Path) -> CommandOutput:
    from teem.cli.support.worlds import exit_on_world_errors, load_compiler, require_known
    from teem.tools.train.collector import from_scenarios

    compiler = load_compiler(world)
    titles = [each for each in compiler.world.scenarios if only.casefold() in each.casefold()]
    if only and not titles:
        require_known("scenario", only, compiler.world.scenarios, "--only")
    with exit_on_world_errors():
        return _write(_rows_of(from_scenarios(compiler, titles, seeds), name), out)


def _rows_of(collected: "Collected", name: str) -> list[tuple[str, dict[str, Any]]]:
    from teem.tools.train.examples import MAX_EXAMPLES

    others, rows = set[str](), []
    for run, example in collected:
        others.add(example.name)
        rows += [(run, example.fields)] * (example.name == name)
        if len(rows) > MAX_EXAMPLES:
            break
    if not rows:
        sys.exit(
            f"nothing noted or taught {name!r}; there was {', '.join(sorted(others)) or 'no other'}"
        )
    return rows


def _write(rows: list[tuple[str, dict[str, Any]]], out: Path) -> CommandOutput:
    from teem.tools.train.examples import format_csv

    data, count = format_csv(list(dict.fromkeys(key for _, fields in rows for key in fields)), rows)
    write_atomically(out, data)
    more = " One file holds no more." * (count < len(rows))
    return {"examples": count, "file": str(out)}, [f"{count:,} examples are in {out}.{more}"]
