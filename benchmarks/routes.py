"""`Navigator` on benchmark maps: routes.py FOLDER

FOLDER holds NAME.map or NAME.geojson, each with a NAME.tsv whose first four columns are the ends
(cells, for a grid) and whose last is the optimal length.
"""

import sys
import time
from pathlib import Path

import numpy as np

from teem import Navigator

print(f"{'map':16}{'queries':>9}{'load s':>9}{'µs a query':>12}{'worst error':>13}")
for table in sorted(Path(sys.argv[1]).glob("*.tsv")):
    grid = table.with_suffix(".map")
    file, offset = (grid, 0.5) if grid.exists() else (table.with_suffix(".geojson"), 0)
    rows = np.loadtxt(table, skiprows=1)
    starts, goals = rows[:, :2] + offset, rows[:, 2:4] + offset
    Navigator.load(file).path(starts[0], goals[0])  # so that the kernels are loaded
    began = time.process_time()
    navigator = Navigator.load(file)
    loaded = time.process_time()
    routes = navigator.paths(starts, goals)
    each = 1e6 * (time.process_time() - loaded) / len(rows)
    error = np.abs([route.length for route in routes] - rows[:, -1]).max()
    print(f"{table.stem:16}{len(rows):9}{loaded - began:9.2f}{each:12.0f}{error:13.0e}")
