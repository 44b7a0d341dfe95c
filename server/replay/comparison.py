"""Finds the first decision that an edit changes, by replaying a recording under both contents."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ai.explain.reports import Explanation
from server.replay.file_format import RecordingError
from server.replay.playback import Playback, PlayedTick, step_zones, watch
from server.sim.data.report import StepReport
from server.sim.hot_reload.migration import migrate_zone
from server.sim.queries.entity_lookup import explain_entity, handle_at_row
from server.sim.saves.snapshots import restore_snapshot, take_snapshot
from server.sim.template.zone_template import ZoneTemplate
from server.sim.zone.instance import ZoneInstance
from world.core.constants import NEVER
from world.core.values import string_id
from world.events.outbox import OutboundType
from world.state.records.brains import TASK_ARGUMENTS

Pair = tuple[ZoneInstance, ZoneInstance]  # (as recorded, as edited)


@dataclass
class Divergence:
    tick: int
    zone: str
    what: str
    recorded: Explanation
    edited: Explanation


@dataclass
class ReplayComparison:
    decision: Divergence | None = None
    # an earlier difference that is not a decision, such as damage
    earlier: Divergence | None = None


def compare(playback: Playback, edited: list[ZoneTemplate], first_tick: int) -> ReplayComparison:
    """Compare the recorded world with the edited one, from the last keyframe up to `first_tick`."""
    found: dict[bool, tuple[int, str, int, str]] = {}  # keyed by whether it is a decision
    for stepped in _play_in_lockstep(playback, edited, first_tick):
        for key, (pair, both) in stepped.items():
            for is_decision, what, rows in _differences(pair, both):
                if len(rows) and is_decision not in found:
                    found[is_decision] = (
                        playback.tick,
                        key,
                        handle_at_row(pair[0], int(rows[0])),
                        what,
                    )
        if True in found:
            break
    if True in found and False in found and found[False][0] == found[True][0]:
        del found[False]
    divergences = {
        key: _explained(playback, edited, first_tick, *each) for key, each in found.items()
    }
    return ReplayComparison(divergences.get(True), divergences.get(False))


def _explained(
    playback: Playback,
    edited: list[ZoneTemplate],
    first: int,
    tick: int,
    key: str,
    handle: int,
    what: str,
) -> Divergence:
    for stepped in _play_in_lockstep(playback, edited, first, (key, handle)):
        if playback.tick == tick:
            recorded, changed = (explain_entity(zone, handle) for zone in stepped[key][0])
            return Divergence(tick, key, what, recorded, changed)
    raise RecordingError("did not play the same way twice")


def _play_in_lockstep(
    playback: Playback,
    edited: list[ZoneTemplate],
    first: int,
    watched: tuple[str, int] | None = None,
) -> Iterator[dict[str, tuple[Pair, tuple[StepReport, StepReport]]]]:
    """Yield both sides of each zone that has stepped, by key. `watched` is a zone's key and the
    handle of an entity to trace on both sides."""
    playback.seek_keyframe(first)
    before, templates = playback.zones[0].template, {each.name: each for each in edited}
    if before.zone_names != edited[0].zone_names:
        raise RecordingError("has other zones than the edited world")
    if before.spec.tick_rate != edited[0].spec.tick_rate:
        raise RecordingError("has another `tick_rate` than the edited world")
    twins: dict[str, ZoneInstance] = {}
    # The edited zones have no keyframes to catch up from, so the recorded ones must not either.
    for played in chain([PlayedTick()], playback.play(playback.last_tick, catching_up=False)):
        if played.is_reload:  # which must disturb both sides equally
            twins = {key: migrate_zone(zone, zone.template)[0] for key, zone in twins.items()}
        zones = {each.key: each for each in playback.zones if each.template.name in templates}
        twins = {
            key: twins.get(key) or _edited(z, templates[z.template.name])
            for key, z in zones.items()
        }
        reports = step_zones(
            [*twins.values()], {k: each for k, each in played.inputs.items() if k in twins}
        )
        if watched:
            for side in (zones, twins):
                watch(side.get(watched[0]), watched[1])
        if reports:
            yield {
                key: ((zones[key], twins[key]), (played.reports[key], each))
                for key, each in reports.items()
            }


def _edited(zone: ZoneInstance, template: ZoneTemplate) -> ZoneInstance:
    """Return a copy of the zone under the edited content.

    A reload makes every mob think soon, which would itself change its behaviour, so the original
    think times are put back.
    """
    copy = migrate_zone(restore_snapshot(zone.template, take_snapshot(zone)), template)[0]
    used = int(zone.tables.clock.rows_used)
    old, new = (_columns(each, used) for each in (zone, copy))
    is_same = (
        (old["handle"] == new["handle"]) & (old["think_at"] != NEVER) & (new["think_at"] != NEVER)
    )
    for name in ("think_at", "rest_until"):
        new[name][is_same] = old[name][is_same]
    return copy


def _columns(zone: ZoneInstance, used: int) -> dict[str, NDArray[Any]]:
    tables = zone.tables
    return {
        "handle": tables.entities["handle"][:used],
        "think_at": tables.think_at[:used],
        "rest_until": tables.brain_states["rest_until"][:used],
    }


def _differences(
    pair: Pair, reports: tuple[StepReport, StepReport]
) -> Iterator[tuple[bool, str, NDArray[Any]]]:
    """Yield, for each thing compared: whether it is a decision, its name, and the differing
    rows."""
    used = min(int(zone.tables.clock.rows_used) for zone in pair)
    one, other = (
        {name: np.asarray(getattr(zone.tables, name))[..., :used] for name in _COMPARED}
        for zone in pair
    )
    are_both = (one["entities"]["handle"] == other["entities"]["handle"]) & (
        one["entities"]["handle"] != 0
    )
    states = [
        _state_names(z.template)[t["brain_states"]["state"]]
        for z, t in zip(pair, (one, other), strict=True)
    ]
    yield True, "its state", np.flatnonzero(are_both & (states[0] != states[1]))
    counts = one["task_queues"]["task_count"]
    differs = counts != other["task_queues"]["task_count"]
    for slot in range(counts.max(initial=0)):
        for field in ("action", *TASK_ARGUMENTS):
            differs |= (slot < counts) & (one["tasks"][field][slot] != other["tasks"][field][slot])
    yield True, "its tasks", np.flatnonzero(are_both & differs)
    yield (
        True,
        "what it says",
        np.array(sorted(row for row, *_ in _said(reports[0]) ^ _said(reports[1]))),
    )
    is_alike = _same_variables(*(zone.template for zone in pair))[one["entities"]["kind"]]
    slots = min(len(one["variables"]), len(other["variables"]))
    differs = (one["variables"][:slots] != other["variables"][:slots]).any(axis=0)
    yield True, "its variables", np.flatnonzero(are_both & is_alike & differs)
    for what, table, field in _OUTCOMES:
        yield False, what, np.flatnonzero(one[table][field] != other[table][field])


_COMPARED = "entities", "bodies", "brain_states", "task_queues", "tasks", "variables"
_OUTCOMES = (
    ("whether it lives", "entities", "handle"),
    ("its health", "entities", "health"),
    ("its place", "bodies", "x"),
    ("its place", "bodies", "y"),
)


def _said(report: StepReport) -> set[tuple[int, ...]]:
    events = report.outbound_events
    return set(
        events[(events["what"] >= OutboundType.SAID) & (events["what"] <= OutboundType.CUE)][
            ["row", "what", "choice"]
        ].tolist()
    )


def _state_names(template: ZoneTemplate) -> NDArray[np.int64]:
    """Return the id of each state's name, followed by a 0 that stands for no state."""
    return np.array(
        [*(string_id(each.name) for each in template.listing.state_sources), 0], np.int64
    )


def _same_variables(old: ZoneTemplate, new: ZoneTemplate) -> NDArray[np.bool_]:
    """Return, by old kind, whether its variables are unchanged, so that their slots compare."""
    declared = {each.keys: list(each.variables) for each in new.roster}
    return np.array([declared.get(each.keys) == list(each.variables) for each in old.roster])
