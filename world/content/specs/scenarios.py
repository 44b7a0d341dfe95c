"""Scenarios, as a world's files give them. `teem.scenarios` plays them."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from world.content.specs.creatures import MobSpec, PlayerSpec
from world.content.specs.movement import FarMobsSpec
from world.content.specs.zones import RouteNames, ZoneContentSpec
from world.maps import MapSpec
from world.parsing.schema import (
    Actions,
    Expression,
    Name,
    Number,
    OneOrMore,
    Point,
    Reach,
    Seconds,
    Spec,
)

MAX_ACTORS = 256
MAX_STEPS = 1000
MAX_STEP_SECONDS = 86_400

Span = Annotated[Number, Field(ge=0, le=MAX_STEP_SECONDS)]


class ActorSpec(MobSpec):
    """Its other keys are stats, which replace those of its kind."""

    placeholder = {"player": True}

    mob: Name | None = None
    """It is a new mob of this kind."""
    player: bool = False
    """It is a player."""
    find: Name | None = None
    """It is a mob or a squad of this kind that the zone has spawned: the nearest to `at`, or the
    first."""
    at: Point | None = None
    """Where it starts. A player's default is the entry."""
    zone: Name | None = None
    """The zone in which it starts. By default, the scenario's."""
    route: RouteNames = []
    """A mob's route, for `patrol()`."""
    facing: Point | None = None
    """A point that a mob faces at first."""
    view: Reach = 40
    respawn: Seconds = 5
    bind_items: bool = False

    @model_validator(mode="after")
    def _of_one_sort(self) -> Self:
        if [bool(self.mob), self.player, bool(self.find)].count(True) != 1:
            raise ValueError("an actor has one of `mob: KIND`, `player: true` or `find: KIND`")
        if self.mob and self.at is None:
            raise ValueError("a new mob needs `at: [x, y]`")
        sort = "a player" if self.player else "a mob" if self.mob else "one that is found"
        stats = PlayerSpec.model_fields if self.player else MobSpec.model_fields
        allowed = {"mob", "player", "find", "at", "zone", *(() if self.find else stats)} - {
            "extends"
        }
        if wrong := sorted(
            self.model_fields_set
            - allowed
            - ({"route", "respawn", "facing"} if self.mob else set())
        ):
            raise ValueError(f"{sort} cannot have {', '.join(wrong)}")
        return self


class StepSpec(Spec):
    placeholder = {"wait": 0}

    expect: Expression | None = None
    """A condition, which must hold now."""
    within: Span | None = None
    """With `expect`: it must come to hold within this many seconds. Play stops when it does."""
    throughout: Span | None = None
    """With `expect`: it must hold now, and after each tick of this many seconds."""
    as_: Annotated[OneOrMore[Name], Field(max_length=MAX_ACTORS)] = Field(default=[], alias="as")
    """With `do`: the actor, or several at once. By default, the zone itself."""
    do: Actions | None = None
    """Actions, given as commands. The step takes one tick, and does not wait for them to end."""
    wait: Span | None = None
    """Seconds to let pass."""
    explain: Name | None = None
    """An actor whose explanation is printed."""
    zone: Name | None = None
    """The zone that is asked, or that acts. By default, that of the first actor named, or else the
    scenario's."""

    @model_validator(mode="after")
    def _of_one_sort(self) -> Self:
        if len(self.model_fields_set & {"expect", "do", "wait", "explain"}) != 1:
            raise ValueError("each has one of expect, do, wait or explain; start each with a dash")
        timing = self.model_fields_set & {"within", "throughout"}
        if len(timing) > (self.expect is not None):
            raise ValueError("only `expect` has `within` or `throughout`, and not both")
        if self.as_ and self.do is None:
            raise ValueError("`as` goes with `do`")
        if self.zone and (self.as_ or self.wait is not None):
            raise ValueError("`zone` goes with neither `as` nor `wait`")
        return self


class ScenarioSpec(ZoneContentSpec):
    map: MapSpec | None = None
    """A map of its own, with nothing on it but what the scenario gives."""
    zone: Name | None = None
    """In place of `map`: a zone, with all that is in it. By default, the first. Portals lead on
    to the others."""
    far_mobs: FarMobsSpec | None = None
    """In place of the zone's."""
    actors: Annotated[dict[Name, ActorSpec], Field(max_length=MAX_ACTORS)] = {}
    """The mobs and players that its steps speak of, by name."""
    steps: Annotated[list[StepSpec], Field(max_length=MAX_STEPS)] = []
    """Played in order, up to the first that fails."""
    fitness: Expression | None = None
    """A number that `teem evolve` raises, worked out when the steps end or one fails."""

    @model_validator(mode="after")
    def _map_or_zone(self) -> Self:
        if self.map and self.zone:
            raise ValueError("a scenario has a `map` or names a `zone`, not both")
        return self
