"""Dialogues, as a world's files give them. The mob speaks, and `source` is the player."""

from typing import Annotated

from pydantic import Field

from world.core.values import MAX_REPLIES
from world.parsing.schema import Actions, Expression, Name, Source, Spec

MAX_PAGES = 1000
START = "start"  # in place of a page: the one that it would open with now


class ReplySpec(Spec):
    placeholder = {"say": "?"}

    say: Source
    """What the player can pick. It may have values in braces."""
    when: Expression | None = None
    """It is shown only if this holds, and is tried again when it is picked."""
    do: Actions | None = None
    """The mob's actions, which must take no time. If the first fails, the pick is refused."""
    goto: Name | None = None
    """The next page, or `start`. Without it the conversation ends."""
    otherwise: Name | None = None
    """The page to go to if an action fails, in place of a refusal."""


class PageSpec(Spec):
    placeholder = {"say": "?"}

    say: Source
    """What the mob says. It may have values in braces."""
    when: Expression | None = None
    """A conversation opens with the first page that has no `when`, or whose `when` holds."""
    do: Actions | None = None
    """The mob's actions each time that it is turned to, which must take no time."""
    choices: Annotated[list[ReplySpec], Field(max_length=MAX_REPLIES)] = []
    """The player's replies."""


DialogueSpec = Annotated[dict[Name, PageSpec], Field(min_length=1, max_length=MAX_PAGES)]
