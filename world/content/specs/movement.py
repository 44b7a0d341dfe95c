"""How mobs steer, what draws them, and where they patrol, as a world's files give it."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from world.content.specs.abilities import Formula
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
    """Each of the four weights is a number, or an expression that is worked out as it steers."""

    separation: Formula = 1
    """Away from any body that is nearer than `spacing`."""
    alignment: Formula = 1
    """In `flock`: the way that its allies go."""
    cohesion: Formula = 1
    """In `flock`: towards their middle."""
    obstacles: Formula = 1
    """Away from a wall or hazard ahead. Even with 0, it never enters one."""
    neighbours: Annotated[Number, Field(gt=0, le=50)] = 6
    """It heeds the 7 nearest bodies within this distance."""
    spacing: Annotated[Number, Field(gt=0, le=50)] = 1
    """The gap between edges that it likes to keep."""
    agility: Annotated[Number, Field(gt=0, le=100)] = 3
    """It can gain or shed this many times its full speed in a second."""
    tolerance: Annotated[Number, Field(ge=0, le=10)] = 0.25
    """It keeps to its leg, and clients are told nothing, until it is this far off course."""


class AttractorSpec(Spec):
    placeholder = {"at": [0, 0], "radius": 1}

    at: Point
    """Its centre, which may be inside an obstacle."""
    radius: Length
    """Its pull fades to nothing at this distance."""
    strength: Annotated[Number, Field(ge=0, le=100)] = 1
    """At the centre. 1 is as strong as a mob's own wish."""
    for_: Annotated[OneOrMore[Name], Field(max_length=256)] = Field(default=[], alias="for")
    """The kinds of mob or the factions that feel it. By default, all."""


class PatrolStopSpec(Spec):
    """A bare `[x, y]` is short for `{at: ...}`."""

    published_as = "Stop"
    placeholder = {"at": [0, 0]}

    at: Point
    """The waypoint."""
    face: Point | None = None
    """A point to turn to, on arriving."""
    do: Actions | None = None
    """Actions for the mob to do there, before it walks on."""
    pause: Seconds = 0
    """How long it stands there after those."""

    @model_validator(mode="before")
    @classmethod
    def _from_point(cls, data: Any) -> Any:
        return data if isinstance(data, dict | PatrolStopSpec) else {"at": data}

    @property
    def subtask(self) -> str:
        """All that is done there, as actions."""
        before = ["face(point({:f}, {:f}))".format(*self.face)] if self.face else []
        after = [f"wait({self.pause:f})"] if self.pause else []
        return "\n".join([*before, *filter(None, [self.do and self.do.strip()]), *after])


class PatrolSpec(Spec):
    """A bare list of waypoints is short for `{points: ...}`."""

    placeholder = {"points": [[0, 0]]}

    points: Annotated[list[PatrolStopSpec], Field(min_length=1, max_length=MAX_ROUTE_POINTS)]
    """Its [waypoints](#waypoint)."""
    order: Literal["loop", "back_and_forth", "random"] = "loop"
    """Which comes next. With `random`, it is any other."""

    @model_validator(mode="before")
    @classmethod
    def _from_points(cls, data: Any) -> Any:
        return {"points": data} if isinstance(data, list) else data


class FarMobsSpec(Spec):
    placeholder = {"sleep": True}

    beyond: Distance = 80
    """A mob this far from every player, and in no fight, is far."""
    think_every: Annotated[Reach, Field(gt=0)] | None = None
    """It thinks at most once in this many seconds, and goes on with its tasks."""
    sleep: bool = False
    """In place of that: it stands still, and its tasks and timers wait."""

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if self.sleep == (self.think_every is not None):
            raise ValueError("needs `think_every` or `sleep: true`, and not both")
        return self
