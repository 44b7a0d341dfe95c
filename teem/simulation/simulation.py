"""`Simulation`, which does from Python what a scenario does from YAML."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from typing import Any, Self

from ai.compiler.parser import BrainError
from ai.expressions.terms.dispatch import TERMS
from ai.lint.linter import check_added_scenario
from ai.scripting.handles import ScriptCall
from server.sim.realm import hash_zones
from server.sim.saves.snapshots import copy_state, state_hash
from server.sim.template.zone_template import ZoneTemplate, bake_zone, check_world
from teem.common.engine import find_world, prepare_kernels
from teem.simulation.actor import Actor, to_public
from teem.simulation.runner import ZONE, RefusedCommand, ScenarioRunner
from teem.simulation.scenarios import play_steps
from world.content.loader import with_scenario
from world.content.specs.scenarios import MAX_STEP_SECONDS, ScenarioSpec
from world.parsing.diagnostics import Diagnostic, WorldError, unknown_name
from world.parsing.findings import Findings
from world.parsing.validation import validate

World = str | os.PathLike[str]  # a folder, or the name of a shipped world
Point = tuple[float, float]

TITLE = "Simulation"
# These words read past state, so their tables exist from the start. Others are added on first use.
PRELOADED_WORDS = frozenset([*TERMS, "retrace"])


class Simulation:
    """A world that runs in simulated time, with no server, for tests.

    `setting` takes the keys of a scenario, such as `zone`, `map`, `regions` and `actors`. By
    default the simulation begins in the world's first zone. An error in the world or the setting
    raises `WorldError`.
    """

    _played: tuple[ScenarioRunner, str, int]

    def __init__(self, world: World, seed: int = 0, **setting: Any) -> None:
        self._compiler, self._setting = check_world(find_world(world)), setting
        prepare_kernels()
        self._runner = ScenarioRunner(self._bake(setting, None), seed)

    @staticmethod
    def scenarios(world: World) -> list[str]:
        """Return the titles of the world's scenarios."""
        return list(check_world(find_world(world)).world.scenarios)

    @classmethod
    def play(cls, world: World, title: str, seed: int = 0) -> Self:
        """Play a scenario and return the simulation as it ended, or raise `ExpectationError`."""
        self = cls.__new__(cls)
        self._compiler = compiler = check_world(find_world(world))
        if title not in compiler.world.scenarios:
            raise ValueError(unknown_name("scenario", title, compiler.world.scenarios))
        prepare_kernels()
        self._setting = dict(compiler.world.sources.data["scenarios"][title] or {}, steps=[])
        template = bake_zone(compiler, compiler.world.scenarios[title])
        play_steps(runner := ScenarioRunner(template, seed), title, [])
        self._played = runner, title, seed
        return self

    @cached_property
    def _runner(self) -> ScenarioRunner:
        """The runner for continuing after `play`.

        A scenario is first played with only the tables that a server would have. Continuing may
        need past state that those did not keep, in which case it is replayed with more tables.
        """
        runner, title, seed = self._played
        if (
            wider := runner.zone.template.with_capacity_for(PRELOADED_WORDS)
        ) is not runner.zone.template:
            play_steps(runner := ScenarioRunner(wider, seed), title, [])
        runner.realm.ensure_capacity_for(PRELOADED_WORDS)
        return runner

    @property
    def time(self) -> float:
        """The simulated seconds since the start."""
        return self._runner.time

    @property
    def tick(self) -> int:
        return self._runner.zone.tick

    @property
    def zone(self) -> Actor:
        """The zone itself: for its variables and facts, its groups, and actions such as `spawn`."""
        return Actor(self._runner, ZONE)

    @property
    def zones(self) -> dict[str, Actor]:
        """An actor like `zone` for each of the world's zones, by name."""
        return {name: Actor(self._runner, ZONE, name) for name in self._compiler.world.zones}

    @property
    def actors(self) -> dict[str, Actor]:
        """The named actors."""
        return {name: Actor(self._runner, name) for name in self._runner.registry.actors}

    @property
    def refusals(self) -> list[RefusedCommand]:
        """Commands that were refused or failed, with `time`, `actor`, `command` and `reason`."""
        return list(self._runner.refusals)

    @property
    def script_errors(self) -> list[str]:
        """The errors raised by scripts and rules, each as `file:line: message`."""
        return [str(diagnostic) for diagnostic in self._runner.script_faults]

    @property
    def warnings(self) -> list[str]:
        """The warnings that a server would have logged about the world's rules."""
        return [str(diagnostic) for diagnostic in self._runner.warnings]

    @property
    def state_hash(self) -> str:
        """A hash of the state of all running zones, for checking determinism."""
        zones = self._runner.realm.zones
        return hash_zones(map(copy_state, zones)) if len(zones) > 1 else state_hash(zones[0])

    def add_mob(self, name: str, mob: str, at: Point, **stats: Any) -> Actor:
        """Spawn a mob of the kind `mob` as a named actor. Keywords override its stats."""
        return self._add(name, {"mob": mob, "at": at, **stats})

    def add_player(self, name: str, at: Point | None = None, **stats: Any) -> Actor:
        """Add a player as a named actor. Keywords override its stats."""
        return self._add(name, {"player": True, "at": at, **stats})

    def find(self, name: str, mob: str, at: Point | None = None, zone: str | None = None) -> Actor:
        """Name a mob that a zone has spawned: the nearest of its kind to `at`, or the first."""
        return self._add(name, {"find": mob, "at": at, "zone": zone})

    def step(self, ticks: int = 1) -> None:
        """Advance by a number of ticks."""
        for _ in range(ticks):
            self._runner.step()

    def run(self, seconds: float) -> None:
        """Advance by a number of simulated seconds."""
        self._runner.run(_checked(seconds))

    def skip(self, to: float | str) -> None:
        """Make real time jump by some seconds, or to a time such as "2030-12-24 18:00"."""
        self._runner.realm.skip(datetime.fromisoformat(to) if isinstance(to, str) else to)

    def value(self, expression: str, *, zone: str | None = None) -> Any:
        """Evaluate an expression in the brain language. It can refer to actors by name."""
        with _as_value_error():
            where, text = self._runner.localize_expression(expression, self._known(zone))
            number, of_type = self._runner.value_in(where, text)
        value = ScriptCall(where.values, where.template.roster).decode(number, of_type)
        return to_public(self._runner, where, value)

    def expect(
        self,
        condition: str | Callable[[], object],
        *,
        within: float | None = None,
        throughout: float | None = None,
        zone: str | None = None,
    ) -> float:
        """Check a condition like a scenario's `expect` step, and return the seconds that passed.

        With `within`, the condition must become true within that many seconds. With `throughout`,
        it must stay true for that long. Raises `ExpectationError` otherwise.
        """
        __tracebackhide__ = True  # for pytest
        if within is not None and throughout is not None:
            raise ValueError("give `within` or `throughout`, not both")
        if not isinstance(condition, str) and not callable(condition):
            raise TypeError("the condition is text in the brain language, or a function")
        _checked(within or throughout or 0)
        with _as_value_error():
            return self._runner.expect(condition, within, throughout, self._known(zone))

    def _known(self, zone: str | None) -> str | None:
        keys = dict.fromkeys(
            [*self._compiler.world.zones, *(each.key for each in self._runner.realm.zones)]
        )
        if zone is not None and zone not in keys:
            raise ValueError(unknown_name("zone", zone, keys))
        return zone

    def _add(self, name: str, actor: dict[str, Any]) -> Actor:
        actors = self._setting.get("actors") or {}
        if name in actors:
            raise ValueError(f"there is already an actor {name!r}")
        setting = {**self._setting, "actors": {**actors, name: actor}}
        self._runner.continue_with(self._bake(setting, self._runner.zone.template))
        self._setting = setting
        return Actor(self._runner, name)

    def _bake(self, setting: dict[str, Any], like: ZoneTemplate | None) -> ZoneTemplate:
        """Build the zone template for a setting. Errors have no line, as it comes from no file."""
        world = self._compiler.world
        title = str(like.zone_def.settings[-1].keys[1]) if like else TITLE
        try:
            scenario = validate(
                ScenarioSpec, setting, lambda _, text: Diagnostic(world.sources.folder, None, text)
            )
            world = with_scenario(
                replace(world, findings=Findings(world.sources, [], [])), title, scenario
            )
            zone_def = world.scenarios[title]
            zone_def = replace(zone_def, words=zone_def.words | PRELOADED_WORDS)
            return bake_zone(check_added_scenario(self._compiler, world, title), zone_def, like)
        except WorldError as error:
            errors = (each for each in error.faults if not each.message.startswith("warning"))
            raise WorldError(
                *(Diagnostic(world.sources.folder, None, each.message) for each in errors)
            ) from None


def _checked(seconds: float) -> float:
    if not 0 <= seconds <= MAX_STEP_SECONDS:
        raise ValueError(f"a time is from 0 to {MAX_STEP_SECONDS:,} seconds, not {seconds!r}")
    return seconds


@contextmanager
def _as_value_error() -> Iterator[None]:
    try:
        yield
    except BrainError as error:
        raise ValueError(str(error)) from None
