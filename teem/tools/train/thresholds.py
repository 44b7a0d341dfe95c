"""Fits the threshold in a rule such as `health_pct < nerve` to examples."""

from typing import NamedTuple

import numpy as np
from ruamel.yaml import YAML
from ruamel.yaml.nodes import MappingNode, ScalarNode

from teem.tools.train.examples import MIN_EXAMPLES, ExampleFile, Numbers
from world.parsing.diagnostics import WorldError, unknown_name
from world.parsing.files import read_file
from world.parsing.sources import WorldSources


class ThresholdFit(NamedTuple):
    method: str
    threshold: float
    side: str  # "below" or "above": the side where the outcome is true or exceeds the level
    examples: int
    held_out: int
    accuracy: float  # the share of held-out examples that the threshold predicts correctly


def fit(examples: ExampleFile, sense: str, outcome: str, level: float | None) -> ThresholdFit:
    """Fit by regression if `level` is given, otherwise by classification. Raises `WorldError`."""
    name, is_text, wanted = outcome.partition("=")
    x, is_held = examples.numbers(sense), examples.held_out()
    if is_text:
        y = np.array([each == wanted.strip() for each in examples.texts(name.strip())], float)
        if not y.any():
            raise examples.fault(
                unknown_name(name, wanted, dict.fromkeys(examples.texts(name.strip())))
            )
    else:
        y = examples.numbers(name)
    is_known = ~np.isnan(x) & ~np.isnan(y)
    x, y, is_held = x[is_known], y[is_known], is_held[is_known]
    if level is None and not np.isin(y, (0, 1)).all():
        raise examples.fault(f"{name} is not always true or false; to fit a line, give --level")
    if len(x) < MIN_EXAMPLES or is_held.all() or not is_held.any():
        raise examples.fault(f"has too few examples with both {sense} and {name}")
    for column, values in ((sense, x), (outcome, y)):
        if len(np.unique(values[~is_held])) < 2:
            raise examples.fault(f"{column} is the same in all examples, so nothing can be fitted")
    if level is None:
        threshold, rises = _best_split(x[~is_held], y[~is_held])
    else:
        threshold, rises = _crossing(x[~is_held], y[~is_held], level)
        if not x.min() <= threshold <= x.max():
            raise examples.fault(f"the line does not reach {level:g} for any {sense} that it has")
    is_right = ((x > threshold) == rises) == (y > (level or 0))
    return ThresholdFit(
        "classification" if level is None else "regression",
        float(f"{threshold:.6g}"),
        "above" if rises else "below",
        len(x),
        int(is_held.sum()),
        float(is_right[is_held].mean()),
    )


def _best_split(x: Numbers, y: Numbers) -> tuple[float, bool]:
    """Return the split with the fewest errors, and whether the outcome is true above it.

    Among equally good splits, the middle one is chosen.
    """
    values, places = np.unique(x, return_inverse=True)
    lead = np.cumsum(np.bincount(places, 2 * y - 1))  # trues minus falses, up to each value
    gains = lead[-1] - 2 * lead[:-1]  # right minus wrong, if true is predicted above the split
    best = np.flatnonzero(gains == gains[np.abs(gains).argmax()])
    at = best[len(best) // 2]
    return float(values[at] + values[at + 1]) / 2, bool(gains[at] > 0)


def _crossing(x: Numbers, y: Numbers, level: float) -> tuple[float, bool]:
    """Return where the least-squares line reaches the level, and whether the line rises."""
    slope, height = np.polyfit(x, y, 1)
    return float((level - height) / slope) if slope else np.inf, bool(slope > 0)


def with_parameter(sources: WorldSources, brain: str, name: str, value: float) -> bytes:
    """Return the contents of the brain's file with one parameter changed. Raises `WorldError`."""
    keys = ("brains", brain, "params", name)
    refusal = WorldError(
        sources.diagnostic(keys, f"cannot be rewritten; set {name} to {value:g} here")
    )
    try:
        text = read_file(sources.file_of(keys)).decode()
    except UnicodeDecodeError:
        raise refusal from None
    node = YAML(typ="safe", pure=True).compose(text)
    for key in keys:
        pairs = node.value if isinstance(node, MappingNode) else []
        node = next((inner for each, inner in pairs if each.value == key), None)
    if not isinstance(node, ScalarNode) or node.anchor or not node.value:
        raise refusal
    number = np.format_float_positional(value, trim="-")
    return (text[: node.start_mark.index] + number + text[node.end_mark.index :]).encode()
