"""Parses the text of conditions and actions into syntax trees."""

import ast
import keyword
import re
import unicodedata
import warnings
from collections.abc import Iterable
from functools import lru_cache

from ai.core.vocabulary import Parameter, Word

_RESERVED = set(keyword.kwlist) - {"and", "or", "not", "if", "else", "assert", "True", "False"}
_HEDGE_PATTERN = re.compile(r"\bis (?:not )?(very|somewhat) (\w+)")
_QUOTED = re.compile(r"\"[^\"]*\"|'[^']*'")
_HINTS = {
    "&&": "write `and`",
    "||": "write `or`",
    "“": "use straight quotes",
    "\N{NO-BREAK SPACE}": "outside quotes, a no-break space is not a space",
    "++": "write += 1",
    " = ": "compare with ==",
    "%": "leave out the %",
    "!": "write `not`",
    "from=": "write giver=",
}


class BrainError(Exception):
    """An error in one line of a brain. The caller adds the line's location."""


@lru_cache(maxsize=4096)
def parse_expression(text: str) -> ast.expr:
    tree = _parse(text.replace("\n", " ").strip(), "eval")
    assert isinstance(tree, ast.Expression)
    return tree.body


@lru_cache(maxsize=4096)
def parse_statements(text: str) -> tuple[ast.stmt, ...]:
    tree = _parse("\n".join(line.strip() for line in text.split("\n")), "exec")
    assert isinstance(tree, ast.Module)
    for each in tree.body:
        is_action = isinstance(each, ast.Expr | ast.Assign | ast.AugAssign | ast.Assert)
        if not is_action or isinstance(getattr(each, "value", None), ast.Tuple):
            raise BrainError("write actions with semicolons between, as in `wander(8); wait(2)`")
    return tuple(tree.body)


def _parse(text: str, mode: str) -> ast.AST:
    try:
        with warnings.catch_warnings(action="ignore"):  # Python's warnings would only confuse
            return ast.parse(text, mode=mode)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        marks = (
            _QUOTED.sub("", text).replace("!=", "").replace(" = ", " = " if mode == "eval" else "")
        )
        hints = [hint for mark, hint in _HINTS.items() if mark in marks]
        problem = getattr(error, "msg", "it is nested too deeply")
        if "unterminated string" in problem:
            hints = ["a quote is not closed (in YAML, ' #' begins a comment: quote the whole line)"]
        elif reserved := _reserved_word_hint(marks) if not hints else None:
            hints = [reserved]
        if problem.startswith(("'function call' is an illegal", "cannot assign to function call")):
            hints = [
                "only a variable, a stat or a property can be set; a stat's own name sets its base"
            ]
        if hedged := _HEDGE_PATTERN.search(text):
            hints = ["write {}({})".format(*hedged.groups())]
        if "never closed" in problem:
            hints = []
        raise BrainError(f"cannot read {text!r}: {hints[0] if hints else problem}") from None


def _reserved_word_hint(text: str) -> str | None:
    """Return advice about a Python keyword that is misused in the text, or None.

    Quoting a word makes it a text, so that is advised only where the word could name a thing.
    """
    for before, word, after in re.findall(r"(\S?) *\b(\w+)\b(?= *(\S{0,2}))", text):
        if word not in _RESERVED or (word in ("is", "in") and before not in ("(", ".", "=")):
            continue
        is_set = re.match(r"[-+*/]?=(?!=)", after)
        if before == "." or is_set or (before != "=" and re.match(r"[-+*/<>=.]", after)):
            return f"{word!r} is a reserved word, so no variable or field can have that name"
        return f"{word!r} is a reserved word, so quote it; but if it is a variable, rename it"
    return None


def bind_arguments(call: ast.expr, word: Word) -> list[tuple[Parameter, ast.expr | None]]:
    """Pair each parameter with its positional or named argument, or with None for its default."""
    names = [parameter.name for parameter in word.parameters]
    positional, keywords = (call.args, call.keywords) if isinstance(call, ast.Call) else ([], [])
    bound: dict[str | None, ast.expr] = dict(zip(names, positional, strict=False))
    bound |= {each.arg: each.value for each in keywords if each.arg in names}
    missing = [p for p in word.parameters if p.name not in bound and p.default is None]
    if len(bound) != len(positional) + len(keywords) or missing:
        raise BrainError(f"{ast.unparse(call)} does not fit the form {word}")
    return [(parameter, bound.get(parameter.name)) for parameter in word.parameters]


def head_name(node: ast.expr | None) -> str | None:
    """Return the name that a node is or calls: `wander` for `wander(8)`, `idle` for `idle`."""
    name = node.func if isinstance(node, ast.Call) else node
    return name.id if isinstance(name, ast.Name) else None


def split_owner(node: ast.expr) -> tuple[ast.expr | None, ast.expr]:
    """Split `target.has(melon)` into `target` and `has(melon)`. With no dot, the owner is None."""
    match node:
        case ast.Attribute(value=owner, attr=name):
            return owner, ast.Name(name)
        case ast.Call(func=ast.Attribute(value=owner, attr=name), args=args, keywords=keywords):
            return owner, ast.Call(ast.Name(name), args, keywords)
    return None, node


def match_name(name: str, known: Iterable[str]) -> str | None:
    """Return the known name that matches, or None. `ast` normalises Unicode, and YAML does not."""
    if name.isascii():
        return name if name in known else None
    forms = (name, unicodedata.normalize("NFKC", name))
    return next((each for each in known if unicodedata.normalize("NFKC", each) in forms), None)
