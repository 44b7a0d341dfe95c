"""Every kind of entity in a world: players, mobs, piles, projectiles, squads and controllers.

A zone, and each of its triggers, is a zone controller: an entity with a brain and no body. Triggers
therefore get events, timers, task lists and explanations with no code of their own.
"""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from world.content.resolved.engine_variables import player_variables, zone_variables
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
    """One kind of entity."""

    keys: KeyPath  # where it is written, which also identifies it
    name: str
    role: Role
    stats: PlayerSpec | MobSpec
    brain: ResolvedBrain | None = None
    at: tuple[float, float] | None = None  # a zone controller's position
    ability_levels: Mapping[str, float] = {}  # of a player's abilities; see `PlayerSpec`
    class_name: str = ""

    @property
    def variables(self) -> dict[str, VariableSpec]:
        """The kind's variables and stats, in slot order."""
        own = merge_variables(self.brain.vars if self.brain else {}, self.stats.vars)
        if isinstance(self.stats, MobSpec) and self.stats.has_life:
            own = _with_needs_and_traits(own, self.stats)
        return own | self.stats.stats


def _with_needs_and_traits(
    variables: dict[str, VariableSpec], mob: MobSpec
) -> dict[str, VariableSpec]:
    """Add a variable for each need, and make needs and traits survive a reset."""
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
    """Return the kinds that clients are told about. The player kind is first."""
    pile = MobSpec(health=1, speed=0, radius=PILE_RADIUS, sight=0)
    members = {each.mob for squad in spec.squads.values() for each in squad.members}

    def with_brain(section: str, name: str, role: Role, stats: MobSpec) -> KindEntry:
        brain = brains.get(stats.brain or "")
        if role is Role.MOB and name in members and not stats.brain:
            brain = _default_member_brain((section, name))
        return KindEntry((section, name), name, role, stats, brain)

    return [
        player_kind(("player",), spec.player, spec),
        *(with_brain("mobs", name, Role.MOB, mob) for name, mob in mobs.items()),
        *(KindEntry(("items", name), name, Role.PILE, pile) for name in spec.items),
        *(
            with_brain("projectiles", n, Role.PROJECTILE, each.stats())
            for n, each in spec.projectiles.items()
        ),
        *(
            player_kind(("classes", name), each.applied_to(spec.player), spec, name)
            for name, each in spec.classes.items()
        ),
        *(with_brain("squads", n, Role.SQUAD, each.stats(mobs)) for n, each in spec.squads.items()),
    ]


def _default_member_brain(keys: KeyPath) -> ResolvedBrain:
    rules = [Located(RuleSpec(do="obey()"), keys)]
    return ResolvedBrain("member", keys, StateTree(ROOT, keys, rules=rules))


def player_kind(
    keys: KeyPath, stats: PlayerSpec, spec: WorldSpec, class_name: str = ""
) -> KindEntry:
    """Build a kind of player. Its rules form a one-state brain, which also runs world commands."""
    rules = [
        Located(_as_players_rule(each), ("player", "rules", index))
        for index, each in enumerate(stats.rules)
    ]
    brain = ResolvedBrain("player", ("player",), StateTree(ROOT, ("player",), rules=rules))
    brain.params, brain.vars = dict(spec.params), player_variables(spec)
    levels = stats.ability_levels()
    return KindEntry(
        keys,
        "player",
        Role.PLAYER,
        stats.model_copy(update={"abilities": list(levels)}),
        brain if rules or spec.commands or brain.vars or spec.migrations else None,
        ability_levels=levels,
        class_name=class_name,
    )


def controller_kinds(
    settings: list[Located[ZoneContentSpec]], spec: WorldSpec
) -> Iterator[KindEntry]:
    """Yield the zone's own controller, and then one for each trigger.

    `settings` has the content of the zone, its scenes and any scenario.
    """
    keys = settings[0].keys
    brain = ResolvedBrain(str(keys[-1]), keys, StateTree(ROOT, keys), vars=zone_variables(spec))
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
    """Convert a player rule, turning `once` into an endless cooldown.

    A rule's `once` is cleared by death, whereas a player's cooldown survives death and is saved.
    """
    cooldown = str(MAX_AMOUNT) if reaction.once else reaction.cooldown
    return _as_rule(reaction, continue_=True, once=False, cooldown=cooldown)


def kind_label(entry: KindEntry) -> str:
    return "the zone" if entry.role is Role.CONTROLLER else entry.name
