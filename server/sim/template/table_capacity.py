"""Works out which tables a zone's content needs, so that an unused feature takes no memory."""

from ai.actions.dispatch import ACTION_NUMBERS
from ai.compiler.world_compiler import WorldCompiler
from ai.expressions.terms.dispatch import TERM_NUMBERS
from world.catalog.tables import Catalog
from world.content.resolved.kinds import KindEntry
from world.content.resolved.zone_defs import ZoneDef
from world.content.specs.creatures import MobSpec
from world.core.values import ValueType
from world.state.table_specs import TableNeeds
from world.state.zone import MAX_FACTS

SPARE_TIMERS = 4  # for timers that only a script or a scenario starts


def required_tables(
    compiler: WorldCompiler, zone_def: ZoneDef, roster: list[KindEntry], catalog: Catalog
) -> TableNeeds:
    listing, spec = compiler.listing, compiler.world.spec
    actions = {int(step["action"]) for step in listing.steps}

    def uses(words: str) -> bool:
        """Return whether the zone uses any of the words. Scenarios and scripts are checked
        separately, since their words are not in the listing."""
        return any(
            word in zone_def.words
            or compiler.symbols.scripts.may_reference(word)
            or (
                ACTION_NUMBERS[word] in actions
                if word in ACTION_NUMBERS
                else listing.uses_term(TERM_NUMBERS[word])
            )
            for word in words.split()
        )

    def most(counted: str) -> int:
        return max((int(each[f"{counted}_count"]) for each in listing.brains), default=0)

    timers = max(each.timers for each in listing.brain_sources)
    timers += SPARE_TIMERS if spec.scripts or "start_timer" in zone_def.words else 0
    timers += len({each.name for each in listing.usages if each.type is ValueType.TIMER})
    return TableNeeds(
        catalog=catalog,
        uses=uses,
        mobs=[
            each.stats
            for each in roster
            if isinstance(each.stats, MobSpec) and each.keys[0] != "projectiles"
        ],
        timers=timers,
        facts=MAX_FACTS if compiler.symbols.facts else 0,
        state_depth=max(int(each["depth"]) for each in listing.states) + 1,
        arguments=max((len(each.args) for each in spec.commands.values()), default=0),
        beliefs=most("belief"),
        learners=most("learner"),
        private_zones=len(spec.private_zones),
        has_dialogues=bool(spec.dialogues),
        has_squads=any(spawn.squad for (spawn, _), _ in zone_def.spawns()),
        has_projectiles=bool(spec.projectiles),
        has_far_mobs=zone_def.zone.far_mobs is not None,
        has_searches=bool(listing.searches or compiler.symbols.scripts.games),
        has_plans=bool(listing.goals),
        has_networks=bool(listing.networks),
    )
