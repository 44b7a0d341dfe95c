"""Records of a player's dealings with instanced zones."""

from world.jit import Row
from world.state.fields import Text


class Entrance(Row):
    """Where a player was before it entered a private instance."""

    zone: Text  # or 0 if it came from nowhere
    x: float
    y: float


class Lockout(Row):
    zone: Text
    until: float  # real time, in seconds since 1970
