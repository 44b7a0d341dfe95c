"""The value types of the brain language, and how each is stored in a table as one number.

A boolean is 0 or 1, and an entity is a handle. A text or a name is stored as its *string id*, a
hash of its characters. Equal texts are therefore equal numbers, and a stored name keeps its meaning
after the world is edited. An item is the string id of its name, or the handle of an item instance.
Handles are smaller than every string id.
"""

import hashlib
import unicodedata
from enum import Enum
from functools import lru_cache

FIRST_ID = 2**52  # string ids lie above every handle and number, yet are exact in a float
MAX_NUMBER = 1e15  # the largest magnitude that a variable holds
MAX_AMOUNT = 1_000_000_000  # in a world file, or as an action's argument
MAX_TEXT_CHARS = 500
MAX_STACKS = 64  # different items in one inventory
MAX_INSTANCES_HELD = 128
MAX_ARGUMENTS = 8  # per command that a world defines
MAX_COSTS = 4  # per ability
MAX_REPLIES = 16  # per dialogue page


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
    # These are stored as the ids of texts; see `world.core.collections`.
    CHARACTER = "a character, such as self"
    LIST = "a list"
    SET = "a set"
    MAP = "a map"
    CONTAINER = "a container"
    RECORD = "a record"
    # The rest are names.
    ITEM = "an item"
    ABILITY = "an ability"
    EFFECT = "an effect"
    KIND = "a kind of mob"
    CLASS = "a class"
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
    QUEST = "a quest"
    SHOP = "a shop"
    ZONE = "a zone"
    INSTANCE = "a zone with a copy for each party or player"

    @property
    def is_name(self) -> bool:
        return self in _NAMES

    @property
    def is_collection(self) -> bool:
        """Whether it is a list, a set, a map or a container."""
        return self in _COLLECTIONS

    @property
    def noun(self) -> str:
        return {"KIND": "mob", "INSTANCE": "private instance"}.get(self.name, self.name.lower())


_COLLECTIONS = frozenset([ValueType.LIST, ValueType.SET, ValueType.MAP, ValueType.CONTAINER])
_NAMES = frozenset(list(ValueType)[list(ValueType).index(ValueType.ITEM) :])


def is_chat_character(character: str) -> bool:
    """Return whether chat may contain the character.

    Printable characters are allowed, as are no-break spaces and the joiners that emoji and some
    scripts need.
    """
    return character.isprintable() or character in "\xa0\u202f\u3000\u200c\u200d"


def is_one_line(text: str) -> bool:
    """Return whether the text is free of characters that affect the layout around it.

    A client's chat must pass this test.
    """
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
    """Return the number that stores a number, a boolean, a text or a name."""
    return string_id(value) if isinstance(value, str) else float(value)
