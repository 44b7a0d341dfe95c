"""How a task stands, and why one fails or a command is refused."""

from enum import IntEnum, auto


class Outcome(IntEnum):
    RUNNING = 0  # from a check: nothing stands in the way
    DONE = auto()
    SWITCHED = auto()  # the action has itself changed the task list
    # The rest are failures.
    DEAD = auto()
    NO_TARGET = auto()
    FRIENDLY = auto()
    NO_ABILITY = auto()
    UNREACHABLE = auto()
    GAVE_UP = auto()  # of a mob: unreachable, and so are all its foes. It goes home.
    IMMOBILE = auto()
    CORNERED = auto()
    NO_ITEM = auto()
    NOT_EDIBLE = auto()
    COOLDOWN = auto()
    NO_PATROL = auto()
    TOO_MANY_TASKS = auto()

    @property
    def reason(self) -> str:
        return self.name.lower()


EXPLANATIONS = {
    Outcome.DEAD: "you are dead",
    Outcome.NO_TARGET: "no such living entity is in view",
    Outcome.FRIENDLY: "that one is on your own side",
    Outcome.NO_ABILITY: "you have no ability to attack with",
    Outcome.UNREACHABLE: "no route brings the target within range",
    Outcome.IMMOBILE: "your speed is 0",
    Outcome.CORNERED: "there is nowhere to flee to",
    Outcome.NO_ITEM: "you have no such item",
    Outcome.NOT_EDIBLE: "that item has no use",
    Outcome.COOLDOWN: "you cannot eat again yet",
    Outcome.NO_PATROL: "the spawn has no route to patrol",
    Outcome.TOO_MANY_TASKS: "your task list is full",
}
