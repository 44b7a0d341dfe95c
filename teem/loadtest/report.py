"""Renders a load run as one HTML file with embedded plots."""

import base64
from collections.abc import Sequence
from datetime import datetime
from html import escape

from server.common.extras import describe_missing
from teem.common.plots import Panel, draw
from teem.loadtest.stats import Figures

COLUMNS = {
    "players": "Players",
    "tick_hz": "Ticks a second",
    "latency_p50_ms": "Latency p50, ms",
    "latency_p99_ms": "Latency p99, ms",
    "bytes_per_player_second": "Bytes a second, each",
    "generator_cpu": "Generator, share of a core",
    "errors": "Errors",
    "desyncs": "Desyncs",
}
STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 56em; margin: 2em auto; padding: 0 1em }
img { max-width: 100% } table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .3em .7em; text-align: right; border-bottom: 1px solid #ccc }
.warning { background: #fff3cd; padding: .5em 1em } .broke { background: #f8d7da }
"""


def render_report(server: str, result: Figures, samples: Sequence[Figures]) -> str:
    """Return the report's HTML. It plots the steps of a ramp, or else `samples`."""
    if steps := result.get("steps"):
        verdict = f"It held {result['capacity']} players. The ramp ended: {result['stopped']}."
        picture = _plots(steps, "players", "Players", result["bounds"])
    else:
        verdict = f"{result['players']} players, for {result['seconds']} s."
        picture = _plots(samples or [result | {"at": 0}], "at", "Seconds", {})
    warnings = (f'<p class="warning">Warning: {escape(each)}.</p>' for each in result["warnings"])
    return f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Load test</title><style>{STYLE}</style>
<h1>Load test of {escape(server)}</h1>
<p>{datetime.now().astimezone():%Y-%m-%d %H:%M %Z}. <strong>{escape(verdict)}</strong></p>
{"".join(warnings)}
<table><tr>{"".join(f"<th>{title}</th>" for title in COLUMNS.values())}</tr>
{"".join(map(_row, steps or [result]))}</table>
<p>{picture}
</html>
"""


def _row(figures: Figures) -> str:
    cells = (f"<td>{'' if figures[name] is None else figures[name]}</td>" for name in COLUMNS)
    opening = '<tr class="broke">' if figures.get("broke") else "<tr>"
    return f"{opening}{''.join(cells)}</tr>\n"


def _plots(points: Sequence[Figures], x_name: str, x_title: str, bounds: Figures) -> str:
    def line(name: str) -> list[list[float]]:
        return [[float("nan") if each[name] is None else each[name] for each in points]]

    latencies = {"p99": line("latency_p99_ms"), "p50": line("latency_p50_ms")}
    panels = [
        Panel("Latency, ms", latencies, bounds.get("max_latency_ms")),
        Panel("Ticks a second", {"received": line("tick_hz")}, bounds.get("min_tick_hz")),
        Panel("Bytes a second, each", {"received": line("bytes_per_player_second")}),
        Panel("Generator, share of a core", {"busiest": line("generator_cpu")}, 1),
    ]
    if missing := describe_missing("plots"):
        return f"There are no plots, as {escape(missing)}"
    encoded = base64.b64encode(draw("", x_title, line(x_name)[0], panels, from_zero=True)).decode()
    return f'<img alt="The figures, plotted" src="data:image/png;base64,{encoded}">'
