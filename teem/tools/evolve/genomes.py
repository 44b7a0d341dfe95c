"""The genome, which is the evolving part of a brain as plain data; its crossover and mutation."""

import copy
import math
from itertools import pairwise
from random import Random
from typing import Any

from typing_extensions import TypedDict  # before Python 3.12, pydantic takes no other

from teem.tools.evolve.rule_mutation import RuleMutator, cross_rules
from world.content.loader import World
from world.content.resolved.network_weights import FORMAT, LayerWeights, NetworkWeights
from world.content.specs.evolution import GeneSpec
from world.content.specs.reasoning import NetworkSpec

SPREAD = 0.15  # the standard deviation of a parameter's mutation, as a share of its range
WEIGHT_SPREAD = 0.4
WEIGHT_RATE = 0.15  # the share of weights that a mutation moves
RULE_MUTATION_RATE = 0.6


class Genome(TypedDict):
    params: dict[str, Any]
    weights: dict[str, dict[str, Any]]  # by network, as in its file
    behaviour: dict[str, Any] | None  # the brain's `rules` and `states`, if they evolve


class Species:
    def __init__(self, world: World, name: str, with_rules: bool) -> None:
        brain, self.name = world.spec.brains[name], name
        self.written: dict[str, Any] = brain.model_dump(by_alias=True, exclude_unset=True)
        whole, self._genes = world.brains[name], brain.evolve.params
        self.networks = {n: whole.networks[n] for n in (*brain.networks, *brain.evolve.networks)}
        self.written["networks"] = {  # so an inherited one evolves for this brain alone
            each: network.model_dump(exclude_unset=True)
            for each, (network, _) in self.networks.items()
        }
        made = {
            each: world.weights.get(whole.networks[each].keys) for each in brain.evolve.networks
        }
        behaviour = {key: each for key, each in self.written.items() if key in ("rules", "states")}
        self.original = Genome(
            params={each: world.brains[name].params[each] for each in self._genes},
            weights={each: weights.model_dump() for each, weights in made.items() if weights},
            behaviour=behaviour if with_rules else None,
        )
        self._evolving = list(made)
        self._rule_mutator = RuleMutator(behaviour, brain.evolve)

    @property
    def can_change(self) -> bool:
        return bool(self._genes or self._evolving or self.original["behaviour"] is not None)

    def founder(self, random: Random) -> Genome:
        """Return a first-generation genome: the original with random parameters, then mutated."""
        genome = copy.deepcopy(self.original)
        for name, gene in self._genes.items():
            genome["params"][name] = _random_value(gene, random)
        self._mutate(genome, random)
        return genome

    def child(self, mother: Genome, father: Genome, random: Random) -> Genome:
        genome, other = copy.deepcopy(mother), copy.deepcopy(father)
        for name in self._genes:
            genome["params"][name] = random.choice((mother, father))["params"][name]
        for name in (each for each in genome["weights"] if each in other["weights"]):
            _cross_units(genome["weights"][name], other["weights"][name], random)
        if genome["behaviour"] is not None and other["behaviour"] and random.random() < 0.5:
            cross_rules(genome["behaviour"], other["behaviour"], random)
        self._mutate(genome, random)
        return genome

    def _mutate(self, genome: Genome, random: Random) -> None:
        for name, gene in self._genes.items():
            if random.random() < max(1 / len(self._genes), 0.25):
                genome["params"][name] = _mutated_value(gene, genome["params"][name], random)
        for name in self._evolving:
            if name not in genome["weights"]:
                genome["weights"][name] = _random_weights(self.networks[name].value, random)
            for layer in genome["weights"][name]["layers"]:
                for numbers in (*layer["weights"], layer["biases"]):
                    numbers[:] = [_mutated_weights(each, random) for each in numbers]
        while genome["behaviour"] is not None and random.random() < RULE_MUTATION_RATE:
            self._rule_mutator.mutate(genome["behaviour"], random)


def _random_value(gene: GeneSpec, random: Random) -> Any:
    if gene.min is None or gene.max is None:
        return random.choice(gene.one_of)
    return _rounded_value(gene, random.uniform(gene.min, gene.max))


def _mutated_value(gene: GeneSpec, value: Any, random: Random) -> Any:
    if gene.min is None or gene.max is None:
        return random.choice(gene.one_of)
    return _rounded_value(
        gene, random.gauss(value, max(SPREAD * (gene.max - gene.min), 0.7 * gene.whole))
    )


def _rounded_value(gene: GeneSpec, value: float) -> float:
    """Clamp a value and round it to about a thousandth of its range, so that it is readable."""
    assert gene.min is not None and gene.max is not None
    digits = 0 if gene.whole else 2 - math.floor(math.log10(gene.max - gene.min))
    value = min(max(round(value, digits), gene.min), gene.max)
    return int(value) if value == int(value) else value


def _mutated_weights(weight: float, random: Random) -> float:
    return (
        round(random.gauss(weight, WEIGHT_SPREAD), 5) if random.random() < WEIGHT_RATE else weight
    )


def _random_weights(network: NetworkSpec, random: Random) -> dict[str, Any]:
    widths = [len(network.senses), *network.hidden, len(network.choices)]
    layers = [
        LayerWeights(
            weights=[
                [round(random.gauss(0, math.sqrt(2 / inputs)), 5) for _ in range(inputs)]
                for _ in range(units)
            ],
            biases=[0] * units,
        )
        for inputs, units in pairwise(widths)
    ]
    return NetworkWeights(
        format=FORMAT,
        senses=list(network.senses),
        choices=list(network.choices),
        shift=[0] * widths[0],
        scale=[1] * widths[0],
        missing=[2] * widths[0],  # outside the range that senses should keep to
        layers=layers,
    ).model_dump()


def _cross_units(own: dict[str, Any], other: dict[str, Any], random: Random) -> None:
    """Cross two networks by whole units, since a unit's weights only make sense together."""
    for layer, theirs in zip(own["layers"], other["layers"], strict=True):
        for unit in range(len(layer["biases"])):
            if random.random() < 0.25:
                for key in ("weights", "biases"):
                    layer[key][unit] = theirs[key][unit]
