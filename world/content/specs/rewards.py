"""The YAML model of who is rewarded for a kill."""

from typing import Literal

from world.parsing.schema import Period, Spec

Credit = Literal["last_hit", "first_hit", "most_damage", "all"]


class RewardsSpec(Spec):
    """Who gets the credit and the loot for [a kill](../topics/gameplay.md#kill-credit)."""

    credit: Credit = "last_hit"
    """Who earns a mob's death: whoever hit it last, or first, or dealt it the most damage together
    with their party, or `all` who helped. An earner's party shares the credit.
    """
    party_loot: Literal["earner", "round_robin", "roll", "personal"] = "earner"
    """How a party shares loot. It all goes to the `earner`; or the items go to the members in turn;
    or each item goes to a random member; or each member gets a `personal` roll of the loot table.
    """
    loot_on_ground: bool = False
    """Whether a player's loot drops in a pile by the corpse, and not straight into the bag."""
    reserved_for: Period | None = None
    """Seconds for which only the player who earned a pile of loot can pick it up. After that,
    anyone can. By default it stays reserved, as bound items always do.
    """
