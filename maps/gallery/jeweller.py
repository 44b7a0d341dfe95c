"""The answer to the command `engrave`, which jeweller.yaml declares."""

from teem import Item, Mob, action, destroy


@action
def engrave(player: Mob, which: Item, motto: str) -> None:
    ring = which if which.id else player.newest(which)
    if ring is None:
        player.refuse("no_item")
    elif ring.properties["motto"]:
        player.refuse("engraved")
    else:
        player.exchange(destroy("coin"))
        ring.properties["motto"] = motto
