"""Runs `teem explain`."""

import math

import typer

from ai.explain.reports import Explanation
from server.sim.queries.entity_lookup import explain_entity, find_entity, handle_at_row
from server.sim.realm import Realm
from teem.cli.support.worlds import load_world


def explain_mob(world: str, name: str, seconds: float, seed: int) -> Explanation:
    if math.isnan(seconds):
        raise typer.BadParameter("should be a number", param_hint="--seconds")
    zones = Realm(load_world(world), seed).zones
    try:
        index, row = find_entity(zones, name)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="MOB") from None
    zone, handle = zones[index], handle_at_row(zones[index], row)
    zone.tracer.watch(row)
    for _ in range(round(seconds * zone.template.spec.tick_rate)):
        zone.step()
    return explain_entity(zone, handle)
