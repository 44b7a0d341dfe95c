"""What a think does besides trying rules. Most brains need none of it."""

from ai.brains.sequences import begin_sequence
from ai.brains.states import ancestor_at, chosen_child, enter_state, is_within, root_of
from ai.interpreter import evaluate, holds
from ai.program import Brain
from ai.workspace import Noted, note
from ai.zone import ThinkingZone
from world.catalog import NONE
from world.compiled import compiled, kernel
from world.entities import NOBODY, kind_of
from world.events import HEALTH_BELOW, OF_HEALTH, THRESHOLD_SCALE, raise_event
from world.lists import DIRECTORS
from world.neighbours import scatter
from world.tasks import ENGINE, ENTRY, SELECTION, remove_task
from world.vectors import length

MAX_PASSES = 16  # over a brain's inferences, in one think


@kernel
def do_chores(zone: ThinkingZone, row: int) -> None:
    brain = zone.program.brains[kind_of(zone, row).brain]
    _cross_thresholds(zone, row, brain)
    if brain.inference_count:
        _infer(zone, row, brain)
    _end_lapsed_tasks(zone, row)


@kernel
def select_state(zone: ThinkingZone, row: int) -> None:
    """From the outside in, move to the first state whose condition holds, if that is another."""
    leaf = int(zone.minds[row].state)
    if is_sent_home(zone, row):
        return
    for depth in range(zone.program.states[leaf].depth):
        parent = ancestor_at(zone, leaf, depth)
        child = chosen_child(zone, row, parent) if zone.program.states[parent].selects else NONE
        if child != NONE and not is_within(zone, leaf, child):
            zone.space.thought.source = NOBODY
            note(zone.space, row, Noted.SELECTED, child, 0.0)
            enter_state(zone, row, child, SELECTION)
            return


@compiled
def is_sent_home(zone: ThinkingZone, row: int) -> bool:
    return zone.agendas[row].task_count > 0 and zone.tasks[0, row].rule == ENGINE


@kernel
def heed_leash(zone: ThinkingZone, row: int) -> None:
    """Send a mob whose fight is over, or has gone too far or too quiet, home to start afresh."""
    entity, mind, kind, body = (
        zone.entities[row],
        zone.minds[row],
        kind_of(zone, row),
        zone.bodies[row],
    )
    quiet_ticks = zone.clock.tick - max(entity.fought_at, mind.engaged_at)
    has_strayed = length(body.x - entity.home_x, body.y - entity.home_y) > kind.leash
    is_over = not mind.threat_count or has_strayed or quiet_ticks >= kind.leash_ticks
    if is_over and not is_sent_home(zone, row):
        zone.space.thought.source = NOBODY
        enter_state(zone, row, root_of(zone, row), ENGINE)


@compiled
def _cross_thresholds(zone: ThinkingZone, row: int, brain: Brain) -> None:
    """Even if this state does not name them, since the same blow may lead to one that does."""
    entity, memory, mind = zone.entities[row], zone.memories[row], zone.minds[row]
    listens, mind.listens = mind.listens, mind.listens | OF_HEALTH
    before, memory.health_seen = memory.health_seen, 100 * entity.health / entity.max_health
    for index in range(brain.first_threshold, brain.first_threshold + brain.threshold_count):
        pattern = zone.program.patterns[index]
        level = pattern.which / THRESHOLD_SCALE
        fell, rose = memory.health_seen < level <= before, before < level <= memory.health_seen
        if fell if pattern.event == HEALTH_BELOW else rose:
            raise_event(zone, row, pattern.event, pattern.which, NOBODY, 0.0)
    mind.listens = listens


@compiled
def _end_lapsed_tasks(zone: ThinkingZone, row: int) -> None:
    thought, slot = zone.space.thought, 0
    while slot < zone.agendas[row].task_count:
        task = zone.tasks[slot, row]
        rule, is_first = task.rule, slot == 0 or zone.tasks[slot - 1, row].rule != task.rule
        thought.source, thought.detail = task.source, task.detail
        if rule < 0 or not is_first or holds(zone, row, zone.program.rules[rule].holds_while):
            slot += 1
            continue
        note(zone.space, row, Noted.ENDED, rule, 0.0)
        while slot < zone.agendas[row].task_count and zone.tasks[slot, row].rule == rule:
            remove_task(zone, row, slot)
    thought.source, thought.detail = NOBODY, 0.0


@compiled
def _infer(zone: ThinkingZone, row: int, brain: Brain) -> None:
    """Chain forwards, until a whole pass leaves the facts as it found them."""
    tracing, zone.space.thought.tracing = zone.space.thought.tracing, False
    for _ in range(MAX_PASSES):
        before = _digest(zone, row)
        for index in range(brain.first_inference, brain.first_inference + brain.inference_count):
            _apply(zone, row, index, tracing)
        if _digest(zone, row) == before:
            break
    else:
        zone.counters.inferences_capped += 1
    zone.space.thought.tracing = tracing


@compiled
def _apply(zone: ThinkingZone, row: int, index: int, tracing: bool) -> None:
    inference, grid, thought = zone.program.inferences[index], zone.grid, zone.space.thought
    first, count = grid.height.count, 1
    if inference.members != NONE:
        evaluate(zone, row, inference.members)
        count = grid.height.count - first
    for member in range(first, first + count):
        thought.it = (
            NOBODY if inference.members == NONE else zone.entities[grid.gathered[member]].handle
        )
        if holds(zone, row, inference.condition):
            before = _digest(zone, row) if tracing else 0
            begin_sequence(zone, row, inference.sequence, ENTRY, NONE)
            thought.tracing = tracing and _digest(zone, row) != before
            note(zone.space, row, Noted.INFERRED, index, float(thought.it))
            thought.tracing = False
    scatter(zone, first)


@compiled
def _digest(zone: ThinkingZone, row: int) -> int:
    """Of the mob's facts and the zone's, whatever their order. It wraps round."""
    total, keeper = 0, zone.lists[DIRECTORS, 0]
    for holder in (row, keeper):
        for slot in range(zone.memories[holder].fact_count):
            fact = zone.facts[slot, holder]
            mixed = (fact.name + holder) * 0x2545F4914F6CDD1D + fact.about
            total += (mixed ^ (mixed >> 29)) * 0x1B03738712FAD5C9
    return total
