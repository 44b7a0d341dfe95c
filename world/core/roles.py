"""Entity roles. `world.content.resolved.kinds` lists the kinds that have each role."""

from enum import IntEnum


class Role(IntEnum):
    PLAYER = 0
    MOB = 1
    PILE = 2  # items on the ground
    CONTROLLER = 3  # runs the rules of a zone or of one trigger: a brain with no body
    PROJECTILE = 4
    SQUAD = 5  # a brain for several mobs; it has a position, but cannot be seen or hit

    @property
    def label(self) -> str:
        """The role's name in the inspector's protocol."""
        return ("player", "mob", "pile", "director", "shot", "squad")[self]
