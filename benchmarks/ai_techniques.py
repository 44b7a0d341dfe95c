"""Measures the cost of each AI technique, in a crowd of one of the gallery's mobs.

python -m benchmarks.ai_techniques
"""

import time
from collections import Counter

from teem import Simulation

TICKS = 600
FIELD = {"size": [400, 400]}
MIDDLE = [200, 200]
REGIONS = {
    name: {"circle": [x, y, 2]}
    for name, x, y in [
        *(("grove", 190, 190), ("thicket", 210, 190)),
        *(("smithy", 210, 210), ("woodpile", 190, 210)),
    ]
}


def crowd(mob, count, spread):
    return {"mob": mob, "count": count, "at": MIDDLE, "spread": spread, "respawn": 1}


CROWDS = {
    "looking ahead": [crowd("duellist", 200, 5)],
    "a script's game": [crowd("innkeeper", 40, 5)],
    "planning": [crowd("woodcutter", 1000, 10)],
    "a network": [crowd("pupil", 1000, 190), crowd("troll", 500, 190)],
    "a mood": [crowd("hare", 1000, 190)],
    "learning": [crowd("adept", 1000, 190), crowd("straw_butt", 1000, 190)],
}


def measure(spawns):
    """Return the sorted tick times, the seconds by phase, the units of work and the thinks."""
    simulation = Simulation("gallery", map=FIELD, regions=REGIONS, spawns=spawns)
    hero = simulation.add_player("hero", MIDDLE, health=1e9)
    hero.say("play")
    simulation.run(0.5)
    hero.say("1")
    zone, phases, ticks = simulation._runner.zone, Counter(), []
    counters, last = zone.tables.counters, 0.0
    work, thinks = int(counters.thought_work), int(counters.thoughts)

    def lap(phase):
        nonlocal last
        now = time.perf_counter()
        phases[phase], last = phases[phase] + now - last, now

    for _ in range(TICKS):
        began = last = time.perf_counter()
        zone.step(lap=lap)
        ticks.append(last - began)
    return sorted(ticks), phases, counters.thought_work - work, counters.thoughts - thinks


if __name__ == "__main__":
    for title, spawns in CROWDS.items():
        ticks, phases, work, thinks = measure(spawns)
        each = f"{phases['brains'] / thinks * 1e6:.2f} us a think"
        if work:
            each = f"{work // TICKS:,} units a tick, {phases['tasks'] / work * 1e6:.2f} us each"
        print(
            f"{title:16} {spawns[0]['count']:5} mobs: mean tick {sum(ticks) / TICKS * 1e3:.2f} ms, "
            f"worst {ticks[-1] * 1e3:.2f} ms; {each}"
        )
