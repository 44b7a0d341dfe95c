"""Players and mobs, as a world's files give them."""

import math
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainSerializer,
    PlainValidator,
    model_validator,
)

from world.content.powers import Armour
from world.schema import (
    Amount,
    Count,
    Length,
    Model,
    Name,
    Number,
    OneOrMore,
    Period,
    Reach,
    Seconds,
)
from world.values import MAX_AMOUNT, MAX_NUMBER, MAX_STACKS, Type

MAX_ABILITIES = 16  # of one kind of body
MAX_VARIABLES = 64  # of one kind of body, with its brain's
MAX_PARAMETERS = 64


def _still_or_moving(speed: float) -> float:
    if 0 < speed < 0.001:  # which is what clients can be told
        raise ValueError("should be 0, or at least 0.001")
    return speed


def _scalar(value: Any) -> Any:
    if not isinstance(value, bool | int | float | str):
        raise ValueError("should be a number, true, false or text")
    if not isinstance(value, str) and not (abs(value) <= MAX_NUMBER and math.isfinite(value)):
        raise ValueError(f"should be within ±{MAX_NUMBER:g}")
    return value


def _bare_default(value: Any) -> Any:
    return value if isinstance(value, dict | Variable) else {"default": value}


Scalar = Annotated[
    bool | float | str,
    PlainValidator(_scalar, json_schema_input_type=bool | float | str),
    PlainSerializer(lambda value: value),
]


class Variable(Model):
    stand_in = {"default": 0}

    default: Scalar | None = None
    """A number, `true`, `false`, text, or `nobody` for an entity. It may stand alone: `age: 0`."""
    type: Literal["number", "truth", "text", "entity", "place"] | None = None
    """Needed only where there is no default to tell it by."""
    keep: bool = False
    """Whether it outlasts a reset."""

    @model_validator(mode="after")
    def _of_one_type(self) -> Self:
        if self.default is None and self.type is None:
            raise ValueError("needs a default, such as 0, false or nobody")
        if self.type is None and str(self.default).lower() in ("yes", "no", "on", "off"):
            raise ValueError(f"write true or false; if {self.default!r} is text, give `type: text`")
        if self.default is not None and self.type not in (None, self._type_of_default()):
            raise ValueError(f"the default {self.default!r} does not fit the type {self.type}")
        return self

    @property
    def value_type(self) -> Type:
        return Type[(self.type or self._type_of_default()).upper()]

    def _type_of_default(self) -> str:
        if self.default == "nobody":
            return self.type if self.type in ("text", "place") else "entity"
        return {bool: "truth", str: "text"}.get(type(self.default), "number")


_Declared = Annotated[
    Variable, BeforeValidator(_bare_default, json_schema_input_type=Variable | bool | float | str)
]
Variables = Annotated[dict[Name, _Declared], Field(max_length=MAX_VARIABLES)]
Parameters = Annotated[dict[Name, Scalar | None], Field(max_length=MAX_PARAMETERS)]


class Creature(Model):
    health: Annotated[Number, Field(gt=0, le=MAX_AMOUNT)] = 100
    """At the start, and at most."""
    regen: Amount = 0
    """Health a second, from 5 s after the last blow dealt or taken."""
    speed: Annotated[Reach, AfterValidator(_still_or_moving)] = 4
    """Units a second, from 0.001. With 0 it stays where it is, and can still fight."""
    radius: Annotated[Number, Field(ge=0, le=100)] = 0.4
    """Its body keeps this far from walls. Each different radius costs one graph at start."""
    armour: Armour = {}
    """The share of damage that it stops: `0.3`, or by type, as in `{all: 0.3, fire: -0.5}`."""
    faction: Name | None = None
    """Members cannot hurt each other, unless the faction is among their `enemies`."""
    enemies: OneOrMore[Name] = []
    """The factions that it notices. Anyone of another faction can be attacked, enemy or not."""
    abilities: Annotated[OneOrMore[Name], Field(max_length=MAX_ABILITIES)] = []
    """An attack closes to the range of the first, and uses the first that is ready and in range."""
    items: Annotated[dict[Name, Count], Field(max_length=MAX_STACKS)] = {}
    """What it starts with, as `{melon: 2}`."""
    patience: Seconds = 3
    """How long it keeps up an attack on one whom it cannot get within range of."""
    vars: Variables = {}
    """Its variables, by name. A mob has its brain's too, and may give those other defaults."""


class Player(Creature):
    faction: Name | None = "players"
    """As for a mob."""
    view: Reach = 40
    """How far its client is told about things. Walls do not hide them."""
    respawn: Seconds = 5
    """How long it lies dead. It revives at the entry with full health, and keeps its items."""


class Mob(Creature):
    extends: Name | None = None
    """Another mob, whose keys it has unless it gives its own. Mappings merge; lists do not."""
    name: Name | None = None
    """What players see it as. By default, its name in `mobs`."""
    sight: Reach = 10
    """From centre to centre, in all directions. Walls block it."""
    memory: Seconds = 15
    """How long it remembers a foe that it neither sees nor is hit by."""
    leash: Length | None = None
    """In a fight, it resets once it is this far from home, or has no foe left."""
    leash_time: Period | None = None
    """In a fight, it resets after this long with no blow dealt or taken, or with no foe left."""
    loot: Annotated[
        dict[Name, Annotated[Number, Field(ge=0, le=1)]], Field(max_length=MAX_STACKS)
    ] = {}
    """For each item, the chance that its killer gets one. What a mob carries dies with it."""
    brain: Name | None = None
    """Without one it stands still and never fights back."""
    params: Parameters = {}
    """Values for its brain's parameters."""
