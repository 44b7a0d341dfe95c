"""Code for the words of an expression: names, terms, variables, facts, routines and groups.

A name that the world defines hides a built-in word, so that a new word breaks no world.
"""

import ast
import math
from abc import ABC, abstractmethod

from ai.language.forms import GROUPS, SCANS
from ai.language.listing import Fields, Label, Listing
from ai.language.parsing import (
    BrainError,
    arguments_of,
    as_declared,
    expression_in,
    split_owner,
    word_in,
)
from ai.language.scope import Scope
from ai.program import Op, Scan
from ai.scripts.routines import SCENARIO_ROUTINES, TEXT_ROUTINES, Routine, Sort
from ai.subjects import LEADER, SELF, TARGET
from ai.terms.dispatch import TERM_NUMBERS, TERMS
from ai.vocabulary import Parameter, Trait, Word, public
from world.entities import NOBODY
from world.faults import unknown
from world.values import Type

MAX_SCANS_NESTED = 3
EVENT_TERMS = "source", "amount", "text", "attacker"
LIVE_WORDS = {"self": SELF, "target": TARGET, "leader": LEADER}


def unknown_value(of_type: Type) -> float:
    return math.nan if of_type is Type.NUMBER else 0


class Words(ABC):
    def __init__(self, listing: Listing, scope: Scope) -> None:
        self.listing, self.scope = listing, scope
        self._scans = 0  # being compiled, within each other
        self._uses_of_it = 0

    @abstractmethod
    def expect(self, node: ast.expr, wanted: Type) -> None:
        """Emit code that leaves a value of that type."""

    def word(self, node: ast.expr) -> Type:
        """A name or a call, perhaps after a dot."""
        owner, rest = split_owner(node)
        name = word_in(rest)
        if name is None or name.startswith("_"):
            raise BrainError(f"{ast.unparse(node)} is not part of the brain language")
        if owner is None and isinstance(rest, ast.Name) and self._push_entity(name):
            return Type.ENTITY
        found = self._own_word(owner, name, rest)
        if found is None and name in SCANS:
            if SCANS[name][0] is Scan.EACH:
                raise BrainError(
                    "`each` stands only for the entity of an action that takes no time"
                )
            found, address = SCANS[name][1].result or Type.TRUTH, self.scan(owner, rest)
        else:
            found = found or self._term(owner, name, rest)
            address = self.listing.address - 1
        self.listing.labels[address] = Label(node, found)
        return found

    def variable(self, owner: ast.expr | None, name: str) -> tuple[str, Type] | None:
        """Its name as it was declared, and its type."""
        lexicon = self.scope.lexicon
        if owner is None or self.is_built_in(owner, "zone"):
            known = self.scope.variables if owner is None else lexicon.zone_variables
            declared = as_declared(name, known)
            return (declared, known[declared]) if declared else None
        declared = as_declared(name, lexicon.variables)
        if declared is None:
            return None
        if len(lexicon.variables[declared]) > 1:
            raise BrainError(f"the variable {name!r} has different types in different places")
        return declared, next(iter(lexicon.variables[declared]))

    def is_fact(self, owner: ast.expr | None, name: str) -> bool:
        if owner is None:
            return name in self.scope.facts
        lexicon = self.scope.lexicon
        return name in (lexicon.zone_facts if self.is_built_in(owner, "zone") else lexicon.facts)

    def is_built_in(self, node: ast.expr | None, name: str) -> bool:
        scope = self.scope
        hidden = (scope.params, scope.variables, scope.facts, scope.actors)
        return word_in(node) == name and not any(name in each for each in hidden)

    def push_holder(self, owner: ast.expr | None) -> None:
        """Whose variable or fact it is."""
        if owner is not None:
            self.expect(owner, Type.ENTITY)
        elif self.scope.is_director:
            self.emit_term("zone", 0)
        else:
            self.listing.emit(Op.PUSH, SELF)

    def push_about(self, fact: ast.expr) -> None:
        """Whom a fact is about."""
        if not isinstance(fact, ast.Call) or not (fact.args or fact.keywords):
            self.listing.emit(Op.PUSH, NOBODY)
        elif len(fact.args) == 1 and not fact.keywords:
            self.expect(fact.args[0], Type.ENTITY)
        else:
            raise BrainError(f"{ast.unparse(fact)}: a fact is about one entity, or none")

    def push_arguments(self, call: ast.expr, word: Word, has_owner: bool = False) -> None:
        outer, self.scope.word = self.scope.word, word.name
        for parameter, given in arguments_of(call, word):
            self.push_argument(parameter, given, has_owner)
        self.scope.word = outer

    def push_argument(self, parameter: Parameter, given: ast.expr | None, has_owner: bool) -> None:
        default, scope = parameter.default or "", self.scope
        if given is not None:
            self.expect(given, parameter.type)
        elif default in LIVE_WORDS:
            lacks = not scope.has_place if parameter.type is Type.PLACE else scope.is_director
            if lacks and not has_owner:
                what = "place (`at`)" if parameter.type is Type.PLACE else "body"
                raise BrainError(
                    f"give {scope.word} its `{parameter.name}`: the zone has no {what}"
                )
            self.listing.emit(Op.PUSH, LIVE_WORDS[default])
        elif default in ("home", "zone", "nobody"):
            self.emit_term(default, 0)
        elif parameter.type is Type.ABILITIES:
            self.listing.emit(Op.PUSH, -1)
        else:
            self.expect(expression_in(default), parameter.type)

    def emit_term(self, name: str, arity: int, of_type: Type | None = None) -> None:
        """With a type, it is asked of the entity beneath its arguments."""
        op = Op.TERM if of_type is None else Op.TERM_OF
        instruction = self.listing.emit(op, TERM_NUMBERS[name], arity)
        if of_type is not None:
            _allow_for_absence(instruction, of_type, Trait.MORTAL in TERMS[name].traits)

    def emit_call(self, routine: Routine) -> None:
        """Its entity and arguments have been pushed."""
        number, word = self.listing.routine(routine), routine.word
        instruction = self.listing.emit(Op.CALL, number, len(routine.types))
        _allow_for_absence(instruction, word.result or Type.TRUTH, False)

    def scan(self, owner: ast.expr | None, call: ast.expr) -> int:
        """Returns the address of its instruction."""
        scan, word = SCANS[word_in(call) or ""]
        (_, group), (_, condition), (_, within) = arguments_of(call, word)
        if word_in(group) not in GROUPS or not isinstance(group, ast.Name):
            raise BrainError(unknown("group", ast.unparse(group or call), GROUPS))
        self._push_owner(owner)
        self.listing.emit(Op.PUSH, GROUPS[group.id])
        self._push_reach(within, owner is not None)
        address, instruction = self.listing.address, self.listing.emit(Op.SCAN, arity=scan)
        _allow_for_absence(instruction, Type.TRUTH, False)
        if condition is not None:
            self._filter(condition)
        instruction["value"] = self.listing.address
        return address

    def _filter(self, condition: ast.expr) -> None:
        if self._scans == MAX_SCANS_NESTED:
            raise BrainError(f"filters nest at most {MAX_SCANS_NESTED} deep")
        had_it, uses = self.scope.has_it, self._uses_of_it
        self.scope.has_it, self._scans = True, self._scans + 1
        try:
            self.expect(condition, Type.TRUTH)
        finally:
            self.scope.has_it, self._scans = had_it, self._scans - 1
        if self._uses_of_it == uses:
            example = "it.health_pct < 50 and distance(it) < 10"
            raise BrainError(f"a filter calls the member `it`, as in `{example}`")
        self.listing.emit(Op.RETURN)

    def _push_reach(self, within: ast.expr | None, has_owner: bool) -> None:
        if within is None:
            self.listing.emit(Op.PUSH, math.inf)
        elif self.region_in(within):
            self.expect(within, Type.REGION)
        elif word_in(within) and not self.is_known(word_in(within) or ""):
            raise BrainError(
                unknown("region", ast.unparse(within), self.scope.lexicon.names[Type.REGION])
            )
        elif not (self.scope.has_place or has_owner):
            raise BrainError(
                "`within` a distance needs a place: give the trigger `at`, or name a region"
            )
        else:
            self.expect(within, Type.AMOUNT)
            self.listing.emit(Op.TAME, 0)

    def region_in(self, node: ast.expr) -> str | None:
        name = node.id if isinstance(node, ast.Name) else getattr(node, "value", None)
        if isinstance(node, ast.Name) and (
            name in self.scope.actors or name in self.scope.variables
        ):
            return None
        name = self.scope.params.get(node.id, name) if isinstance(node, ast.Name) else name
        regions = self.scope.lexicon.names[Type.REGION]
        return as_declared(name, regions) if isinstance(name, str) else None

    def is_known(self, name: str) -> bool:
        return as_declared(name, self._known(None)) is not None

    def _push_owner(self, owner: ast.expr | None) -> None:
        if owner is None:
            self.listing.emit(Op.PUSH, SELF)
        else:
            self.expect(owner, Type.ENTITY)

    def _push_entity(self, name: str) -> bool:
        if actor := as_declared(name, self.scope.actors):
            self.listing.emit(Op.PUSH, self.scope.actors[actor])
        elif self.is_built_in(ast.Name(name), "it"):
            if not self.scope.has_it:
                raise BrainError("`it` has a meaning only in a filter, or after `each` or `for`")
            self._uses_of_it += 1
            self.listing.emit(Op.IT)
        else:
            return False
        return True

    def _own_word(self, owner: ast.expr | None, name: str, rest: ast.expr) -> Type | None:
        # After a dot it may be anyone's, and another's variable must not hide everyone's term.
        may_hide = owner is None or name not in TERMS or self.is_built_in(owner, "zone")
        if may_hide and isinstance(rest, ast.Name) and (variable := self.variable(owner, name)):
            self.push_holder(owner)
            self.listing.emit(Op.PUSH, self.listing.text(variable[0]))
            self.listing.emit(Op.PUSH, unknown_value(variable[1]))
            self.emit_term("_variable", 2, variable[1])
            return variable[1]
        if may_hide and self.is_fact(owner, name):
            self.push_holder(owner)
            self.listing.emit(Op.PUSH, self.listing.text(name))
            self.push_about(rest)
            self.emit_term("_fact", 2, Type.TRUTH)
            return Type.TRUTH
        if routine := self._routines().get(name):
            is_record = routine.sort is Sort.RECORD  # which outlasts whom it is about
            self._push_owner(None if is_record else owner)
            if is_record:
                self.expect(owner or ast.Name("zone"), Type.ENTITY)
            self.push_arguments(rest, routine.word, owner is not None)
            self.emit_call(routine)
            return routine.word.result or Type.TRUTH
        return None

    def _term(self, owner: ast.expr | None, name: str, rest: ast.expr) -> Type:
        if name not in TERMS:
            raise BrainError(self._not_a_word(owner, name))
        word = TERMS[name]
        assert word.result
        if name in EVENT_TERMS:
            self._check_event_gives(name)
        if owner is not None:
            self.expect(owner, Type.ENTITY)
        elif Trait.BODILY in word.traits and self.scope.is_director:
            raise BrainError(f"the zone has no body; say whose {name}, as in `source.{name}`")
        self.push_arguments(rest, word, owner is not None)
        self.emit_term(name, len(word.parameters), None if owner is None else word.result)
        return word.result

    def _check_event_gives(self, name: str) -> None:
        events = self.scope.events
        if not events:
            raise BrainError(f"`{name}` has a meaning only in a rule with an `event`")
        lacking = [event.name for event in events if name not in event.gives]
        if lacking and (name != "source" or len(lacking) == len(events)):
            raise BrainError(f"the event {lacking[0]} gives no `{name}`")

    def _routines(self) -> dict[str, Routine]:
        built_in = {**TEXT_ROUTINES, **(SCENARIO_ROUTINES if self.scope.in_scenario else {})}
        return {**built_in, **self.scope.lexicon.scripts.conditions}

    def _known(self, owner: ast.expr | None) -> list[str]:
        scope, lexicon = self.scope, self.scope.lexicon
        own = [*scope.actors, *scope.params, *scope.variables, *scope.facts, "it"]
        anyones = [*lexicon.variables, *sorted(lexicon.facts)]
        return [*(own if owner is None else anyones), *public(TERMS), *SCANS, *self._routines()]

    def _not_a_word(self, owner: ast.expr | None, name: str) -> str:
        lexicon = self.scope.lexicon
        if name in GROUPS:
            return f"{name} is a group; use it as in any({name}) or count({name})"
        if owner is None and (name in lexicon.zone_variables or name in lexicon.zone_facts):
            return f"{name!r} is the zone's; write zone.{name}"
        known = self._known(owner) + (list(lexicon.names[Type.REGION]) if owner is None else [])
        message = unknown("word", name, known)
        return message if "?" in message else f"{message}; a variable is declared under `vars`"


def _allow_for_absence(instruction: Fields, of_type: Type, is_mortal: bool) -> None:
    instruction["of_nobody"] = unknown_value(of_type)
    instruction["of_the_dead"] = 0 if is_mortal else unknown_value(of_type)
