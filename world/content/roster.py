"""Every kind of entity that a world has: players, mobs, piles, shots, squads and zones' own minds.

A zone and each of its triggers is an entity with a brain and no body, called a director. So
triggers have events, timers, task lists and explanations with no code of their own.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from world.content.behaviour import Reaction, Rule, Trigger
from world.content.creatures import Mob, Player
from world.content.inheritance import ROOT, StateTree, WholeBrain, Written
from world.content.models import WorldSpec
from world.content.variables import Variable, redeclared
from world.content.zones import Setting
from world.faults import KeyPath
from world.roles import Role
from world.values import MAX_AMOUNT

PILE_RADIUS = 0.25


class Entry(NamedTuple):
    """One kind."""

    keys: KeyPath  # where it is written, which also tells it from every other
    name: str
    role: Role
    stats: Player | Mob
    brain: WholeBrain | None = None
    at: tuple[float, float] | None = None  # of a director

    @property
    def variables(self) -> dict[str, Variable]:
        """With its stats, in the order of their slots."""
        own = redeclared(self.brain.vars if self.brain else {}, self.stats.vars)
        if isinstance(self.stats, Mob) and self.stats.has_life:
            own = _with_life(own, self.stats)
        return own | self.stats.stats


def _with_life(variables: dict[str, Variable], mob: Mob) -> dict[str, Variable]:
    """A need is a variable. It and a trait outlast a reset."""
    needs = {
        name: variables.get(name, Variable(default=0)).model_copy(
            update={"min": 0.0, "max": need.limit}
        )
        for name, need in mob.needs.items()
    }
    return {
        name: each.model_copy(update={"keep": True}) if name in (*needs, *mob.traits) else each
        for name, each in (variables | needs).items()
    }


def bodies_of(spec: WorldSpec, mobs: dict[str, Mob], brains: dict[str, WholeBrain]) -> list[Entry]:
    """The kinds that clients are told of. The players' is first."""
    pile = Mob(health=1, speed=0, radius=PILE_RADIUS, sight=0)
    members = {each.mob for squad in spec.squads.values() for each in squad.members}

    def minded(section: str, name: str, role: Role, stats: Mob) -> Entry:
        brain = brains.get(stats.brain or "")
        if role is Role.MOB and name in members and not stats.brain:
            brain = _obedience((section, name))
        return Entry((section, name), name, role, stats, brain)

    return [
        player_kind(("player",), spec.player, spec),
        *(minded("mobs", name, Role.MOB, mob) for name, mob in mobs.items()),
        *(Entry(("items", name), name, Role.PILE, pile) for name in spec.items),
        *(
            minded("projectiles", n, Role.PROJECTILE, each.stats())
            for n, each in spec.projectiles.items()
        ),
        *(minded("squads", n, Role.SQUAD, each.stats(mobs)) for n, each in spec.squads.items()),
    ]


def _obedience(keys: KeyPath) -> WholeBrain:
    rules = [Written(Rule(do="obey()"), keys)]
    return WholeBrain("member", keys, StateTree(ROOT, keys, rules=rules))


def player_kind(keys: KeyPath, stats: Player, spec: WorldSpec) -> Entry:
    """The rules for players are a brain of one state, to which the world's commands belong too."""
    rules = [
        Written(_as_players_rule(each), ("player", "rules", index))
        for index, each in enumerate(stats.rules)
    ]
    brain = WholeBrain("player", ("player",), StateTree(ROOT, ("player",), rules=rules))
    return Entry(keys, "player", Role.PLAYER, stats, brain if rules or spec.commands else None)


def directors_of(settings: list[Written[Setting]]) -> Iterator[Entry]:
    """The zone itself, then its triggers. A scenario adds a setting to its zone's."""
    keys = settings[0].keys
    brain = WholeBrain(str(keys[-1]), keys, StateTree(ROOT, keys))
    for setting, at in settings:
        brain.vars |= setting.vars
        brain.infer += [Written(each, (*at, "infer", n)) for n, each in enumerate(setting.infer)]
    yield Entry(keys, "zone", Role.CONTROLLER, Mob(speed=0), brain)
    for setting, at in settings:
        for name, trigger in setting.triggers.items():
            yield _trigger(name, trigger, (*at, "triggers", name))


def _trigger(name: str, trigger: Trigger, keys: KeyPath) -> Entry:
    root = StateTree(ROOT, keys, rules=[Written(_as_rule(trigger, name=name), keys)])
    brain = WholeBrain(name, keys, root, trigger.every)
    return Entry(keys, name, Role.CONTROLLER, Mob(speed=0), brain, trigger.at)


def _as_rule(reaction: Reaction, **changes: Any) -> Rule:
    shared = {key: getattr(reaction, key) for key in Reaction.model_fields}
    return Rule.model_construct(**{**shared, **changes})


def _as_players_rule(reaction: Reaction) -> Rule:
    """A mob's `once` ends with its life. A cooldown outlasts a player's, and is saved."""
    cooldown = str(MAX_AMOUNT) if reaction.once else reaction.cooldown
    return _as_rule(reaction, continue_=True, once=False, cooldown=cooldown)
