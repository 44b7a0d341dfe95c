"""Runs `teem census` and formats its results."""

import math
import sys
from functools import partial
from pathlib import Path
from typing import Any

from server.common.extras import require_extra
from server.sim.template.zone_template import bake_zone
from teem.cli.support.options import CommandOutput
from teem.cli.support.worlds import exit_on_world_errors, load_compiler, require_known
from teem.tools.census import Census, counted_kinds, plot_censuses, take_census
from teem.tools.worker_pool import worker_pool


def run_census(
    world: str, zone: str | None, seconds: float, seeds: range, file: Path | None, jobs: int | None
) -> CommandOutput:
    if file:
        require_extra("plots")
    compiler = load_compiler(world)
    zone_defs = compiler.world.zones
    name = require_known("zone", zone or next(iter(zone_defs)), zone_defs, "--zone")
    with exit_on_world_errors():
        template = bake_zone(compiler, zone_defs[name])
    if not counted_kinds(template)[0]:
        sys.exit(f"{name!r} spawns no mob with `needs`, `traits`, `lifespan` or `max_population`")
    censuses = list[Census]()
    with worker_pool(partial(take_census, template, seconds), jobs) as map_seeds:
        for census in map_seeds(seeds):
            censuses.append(census)
            print(f"{len(censuses)} of {len(seeds)} seeds", file=sys.stderr, flush=True)
    if file:
        plot_censuses(file, compiler.world.spec.name, censuses)
    survived = sum(not each.extinct for each in censuses)
    data = {"seconds": seconds, "survived": survived, "seeds": [*map(_as_data, censuses)]}
    total = f"On {survived} of {len(seeds)} seeds, every kind is alive after {seconds:g} s."
    return data, [*(line for each in censuses for line in _format_text(each)), total]


def _as_data(census: Census) -> dict[str, Any]:
    counts, traits = census.populations.items(), census.traits.items()
    return {
        "seed": census.seed,
        "extinct": census.extinct,
        "generations": census.generations,
        "populations": {n: {"least": min(v), "most": max(v), "last": v[-1]} for n, v in counts},
        "traits": {n: {"first": _known(v[0]), "last": _known(v[-1])} for n, v in traits},
    }


def _known(number: float) -> float | None:
    return None if math.isnan(number) else number


def _format_text(census: Census) -> list[str]:
    counts = (f"{n} {v[-1]} ({min(v)} to {max(v)})" for n, v in census.populations.items())
    traits = [f"{n} {v[0]:.3g} -> {v[-1]:.3g}" for n, v in census.traits.items() if _known(v[-1])]
    return [f"seed {census.seed}: {', '.join(counts)}", *[f"  {', '.join(traits)}"] * bool(traits)]
