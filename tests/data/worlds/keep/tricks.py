from teem import Mob, action


@action
def howl(mob: Mob) -> None:
    mob.vars["howls"] += 1
    mob.say("Awoo!")
