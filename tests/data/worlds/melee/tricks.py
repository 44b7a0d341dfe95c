"""Scripts that raise now and then, which must cost the world nothing."""

from teem import Event, Item, Mob, action, condition, on


@condition
def jumpy(mob: Mob) -> bool:
    if mob.enemies and mob.random(0, 1) < 0.1:
        raise RuntimeError("lost its nerve")
    return bool(mob.enemies)


@action
def startle(mob: Mob) -> None:
    mob.vars["frights"] += 1
    mob.say(f"Eek number {mob.vars['frights']}!")
    if mob.random(0, 1) < 0.3:
        raise RuntimeError("tripped")


@on("death", mob="drake")
def last_words(mob: Mob, event: Event) -> None:
    mob.shout(f"Curse you, {event.source}!")


@action
def engrave(player: Mob, thing: Item, words: str) -> None:
    own = [each for each in player.singles if each == thing and "maker" in each.properties]
    if not own or not words:
        player.refuse("blank" if own else "no_item")
        return
    player.send(player, "altered")
    own[0].properties["maker"] = words
    if player.random(0, 1) < 0.2:
        raise RuntimeError("the chisel slipped")
