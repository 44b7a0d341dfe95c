"""The sorts of entity. `world.content.roster` lists the kinds of each."""

from enum import IntEnum


class Role(IntEnum):
    PLAYER = 0
    MOB = 1
    PILE = 2  # of items, on the ground
    DIRECTOR = 3  # a zone or one of its triggers: a brain with no body
