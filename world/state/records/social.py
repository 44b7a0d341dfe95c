"""TODO."""

from world.jit import Row
from world.state.fields import Text, Ticks


class Invitation(Row):
    row: int
    id: int  # of whoever had that row
    until: Ticks


class Conversation(Row):
    speaker: int  # a handle; nobody if there is none
    player: int  # the handle that the player had when it began
    page: int
    turn: int  # counts the pages shown, so that a late pick cannot fall on the next one
    text: Text
    shown_count: int


class ShownReply(Row):
    """A reply that a player can pick."""

    reply: int  # its place on the page
    text: Text
