"""Compiles the conditions, prices and actions of channels, quests and shops."""

from ai.compiler.codegen.declarations.rules import add_stateless_rule
from ai.compiler.codegen.expressions.expression_compiler import ExpressionCompiler
from ai.core.program import RangeCheck
from world.content.specs.brains import RuleSpec
from world.content.specs.quests import QuestSpec
from world.content.specs.world import WorldSpec
from world.core.values import ValueType
from world.parsing.diagnostics import KeyPath


def add_declared_code(code: ExpressionCompiler, spec: WorldSpec) -> None:
    for name, channel in spec.channels.items():
        _add_expression(code, channel.when, ("channels", name, "when"))
    for name, quest in spec.quests.items():
        _add_quest(code, quest, ("quests", name))
    for name, shop in spec.shops.items():
        for side, wares in (("sells", shop.sells), ("buys", shop.buys)):
            for item, ware in wares.items():
                keys = "shops", name, side, item
                _add_expression(code, ware.requires, (*keys, "requires"))
                _add_expression(code, ware.price, (*keys, "price"), ValueType.AMOUNT)


def _add_quest(code: ExpressionCompiler, quest: QuestSpec, keys: KeyPath) -> None:
    code.scope.precondition = "requirement"  # which is also tested between steps, for the markers
    _add_expression(code, quest.requires, (*keys, "requires"))
    code.scope.precondition = ""
    _add_actions(code, quest.on_take, (*keys, "on_take"))
    _add_actions(code, quest.on_finish, (*keys, "on_finish"))
    for index, step in enumerate(quest.steps):
        at = (*keys, "steps", index)
        _add_expression(code, step.until, (*at, "until"))
        _add_expression(code, step.fails_when, (*at, "fails_when"))
        _add_actions(code, step.on_start, (*at, "on_start"))


def _add_expression(
    code: ExpressionCompiler, text: str | None, keys: KeyPath, wanted: ValueType = ValueType.TRUTH
) -> None:
    if text is not None:
        code.listing.declared_code[keys] = code.add_text(text, keys, wanted, RangeCheck.COUNT)


def _add_actions(code: ExpressionCompiler, text: str | None, keys: KeyPath) -> None:
    """`once` makes an exchange among the actions a reward, which has only this one chance."""
    if text:
        code.listing.declared_code[keys] = len(code.listing.rules)
        rule = RuleSpec.model_construct(do=text, once=True)
        add_stateless_rule(code, rule, keys, " ".join(map(str, keys)))
