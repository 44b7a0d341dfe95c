"""Task results, and the reasons why a task fails or a command is refused."""

from enum import IntEnum, auto
from typing import NamedTuple

from world.core.values import FIRST_ID, string_id
from world.jit import compiled

FIRST_REQUIREMENT = 1000


class Outcome(IntEnum):
    RUNNING = 0  # from a check, this means that the action is allowed
    DONE = auto()
    SWITCHED = auto()  # the task is a state change, which the action itself cannot make
    SUBTASK = auto()  # the task continues after the subtask sequence that it has requested
    # The rest are failures.
    DEAD = auto()
    NO_TARGET = auto()
    FRIENDLY = auto()
    NO_ABILITY = auto()
    UNREACHABLE = auto()
    GAVE_UP = auto()  # the mob can reach neither its target nor any other enemy, and goes home
    IMMOBILE = auto()
    CORNERED = auto()
    NO_ITEM = auto()
    NOT_EDIBLE = auto()
    COOLDOWN = auto()
    NO_PATROL = auto()
    TOO_MANY_TASKS = auto()
    INTERRUPTED = auto()
    STUNNED = auto()
    HANDS_FULL = auto()
    NO_ROOM = auto()
    NOT_INVITED = auto()
    NO_PARTY = auto()
    PARTY_FULL = auto()
    IN_PARTY = auto()
    NO_STATE = auto()
    SCRIPT_ERROR = auto()
    CANNOT_PAY = auto()
    NOT_WEARABLE = auto()
    BAD_COUNT = auto()
    UNKNOWN_NUMBER = auto()
    NOT_ALLOWED = auto()
    NO_CONVERSATION = auto()
    NO_CHOICE = auto()
    NO_TRADE = auto()
    TOO_FAR = auto()
    OFFER_FULL = auto()
    CHANGED = auto()
    NO_SCENT = auto()
    NO_COVER = auto()
    NO_INTERCEPT = auto()
    NO_SQUAD = auto()
    NO_PLAN = auto()
    NO_MOVE = auto()
    UNTRAINED = auto()
    TOO_LONG = auto()
    KEPT_FOR_ANOTHER = auto()
    TOO_MANY_INVITATIONS = auto()
    TOO_MANY_PILES = auto()
    ITEM_BOUND = auto()
    NEEDS_TARGET = auto()
    UNMET_REQUIREMENT = auto()
    COLLECTION_FULL = auto()
    NO_SUCH_INDEX = auto()
    TOO_MUCH_WORK = auto()
    NEEDS_ACCOUNT = auto()
    NO_CHARACTER = auto()
    BAD_KEY = auto()
    NOT_EMPTY = auto()
    NOT_MEMBER = auto()
    TOO_MANY_QUESTS = auto()
    QUEST_NOT_OPEN = auto()
    NOT_ON_QUEST = auto()
    QUEST_UNFINISHED = auto()
    NOT_TRADED = auto()
    SOLD_OUT = auto()
    IGNORED = auto()
    UNAVAILABLE = auto()  # within a step, this also stops a transaction that must wait
    # From FIRST_REQUIREMENT up, a number stands for an entry of `Catalog.requirements`.
    # Any number from FIRST_ID up is the string id of a reason that the world defines.

    @property
    def reason(self) -> str:
        return "unreachable" if self is Outcome.GAVE_UP else self.name.lower()

    @property
    def text(self) -> str:
        return EXPLANATIONS[Outcome.UNREACHABLE if self is Outcome.GAVE_UP else self]


class CustomRefusal(NamedTuple):
    """A refusal that is not an `Outcome`: one that the world defines, or a bad command argument."""

    reason: str
    text: str


Refusal = Outcome | CustomRefusal


class ActionFailed(Exception):
    """Raised by Python code that a rule has called, to fail the rule's action or condition."""

    def __init__(self, outcome: int) -> None:
        self.outcome = outcome


# Why a player cannot go to a zone, whose name fills the braces.
ZONE_REFUSALS = {
    "full": "{} has no room for another player",
    "unavailable": "{} is down just now; step in again later",
    "locked_out": "you are locked out of {} for now",
    "too_many_instances": "{} has as many copies as the server allows; try again later",
    "instance_gone": "your copy of {} is gone",
    "not_allowed": "you are in {} already",
}


def zone_refusal(reason: str, zone: str) -> CustomRefusal:
    return CustomRefusal(reason, ZONE_REFUSALS[reason].format(zone))


EXPLANATIONS = {
    Outcome.DEAD: "you are dead",
    Outcome.NO_TARGET: "no such living entity is in view",
    Outcome.FRIENDLY: "that one is on your own side",
    Outcome.NO_ABILITY: "you have no such ability",
    Outcome.UNREACHABLE: "no route brings the target within range",
    Outcome.IMMOBILE: "your speed is 0",
    Outcome.CORNERED: "there is nowhere to flee to",
    Outcome.NO_ITEM: "you have no such item, or not that many",
    Outcome.NOT_EDIBLE: "that item has no use",
    Outcome.COOLDOWN: "that is not ready again yet",
    Outcome.NO_PATROL: "the spawn has no route to patrol",
    Outcome.TOO_MANY_TASKS: "your task list is full",
    Outcome.INTERRUPTED: "the cast was interrupted, or its target got away",
    Outcome.STUNNED: "you are stunned",
    Outcome.HANDS_FULL: "the one who would get it can hold no more",
    Outcome.NO_ROOM: "the zone has no room for another",
    Outcome.NOT_INVITED: "you have no such invitation",
    Outcome.NO_PARTY: "you are in no party",
    Outcome.PARTY_FULL: "the party is full",
    Outcome.IN_PARTY: "that one is already in your party",
    Outcome.NO_STATE: "the brain has no such state",
    Outcome.SCRIPT_ERROR: "a script raised an exception",
    Outcome.CANNOT_PAY: "you cannot pay the ability's cost",
    Outcome.NOT_WEARABLE: "that item is no equipment",
    Outcome.BAD_COUNT: "a count in the exchange is negative or unknown",
    Outcome.UNKNOWN_NUMBER: "a number is unknown, infinite or too large",
    Outcome.NOT_ALLOWED: "you cannot do that now",
    Outcome.NO_CONVERSATION: "you are talking to nobody",
    Outcome.NO_CHOICE: "there is no such choice, or no longer",
    Outcome.NO_TRADE: "you have no trade that the other has taken up",
    Outcome.TOO_FAR: "that one is too far away, or behind a wall",
    Outcome.OFFER_FULL: "your offer can hold no more",
    Outcome.CHANGED: "the page or the offers have changed since you saw them",
    Outcome.NO_SCENT: "there is no scent here, or no way along it",
    Outcome.NO_COVER: "there is nowhere near to hide",
    Outcome.NO_INTERCEPT: "no shot could catch the target",
    Outcome.NO_SQUAD: "it is in no squad, or out of its range",
    Outcome.NO_PLAN: "no plan that it could find reaches the goal",
    Outcome.NO_MOVE: "the game is over, or none of the network's choices is open",
    Outcome.UNTRAINED: "the network has no weights",
    Outcome.TOO_LONG: "a text is too long once it is filled in",
    Outcome.KEPT_FOR_ANOTHER: "that loot is kept for the player who earned it",
    Outcome.TOO_MANY_INVITATIONS: "that one has too many invitations waiting",
    Outcome.TOO_MANY_PILES: "you have too many piles on the ground already",
    Outcome.ITEM_BOUND: "that is bound, and cannot pass to another",
    Outcome.NEEDS_TARGET: "that ability is used on an entity, and cannot be aimed at a place",
    Outcome.UNMET_REQUIREMENT: "you do not meet its requirements",
    Outcome.COLLECTION_FULL: "there is no room for any more",
    Outcome.NO_SUCH_INDEX: "the list has no such position",
    Outcome.TOO_MUCH_WORK: "that is too much to do at once",
    Outcome.NEEDS_ACCOUNT: "a guest cannot do that; sign up first",
    Outcome.NO_CHARACTER: "there is no such character",
    Outcome.BAD_KEY: "that name is empty or too long",
    Outcome.NOT_EMPTY: "it still holds items",
    Outcome.NOT_MEMBER: "you are not in that channel",
    Outcome.TOO_MANY_QUESTS: "your quest log is full",
    Outcome.QUEST_NOT_OPEN: "you cannot take that quest now",
    Outcome.NOT_ON_QUEST: "you are not on that quest",
    Outcome.QUEST_UNFINISHED: "that quest is not done yet",
    Outcome.NOT_TRADED: "the shop does not deal in that",
    Outcome.SOLD_OUT: "the shop does not have that many",
    Outcome.IGNORED: "that player is ignoring you",
    Outcome.UNAVAILABLE: "that cannot be reached just now; try again",
}

_REASON_IDS = tuple(string_id(outcome.reason) for outcome in Outcome)


@compiled
def reason_id(outcome: int) -> int:
    """Return the string id of an outcome's reason."""
    if outcome >= FIRST_ID:
        return outcome
    return _REASON_IDS[Outcome.UNMET_REQUIREMENT.value if outcome >= FIRST_REQUIREMENT else outcome]
