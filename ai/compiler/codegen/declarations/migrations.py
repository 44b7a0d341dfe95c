"""Compiles a world's migrations, which belong to the players' brain.

A migration that fails is undone, so it may do only what `server.sim.characters.rollback` can undo.
"""

import ast

from ai.compiler.codegen.actions.statements import step_action
from ai.compiler.codegen.declarations.rules import add_stateless_rule
from ai.compiler.codegen.expressions.expression_compiler import ExpressionCompiler
from ai.compiler.listing import Fields, Listing, MigrationSource
from ai.compiler.parser import bind_arguments, head_name, split_owner
from ai.compiler.symbols.data_names import collection_variable
from ai.compiler.symbols.scope import Scope
from ai.compiler.symbols.special_forms import EXCHANGE_PARTS
from ai.core.program import Op
from ai.core.subjects import SELF
from world.content.specs.brains import RuleSpec
from world.content.specs.migrations import MigrationSpec
from world.core.constants import NONE
from world.parsing.diagnostics import KeyPath

_ITEM_ACTIONS = {"_exchange", "_set_property", "equip", "unequip"}
_QUEST_ACTIONS = "mark_quest_done", "set_quest_progress", "abandon_quest"
_ALLOWED_ACTIONS = _ITEM_ACTIONS | {
    *("_set", "_set_old", "_assert", "_retract", "_send", "refuse"),
    *("learn", "unlearn", "apply", "cure", "start_timer", "stop_timer", "lock_out"),
}


def add_migrations(
    code: ExpressionCompiler, migrations: dict[int, MigrationSpec]
) -> list[MigrationSource]:
    """Compile the migrations, and return them in order."""
    return [_add_migration(code, number, migrations[number]) for number in sorted(migrations)]


def _add_migration(code: ExpressionCompiler, number: int, spec: MigrationSpec) -> MigrationSource:
    listing, keys = code.listing, ("migrations", str(number))
    first_rule, first_step = len(listing.rules), len(listing.steps)
    cases: list[tuple[str | None, str, KeyPath]] = [
        (each.when, each.do, (*keys, "rules", index)) for index, each in enumerate(spec.rules)
    ]
    cases += [(spec.when, spec.do, keys)] if spec.do else []
    code.scope.old_values = spec.old_types
    for index, (when, do, at) in enumerate(cases):
        rule = RuleSpec.model_construct(when=when, do=do)
        # As a command's, its exchanges fail where a reward's would drop items on the ground.
        add_stateless_rule(code, rule, at, f"migration {number} {index}")["is_command"] = True
    code.scope.old_values = None
    steps = listing.steps[first_step:]
    for step, source in zip(steps, listing.step_sources[first_step:], strict=True):
        if problem := _find_problem(code, step, source.statement):
            code.scope.error(source.keys, problem)
    changes_items = any(step_action(each).name in (*_ITEM_ACTIONS, "_request") for each in steps)
    return MigrationSource(number, range(first_rule, len(listing.rules)), changes_items)


def _find_problem(code: ExpressionCompiler, step: Fields, statement: ast.stmt) -> str | None:
    action, call = step_action(step).name, getattr(statement, "value", None)
    owner, rest = split_owner(call) if isinstance(statement, ast.Expr) and call else (None, None)
    name = head_name(rest)
    if action == "_request" and name in (*code.scope.symbols.spec.transactions, *_QUEST_ACTIONS):
        is_own = owner is None  # its queue of transactions and its quest log are variables
    elif action in ("_exchange", "_request") and isinstance(rest, ast.Call) and name == "exchange":
        is_own = all(_is_own_part(code.scope, each) for each in rest.args)
    elif action in _ALLOWED_ACTIONS:
        subject = NONE if action == "_set_property" else int(step["subject"])
        is_own = _is_self(code.listing, subject)
    else:
        return f"a migration cannot {ast.unparse(statement)}, since a failure could not undo that"
    return None if is_own else f"{ast.unparse(statement)}: a migration can change only its player"


def _is_own_part(scope: Scope, part: ast.expr) -> bool:
    """Return whether a part of an exchange has only the player's bag and its own containers."""
    arguments = bind_arguments(part, EXCHANGE_PARTS[head_name(part) or ""])
    holders = (node for parameter, node in arguments if parameter.name in ("giver", "to") and node)
    return all(isinstance(each, ast.Name) and collection_variable(scope, each) for each in holders)


def _is_self(listing: Listing, address: int) -> bool:
    """Return whether a step's subject is the player itself, or the step has none."""
    if address == NONE:
        return True
    first, second = listing.code[address : address + 2]
    return (first["op"], first["value"], second["op"]) == (Op.PUSH, SELF, Op.RETURN)
