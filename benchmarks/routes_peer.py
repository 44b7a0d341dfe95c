"""extremitypathfinder's side of `benchmarks.routes --peer`, run in the peer's own environment.

It reads the ground's rings and the (start, goal) pairs as JSON, and prints the lengths and the
time.
"""

import json
import sys
import time
from importlib.metadata import version

from extremitypathfinder import PolygonEnvironment

RUNS = 3

task = json.load(sys.stdin)
environment = PolygonEnvironment()
environment.store(task["rings"][0], task["rings"][1:])  # which also prepares its graph
times = []
for _ in range(RUNS):  # only the best run counts, which leaves out JIT compilation
    began = time.process_time()
    lengths = [environment.find_shortest_path(*ends, verify=False)[1] for ends in task["ends"]]
    times.append(time.process_time() - began)
print(
    json.dumps(
        {"version": version("extremitypathfinder"), "seconds": min(times), "lengths": lengths}
    )
)
