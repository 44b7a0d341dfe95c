"""Records of a player's dealings with instanced zones."""

from typing import Annotated

from world.jit import Row
from world.state.fields import NameOf, Text


class Entrance(Row):
    """Where a player was before it entered a private instance."""

    zone: Annotated[Text, NameOf("zones")]  # or 0 if it came from nowhere
    x: float
    y: float


class Lockout(Row):
    zone: Annotated[Text, NameOf("zones")]
    until: float  # real time, in seconds since 1970
