"""Writes the winning genome as a brain file that a world can include."""

import io
import os
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from teem.common.atomic_write import write_atomically
from teem.tools.evolve.fitness import apply_genome
from teem.tools.evolve.genomes import Genome, Species
from world.content.loader import World
from world.content.resolved.network_weights import NetworkWeights, weights_file

BRAIN_FILE = "brain.yaml"
_OPTIONAL = "params", "networks", "evolve", "rules", "states"


def write_winner(folder: Path, world: World, species: Species, genome: Genome, remark: str) -> Path:
    """Write the brain and return its path. It extends the original unless its rules evolved."""
    name = species.name
    if genome["behaviour"] is None:
        brain: dict[str, Any] = {"extends": name, "params": genome["params"], "networks": {}}
    else:
        brain = apply_genome(species.written, genome) | {"evolve": {}, "networks": {}}
    for number, (network, (declared, keys)) in enumerate(species.networks.items(), 1):
        file = weights_file(declared, keys, world.findings)
        if network in genome["weights"]:
            file = folder / f"weights-{number}.json"
            write_atomically(
                file, NetworkWeights.model_validate(genome["weights"][network]).as_text().encode()
            )
        if network in genome["weights"] or genome["behaviour"] is not None:
            written = species.written["networks"][network]
            brain["networks"][network] = written | {"weights": os.path.relpath(file, folder)}
    yaml, text = YAML(pure=True), io.StringIO()
    yaml.indent(sequence=4, offset=2)
    yaml.width = 200
    yaml.dump({"brains": {f"{name}_evolved": _plain(brain)}}, text)
    write_atomically(
        folder / BRAIN_FILE, f"# {' '.join(remark.split())}\n{text.getvalue()}".encode()
    )
    return folder / BRAIN_FILE


def _plain(value: Any, key: str = "") -> Any:
    """Tidy a value as a person would write it: no empty keys, and no list of one event."""
    if isinstance(value, dict):
        kept = {k: v for k, v in value.items() if v not in ([], {}) or k not in _OPTIONAL}
        return {name: _plain(each, name) for name, each in kept.items()}
    if isinstance(value, list | tuple):
        return value[0] if key == "event" and len(value) == 1 else [*map(_plain, value)]
    return int(value) if isinstance(value, float) and value.is_integer() else value
