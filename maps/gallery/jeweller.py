"""The answer to the command `engrave`, which jeweller.yaml declares."""

from teem import Item, Mob, action, destroy


@action
def engrave(player: Mob, ring: Item, motto: str) -> None:
    if ring.properties["motto"]:
        player.refuse("engraved")
    else:
        player.exchange(destroy("coin"))
        ring.properties["motto"] = motto
