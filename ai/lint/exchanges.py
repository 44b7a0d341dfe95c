"""Warnings about exchanges that are probably not what their author meant."""

import ast

from ai.compiler.codegen.actions.transactions import dealing_word
from ai.compiler.listing import Listing
from ai.compiler.parser import head_name
from world.parsing.findings import Findings


def check_exchanges(listing: Listing, findings: Findings) -> None:
    for rule, source in zip(listing.rules, listing.rule_sources, strict=True):
        first = int(rule["first_sequence"])
        for sequence in listing.sequences[first : first + int(rule["sequence_count"])]:
            steps = listing.step_sources[int(sequence["first_step"]) :][
                : int(sequence["step_count"])
            ]
            statements = [each.statement for each in steps]
            for problem in (
                _gain_before_payment(statements),
                _defaults_to_speaker(statements, source.keys),
            ):
                if problem:
                    findings.warn((*source.keys, "do"), problem)


def _exchange_parts(statement: ast.stmt) -> list[ast.Call]:
    call = getattr(statement, "value", None)
    is_exchange = isinstance(statement, ast.Expr) and head_name(call) == "exchange"
    return [
        each for each in getattr(call, "args", ()) if is_exchange and isinstance(each, ast.Call)
    ]


def _gain_before_payment(statements: list[ast.stmt]) -> str | None:
    """Return a warning if a reward comes before its payment.

    A player who cannot pay would get the reward for nothing, any number of times.
    """
    gain = None
    for statement in statements:
        parts = _exchange_parts(statement)
        deal = dealing_word(statement)
        is_payment = deal or any(head_name(each) != "create" for each in parts)
        if gain and is_payment:
            payment = f"`{deal}`" if deal else "the exchange"
            return (
                f"`{ast.unparse(gain)}` takes effect even if {payment} after it fails; put "
                f"{payment} first"
            )
        if is_payment:
            return None  # what follows has been paid for
        gain = gain or (statement if parts or isinstance(statement, ast.AugAssign) else None)
    return None


def _defaults_to_speaker(statements: list[ast.stmt], keys: tuple[str | int, ...]) -> str | None:
    for part in (each for statement in statements for each in _exchange_parts(statement)):
        key = {"create": "to", "destroy": "giver"}.get(head_name(part) or "")
        is_named = len(part.args) > 2 or any(each.arg == key for each in part.keywords)
        if keys[0] == "dialogues" and key and not is_named:
            return (
                f"{ast.unparse(part)} applies to the mob that is speaking; write {key}=source for "
                f"the player, or {key}=self for the mob"
            )
    return None
