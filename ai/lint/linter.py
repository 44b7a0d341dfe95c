"""Compiling and checking a whole world: its brains, zones and scenarios."""

from ai.compiler.listing import Listing
from ai.compiler.symbols.scope import Usage
from ai.compiler.symbols.symbol_table import build_symbol_table
from ai.compiler.world_compiler import WorldCompiler
from ai.lint.capabilities import check_capabilities, check_kind_in_zone, check_squad_or_projectile
from ai.lint.evolution import check_evolution, check_population_caps
from ai.lint.exchanges import check_exchanges
from ai.lint.missing_stats import check_missing_stats
from ai.lint.names import check_comparisons, check_names, check_unmatched_names
from ai.lint.points import check_points
from ai.lint.quests import check_quests_can_be_finished, check_shop_prices
from ai.lint.renames import check_renamed_facts_and_timers
from ai.lint.scenarios import check_scenario
from ai.lint.shadowed_rules import check_shadowed_rules
from ai.lint.signal_storms import check_signal_storms
from ai.lint.unreachable_states import check_unreachable_states
from ai.lint.walkability import check_walkability
from ai.lint.zone_contents import ZoneContents, find_present_kinds
from ai.scripting.loader import Scripts, load_scripts
from world.content.checks.portals import check_own_portals
from world.content.loader import World
from world.content.resolved.kinds import KindEntry
from world.content.resolved.zone_defs import ZoneDef
from world.content.specs.creatures import MobSpec
from world.core.constants import NONE
from world.core.roles import Role
from world.parsing.diagnostics import KeyPath


def compile_world(
    world: World, strict: bool = True, scripts: Scripts | None = None
) -> WorldCompiler:
    """Compile every brain, and add any errors and warnings to the world's findings.

    Without `strict`, anything that can run is accepted, which stored content requires.
    """
    compiler = WorldCompiler(
        world, build_symbol_table(world, scripts or load_scripts(world)), Listing()
    )
    checker = _check_bodies(compiler)
    controllers: dict[KeyPath, int] = {}
    zones = [_check_zone(checker, zone_def, None, controllers) for zone_def in world.zones.values()]
    for title, zone_def in world.scenarios.items():
        zones.append(_check_zone(checker, zone_def, title, controllers))
        zones += [_check_zone(checker, e, title, controllers) for e in zone_def.others_with_actors]
        if strict:
            check_own_portals(zone_def, world.zones, world.findings)
    check_evolution(world)
    if strict:
        _check_control_flow(checker)
        _check_semantics(checker, zones)
    return compiler


def compile_remaining(world: World, scripts: Scripts, begun: Listing, title: str) -> WorldCompiler:
    """Compile the brains that the listing `begun` lacks, and those of the scenario `title`.

    Findings about the rest of the world may be false.
    """
    compiler = WorldCompiler(world, build_symbol_table(world, scripts), begun.fork())
    checker = _check_bodies(compiler)
    for entry in world.own_kinds(world.scenarios[title]):
        checker.compile_brain(entry)
    _check_control_flow(checker)
    return compiler


def _check_bodies(compiler: WorldCompiler) -> WorldCompiler:
    """Compile and check the brain of every kind of body.

    Returns a fork of the compiler that also has the unused brains, so that no zone carries those.
    """
    world = compiler.world
    brains = {entry.keys: compiler.compile_brain(entry) for entry in world.bodies}
    compiler.add_dialogues()
    compiler.add_player_content()
    checker = compiler.fork()
    for entry in _unused_brains(world):
        checker.compile_brain(entry)
    extended = {mob.extends for mob in world.spec.mobs.values()}
    for entry in world.bodies:
        is_plain = entry.role is Role.MOB and entry.name not in extended
        if brains[entry.keys] != NONE and is_plain and _is_error_free(world, entry):
            check_capabilities(
                entry, checker.listing.brain_sources[brains[entry.keys]].usages, world
            )
        elif entry.role >= Role.PROJECTILE:
            brain = brains[entry.keys]
            usages = [] if brain == NONE else checker.listing.brain_sources[brain].usages
            check_squad_or_projectile(entry, usages, world)
    return checker


def check_added_scenario(compiler: WorldCompiler, world: World, title: str) -> WorldCompiler:
    """Check a scenario that `world` adds to the compiler's world. Raises `WorldError`."""
    compiler = WorldCompiler(
        world, build_symbol_table(world, compiler.symbols.scripts), compiler.listing
    )
    checker = compiler.fork()
    for zone_def in (world.scenarios[title], *world.scenarios[title].others_with_actors):
        _check_zone(checker, zone_def, title, {})
    check_own_portals(world.scenarios[title], world.zones, world.findings)
    world.findings.raise_any()
    return compiler


def _unused_brains(world: World) -> list[KindEntry]:
    """Return a stand-in kind for each brain that nothing uses.

    A brain that is extended, or that has required parameters, is skipped: it may be incomplete.
    """
    used = {getattr(entry.stats, "brain", None) for entry in world.bodies} | {
        b.extends for b in world.spec.brains.values()
    }
    return [
        KindEntry(brain.keys, name, Role.MOB, MobSpec(), brain)
        for name, brain in world.brains.items()
        if name not in used and None not in brain.params.values()
    ]


def _is_error_free(world: World, entry: KindEntry) -> bool:
    """Return whether a kind and its brain have no errors, which would cause false findings."""
    parts = [
        entry.keys,
        *(("brains", name) for name in (entry.brain.lineage if entry.brain else ())),
    ]
    return not any(world.findings.has_error_in(keys) for keys in parts)


def _check_zone(
    checker: WorldCompiler, zone_def: ZoneDef, title: str | None, controllers: dict[KeyPath, int]
) -> ZoneContents:
    """Compile and check one zone, or a zone of the scenario `title`.

    `controllers` collects the brains of zones and triggers, so that they are not compiled twice.
    """
    world, own = checker.world, checker.world.own_kinds(zone_def)
    kinds = {entry.keys: entry for entry in (*world.bodies, *own)}
    named = {kind for _, kind in zone_def.spawns()} | {entry.keys for entry in own}
    present = [kinds[keys] for keys in kinds if keys in named]
    for entry in present:
        if (
            title
            and entry.role is Role.CONTROLLER
            and entry.keys[0] != "scenarios"
            and len(entry.keys) > 2
        ):
            continue  # a trigger of the zone itself, which is already checked
        brain = checker.compile_brain(entry)
        if entry.role is Role.CONTROLLER:
            controllers[entry.keys] = brain
        usages = [] if brain == NONE else checker.listing.brain_sources[brain].usages
        if not world.findings.has_gap_in(zone_def.settings[-1].keys):
            check_kind_in_zone(zone_def, entry, usages, world.findings)
    checker.add_waypoint_actions(zone_def)
    checker.add_portal_conditions(zone_def)
    if title is None:
        check_population_caps(zone_def, present, world.findings)
    if not world.findings.has_gap_in((*zone_def.keys, "map")):
        check_walkability(zone_def, world.spec, kinds, world.findings)
    steps: list[Usage] = []
    is_its_own = title is not None and zone_def is world.scenarios[title]
    if title and is_its_own and not world.findings.has_gap_in(("scenarios", title, "actors")):
        steps = check_scenario(checker, title, zone_def, kinds)
    return ZoneContents(zone_def, find_present_kinds(checker, zone_def, kinds, controllers), steps)


def _check_semantics(checker: WorldCompiler, zones: list[ZoneContents]) -> None:
    """Check for content that would run, but not as it was meant to."""
    world, listing = checker.world, checker.listing
    check_names(world, checker.symbols.scripts)
    usages = [each for source in listing.brain_sources for each in source.usages]
    usages += [*listing.usages, *(each for contents in zones for each in contents.steps)]
    check_comparisons(usages, world.findings)
    check_renamed_facts_and_timers(checker, usages)
    check_missing_stats(checker)
    check_points(checker, zones)
    check_quests_can_be_finished(checker, zones, usages)
    check_shop_prices(world)
    for contents in zones:
        check_signal_storms(listing, contents.present, world.findings)


def _check_control_flow(checker: WorldCompiler) -> None:
    world, listing, scripts = checker.world, checker.listing, checker.symbols.scripts
    findings, sources = world.findings, listing.brain_sources
    has_gap = {name for name in world.brains if findings.has_gap_in(("brains", name))}
    has_gap |= {
        name for each in sources if has_gap & set(each.brain.lineage) for name in each.brain.lineage
    }
    check_unreachable_states(
        [each for each in sources if not has_gap & set(each.brain.lineage)], scripts, findings
    )
    check_shadowed_rules(listing, scripts, findings)
    check_exchanges(listing, findings)
    usages = [each for source in sources for each in source.usages] + listing.usages
    steps = [step for scenario in world.spec.scenarios.values() for step in scenario.steps]
    check_unmatched_names(
        usages, " ".join(step.do or step.expect or "" for step in steps), scripts, findings
    )
