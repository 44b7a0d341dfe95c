"""extremitypathfinder's side of `routes.py --peer`, which runs it in the peer's own environment.

It reads the rings of the ground and the pairs of ends as JSON, and prints the lengths and the time.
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
for _ in range(RUNS):  # the best counts, so its compiler's time does not
    began = time.process_time()
    lengths = [environment.find_shortest_path(*ends, verify=False)[1] for ends in task["ends"]]
    times.append(time.process_time() - began)
print(
    json.dumps(
        {"version": version("extremitypathfinder"), "seconds": min(times), "lengths": lengths}
    )
)
