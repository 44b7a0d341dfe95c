"""Compiles a world's commands, which belong to the players' brain."""

from ai.compiler.codegen.expressions import ExpressionCompiler
from ai.compiler.codegen.rules import add_stateless_rule
from world.content.resolved.inheritance import Located
from world.content.specs.brains import RuleSpec
from world.content.specs.commands import CommandSpec
from world.core.constants import NONE
from world.core.values import ValueType, string_id
from world.parsing.diagnostics import KeyPath


def add_commands(code: ExpressionCompiler, commands: dict[str, CommandSpec]) -> None:
    listing, scope = code.listing, code.scope
    for name, command in commands.items():
        keys, first = ("commands", name), len(listing.rules)
        scope.arguments = {word: each.value_type for word, each in command.args.items()}
        scope.choices = {word: each.one_of for word, each in command.args.items()}
        for word in sorted(set(command.args) & set(scope.variables)):
            scope.error(
                (*keys, "args", word), f"{word!r} is also a player variable; rename the argument"
            )
        cases = _command_rules(code, name, command)
        for index, (rule, at) in enumerate(cases):
            identity = (
                f"command {name} {string_id(repr((command.args, rule.when, rule.do)))} {index}"
            )
            add_stateless_rule(code, rule, at, identity)["is_command"] = True
            if index and cases[index - 1].value.when is None:
                scope.error(at, "this never gets its turn: the rule before it has no `when`")
        listing.commands.append(
            {
                "first_rule": first,
                "rule_count": len(cases),
                "cooldown": code.add_text(command.cooldown, (*keys, "cooldown"), ValueType.AMOUNT),
                "timer": listing.text(f"command {name}"),
                "while_dead": command.while_dead,
            }
        )
    scope.arguments = {}


def count_cooldowns(code: ExpressionCompiler, first: int) -> int:
    return sum(each["cooldown"] != NONE for each in code.listing.commands[first:])


def _command_rules(
    code: ExpressionCompiler, name: str, command: CommandSpec
) -> list[Located[RuleSpec]]:
    keys: KeyPath = ("commands", name)
    cases = [(each.when, each.do, (*keys, "rules", n)) for n, each in enumerate(command.rules)]
    if command.do is not None:
        cases.append((command.when, command.do, keys))
    elif name in code.scope.symbols.scripts.actions:
        call = f"{name}({', '.join(f'{word}={word}' for word in command.args)})"
        cases += [(command.when, call, keys)] if all(when for when, _, _ in cases) else []
    elif command.when or not cases:
        code.scope.error(keys, f"this needs `do` or `rules`, or a script's action named {name}")
    return [Located(RuleSpec.model_construct(when=when, do=do), at) for when, do, at in cases]
