"""Samples a zone's populations and their traits over simulated time."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from server.sim.realm import zone_seed
from server.sim.template.zone_template import ZoneTemplate
from server.sim.zone.instance import ZoneInstance
from teem.common.plots import Panel, plot
from world.content.specs.creatures import MobSpec
from world.core.roles import Role
from world.core.values import string_id
from world.gameplay.stats import base_value

SAMPLES = 360  # the most samples taken after the initial one


@dataclass
class Census:
    seed: int
    seconds: list[float]
    populations: dict[str, list[float]]
    traits: dict[str, list[float]]  # means, by "kind trait"; NaN while the kind has no members
    generations: dict[str, int]  # each kind's highest generation alive at the end

    @property
    def extinct(self) -> list[str]:
        return [name for name in self.generations if not self.populations[name][-1]]


def counted_kinds(template: ZoneTemplate) -> tuple[dict[str, MobSpec], list[str]]:
    """Return the spawned kinds to count: mobs that have a life cycle, and items that respawn."""
    spawns = {kind: spawn for (spawn, _), kind in template.zone_def.spawns()}
    present = [each for each in template.roster if each.keys in spawns]
    return (
        {e.name: e.stats for e in present if isinstance(e.stats, MobSpec) and e.stats.has_life},
        [e.name for e in present if e.role is Role.PILE and spawns[e.keys].respawn is not None],
    )


def take_census(template: ZoneTemplate, seconds: float, seed: int) -> Census:
    zone, (mobs, items) = ZoneInstance(template, 1, zone_seed(seed, 1)), counted_kinds(template)
    tables, rate = zone.tables, template.spec.tick_rate
    census = Census(seed, [], {}, {}, {})
    for tick in np.unique(np.linspace(0, seconds * rate, SAMPLES + 1).round()).tolist():
        while zone.tick < tick:
            zone.step()
        census.seconds.append(tick / rate)
        names = tables.catalog.kinds["name"][tables.entities["kind"]]
        for name in (*items, *mobs):
            rows = np.flatnonzero((names == string_id(name)) & (tables.entities["handle"] != 0))
            census.populations.setdefault(name, []).append(len(rows))
            for trait in mobs[name].traits if name in mobs else ():
                values = [base_value(tables, row, string_id(trait)) for row in rows.tolist()]
                mean = float(np.mean(values)) if values else np.nan
                census.traits.setdefault(f"{name} {trait}", []).append(mean)
            if name in mobs:
                born = np.asarray(tables.lives)["generation"][0, rows]
                census.generations[name] = int(born.max(initial=0))
    return census


def plot_censuses(file: Path, title: str, censuses: list[Census]) -> None:
    first = censuses[0]
    counts = {name: [each.populations[name] for each in censuses] for name in first.populations}
    panels = [Panel("population", counts)]
    panels += [Panel(f"mean {n}", {n: [e.traits[n] for e in censuses]}) for n in first.traits]
    title += f": seed {first.seed}" + f", and {len(censuses) - 1} more in faint" * (
        len(censuses) > 1
    )
    plot(file, title, "minutes", [each / 60 for each in first.seconds], panels)
