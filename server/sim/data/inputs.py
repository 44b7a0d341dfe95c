"""The inputs that a step can be given."""

from collections.abc import Sequence
from typing import NamedTuple

from ai.data.lookups import Answers
from ai.data.runtime import Publication
from ai.scripting.bound_actions import BoundAction
from ai.scripting.guard import StopScript
from protocol.commands import Command
from server.sim.data.character import Character
from world.core.constants import PLAYER_KIND


class Join(NamedTuple):
    character: int  # an odd number; see `world.entities.handles`
    name: str
    kind: int = PLAYER_KIND  # which stands for the kind of the character's class
    at: tuple[float, float] | None = None  # overrides the saved position and the zone's entry
    saved: Character | None = None
    is_transfer: bool = False  # it comes from another zone, so it is already in the game
    class_name: str = ""  # for a character that has no class yet


class Leave(NamedTuple):
    character: int
    saving: bool = False  # whether the report should include its `Character`
    is_transfer: bool = False


class ReassignGuest(NamedTuple):
    """A guest has signed up, so its piles now belong to the account's character."""

    guest: int
    character: int


class RestoreSetAside(NamedTuple):
    """Offers set-aside data back to a player in the zone, in case it fits the content now. Then
    runs the migrations that the player has not had."""

    character: int
    aside: Character


class PartyChange(NamedTuple):
    """A party that spans zones has changed. A zone's tables hold only the members in that zone."""

    character: int  # or the id of a mob
    mate: int  # a player whose party it has joined, or 0 for no party


class PartyRoster(NamedTuple):
    """What a zone cannot know by itself about a party that spans zones, or did until now."""

    characters: Sequence[int]  # the members in this zone, most senior first
    has_remote_members: bool
    has_remote_leader: bool


class RemoteWhisper(NamedTuple):
    """A whisper to this character from another zone. Its client has already received the text."""

    character: int
    text: str


class PlayerCommand(NamedTuple):
    character: int
    sequence: int
    command: Command


class ScenarioCommand(NamedTuple):
    """Actions that a scenario gives to any entity. The result has the row as its `character`."""

    row: int
    sequence: int
    actions: tuple[BoundAction | Command, ...]


class Retry(NamedTuple):
    """A command that is a transaction, given again with the answers that it asked for."""

    order: PlayerCommand | ScenarioCommand
    answers: Answers


class RunQueue(NamedTuple):
    """Runs the transactions that rules have started. See `ai.data.transaction_runner`."""

    character: int  # or 0 for the zone
    answers: Answers = Answers()
    gives_up: bool = False


class GmSpawn(NamedTuple):
    """An operator's request to spawn mobs or items. The result has 0 as its `character`."""

    sequence: int
    name: str
    number: int
    x: float
    y: float
    is_item: bool = False


class GmTeleport(NamedTuple):
    """An operator's request to move the entity with this id. The result has 0 as its
    `character`."""

    sequence: int
    id: int
    x: float
    y: float


class LoadShedding(NamedTuple):
    """Sets the AI level of detail as the server's load changes. See `ai.lod.think_rate`."""

    level: int


class SetClock(NamedTuple):
    """Gives the real time at this tick. Times are in seconds since 1970.

    All that depends on a time zone is worked out beforehand, so a replay needs no table of them.
    """

    seconds: float
    utc_offset: float = 0.0
    date: int = 0  # such as 20301224
    day: int = 0  # these two rise at the daily and the weekly reset
    week: int = 0
    day_ends_at: float = 0.0
    week_ends_at: float = 0.0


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
    | Retry
    | RunQueue
    | Publication
    | GmSpawn
    | GmTeleport
    | LoadShedding
    | SetClock
    | StopScript
)
TickInputs = dict[str, list[StepInput]]  # by the keys of the zones that step


class ZonePlayer(NamedTuple):
    row: int
    name: str
