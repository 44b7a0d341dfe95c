"""Every kind of entity that a world has: players, mobs, piles, shots, squads and zones' own minds.

A zone and each of its triggers is an entity with a brain and no body, called a director. So
triggers have events, timers, task lists and explanations with no code of their own.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from world.content.resolved.inheritance import ROOT, Located, ResolvedBrain, StateTree
from world.content.specs.brains import ReactionSpec, RuleSpec, TriggerSpec
from world.content.specs.creatures import MobSpec, PlayerSpec
from world.content.specs.variables import VariableSpec, merge_variables
from world.content.specs.world import WorldSpec
from world.content.specs.zones import ZoneContentSpec
from world.core.roles import Role
from world.core.values import MAX_AMOUNT
from world.parsing.diagnostics import KeyPath

PILE_RADIUS = 0.25


class KindEntry(NamedTuple):
    """One kind."""

    keys: KeyPath  # where it is written, which also tells it from every other
    name: str
    role: Role
    stats: PlayerSpec | MobSpec
    brain: ResolvedBrain | None = None
    at: tuple[float, float] | None = None  # of a director

    @property
    def variables(self) -> dict[str, VariableSpec]:
        """With its stats, in the order of their slots."""
        own = merge_variables(self.brain.vars if self.brain else {}, self.stats.vars)
        if isinstance(self.stats, MobSpec) and self.stats.has_life:
            own = _with_life(own, self.stats)
        return own | self.stats.stats


def _with_life(variables: dict[str, VariableSpec], mob: MobSpec) -> dict[str, VariableSpec]:
    """A need is a variable. It and a trait outlast a reset."""
    needs = {
        name: variables.get(name, VariableSpec(default=0)).model_copy(
            update={"min": 0.0, "max": need.limit}
        )
        for name, need in mob.needs.items()
    }
    return {
        name: each.model_copy(update={"keep": True}) if name in (*needs, *mob.traits) else each
        for name, each in (variables | needs).items()
    }


def body_kinds(
    spec: WorldSpec, mobs: dict[str, MobSpec], brains: dict[str, ResolvedBrain]
) -> list[KindEntry]:
    """The kinds that clients are told of. The players' is first."""
    pile = MobSpec(health=1, speed=0, radius=PILE_RADIUS, sight=0)
    members = {each.mob for squad in spec.squads.values() for each in squad.members}

    def minded(section: str, name: str, role: Role, stats: MobSpec) -> KindEntry:
        brain = brains.get(stats.brain or "")
        if role is Role.MOB and name in members and not stats.brain:
            brain = _default_member_brain((section, name))
        return KindEntry((section, name), name, role, stats, brain)

    return [
        player_kind(("player",), spec.player, spec),
        *(minded("mobs", name, Role.MOB, mob) for name, mob in mobs.items()),
        *(KindEntry(("items", name), name, Role.PILE, pile) for name in spec.items),
        *(
            minded("projectiles", n, Role.PROJECTILE, each.stats())
            for n, each in spec.projectiles.items()
        ),
        *(minded("squads", n, Role.SQUAD, each.stats(mobs)) for n, each in spec.squads.items()),
    ]


def _default_member_brain(keys: KeyPath) -> ResolvedBrain:
    rules = [Located(RuleSpec(do="obey()"), keys)]
    return ResolvedBrain("member", keys, StateTree(ROOT, keys, rules=rules))


def player_kind(keys: KeyPath, stats: PlayerSpec, spec: WorldSpec) -> KindEntry:
    """The rules for players are a brain of one state, to which the world's commands belong too."""
    rules = [
        Located(_as_players_rule(each), ("player", "rules", index))
        for index, each in enumerate(stats.rules)
    ]
    brain = ResolvedBrain("player", ("player",), StateTree(ROOT, ("player",), rules=rules))
    return KindEntry(keys, "player", Role.PLAYER, stats, brain if rules or spec.commands else None)


def controller_kinds(settings: list[Located[ZoneContentSpec]]) -> Iterator[KindEntry]:
    """The zone itself, then its triggers. A scenario adds a setting to its zone's."""
    keys = settings[0].keys
    brain = ResolvedBrain(str(keys[-1]), keys, StateTree(ROOT, keys))
    for setting, at in settings:
        brain.vars |= setting.vars
        brain.infer += [Located(each, (*at, "infer", n)) for n, each in enumerate(setting.infer)]
    yield KindEntry(keys, "zone", Role.CONTROLLER, MobSpec(speed=0), brain)
    for setting, at in settings:
        for name, trigger in setting.triggers.items():
            yield _trigger(name, trigger, (*at, "triggers", name))


def _trigger(name: str, trigger: TriggerSpec, keys: KeyPath) -> KindEntry:
    root = StateTree(ROOT, keys, rules=[Located(_as_rule(trigger, name=name), keys)])
    brain = ResolvedBrain(name, keys, root, trigger.every)
    return KindEntry(keys, name, Role.CONTROLLER, MobSpec(speed=0), brain, trigger.at)


def _as_rule(reaction: ReactionSpec, **changes: Any) -> RuleSpec:
    shared = {key: getattr(reaction, key) for key in ReactionSpec.model_fields}
    return RuleSpec.model_construct(**{**shared, **changes})


def _as_players_rule(reaction: ReactionSpec) -> RuleSpec:
    """A mob's `once` ends with its life. A cooldown outlasts a player's, and is saved."""
    cooldown = str(MAX_AMOUNT) if reaction.once else reaction.cooldown
    return _as_rule(reaction, continue_=True, once=False, cooldown=cooldown)


def kind_label(entry: KindEntry) -> str:
    return "the zone" if entry.role is Role.CONTROLLER else entry.name
