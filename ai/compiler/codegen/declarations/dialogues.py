"""Compiles dialogues.

Any mob may speak any dialogue, so each is compiled once, with the variables of all mobs in scope.
"""

import ast

from ai.compiler.codegen.declarations.rules import add_stateless_rule
from ai.compiler.codegen.expressions.expression_compiler import ExpressionCompiler
from ai.core.program import OPENING_PAGE
from world.content.specs.brains import RuleSpec
from world.content.specs.dialogues import START, PageSpec, ReplySpec
from world.core.constants import NONE
from world.core.values import ValueType
from world.events.event_types import EVENTS
from world.parsing.diagnostics import KeyPath


def add_dialogue(code: ExpressionCompiler, name: str, pages: dict[str, PageSpec]) -> None:
    listing, first = code.listing, len(code.listing.pages)
    numbers = {START: OPENING_PAGE} | {each: first + index for index, each in enumerate(pages)}
    for title, page in pages.items():
        keys = ("dialogues", name, title)
        listing.pages.append(
            {
                **_add_line(code, page, keys),
                "dialogue": len(listing.dialogues),
                "first_reply": len(listing.replies),
                "reply_count": len(page.choices),
            }
        )
        for index, reply in enumerate(page.choices):
            listing.replies.append(
                {
                    **_add_line(code, reply, (*keys, "choices", index)),
                    "following": numbers.get(reply.goto or "", NONE),
                    "otherwise": numbers.get(reply.otherwise or "", NONE),
                }
            )
    listing.dialogues.append(
        {"name": listing.text(name), "first_page": first, "page_count": len(pages)}
    )


def _add_line(
    code: ExpressionCompiler, line: PageSpec | ReplySpec, keys: KeyPath
) -> dict[str, float]:
    rule, text = len(code.listing.rules), NONE
    add_stateless_rule(
        code,
        RuleSpec.model_construct(event=["interact"], when=line.when, do=line.do or ""),
        keys,
        " ".join(map(str, keys)),
    )
    code.scope.events, code.scope.word = [EVENTS["interact"]], "say"
    with code.scope.catch_errors((*keys, "say")):
        text = code.add(ast.Constant(" ".join(line.say.strip().splitlines())), ValueType.TEXT)
    code.scope.events = ()
    return {"rule": rule, "text": text}
