"""`teem explain`."""

import math

import numpy as np
import typer

from ai.explaining.explaining import explain
from ai.explaining.reports import Explanation
from server.step.realm import Realm
from teem.cli.worlds import load_world
from world.faults import unknown
from world.roles import Role


def explain_mob(world: str, name: str, seconds: float, seed: int) -> Explanation:
    if math.isnan(seconds):
        raise typer.BadParameter("should be a number", param_hint="--seconds")
    known: list[str] = []
    for zone in Realm(load_world(world), seed).zones:
        entities, roster = zone.tables.entities, zone.blueprint.roster
        for row in np.flatnonzero(entities["handle"]).tolist():
            entry = roster[entities["kind"][row]]
            if entry.name == name and entry.role is not Role.PILE:
                handle = int(entities[row].handle)
                zone.watcher.watch(row)
                for _ in range(round(seconds * zone.blueprint.spec.tick_rate)):
                    zone.step()
                return explain(zone.watcher, roster, handle)
            known += [entry.name] * (entry.role is not Role.PILE)
    raise typer.BadParameter(unknown("spawned mob", name, dict.fromkeys(known)), param_hint="MOB")
