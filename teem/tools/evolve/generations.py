"""Breeds generations by tournament selection with elitism.

Each generation is scored on its own seeds, so no brain can overfit a few. All randomness comes from
the run's seed and the generation's number, so a resumed run ends as an uninterrupted one would.
"""

import copy
import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from random import Random
from statistics import fmean

from pydantic import TypeAdapter, ValidationError

from teem.common.atomic_write import write_atomically
from teem.tools.evolve.fitness import Scores, Trial
from teem.tools.evolve.genomes import Genome, Species
from teem.tools.evolve.rule_mutation import FIRST_STATE, list_rules, list_states, remove_state
from world.parsing.diagnostics import Diagnostic, WorldError

FORMAT = 1
ELITE = 2
TOURNAMENT = 3
ATTEMPTS = 6  # to fill a generation with brains that pass the checker
FINALISTS = 4
FINAL_ROUNDS = 4  # finalists are scored on this many generations' worth of seeds
FIRST_UNSEEN_SEED = 1_000_000_000  # the first seed that no training uses

EvaluateTrials = Callable[[Iterable[Trial]], Iterator[Scores]]


@dataclass
class EvolutionRun:
    key: str  # a hash of the world's files and the options
    population: list[Genome] = field(default_factory=list)  # the latest generation, best first
    history: list[dict[str, float]] = field(default_factory=list)  # best, mean and original
    rejected: int = 0
    format: int = FORMAT

    def save(self, file: Path) -> None:
        write_atomically(file, json.dumps(asdict(self)).encode())


def load_run(file: Path, key: str) -> EvolutionRun:
    """Load a saved run, or start one if there is no file. Raises `WorldError`."""
    if not file.exists():
        return EvolutionRun(key)
    try:
        run = TypeAdapter(EvolutionRun).validate_json(file.read_bytes())
        problem = "is of a run with other files or options" if run.key != key else ""
        problem = f"has format {run.format}, and not {FORMAT}" if run.format != FORMAT else problem
    except ValidationError:
        problem = "is damaged"
    if problem:
        raise WorldError(Diagnostic(file, None, f"{problem}; give --afresh, or another --out"))
    return run


@dataclass
class Breeder:
    species: Species
    evaluate: EvaluateTrials
    size: int
    seeds: int  # for each generation
    seed: int

    def advance(self, run: EvolutionRun) -> None:
        """Breed and score one generation."""
        number, original = len(run.history), self.species.original
        random = Random(f"{self.seed} {number}")
        seeds = range(number * self.seeds, (number + 1) * self.seeds)
        scored: list[tuple[float, Genome]] = []
        (baseline,) = self.evaluate([(original, seeds)])
        for attempt in range(ATTEMPTS):
            batch = [] if attempt else (run.population or [original])[:ELITE]
            batch += [self._breed(run, random) for _ in range(self.size - len(scored) - len(batch))]
            passed = self._score_all(batch, seeds)
            scored, run.rejected = scored + passed, run.rejected + len(batch) - len(passed)
        if baseline is None or not scored:
            raise ValueError(f"on one of the seeds from {seeds[0]} to {seeds[-1]}")
        scored.sort(key=_rank)
        run.population = [genome for _, genome in scored]
        mean = fmean(score for score, _ in scored)
        run.history.append({"best": scored[0][0], "mean": mean, "original": fmean(baseline)})

    def winner(self, run: EvolutionRun) -> Genome:
        """Pick the best of the finalists and the original on new seeds, and prune useless rules."""
        first = len(run.history) * self.seeds
        seeds = range(first, first + FINAL_ROUNDS * self.seeds)
        finalists = self._score_all([self.species.original, *run.population[:FINALISTS]], seeds)
        score, best = min(finalists, key=_rank, default=(0.0, run.population[0]))
        while leaner := [
            each for each in self._score_all(_pruned_variants(best), seeds) if each[0] >= score
        ]:
            score, best = min(leaner, key=_rank)
        return best

    def _breed(self, run: EvolutionRun, random: Random) -> Genome:
        if not run.population:
            return self.species.founder(random)
        mother, father = (
            run.population[min(random.choices(range(len(run.population)), k=TOURNAMENT))]
            for _ in range(2)
        )
        return self.species.child(mother, father, random)

    def _score_all(self, genomes: list[Genome], seeds: range) -> list[tuple[float, Genome]]:
        """Return (mean score, genome) for each genome that is not rejected."""
        scores = self.evaluate((each, seeds) for each in genomes)
        return [(fmean(s), genome) for s, genome in zip(scores, genomes, strict=True) if s]


def _rank(scored: tuple[float, Genome]) -> tuple[float, int]:
    """The sort key: the highest score first, and among equals the shortest behaviour."""
    return -scored[0], len(json.dumps(scored[1]["behaviour"]))


def _pruned_variants(genome: Genome) -> list[Genome]:
    """Return the variants of a genome that each lack one rule or one state."""
    found, whole = list[Genome](), genome["behaviour"] or {}
    for number in range(len(list_rules(whole))):
        found.append(copy.deepcopy(genome))
        rules, index = list_rules(found[-1]["behaviour"] or {})[number]
        del rules[index]
    if list(whole.get("states", {})) == [FIRST_STATE]:
        rules = [*whole.get("rules", []), *whole["states"][FIRST_STATE].get("rules", [])]
        found.append({**genome, "behaviour": {"rules": rules}})
    for parent, state in list_states(whole):
        for name in list(state.get("states", {}))[1:]:
            found.append(copy.deepcopy(genome))
            behaviour = found[-1]["behaviour"] or {}
            remove_state(behaviour, dict(list_states(behaviour))[parent]["states"], name)
    return found
