"""TODO."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any


@dataclass(frozen=True)
class Character:
    """All of a player that goes with it when it leaves a zone, by names. Times are in seconds, and
    stand still while it is away. See `server.sim.characters`.

    A *number* stands for one of those who travel together: 0 for the player, and then its summons.
    """

    variables: dict[str, Any] = field(default_factory=dict)  # the saved ones, and stats' bases
    items: dict[str, int] = field(default_factory=dict)
    singles: list[dict[str, Any]] = field(default_factory=list)
    gains: dict[str, float] = field(default_factory=dict)  # in the built-in stats
    timers: list[dict[str, Any]] = field(default_factory=list)  # its rules'
    cooldowns: dict[str, float] = field(default_factory=dict)  # its abilities'
    at: tuple[float, float] | None = None  # None for the zone's entry
    health: float | None = None  # None for all of it, or if it lies dead
    zone: str | None = None  # that it was stored from, or is bound for
    defaults: dict[str, float] = field(default_factory=dict)  # that its stats' bases grew from
    effects: list[dict[str, Any]] = field(default_factory=list)
    eats_in: float = 0.0
    calms_in: float = 0.0
    revives_in: float | None = None  # if it lies dead
    life: dict[str, float] = field(default_factory=dict)  # of a summon that ages
    mind: dict[str, Any] = field(default_factory=dict)  # see `server.sim.characters.brain_state`
    # Each has its `mob`, `number`, `summoner`, time `left`, and as `has` the fields of this class.
    summons: list[dict[str, Any]] = field(default_factory=list)
    marked: dict[str, int] = field(
        default_factory=dict
    )  # of its `items`; see `world.gameplay.item_binding`
    ignored: list[str] = field(default_factory=list)  # players' names
    # In a join: values that had been set aside, to be used where they fit again.
    aside_variables: dict[str, Any] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def merged_with(self, aside: "Character") -> "Character":
        """Where both have a variable, its own value's name gets a `~`, so that none is lost."""
        variables = dict(aside.variables)
        for name, value in self.variables.items():
            while variables.setdefault(name, value) != value:
                name += "~"
        return replace(
            self,
            variables=variables,
            items=dict(Counter(self.items) + Counter(aside.items)),
            marked=dict(Counter(self.marked) + Counter(aside.marked)),
            singles=self.singles + aside.singles,
            summons=self.summons + aside.summons,
        )

    def with_set_aside(self, aside: "Character") -> "Character":
        """With all that was set aside, for a zone to use what fits."""
        whole = self.merged_with(aside)
        return replace(whole, variables=self.variables, aside_variables=aside.variables)

    def names(self) -> set[str]:
        """Of what it has, for the log of what is set aside."""
        singles, mobs = (s["item"] for s in self.singles), (s["mob"] for s in self.summons)
        return {*self.items, *singles, *mobs, *(name.rstrip("~") for name in self.variables)}
