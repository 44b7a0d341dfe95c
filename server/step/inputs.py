"""What a step takes, and what it gives back."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.scripts.guard import StopScript
from ai.scripts.orders import BoundAction
from protocol.commands import Command
from world.catalog import PLAYER_KIND
from world.content.zones import PortalSpec
from world.faults import Diagnostic
from world.outcomes import Refusal


@dataclass(frozen=True)
class Character:
    """All of a player that goes with it when it leaves a zone, by names. Times are in seconds, and
    stand still while it is away. See `server.step.characters`.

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
    mind: dict[str, Any] = field(default_factory=dict)  # see `server.step.characters.minds`
    # Each has its `mob`, `number`, `summoner`, time `left`, and as `has` the fields of this class.
    summons: list[dict[str, Any]] = field(default_factory=list)
    marked: dict[str, int] = field(default_factory=dict)  # of its `items`; see `world.binding`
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


class Join(NamedTuple):
    character: int  # an odd number; see `world.entities`
    name: str
    kind: int = PLAYER_KIND
    at: tuple[float, float] | None = None  # in place of the saved place, or the zone's entry
    saved: Character | None = None
    is_transfer: bool = False  # from another zone, so it is not joining the game


class Leave(NamedTuple):
    character: int
    saving: bool = False  # whether the report should have its `Character`
    is_transfer: bool = False


class ReassignGuest(NamedTuple):
    """A guest has signed up. The piles that were its own are its account's character's now."""

    guest: int
    character: int


class RestoreSetAside(NamedTuple):
    """What was set aside for a player who is here, in case the content has a place for it now."""

    character: int
    aside: Character


class PartyChange(NamedTuple):
    """A party that spans zones has changed. Each zone's tables have only its own members."""

    character: int  # or the id of a mob
    mate: int  # a player whose party it is now in, or 0


class PartyRoster(NamedTuple):
    """What a zone cannot tell by itself of a party that spans zones, or has just done so."""

    characters: Sequence[int]  # those in this zone, the senior first
    has_remote_members: bool
    has_remote_leader: bool


class RemoteWhisper(NamedTuple):
    """To that character, from another zone. Its client has been told already."""

    character: int
    text: str


class PlayerCommand(NamedTuple):
    character: int
    sequence: int
    command: Command


class ScenarioCommand(NamedTuple):
    """Actions for any entity, from a simulation. Its answer has the row as its character."""

    row: int
    sequence: int
    actions: tuple[BoundAction | Command, ...]


class GmSpawn(NamedTuple):
    """Mobs or items that an operator asks for. Its answer has 0 as its character."""

    sequence: int
    name: str
    number: int
    x: float
    y: float
    is_item: bool = False


class GmTeleport(NamedTuple):
    """Likewise, to put the entity with that id elsewhere."""

    sequence: int
    id: int
    x: float
    y: float


class LoadShedding(NamedTuple):
    """The server is overloaded, or less so. See `ai.senses.easing`."""

    level: int


StepInput = (
    Join
    | Leave
    | ReassignGuest
    | RestoreSetAside
    | PartyChange
    | PartyRoster
    | RemoteWhisper
    | PlayerCommand
    | ScenarioCommand
    | GmSpawn
    | GmTeleport
    | LoadShedding
    | StopScript
)


class ZonePlayer(NamedTuple):
    row: int
    name: str


class CommandResult(NamedTuple):
    character: int
    sequence: int
    refusal: Refusal | None


class ReportedEvent(NamedTuple):
    """A `world.zone.Happening`, for those few that Python looks at."""

    what: int
    row: int
    subject: int
    other: int
    choice: int
    amount: float
    name: int
    x: float
    y: float


@dataclass
class StepReport:
    answers: list[CommandResult] = field(default_factory=list)
    script_faults: list[Diagnostic] = field(default_factory=list)
    departed: dict[int, Character] = field(default_factory=dict)
    set_aside: dict[int, Character] = field(default_factory=dict)  # what did not fit
    changes: dict[int, int] = field(default_factory=dict)  # `world.journal.Changed`, by character
    portals: dict[int, PortalSpec] = field(default_factory=dict)  # stepped into, by character
    # Rows of `world.zone.Happening`. Most have no witness, so they are not made into objects.
    outbound_events: NDArray[np.void] = field(init=False)
