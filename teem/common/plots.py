"""Line plots for evolution runs, censuses and load tests."""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from server.common.extras import require_extra
from teem.common.atomic_write import write_atomically

MARKED = 20  # lines with at most this many points get a marker on each point


class Panel(NamedTuple):
    title: str
    lines: Mapping[str, Sequence[Sequence[float]]]  # by label; a label's later lines are faint
    bound: float | None = None  # drawn as a dashed line


def plot(file: Path, title: str, x_title: str, x: Sequence[float], panels: Sequence[Panel]) -> None:
    write_atomically(file, draw(title, x_title, x, panels))


def draw(
    title: str, x_title: str, x: Sequence[float], panels: Sequence[Panel], from_zero: bool = False
) -> bytes:
    """Return a PNG of the panels, stacked vertically."""
    require_extra("plots")
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    figure = Figure((9, 1.4 + 2.4 * len(panels)), layout="constrained")
    figure.suptitle(title, parse_math=False)
    column = figure.subplots(len(panels), sharex=True, squeeze=False)[:, 0]
    for axes, panel in zip(column, panels, strict=True):
        firsts = []
        for number, (first, *others) in enumerate(panel.lines.values()):
            firsts += axes.plot(x, first, color=f"C{number}", marker="o" * (len(x) <= MARKED))
            for line in others:
                axes.plot(x, line, color=f"C{number}", alpha=0.25, linewidth=0.7)
        if panel.bound is not None:
            axes.axhline(panel.bound, color="C3", linestyle="--", linewidth=1)
        if from_zero:
            axes.set_ylim(0, 1.1 * axes.get_ylim()[1])
        axes.set_ylabel(panel.title, parse_math=False)
        axes.grid(alpha=0.3)
        if len(firsts) > 1:
            legend = axes.legend(firsts, panel.lines, loc="upper left", bbox_to_anchor=(1, 1))
            for text in legend.get_texts():
                text.set_parse_math(False)
    column[-1].set_xlabel(x_title)
    column[-1].xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=100, metadata={"Software": None})
    return picture.getvalue()
