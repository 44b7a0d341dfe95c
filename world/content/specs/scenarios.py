"""YAML models of scenarios, which are a world's automated tests. `teem test` plays them."""

from typing import Annotated, Self

from pydantic import Field, NaiveDatetime, model_validator

from world.content.specs.creatures import MobSpec, PlayerSpec
from world.content.specs.migrations import MAX_MIGRATIONS
from world.content.specs.movement import FarMobsSpec
from world.content.specs.variables import Scalar
from world.content.specs.zones import RouteNames, ZoneContentSpec
from world.core.values import MAX_AMOUNT
from world.maps import MapSpec
from world.parsing.schema import (
    Actions,
    Count,
    Expression,
    Integer,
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
MAX_SAVED_NAMES = 256
MAX_STEP_SECONDS = 86_400

Span = Annotated[Number, Field(ge=0, le=MAX_STEP_SECONDS)]
SavedNames = Annotated[OneOrMore[Name], Field(max_length=MAX_SAVED_NAMES)]


class SavedActorSpec(Spec):
    """A character as an earlier version of the world saved it. It has only what is listed here."""

    migration: Annotated[Integer, Field(ge=0, le=MAX_MIGRATIONS)] = 0
    """The last migration that it has had."""
    vars: Annotated[dict[Name, Scalar], Field(max_length=MAX_SAVED_NAMES)] = {}
    """The values of its variables and stats. Here, and in the other keys, a name may be one that
    the world has renamed or removed.
    """
    items: Annotated[dict[Name, Count], Field(max_length=MAX_SAVED_NAMES)] = {}
    """The items that it holds."""
    wears: SavedNames = []
    """The equipment that it wears, besides those."""
    abilities: SavedNames = []
    """The abilities that it has learnt."""
    facts: SavedNames = []
    """The facts that it knows."""


class ActorSpec(MobSpec):
    """An entity in a scenario. It may also have a mob's or a player's keys, to override its
    kind's.
    """

    placeholder = {"player": True}

    mob: Name | None = None
    """Makes the actor a new mob of this kind."""
    player: bool = False
    """Makes the actor a player."""
    class_: Name | None = Field(default=None, alias="class")
    """A player's class. The default is the world's first."""
    lag: Annotated[Number, Field(ge=0, le=10)] = 0
    """The seconds by which a player sees others late, which its
    [aimed shots](../topics/combat.md#lag-compensation) are compensated for.
    """
    guest: bool = False
    """Makes a player a guest. By default, it has an account."""
    saved: SavedActorSpec | None = None
    """Makes a player a [returning character](../how-to/patch-a-live-world.md#test-a-patch), to test
    renames and migrations.
    """
    find: Name | None = None
    """Makes the actor a mob or squad of this kind that the zone has already spawned: the nearest to
    `at`, or else the first.
    """
    at: Point | None = None
    """The actor's starting position. For a player, the default is the zone's `entry`."""
    zone: Name | None = None
    """The zone in which the actor starts. The default is the scenario's zone."""
    route: RouteNames = []
    """The route that a mob follows in `patrol()`."""
    facing: Point | None = None
    """A point that a mob faces at the start."""
    view: Reach = 40
    respawn: Seconds = 5
    bind_items: bool = False

    @model_validator(mode="after")
    def _has_one_type(self) -> Self:
        if [bool(self.mob), self.player, bool(self.find)].count(True) != 1:
            raise ValueError("an actor has one of `mob: KIND`, `player: true` or `find: KIND`")
        if self.mob and self.at is None:
            raise ValueError("a new mob needs `at: [x, y]`")
        description = "a player" if self.player else "a mob" if self.mob else "one that is found"
        stats = PlayerSpec.model_fields if self.player else MobSpec.model_fields
        allowed = {"mob", "player", "find", "at", "zone", *(() if self.find else stats)} - {
            "extends",
            "was",
        }
        if wrong := sorted(
            self.model_fields_set
            - allowed
            - ({"route", "respawn", "facing"} if self.mob else set())
            - ({"class_", "lag", "guest", "saved"} if self.player else set())
        ):
            raise ValueError(
                f"{description} cannot have {', '.join(wrong).replace('class_', 'class')}"
            )
        return self


class StepSpec(Spec):
    placeholder = {"wait": 0}

    expect: Expression | None = None
    """A condition that must be true now."""
    within: Span | None = None
    """With `expect`, the condition must become true within this many seconds. The step ends as soon
    as it does.
    """
    throughout: Span | None = None
    """With `expect`, the condition must be true now, and after every tick for this many seconds."""
    as_: Annotated[OneOrMore[Name], Field(max_length=MAX_ACTORS)] = Field(default=[], alias="as")
    """With `do`, the actor that performs the actions, or a list of actors that all do. The default
    is the zone itself.
    """
    do: Actions | None = None
    """Actions, which are given as commands. The step takes one tick, and does not wait for them to
    finish.
    """
    wait: Span | None = None
    """Seconds to let pass."""
    skip: Annotated[Number, Field(ge=0, le=MAX_AMOUNT)] | None = None
    """Seconds by which [real time](../topics/real-time.md#in-scenarios) jumps ahead. The step takes
    one tick.
    """
    skip_to: NaiveDatetime | None = None
    """A date and time for real time to jump to, such as `2030-12-24 18:00`."""
    explain: Name | None = None
    """An actor whose explanation is printed."""
    zone: Name | None = None
    """The zone in which the step is tested or performed. The default is the zone of the first actor
    that the step names, or else the scenario's zone.
    """

    @model_validator(mode="after")
    def _has_one_type(self) -> Self:
        if len(self.model_fields_set & {"expect", "do", "wait", "explain", "skip", "skip_to"}) != 1:
            raise ValueError(
                "each step has one of expect, do, wait, explain, skip or skip_to; "
                "start each with a dash"
            )
        timing = self.model_fields_set & {"within", "throughout"}
        if len(timing) > (self.expect is not None):
            raise ValueError("only `expect` has `within` or `throughout`, and not both")
        if self.as_ and self.do is None:
            raise ValueError("`as` goes with `do`")
        if self.zone and (self.as_ or self.wait is not None):
            raise ValueError("a step with `zone` cannot have `as` or `wait`")
        return self


class ScenarioSpec(ZoneContentSpec):
    map: MapSpec | None = None
    """The scenario's own map. Nothing is on it except what the scenario adds."""
    zone: Name | None = None
    """In place of `map`, the zone to play in, with everything in it. The default is the first zone.
    Its portals lead to the other zones.
    """
    far_mobs: FarMobsSpec | None = None
    """Overrides the zone's `far_mobs`."""
    starts_at: NaiveDatetime | None = None
    """The date and time at the start, in the world's time zone. The default is noon on Monday 7
    January 2030.
    """
    actors: Annotated[dict[Name, ActorSpec], Field(max_length=MAX_ACTORS)] = {}
    """The mobs and players that the steps refer to, by name."""
    steps: Annotated[list[StepSpec], Field(max_length=MAX_STEPS)] = []
    """The steps, which are played in order until one fails."""
    fitness: Expression | None = None
    """A number that `teem evolve` maximises. It is evaluated when the steps end or one fails."""

    @model_validator(mode="after")
    def _map_or_zone(self) -> Self:
        if self.map and self.zone:
            raise ValueError("a scenario has a `map` or names a `zone`, not both")
        return self
