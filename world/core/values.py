"""The types of the brain language. In the tables, a value of any type is one number.

A truth is 0 or 1, and an entity is a handle. A text or a name is its *id*, a hash of its letters.
So equal texts are equal numbers, and a stored name means the same after a world has been edited.
An item is the id of its name or, below all ids, the handle of one single item.
"""

import hashlib
import unicodedata
from enum import Enum
from functools import lru_cache

FIRST_ID = 2**52  # ids lie above every handle and number, and are still exact in a float
MAX_NUMBER = 1e15  # that a variable holds
MAX_AMOUNT = 1_000_000_000  # in a file, or as an action's argument
MAX_TEXT_CHARS = 500
MAX_STACKS = 64  # different items that one body holds
MAX_INSTANCES_HELD = 128
MAX_ARGUMENTS = 8  # of a world's command
MAX_COSTS = 4  # of an ability
MAX_REPLIES = 16  # on a page of a dialogue


_BIDI_CONTROLS = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}

INSTANCE_INDEX_BITS = 20


class ValueType(Enum):
    NUMBER = "a number"
    AMOUNT = "a number, 0 or more"
    TRUTH = "true or false"
    ENTITY = "an entity, such as target"
    PLACE = "a place, such as an entity, home or a region"
    TEXT = "text in quotes"
    ABILITIES = "a list of abilities"
    # The rest are names.
    ITEM = "an item"
    ABILITY = "an ability"
    EFFECT = "an effect"
    KIND = "a kind of mob"
    STATE = "a state"
    REGION = "a region"
    DOOR = "a door"
    TERRAIN = "a terrain"
    LAYER = "a layer of influence"
    TIMER = "a timer's name"
    SIGNAL = "a signal's name"
    CUE = "a cue's name"
    REASON = "a reason for failing"
    DIALOGUE = "a dialogue"
    SLOT = "an equipment slot"
    ROUTE = "a route"
    ROLE = "a role in a squad"
    FORMATION = "a formation"
    NEWS = "a message's name"
    SEARCH = "one of the brain's searches"
    GOAL = "one of the brain's goals"
    NETWORK = "one of the brain's networks"
    GAME = "a script's game"
    FACT = "a fact"
    VARIABLE = "a variable"
    ZONE = "a zone"

    @property
    def is_name(self) -> bool:
        return self in _NAMES

    @property
    def noun(self) -> str:
        return "mob" if self is ValueType.KIND else self.name.lower()


_NAMES = frozenset(list(ValueType)[list(ValueType).index(ValueType.ITEM) :])


def is_chat_character(character: str) -> bool:
    """Beyond what is printable: no-break spaces, and the joiners of emoji and of some scripts."""
    return character.isprintable() or character in "\xa0\u202f\u3000\u200c\u200d"


def is_one_line(text: str) -> bool:
    """As a client's chat must be: it has nothing that controls the layout of what is round it."""
    return text.isprintable() or not any(
        unicodedata.category(each) in ("Cc", "Cs", "Zl", "Zp")
        or unicodedata.bidirectional(each) in _BIDI_CONTROLS
        for each in text
    )


@lru_cache(maxsize=4096)
def string_id(text: str) -> int:
    digest = hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=7).digest()
    return FIRST_ID + int.from_bytes(digest) % FIRST_ID


def encode_value(value: float | str) -> float:
    """Of a number, a truth, a text or a name."""
    return string_id(value) if isinstance(value, str) else float(value)
