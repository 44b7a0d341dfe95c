"""YAML models of steering, attractors, patrol routes and AI level of detail."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from world.content.specs.formulas import Formula
from world.parsing.schema import (
    Actions,
    Distance,
    Length,
    Name,
    Number,
    OneOrMore,
    Point,
    Reach,
    Seconds,
    Spec,
)

MAX_ATTRACTORS = 256
MAX_ROUTE_POINTS = 10_000
MAX_ROUTES_OF_A_SPAWN = 64
STEERING_WEIGHTS = "separation", "alignment", "cohesion", "obstacles"


class SteeringSpec(Spec):
    """Each of the four weights is a number, or an expression that is evaluated as the mob
    steers.
    """

    separation: Formula = 1
    """The weight of steering away from any body that is nearer than `spacing`."""
    alignment: Formula = 1
    """In `flock`, the weight of steering the way that its allies are going."""
    cohesion: Formula = 1
    """In `flock`, the weight of steering towards the centre of its allies."""
    obstacles: Formula = 1
    """The weight of steering away from a wall or hazard ahead. Even with 0, the mob never enters
    one.
    """
    neighbours: Annotated[Number, Field(gt=0, le=50)] = 6
    """The mob reacts to the 7 nearest bodies within this distance."""
    spacing: Annotated[Number, Field(gt=0, le=50)] = 1
    """The gap that the mob tries to keep between its edge and other bodies' edges."""
    agility: Annotated[Number, Field(gt=0, le=100)] = 3
    """Maximum acceleration. In one second, the mob can gain or lose this many times its full
    speed.
    """
    tolerance: Annotated[Number, Field(ge=0, le=10)] = 0.25
    """How far the mob may be off course before it changes its leg (its current straight walk).
    Until then, clients are sent no update.
    """


class AttractorSpec(Spec):
    placeholder = {"at": [0, 0], "radius": 1}

    at: Point
    """The centre, which may be inside an obstacle."""
    radius: Length
    """The force fades to nothing at this distance from the centre."""
    strength: Annotated[Number, Field(ge=0, le=100)] = 1
    """The force at the centre. A strength of 1 equals the mob's own urge to move."""
    for_: Annotated[OneOrMore[Name], Field(max_length=256)] = Field(default=[], alias="for")
    """The kinds of mob or the factions that are affected. By default, all mobs are."""


class PatrolStopSpec(Spec):
    """A waypoint of a patrol route. A bare `[x, y]` is short for `{at: ...}`."""

    published_as = "Stop"
    placeholder = {"at": [0, 0]}

    at: Point
    """The waypoint's position."""
    face: Point | None = None
    """A point that the mob turns to face when it arrives."""
    do: Actions | None = None
    """The actions that the mob performs there before it walks on."""
    pause: Seconds = 0
    """Seconds that the mob stands there after turning and acting."""

    @model_validator(mode="before")
    @classmethod
    def _from_point(cls, data: Any) -> Any:
        return data if isinstance(data, dict | PatrolStopSpec) else {"at": data}

    @property
    def subtask(self) -> str:
        """The stop's `face`, `do` and `pause`, combined as the text of one list of actions."""
        before = ["face(point({:f}, {:f}))".format(*self.face)] if self.face else []
        after = [f"wait({self.pause:f})"] if self.pause else []
        return "\n".join([*before, *filter(None, [self.do and self.do.strip()]), *after])


class PatrolSpec(Spec):
    """A patrol route. A bare list of waypoints is short for `{points: ...}`."""

    placeholder = {"points": [[0, 0]]}

    points: Annotated[list[PatrolStopSpec], Field(min_length=1, max_length=MAX_ROUTE_POINTS)]
    """The route's [waypoints](#waypoint)."""
    order: Literal["loop", "back_and_forth", "random"] = "loop"
    """The order in which the waypoints are visited. With `random`, the next is any waypoint but the
    current one.
    """

    @model_validator(mode="before")
    @classmethod
    def _from_points(cls, data: Any) -> Any:
        return {"points": data} if isinstance(data, list) else data


class FarMobsSpec(Spec):
    placeholder = {"sleep": True}

    beyond: Distance = 80
    """A mob counts as far when it is this far from every player and is not in a fight."""
    think_every: Annotated[Reach, Field(gt=0)] | None = None
    """A far mob thinks at most once in this many seconds, and carries on with its tasks."""
    sleep: bool = False
    """In place of `think_every`, makes a far mob stand still, with its tasks and timers paused."""

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if self.sleep == (self.think_every is not None):
            raise ValueError("needs `think_every` or `sleep: true`, and not both")
        return self
