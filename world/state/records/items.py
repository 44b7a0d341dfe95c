"""Records of item stacks, item instances, ledgers and trades."""

from typing import Annotated

from world.jit import Row
from world.state.fields import NameOf


class ItemStack(Row):
    name: Annotated[int, NameOf("items")]
    count: int


class ItemLedger(Row):
    """How many of one item have ever entered the zone, and how many have left it."""

    made: int
    gone: int


class ItemInstance(Row):
    """A non-stackable item, which has its own id and properties."""

    serial: int  # the id that clients see; 0 in a free row
    name: Annotated[int, NameOf("items")]
    holder: int  # a row
    older: int  # a link to the holder's next instance, or to the next free row
    worn_in: Annotated[int, NameOf("slots")]  # the name of an equipment slot, or 0
    marked: bool  # see `world.gameplay.item_binding`


class TradeState(Row):
    partner: int  # a handle, or NOBODY
    player: int  # the handle that the player had when the trade began
    revision: int  # rises with each change to either side's offer
    confirmed: bool
    offer_count: int
