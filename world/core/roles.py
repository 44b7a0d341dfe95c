"""The sorts of entity. `world.content.resolved.kinds` lists the kinds of each."""

from enum import IntEnum


class Role(IntEnum):
    PLAYER = 0
    MOB = 1
    PILE = 2  # of items, on the ground
    CONTROLLER = 3  # a zone or one of its triggers: a brain with no body
    PROJECTILE = 4  # a projectile in flight
    SQUAD = 5  # a brain for several mobs, with a place but nothing to see or strike

    @property
    def label(self) -> str:
        """What the inspector's protocol calls it."""
        return ("player", "mob", "pile", "director", "shot", "squad")[self]
