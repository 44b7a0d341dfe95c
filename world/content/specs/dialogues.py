"""YAML models of dialogues. Their conditions and actions run as the mob; `source` is the player."""

from typing import Annotated

from pydantic import Field

from world.core.values import MAX_REPLIES
from world.parsing.schema import Actions, Expression, Name, Source, Spec

MAX_PAGES = 1000
START = "start"  # as a `goto` target: the page that the dialogue would open with now


class ReplySpec(Spec):
    placeholder = {"say": "?"}

    say: Source
    """The text of the reply. It may have values in braces."""
    when: Expression | None = None
    """The reply is shown only if this condition is true. The condition is tested again when the
    player picks the reply.
    """
    do: Actions | None = None
    """The actions that the mob performs, which must take no time. If the first action fails, the
    reply is refused.
    """
    goto: Name | None = None
    """The next page, or `start`. Without `goto`, the conversation ends."""
    otherwise: Name | None = None
    """The page to go to if an action fails, instead of refusing the reply."""


class PageSpec(Spec):
    placeholder = {"say": "?"}

    say: Source
    """What the mob says. It may have values in braces."""
    when: Expression | None = None
    """A conversation opens with the first page that has no `when`, or whose `when` is true."""
    do: Actions | None = None
    """The actions that the mob performs each time the page is shown. They must take no time."""
    choices: Annotated[list[ReplySpec], Field(max_length=MAX_REPLIES)] = []
    """The replies that the player can pick from."""


DialogueSpec = Annotated[dict[Name, PageSpec], Field(min_length=1, max_length=MAX_PAGES)]
