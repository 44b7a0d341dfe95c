"""Compiles a world's brains into a `Listing`.

A brain is compiled once for each set of parameters, variables and script handlers that some kind of
mob gives it. Each zone forks the world's listing, and adds its triggers and actors.
"""

from dataclasses import dataclass, replace

from ai.compiler.codegen.actions.statements import add_sequence
from ai.compiler.codegen.declarations.brains import BrainCompiler
from ai.compiler.codegen.declarations.commands import add_transactions
from ai.compiler.codegen.declarations.declared_code import add_declared_code
from ai.compiler.codegen.declarations.dialogues import add_dialogue
from ai.compiler.codegen.declarations.formulas import (
    add_formulas,
    add_portal_conditions,
    has_hostility_rules,
    list_formulas,
)
from ai.compiler.codegen.expressions.expression_compiler import ExpressionCompiler
from ai.compiler.listing import Listing
from ai.compiler.symbols.scope import Scope
from ai.compiler.symbols.symbol_table import (
    SymbolTable,
    all_mob_variables,
    asserted_facts,
    brain_symbols,
)
from world.catalog.builders.kinds import HOSTILITY
from world.content.loader import World
from world.content.resolved.inheritance import ROOT, ResolvedBrain, StateTree
from world.content.resolved.kinds import KindEntry
from world.content.resolved.zone_defs import ZoneDef
from world.core.constants import NONE, PLAYER_KIND
from world.core.roles import Role
from world.parsing.diagnostics import KeyPath


@dataclass(frozen=True)
class WorldCompiler:
    world: World
    symbols: SymbolTable
    listing: Listing

    def fork(self) -> "WorldCompiler":
        return replace(self, listing=self.listing.fork())

    def compile_brain(self, entry: KindEntry) -> int:
        """Compile a kind's brain. Return its index in the listing, or NONE if it has none."""
        spec = self.world.spec
        handlers = self.symbols.scripts.handler_rules(entry, spec)
        first = (
            HOSTILITY if has_hostility_rules(entry) else next(list_formulas(spec, entry), [None])[0]
        )
        if first and (entry.keys, first) not in self.listing.formulas:
            self._add_formulas(entry)
        if entry.brain is None and not handlers:
            return NONE
        brain = entry.brain or ResolvedBrain(entry.name, entry.keys, StateTree(ROOT, entry.keys))
        params = {**brain.params, **getattr(entry.stats, "params", {})}
        if missing := [name for name, value in params.items() if value is None]:
            message = f"the brain {brain.name!r} needs `params` for {', '.join(missing)}"
            if entry.role is not Role.MOB or self._is_used(entry):
                self.world.findings.add((*entry.keys, "brain"), message)
            return NONE
        scope = self.new_scope(entry)
        scope.params = params
        cache_key = (
            brain.keys,
            max(entry.role, Role.MOB),
            repr(params),
            repr(scope.variables),
            repr(handlers),
        )
        if entry.role is Role.CONTROLLER or cache_key not in self.listing.compiled:
            self.listing.compiled[cache_key] = len(self.listing.brains)
            BrainCompiler(self.listing, scope, brain, self.world).add(handlers)
        return self.listing.compiled[cache_key]

    def add_dialogues(self) -> None:
        code = self._any_mob_compiler()
        for name, pages in self.world.spec.dialogues.items():
            add_dialogue(code, name, pages)

    def add_player_content(self) -> None:
        """Compile the world's transactions, channels, quests and shops, which run as a player."""
        spec, scope = self.world.spec, self.formula_scope(self.world.bodies[PLAYER_KIND])
        scope.usages, scope.params = self.listing.usages, spec.params
        code = ExpressionCompiler(self.listing, scope)
        add_transactions(code, spec.transactions)
        add_declared_code(code, spec)

    def add_waypoint_actions(self, zone_def: ZoneDef) -> dict[KeyPath, int]:
        """Compile patrol points' actions. Return each sequence by its route's keys and index."""
        stops = {
            (*keys, index): (stop.subtask, (*keys, "points", index, "do"))
            for patrol, keys in zone_def.patrols.values()
            for index, stop in enumerate(patrol.points)
            if stop.subtask
        }
        code = self._any_mob_compiler() if stops else None
        return {
            at: add_sequence(code, *each, f"{at} {each[0]}") for at, each in stops.items() if code
        }

    def add_portal_conditions(self, zone_def: ZoneDef) -> None:
        for portal in (each for each in zone_def.portals if each.value.when):
            scope = self.formula_scope(self.world.bodies[PLAYER_KIND])
            scope.usages = self.listing.usages
            add_portal_conditions(ExpressionCompiler(self.listing, scope), portal)

    def _any_mob_compiler(self) -> ExpressionCompiler:
        """Return a compiler that has the variables of all mobs in scope."""
        symbols, findings = self.symbols, self.world.findings
        scope = Scope(symbols, findings.add, findings.warn, facts=symbols.facts)
        scope.usages = self.listing.usages
        scope.variables = all_mob_variables(self.world)
        return ExpressionCompiler(self.listing, scope)

    def new_scope(self, entry: KindEntry) -> Scope:
        findings, symbols, is_controller = (
            self.world.findings,
            self.symbols,
            entry.role is Role.CONTROLLER,
        )
        scope = Scope(symbols, findings.add, findings.warn, is_controller=is_controller)
        if is_controller:
            scope.variables, scope.facts = symbols.zone_variables, symbols.zone_facts
            scope.has_place = entry.at is not None
            return scope
        scope.is_player, scope.role = entry.role is Role.PLAYER, entry.role
        scope.variables = {name: each.value_type for name, each in entry.variables.items()}
        asserted = asserted_facts(entry.brain) if entry.brain and symbols.facts else ()
        if entry.brain:
            scope.fuzzy, scope.networks = entry.brain.fuzzy, entry.brain.networks
            scope.brain_names = brain_symbols(entry.brain)
        scope.facts = {name for owner, name in asserted if not owner} | symbols.given_facts
        scope.states = [state.name for state in entry.brain.root.walk()] if entry.brain else []
        return scope

    def formula_scope(self, entry: KindEntry) -> Scope:
        scope = self.new_scope(entry)
        params = {
            **(entry.brain.params if entry.brain else {}),
            **getattr(entry.stats, "params", {}),
        }
        scope.params = {name: value for name, value in params.items() if value is not None}
        return scope

    def _add_formulas(self, entry: KindEntry) -> None:
        if not self.world.findings.has_gap_in(entry.keys):
            scope = self.formula_scope(entry)
            scope.usages = self.listing.usages
            add_formulas(ExpressionCompiler(self.listing, scope), self.world.spec, entry)

    def _is_used(self, entry: KindEntry) -> bool:
        """Return whether a kind can spawn. One that is only extended may leave parameters unset."""
        is_extended = any(mob.extends == entry.name for mob in self.world.spec.mobs.values())
        zone_defs = (*self.world.zones.values(), *self.world.scenarios.values())
        return not is_extended or any(k == entry.keys for s in zone_defs for _, k in s.spawns())
