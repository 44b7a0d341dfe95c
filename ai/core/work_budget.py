"""The work that a zone's searches, plans and networks share in each tick.

A unit is one position, or one operator tried, with up to 32 instructions. It is counted and never
timed, so a run is the same on any machine. Those who have waited longest are served first.
"""

from ai.core.zone import AiZone
from world.jit import compiled
from world.state.records.think_budget import ThinkResource

INSTRUCTIONS_PER_UNIT = 32  # to a unit


@compiled
def request_work(zone: AiZone, row: int, wanted: int) -> int:
    """At most half of a tick's; or 0, and the caller asks again in the next. It then `spend_work`s."""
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
def try_acquire(zone: AiZone, row: int, want: int, supply: int, need: int) -> bool:
    """What the first in line were refused in the last tick is kept for them in this one."""
    line, wait, tick = zone.budget_queues[want], zone.budget_waits[want, row], zone.clock.tick
    if line.tick != tick:
        line.oldest, line.owed = line.next_oldest, line.next_owed * (line.tick == tick - 1)
        line.tick, line.next_owed = tick, 0
    since = wait.since if wait.refused_at and wait.refused_at >= tick - 1 else tick
    if since <= line.oldest:
        line.owed = max(line.owed - need, 0)
    else:
        supply -= line.owed
    if need <= supply:
        wait.refused_at = 0
        return True
    wait.since, wait.refused_at = since, tick
    zone.counters.thoughts_put_off += 1
    if not line.next_owed or since < line.next_oldest:
        line.next_oldest, line.next_owed = since, need
    elif since == line.next_oldest:
        line.next_owed += need
    return False


@compiled
def read_work_meter(zone: AiZone, row: int) -> int:
    """Only the difference between two readings has a meaning; see `work_since`."""
    done = zone.scratch.brain_costs[zone.entities[row].kind].instructions
    return done + INSTRUCTIONS_PER_UNIT * zone.scratch.thought.extra_work


@compiled
def work_since(zone: AiZone, row: int, reading: int) -> int:
    return (read_work_meter(zone, row) - reading) // INSTRUCTIONS_PER_UNIT


@compiled
def is_slot_free(zone: AiZone, owner: int, used_at: int) -> bool:
    """Of a desk. One who has not come back to it for a whole tick has lost it."""
    return not owner or used_at < zone.clock.tick - 1
