"""The thief's condition, action and handler. market.yaml uses them."""

from teem import Event, Mob, action, condition, on


@condition
def unwatched(mob: Mob, pile: Mob, margin: float = 5) -> bool:
    """There is such a pile, and no player whom the mob sees is within `margin` of it."""
    return pile is not None and all(player.distance(pile) > margin for player in mob.players)


@action
def gloat(mob: Mob) -> None:
    mob.vars["hauls"] += 1
    mob.say(f"Haul number {mob.vars['hauls']:g}!")


@on("death", mob="thief")
def spill_purse(mob: Mob, event: Event) -> None:
    if coins := mob.held("coin"):
        mob.say("Take them, then!")
        mob.drop("coin", coins)
