"""Compiles a world's commands, which belong to the players' brain, and its transactions."""

from collections.abc import Iterator
from contextlib import contextmanager

from ai.actions.dispatch import ACTIONS
from ai.compiler.codegen.actions.statements import step_action
from ai.compiler.codegen.actions.transactions import add_lets, is_transaction
from ai.compiler.codegen.declarations.rules import add_stateless_rule
from ai.compiler.codegen.expressions.expression_compiler import ExpressionCompiler
from ai.compiler.listing import Fields
from ai.compiler.symbols.special_forms import SPECIAL_ACTIONS
from ai.core.vocabulary import WordFlag
from ai.data.runtime import TransactionInfo
from ai.quests.vocabulary import PLAYER_ACTIONS
from world.content.resolved.inheritance import Located
from world.content.specs.brains import RuleSpec
from world.content.specs.commands import CommandSpec, TransactionSpec
from world.core.constants import NONE
from world.core.values import ValueType, string_id
from world.parsing.diagnostics import KeyPath


def add_commands(code: ExpressionCompiler, commands: dict[str, CommandSpec]) -> None:
    for name, command in commands.items():
        keys = ("commands", name)
        with _as_command(code, command, keys, is_transaction(code.scope, command)) as row:
            row["cooldown"] = code.add_text(command.cooldown, (*keys, "cooldown"), ValueType.AMOUNT)
            row["while_dead"] = command.while_dead


def add_transactions(code: ExpressionCompiler, transactions: dict[str, TransactionSpec]) -> None:
    for name, transaction in transactions.items():
        keys = ("transactions", name)
        if name in (
            *ACTIONS,
            *SPECIAL_ACTIONS,
            *PLAYER_ACTIONS,
            *code.scope.symbols.scripts.actions,
        ):
            code.scope.error(keys, f"{name!r} is already an action; pick another name")
        with _as_command(code, transaction, keys, True) as row:
            row |= {"cooldown": NONE, "while_dead": True}


@contextmanager
def _as_command(
    code: ExpressionCompiler, command: TransactionSpec, keys: KeyPath, in_transaction: bool
) -> Iterator[Fields]:
    """Compile the rules, and yield the command's row to finish while its names are in scope."""
    listing, scope, name = code.listing, code.scope, str(keys[1])
    first, first_step = len(listing.rules), len(listing.steps)
    scope.arguments = {word: each.value_type for word, each in command.args.items()}
    scope.choices = {word: each.one_of for word, each in command.args.items()}
    scope.in_transaction, scope.writes_records = in_transaction, False
    hidden = () if scope.symbols.is_shipped(keys) else scope.variables  # which a module cannot know
    for word in sorted(set(command.args).intersection(hidden)):
        scope.error(
            (*keys, "args", word), f"{word!r} is also a player variable; rename the argument"
        )
    add_lets(code, command, keys)
    cases = _command_rules(code, keys, command) if len(scope.lets) == len(command.let) else []
    for index, (rule, at) in enumerate(cases):
        spelling = string_id(repr((command.args, rule.when, rule.do)))
        identity = f"{str(keys[0]).removesuffix('s')} {name} {spelling} {index}"
        add_stateless_rule(code, rule, at, identity)["is_command"] = True
        if index and cases[index - 1].value.when is None:
            scope.error(at, "this never gets its turn: the rule before it has no `when`")
    timer = listing.text(f"command {name}") if keys[0] == "commands" else 0
    row: Fields = {"first_rule": first, "rule_count": len(cases), "timer": timer}
    yield row
    if in_transaction:
        needs_body = any(
            WordFlag.NEEDS_BODY in step_action(e).flags for e in listing.steps[first_step:]
        )
        info = TransactionInfo(len(listing.commands), scope.writes_records, needs_body)
        listing.transactions[keys] = info
    listing.commands.append(row)
    scope.arguments, scope.lets, scope.in_transaction = {}, {}, False


def count_cooldowns(code: ExpressionCompiler, first: int) -> int:
    return sum(each["cooldown"] != NONE for each in code.listing.commands[first:])


def _command_rules(
    code: ExpressionCompiler, keys: KeyPath, command: TransactionSpec
) -> list[Located[RuleSpec]]:
    name = str(keys[1])
    cases = [(each.when, each.do, (*keys, "rules", n)) for n, each in enumerate(command.rules)]
    if command.do is not None:
        cases.append((command.when, command.do, keys))
    elif name in code.scope.symbols.scripts.actions:
        call = f"{name}({', '.join(f'{word}={word}' for word in command.args)})"
        cases += [(command.when, call, keys)] if all(when for when, _, _ in cases) else []
    elif command.when or not cases:
        code.scope.error(keys, f"this needs `do` or `rules`, or a script's action named {name}")
    return [Located(RuleSpec.model_construct(when=when, do=do), at) for when, do, at in cases]
