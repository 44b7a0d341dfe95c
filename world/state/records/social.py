"""Records of party invitations and conversations."""

from world.jit import Row
from world.state.fields import Text, Ticks


class Invitation(Row):
    row: int
    id: int  # the inviter's id, in case its row is reused
    until: Ticks


class Conversation(Row):
    speaker: int  # a handle, or NOBODY
    player: int  # the handle that the player had when the conversation began
    page: int
    turn: int  # counts the pages shown, so that a late reply cannot apply to the next page
    text: Text
    shown_count: int


class ShownReply(Row):
    """A reply that a player can pick."""

    reply: int  # its index on the page
    text: Text
