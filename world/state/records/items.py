"""TODO."""

from world.jit import Row


class ItemStack(Row):
    name: int
    count: int


class ItemLedger(Row):
    """How many of one item have ever come into the zone and gone out of it."""

    made: int
    gone: int


class ItemInstance(Row):
    """One item with an identity."""

    serial: int  # what clients call it; 0 in a free row
    name: int
    holder: int  # a row
    older: int  # a link to the holder's next, or to the next free row
    worn_in: int  # a slot's name, or 0
    marked: bool  # see `world.gameplay.item_binding`


class TradeState(Row):
    partner: int  # a handle; nobody if there is none
    player: int  # as for a conversation
    revision: int  # rises with each change to either side's offer
    confirmed: bool
    offer_count: int
