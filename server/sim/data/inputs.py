"""What a step takes, and what it gives back."""

from collections.abc import Sequence
from typing import NamedTuple

from ai.scripting.bound_actions import BoundAction
from ai.scripting.guard import StopScript
from protocol.commands import Command
from server.sim.data.character import Character
from world.core.constants import PLAYER_KIND


class Join(NamedTuple):
    character: int  # an odd number; see `world.entities.handles`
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
    """The server is overloaded, or less so. See `ai.lod.think_rate`."""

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
