"""Which of the optional tables a zone needs. One that uses no such word or key pays for none."""

from ai.actions.dispatch import ACTION_NUMBERS
from ai.language.compiler import Compiler
from ai.terms.dispatch import TERM_NUMBERS
from world.content.creatures import Mob
from world.content.roster import Entry
from world.content.stages import Stage
from world.thoughts import MAX_PLAN_STEPS, Want

CRUMBS = 96
FOOTSTEPS = 48
ORDERS = 8


def optional_slots(compiler: Compiler, stage: Stage, roster: list[Entry]) -> dict[str, int]:
    listing, spec = compiler.listing, compiler.world.spec
    mobs = [
        each.stats
        for each in roster
        if isinstance(each.stats, Mob) and each.keys[0] != "projectiles"
    ]
    actions = {int(step["action"]) for step in listing.steps}

    def uses(words: str) -> bool:
        """A scenario or a script may use any word without its being compiled."""
        return stage.is_scenario or any(
            compiler.lexicon.scripts.might_use(word)
            or (
                ACTION_NUMBERS[word] in actions
                if word in ACTION_NUMBERS
                else listing.asks(TERM_NUMBERS[word])
            )
            for word in words.split()
        )

    spawns = [spawn for (spawn, _), _ in stage.spawns()]
    has_squads, has_shots = any(each.squad for each in spawns), bool(spec.projectiles)
    has_crumbs, has_steps = has_squads or uses("track scent_of"), uses("retrace")

    def most(of_a_brain: str) -> int:
        return max((int(each[f"{of_a_brain}_count"]) for each in listing.brains), default=0)

    searches, plans = bool(listing.searches or compiler.lexicon.scripts.games), bool(listing.goals)
    return {
        "waits": len(Want) * (searches or plans or bool(listing.networks)),
        "conclusions": searches,
        "plans": plans,
        "plan_steps": MAX_PLAN_STEPS * plans,
        "premises": most("belief"),
        "duties": plans,
        "trials": most("learner"),
        "lives": any(each.has_life for each in mobs),
        "facings": uses("face turn faces angle_to side_of")
        or any(each.fov < 360 or each.turn_rate for each in mobs),
        "drives": has_squads
        or uses("flock seek arrive pursue evade track")
        or any(each.gives_way for each in mobs),
        "senses": has_shots or any(each.hearing for each in mobs),
        "sightings": has_shots,
        "flights": has_shots,
        "dozes": stage.zone.far_mobs is not None,
        "spoors": has_crumbs or has_steps,
        "crumbs": CRUMBS * has_crumbs,
        "footsteps": FOOTSTEPS * has_steps,
        "ranks": has_squads,
        "squadrons": has_squads,
        "orders": ORDERS * has_squads,
    }
