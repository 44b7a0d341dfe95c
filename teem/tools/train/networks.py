"""Trains a neural network to imitate the choices in a file of examples, with scikit-learn."""

import warnings
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from server.common.extras import require_extra
from teem.tools.train.examples import ExampleFile, Numbers
from world.content.resolved.network_weights import FORMAT, LayerWeights, NetworkWeights
from world.content.specs.reasoning import CHOICE, NetworkSpec
from world.core.values import MAX_AMOUNT
from world.parsing.diagnostics import unknown_name

DIGITS = 5  # decimal places kept in a weight
NEVER_CHOSEN = -1e6  # the bias of a choice that no example has


class TrainingResult(NamedTuple):
    weights: NetworkWeights
    trained_on: int
    held_out: int
    agreement: float  # accuracy on the held-out examples
    commonest: float  # the share of held-out examples that have the commonest choice
    unseen: list[str]  # choices that no training example has


def train(network: NetworkSpec, examples: ExampleFile, passes: int, seed: int) -> TrainingResult:
    """Train the network. Raises `WorldError`, or `MissingExtraError`."""
    require_extra("train")
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    senses = np.column_stack([examples.numbers(name) for name in network.senses])
    is_known = np.abs(senses) < MAX_AMOUNT
    missing = [_beyond(each[known]) for each, known in zip(senses.T, is_known.T, strict=True)]
    senses = np.where(is_known, senses, missing)
    choices, is_held = _choices_in(network, examples), examples.held_out()
    seen = np.unique(choices[~is_held])
    if len(seen) < 2:
        raise examples.fault("has only one choice to train on, so there is nothing to learn")
    shift, scale = senses[~is_held].mean(0).round(DIGITS), senses[~is_held].std(0).round(DIGITS)
    scale[scale == 0] = 1
    model = MLPClassifier(
        network.hidden, learning_rate_init=0.01, max_iter=passes, random_state=seed
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("error", "Training interrupted")  # or it would swallow Ctrl-C
        try:
            model.fit((senses[~is_held] - shift) / scale, choices[~is_held])
        except UserWarning:
            raise KeyboardInterrupt from None
    weights = NetworkWeights(
        format=FORMAT,
        senses=list(network.senses),
        choices=list(network.choices),
        shift=shift.tolist(),
        scale=scale.tolist(),
        missing=missing,
        layers=_layers_of(model, seen, len(network.choices)),
    )
    return TrainingResult(
        weights,
        int((~is_held).sum()),
        int(is_held.sum()),
        float((ratings(weights, senses[is_held]).argmax(1) == choices[is_held]).mean()),
        float(np.bincount(choices[is_held]).max() / is_held.sum()),
        [name for number, name in enumerate(network.choices) if number not in seen],
    )


def ratings(weights: NetworkWeights, senses: Numbers) -> Numbers:
    """Return the network's outputs for each row of inputs, as the engine computes them."""
    values: Numbers = (senses - weights.shift) / weights.scale
    for depth, layer in enumerate(weights.layers):
        values = (np.maximum(values, 0) if depth else values) @ np.array(
            layer.weights
        ).T + layer.biases
    return values


def _beyond(known: Numbers) -> float:
    """Return the stand-in for an unknown input.

    It is above all known values, so "no enemy" resembles a distant enemy but is never a real value.
    """
    most, spread = (known.max(), np.ptp(known)) if len(known) else (0, 0)
    return min(round(float(most + (spread / 2 or 1)), DIGITS), MAX_AMOUNT)


def _choices_in(network: NetworkSpec, examples: ExampleFile) -> NDArray[np.int64]:
    numbers, written = {name: n for n, name in enumerate(network.choices)}, examples.texts(CHOICE)
    for index, name in enumerate(written):
        if name not in numbers:
            raise examples.fault(unknown_name("choice", name[:80], numbers), index)
    return np.array([numbers[name] for name in written])


def _layers_of(model: Any, seen: NDArray[np.int64], count: int) -> list[LayerWeights]:
    """Return the model's layers, with an output unit for every choice.

    With only two classes, scikit-learn has one output unit, which stands for the second.
    """
    *hidden, (last, biases) = zip(model.coefs_, model.intercepts_, strict=True)
    whole, all_biases = np.zeros((len(last), count)), np.full(count, NEVER_CHOSEN)
    all_biases[seen], units = 0, seen[-len(biases) :]
    whole[:, units], all_biases[units] = last, biases
    return [
        LayerWeights(weights=weights.T.round(DIGITS).tolist(), biases=each.round(DIGITS).tolist())
        for weights, each in (*hidden, (whole, all_biases))
    ]
