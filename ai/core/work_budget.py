"""The work budget that a zone's searches, plans and networks share in each tick.

A unit of work is one position searched or one operator tried, with up to 32 instructions. Work is
counted and never timed, so a run is the same on any machine. The mobs that have waited longest are
served first.
"""

from ai.core.zone import AiZone
from world.jit import compiled
from world.state.records.think_budget import ThinkResource

INSTRUCTIONS_PER_UNIT = 32


@compiled
def request_work(zone: AiZone, row: int, wanted: int) -> int:
    """Return how much work the mob may do now, which is at most half of a tick's budget.

    If the result is 0, the caller asks again in the next tick. Otherwise it reports the work that
    it did with `spend_work`.
    """
    think_budget, budget = zone.think_budget, zone.catalog.settings.thought_budget
    if think_budget.tick != zone.clock.tick:
        think_budget.tick, think_budget.left = zone.clock.tick, budget
    need = max(min(wanted, budget // 2), 1)
    return need if try_acquire(zone, row, ThinkResource.WORK.value, think_budget.left, need) else 0


@compiled
def spend_work(zone: AiZone, work: int) -> None:
    zone.think_budget.left -= work
    zone.counters.thought_work += work


@compiled
def try_acquire(zone: AiZone, row: int, resource: int, supply: int, need: int) -> bool:
    """Return whether the mob may take `need` out of `supply`. If not, it joins the queue.

    Whatever the longest-waiting mobs were refused in the last tick is reserved for them in this
    one.
    """
    queue, wait, tick = (
        zone.budget_queues[resource],
        zone.budget_waits[resource, row],
        zone.clock.tick,
    )
    if queue.tick != tick:
        queue.oldest, queue.owed = queue.next_oldest, queue.next_owed * (queue.tick == tick - 1)
        queue.tick, queue.next_owed = tick, 0
    since = wait.since if wait.refused_at and wait.refused_at >= tick - 1 else tick
    if since <= queue.oldest:
        queue.owed = max(queue.owed - need, 0)
    else:
        supply -= queue.owed
    if need <= supply:
        wait.refused_at = 0
        return True
    wait.since, wait.refused_at = since, tick
    zone.counters.thoughts_put_off += 1
    if not queue.next_owed or since < queue.next_oldest:
        queue.next_oldest, queue.next_owed = since, need
    elif since == queue.next_oldest:
        queue.next_owed += need
    return False


@compiled
def read_work_meter(zone: AiZone, row: int) -> int:
    """Return a running total of work. Only differences are meaningful; see `work_since`."""
    done = zone.scratch.brain_costs[zone.entities[row].kind].instructions
    return done + INSTRUCTIONS_PER_UNIT * zone.scratch.context.extra_work


@compiled
def work_since(zone: AiZone, row: int, reading: int) -> int:
    return (read_work_meter(zone, row) - reading) // INSTRUCTIONS_PER_UNIT


@compiled
def is_slot_free(zone: AiZone, owner: int, used_at: int) -> bool:
    """Return whether a search slot is free. An owner that skips a whole tick loses its slot."""
    return not owner or used_at < zone.clock.tick - 1
