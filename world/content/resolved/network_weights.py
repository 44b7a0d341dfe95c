"""A neural network's weights, and their file format.

The file is one JSON object. It has `format`, the names of the `senses` and `choices`, a `shift` and
a `scale` for each sense, and the `layers`, each with `weights` as [unit][input] and `biases`. A
sense enters the network as (value - shift) / scale, and every layer but the last ends in max(x, 0).
`missing` gives, for each sense, the value that replaces an unknown or infinite one; the default is
0.
"""

import json
from pathlib import Path
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from world.content.specs.reasoning import MAX_HIDDEN_LAYERS, NetworkSpec
from world.core.values import MAX_AMOUNT
from world.parsing.diagnostics import Diagnostic, KeyPath, WorldError
from world.parsing.error_messages import describe_error
from world.parsing.files import is_file, read_json
from world.parsing.findings import Findings

FORMAT = 1

_Number = Annotated[float, Field(ge=-MAX_AMOUNT, le=MAX_AMOUNT)]


class _WeightsModel(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class LayerWeights(_WeightsModel):
    weights: list[list[_Number]]
    biases: list[_Number]


class NetworkWeights(_WeightsModel):
    format: int
    senses: list[str]
    choices: list[str]
    shift: list[_Number]
    scale: list[Annotated[float, Field(ge=1e-9, le=MAX_AMOUNT)]]
    missing: list[_Number] = []
    layers: Annotated[list[LayerWeights], Field(min_length=1, max_length=MAX_HIDDEN_LAYERS + 1)]

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        widths = [len(self.senses), *(len(each.biases) for each in self.layers)]
        if not len(self.shift) == len(self.scale) == widths[0] or widths[-1] != len(self.choices):
            raise ValueError("needs a shift and a scale for each sense, and a unit for each choice")
        if len(self.missing) not in (0, widths[0]):
            raise ValueError("`missing` needs a number for each sense")
        for number, layer in enumerate(self.layers):
            if [len(each) for each in layer.weights] != [widths[number]] * widths[number + 1]:
                shape = f"{widths[number + 1]} lists of {widths[number]}"
                raise ValueError(f"the weights of layer {number + 1} should be {shape}")
        return self

    def describe_mismatch(self, network: NetworkSpec) -> str | None:
        """Describe how the network has changed since these weights were trained, or return None."""
        hidden = [len(each.biases) for each in self.layers[:-1]]
        for what, made, declared in (
            ("senses", sorted(self.senses), sorted(network.senses)),
            ("choices", sorted(self.choices), sorted(network.choices)),
            ("hidden layers", hidden, network.hidden),
        ):
            if made != declared:
                return f"was trained for the {what} {', '.join(map(str, made)) or 'none'}"
        return None

    def as_text(self) -> str:
        """Return the file's JSON, with one line for each key and each layer."""
        data = self.model_dump()
        layers = ",\n  ".join(map(json.dumps, data.pop("layers")))
        lines = "".join(f' "{key}": {json.dumps(value)},\n' for key, value in data.items())
        return f'{{\n{lines} "layers": [\n  {layers}\n ]\n}}\n'


def weights_file(network: NetworkSpec, keys: KeyPath, findings: Findings) -> Path:
    return findings.sources.file_of(keys).parent / network.weights.replace("\\", "/")


def read_weights(network: NetworkSpec, keys: KeyPath, findings: Findings) -> NetworkWeights | None:
    """Read a network's weights, or return None if it has no usable ones.

    A missing or outdated file is only a warning. Otherwise the world could not be loaded to train
    it.
    """
    name, at = network.weights, (*keys, "weights")
    if findings.has_gap_in(keys):
        return None
    if not name.isprintable() or len(name.encode()) > 255 or not name.lower().endswith(".json"):
        findings.add(at, "weights: should be the name of a .json file")
        return None
    file, weights, problem = weights_file(network, keys, findings), None, "does not exist"
    try:
        weights = _read(file) if is_file(file) else None
    except WorldError as error:
        findings.faults += error.faults
        return None
    if weights is None or (problem := weights.describe_mismatch(network) or ""):
        findings.warn(at, f"{name} {problem}, so {keys[-1]!r} is untrained; see `teem train`")
        return None
    return weights


def _read(file: Path) -> NetworkWeights:
    data = read_json(file)
    version = data.get("format") if isinstance(data, dict) else None
    if version != FORMAT:
        problem = f"has format {version}" if isinstance(version, int) else "has no `format`"
        raise WorldError(Diagnostic(file, None, f"{problem}; this Teem reads weights of {FORMAT}"))
    try:
        return NetworkWeights.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        where = "".join(f"{each}: " for each in first["loc"])
        message = where + describe_error(first)
        raise WorldError(Diagnostic(file, None, message)) from None
