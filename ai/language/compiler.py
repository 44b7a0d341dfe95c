"""From a world's brains to a `Listing`.

A brain is compiled once for each set of parameters, variables and script handlers that some kind
of mob gives it. Each zone forks the world's listing, and adds its triggers and actors.
"""

from dataclasses import dataclass, replace

from ai.language.brains import BrainCompiler
from ai.language.dialogues import add_dialogue
from ai.language.expressions import ExpressionCompiler
from ai.language.formulas import add_formulas, formulas_in, has_stance
from ai.language.lexicon import Lexicon, any_mobs_variables, facts_asserted_in, names_in
from ai.language.listing import Listing
from ai.language.scope import Scope
from ai.language.sequences import add_sequence
from world.catalog import NONE
from world.cataloguing.kinds import STANCE
from world.content.inheritance import ROOT, StateTree, WholeBrain
from world.content.loading import World
from world.content.roster import Entry
from world.content.stages import Stage
from world.faults import Keys
from world.roles import Role


@dataclass(frozen=True)
class Compiler:
    world: World
    lexicon: Lexicon
    listing: Listing

    def fork(self) -> "Compiler":
        return replace(self, listing=self.listing.fork())

    def brain_of(self, entry: Entry) -> int:
        """Its index in the listing, or NONE if that kind needs none."""
        spec = self.world.spec
        handlers = self.lexicon.scripts.rules_for(entry, spec)
        first = STANCE if has_stance(entry) else next(formulas_in(spec, entry), [None])[0]
        if first and (entry.keys, first) not in self.listing.formulas:
            self._add_formulas(entry)
        if entry.brain is None and not handlers:
            return NONE
        brain = entry.brain or WholeBrain(entry.name, entry.keys, StateTree(ROOT, entry.keys))
        params = {**brain.params, **getattr(entry.stats, "params", {})}
        if missing := [name for name, value in params.items() if value is None]:
            message = f"the brain {brain.name!r} needs `params` for {', '.join(missing)}"
            if entry.role is not Role.MOB or self._is_used(entry):
                self.world.findings.add((*entry.keys, "brain"), message)
            return NONE
        scope = self.scope_of(entry)
        scope.params = params
        shape = (
            brain.keys,
            max(entry.role, Role.MOB),
            repr(params),
            repr(scope.variables),
            repr(handlers),
        )
        if entry.role is Role.DIRECTOR or shape not in self.listing.compiled:
            self.listing.compiled[shape] = len(self.listing.brains)
            BrainCompiler(self.listing, scope, brain, self.world).add(handlers)
        return self.listing.compiled[shape]

    def add_dialogues(self) -> None:
        code = self._for_any_mob()
        for name, pages in self.world.spec.dialogues.items():
            add_dialogue(code, name, pages)

    def add_errands(self, stage: Stage) -> dict[Keys, int]:
        """The sequence of each waypoint that has one, by its route's keys and its index."""
        stops = {
            (*keys, index): (stop.errand, (*keys, "points", index, "do"))
            for patrol, keys in stage.patrols.values()
            for index, stop in enumerate(patrol.points)
            if stop.errand
        }
        code = self._for_any_mob() if stops else None
        return {
            at: add_sequence(code, *each, f"{at} {each[0]}") for at, each in stops.items() if code
        }

    def _for_any_mob(self) -> ExpressionCompiler:
        """With the variables of them all."""
        lexicon, findings = self.lexicon, self.world.findings
        scope = Scope(lexicon, findings.add, findings.warn, facts=lexicon.facts)
        scope.mentions = self.listing.mentions
        scope.variables = any_mobs_variables(self.world)
        return ExpressionCompiler(self.listing, scope)

    def scope_of(self, entry: Entry) -> Scope:
        findings, lexicon, is_director = (
            self.world.findings,
            self.lexicon,
            entry.role is Role.DIRECTOR,
        )
        scope = Scope(lexicon, findings.add, findings.warn, is_director=is_director)
        if is_director:
            scope.variables, scope.facts = lexicon.zone_variables, lexicon.zone_facts
            scope.has_place = entry.at is not None
            return scope
        scope.is_player, scope.role = entry.role is Role.PLAYER, entry.role
        scope.variables = {name: each.value_type for name, each in entry.variables.items()}
        asserted = facts_asserted_in(entry.brain) if entry.brain and lexicon.facts else ()
        if entry.brain:
            scope.fuzzy, scope.networks = entry.brain.fuzzy, entry.brain.networks
            scope.own_names = names_in(entry.brain)
        scope.facts = {name for owner, name in asserted if not owner} | lexicon.given_facts
        scope.states = [state.name for state in entry.brain.root.walk()] if entry.brain else []
        return scope

    def formula_scope(self, entry: Entry) -> Scope:
        scope = self.scope_of(entry)
        params = {
            **(entry.brain.params if entry.brain else {}),
            **getattr(entry.stats, "params", {}),
        }
        scope.params = {name: value for name, value in params.items() if value is not None}
        return scope

    def _add_formulas(self, entry: Entry) -> None:
        if not self.world.findings.has_gap_in(entry.keys):
            scope = self.formula_scope(entry)
            scope.mentions = self.listing.mentions
            add_formulas(ExpressionCompiler(self.listing, scope), self.world.spec, entry)

    def _is_used(self, entry: Entry) -> bool:
        """One that is only extended may leave parameters to its heirs."""
        is_extended = any(mob.extends == entry.name for mob in self.world.spec.mobs.values())
        stages = (*self.world.zones.values(), *self.world.scenarios.values())
        return not is_extended or any(k == entry.keys for s in stages for _, k in s.spawns())
