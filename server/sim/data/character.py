"""`Character`: a player's state as it is saved, or carried from one zone to another."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any


@dataclass(frozen=True)
class Character:
    """Everything that a player takes with it when it leaves a zone. See `server.sim.characters`.

    Content is referred to by name, never by index. Times are in seconds, and do not run while the
    player is away, except as `server.sim.zone.real_clock` says. The entities that travel together
    refer to each other by *number*: the player is 0, and its summons follow.
    """

    variables: dict[str, Any] = field(default_factory=dict)  # saved variables, and stats' bases
    items: dict[str, int] = field(default_factory=dict)
    singles: list[dict[str, Any]] = field(default_factory=list)
    gains: dict[str, float] = field(default_factory=dict)  # added to the built-in stats
    timers: list[dict[str, Any]] = field(default_factory=list)  # started by its rules
    cooldowns: dict[str, float] = field(default_factory=dict)  # by ability
    at: tuple[float, float] | None = None  # None means the zone's entry
    health: float | None = None  # None means full health, or dead
    zone: str | None = None  # the key of the zone that it was saved from, or is going to
    defaults: dict[str, float] = field(default_factory=dict)  # of its stats, when it was saved
    effects: list[dict[str, Any]] = field(default_factory=list)
    eats_in: float = 0.0
    calms_in: float = 0.0
    revives_in: float | None = None  # None unless it is dead
    life: dict[str, float] = field(default_factory=dict)  # of a summon that ages
    mind: dict[str, Any] = field(default_factory=dict)  # see `server.sim.characters.brain_state`
    # Each has `mob`, `number`, `summoner`, the time `left`, and this class's fields under `has`.
    summons: list[dict[str, Any]] = field(default_factory=list)
    # How many of each of its `items` are marked as bound; see `world.gameplay.item_binding`.
    marked: dict[str, int] = field(default_factory=dict)
    ignored: list[str] = field(default_factory=list)  # players' names
    class_name: str = ""  # empty until it has chosen one
    # The abilities that rules have taught or taken away, as [the name's id, is known].
    abilities: list[list[Any]] = field(default_factory=list)
    entrance: list[Any] | None = None  # in a private instance, where it came in: [zone, x, y]
    lockouts: dict[str, float] = field(default_factory=dict)  # by zone; each ends at a real time
    clock: list[float] | None = None  # when it was saved: [the real time, the day, the week]
    migration: int = 0  # the last of the world's migrations that it has had
    # The renames of what it has, so that an earlier version of the world can read it too. Each is
    # a `world.content.resolved.renames.Rename`.
    renames: list[Any] = field(default_factory=list)
    # Used only in a join: values that were set aside, to be restored if they fit again.
    aside_variables: dict[str, Any] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return any(vars(self).values())

    @property
    def is_blank(self) -> bool:
        """Whether it has only a zone, as is stored for a guest who is signing up."""
        return not (self.gains or replace(self, zone=None))

    def merged_with(self, aside: "Character") -> "Character":
        """Return this character with the possessions of `aside` added. If the two disagree on a
        variable, this character's value is kept under the name plus `~`, so neither is lost."""
        variables = dict(aside.variables)
        for name, value in self.variables.items():
            has_items = isinstance(value, dict) and "container" in value  # so equal ones add up
            while name in variables and (has_items or variables[name] != value):
                name += "~"
            variables[name] = value
        return replace(
            self,
            variables=variables,
            items=dict(Counter(self.items) + Counter(aside.items)),
            marked=dict(Counter(self.marked) + Counter(aside.marked)),
            singles=self.singles + aside.singles,
            summons=self.summons + aside.summons,
            abilities=[*map(list, dict(map(tuple, aside.abilities + self.abilities)).items())],
        )

    def with_set_aside(self, aside: "Character") -> "Character":
        """Return this character with its set-aside data, so that a zone can restore what fits."""
        whole = self.merged_with(aside)
        return replace(whole, variables=self.variables, aside_variables=aside.variables)

    def names(self) -> set[str]:
        """Return the names of its items, summons and variables, for logging what is set aside."""
        singles, mobs = (s["item"] for s in self.singles), (s["mob"] for s in self.summons)
        return {*self.items, *singles, *mobs, *(name.rstrip("~") for name in self.variables)}
