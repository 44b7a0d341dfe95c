"""The world format, version 1. Distances are map units and times are seconds."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from world.faults import Keys
from world.maps import MapSpec
from world.schema import (
    MAX_AMOUNT,
    SPLIT_AT_COMMA,
    Amount,
    Distance,
    Model,
    Name,
    Number,
    OneOrMore,
    Point,
    Seconds,
    Whole,
)

FORMAT = 1
MAX_MOBS = 500_000  # in a whole world
MAX_PLAYERS = 10_000
MAX_ABILITIES = 8  # of one kind of body
MAX_STACKS = 64  # different items that one body holds
MAX_RULES = 64  # of a state; a mob keeps a bit for each
MAX_SOURCE_CHARS = 2000


def _anywhere(value: Any) -> Any:
    if isinstance(value, str) and value != "anywhere":
        raise ValueError(f"should be [x, y] or anywhere, not {value!r}")
    return None if value == "anywhere" else value


def _condition(value: Any) -> Any:
    return str(value).lower() if isinstance(value, bool) else value


def _actions(value: Any) -> Any:
    """A list of actions means the same as one line of them."""
    if not isinstance(value, list):
        return value
    if any(not isinstance(part, str) for part in value):
        raise ValueError("each action should be text; quote one that contains ': '")
    unclosed = [part.count("(") - part.count(")") for part in value]
    if any(unclosed) and not sum(unclosed):
        raise ValueError(SPLIT_AT_COMMA)
    return "\n".join(value)


def _never(value: Any) -> Any:
    return None if value == "never" else value


def _still_or_moving(speed: float) -> float:
    if 0 < speed < 0.001:  # which is what clients can be told
        raise ValueError("should be 0, or at least 0.001")
    return speed


def _known_format(version: int) -> int:
    if version != FORMAT:
        raise ValueError(f"this Teem reads format {FORMAT}, not {version}")
    return version


Place = Annotated[Point | None, BeforeValidator(_anywhere)]  # None is anywhere
Condition = Annotated[str, Field(max_length=MAX_SOURCE_CHARS), BeforeValidator(_condition)]
Actions = Annotated[str, Field(max_length=MAX_SOURCE_CHARS), BeforeValidator(_actions)]
Reach = Annotated[Number, Field(ge=0, le=1000)]
Count = Annotated[Whole, Field(ge=0, le=MAX_AMOUNT)]
Chance = Annotated[Number, Field(ge=0, le=1)]


class Ability(Model):
    range: Reach = 1
    damage: Amount
    cooldown: Seconds = 1


class Item(Model):
    heals: Amount | None = None  # only an item that has this can be eaten
    duration: Seconds = 0
    cooldown: Seconds = 0


class Creature(Model):
    health: Annotated[Number, Field(gt=0, le=MAX_AMOUNT)] = 100
    regen: Amount = 0
    speed: Annotated[Reach, AfterValidator(_still_or_moving)] = 4
    radius: Annotated[Number, Field(ge=0, le=100)] = 0.4
    patience: Seconds = 3
    faction: Name | None = None
    enemies: OneOrMore[Name] = []
    abilities: Annotated[OneOrMore[Name], Field(max_length=MAX_ABILITIES)] = []
    items: Annotated[dict[Name, Count], Field(max_length=MAX_STACKS)] = {}


class Player(Creature):
    faction: Name | None = "players"
    view: Reach = 40
    respawn: Seconds = 5


class Mob(Creature):
    sight: Reach = 10
    memory: Seconds = 15
    loot: Annotated[dict[Name, Chance], Field(max_length=MAX_STACKS)] = {}
    brain: Name | None = None


class Rule(Model):
    event: OneOrMore[Name] = []
    when: Condition | None = None
    do: Actions
    tasks: Literal["replace", "front", "back"] = "replace"
    interrupt: bool = False


class State(Model):
    enter: Actions | None = None
    rules: Annotated[list[Rule], Field(max_length=MAX_RULES)] = []


class Brain(State):
    think_every: Annotated[Seconds, Field(gt=0)] = 0.5
    states: Annotated[dict[Name, State], Field(max_length=256)] = {}

    @model_validator(mode="after")
    def _states_or_rules(self) -> Self:
        if self.states and (self.rules or self.enter):
            raise ValueError("a brain with `states` keeps its `rules` and `enter` inside them")
        return self

    def each_state(self) -> Iterator[tuple[str, State, Keys]]:
        """Each state's name, itself, and its keys within the brain. The starting one is first."""
        if not self.states:
            yield "main", self, ()
        for name, state in self.states.items():
            yield name, state, ("states", name)


class Spawn(Model):
    mob: Name
    at: Place
    count: Annotated[Whole, Field(ge=0, le=MAX_MOBS)] = 1
    spread: Distance = 0
    respawn: Annotated[Seconds | None, BeforeValidator(_never)] = None
    route: Name | None = None


class ZoneSpec(Model):
    map: MapSpec
    entry: Place = None
    max_players: Annotated[Whole, Field(ge=1, le=MAX_PLAYERS)] = 2000
    routes: dict[Name, Annotated[list[Point], Field(min_length=1, max_length=10_000)]] = {}
    spawns: list[Spawn] = []


class Scenario(Model):
    """Part of the format, and so it loads; nothing plays one."""

    map: MapSpec | None = None
    zone: Name | None = None
    actors: dict[Name, dict[Name, Any]] = {}
    steps: list[dict[Name, Any]] = []


class WorldSpec(Model):
    format: Annotated[Whole, AfterValidator(_known_format)] = FORMAT
    name: Name = "World"
    tick_rate: Annotated[Whole, Field(ge=1, le=120)] = 20
    melee_range: Reach = 2
    route_budget: Annotated[Whole, Field(ge=1, le=MAX_AMOUNT)] = 500_000
    player: Player = Player()
    abilities: dict[Name, Ability] = {}
    items: dict[Name, Item] = {}
    mobs: Annotated[dict[Name, Mob], Field(max_length=10_000)] = {}
    brains: dict[Name, Brain] = {}
    zones: Annotated[dict[Name, ZoneSpec], Field(min_length=1, max_length=64)]
    scenarios: dict[str, Scenario] = {}

    def factions(self) -> list[str]:
        members = [self.player, *self.mobs.values()]
        return list(dict.fromkeys(each.faction for each in members if each.faction))
