"""Compiles a brain's moods, minimax searches and neural networks."""

import ast

from ai.compiler.codegen.actions.statements import add_statements, has_goto, read_statements
from ai.compiler.codegen.expressions.expression_compiler import ExpressionCompiler
from ai.compiler.codegen.expressions.fuzzy import is_fuzzy
from ai.compiler.listing import Fields, RowSource
from ai.compiler.parser import BrainError, parse_expression
from ai.core.program import RangeCheck
from ai.core.work_budget import INSTRUCTIONS_PER_UNIT
from ai.expressions.fuzzy_sets import trapezoid_corners
from world.content.resolved.network_weights import NetworkWeights
from world.content.specs.reasoning import FuzzySpec, NetworkSpec, SearchSpec
from world.core.constants import NONE
from world.core.ticks import seconds_to_ticks
from world.core.values import ValueType
from world.parsing.diagnostics import KeyPath, unknown_name

DEFAULT_EXTRA_DEPTH = 2  # for a search that does not set `deeper`
MAX_SUBTASK_ACTIONS = 12  # they must fit in the task list beside the rule's own actions


def add_fuzzy(code: ExpressionCompiler, name: str, fuzzy: FuzzySpec, keys: KeyPath) -> None:
    """Compile a mood. A fuzzy value with no rules is only checked, as each use inlines it."""
    listing, scope = code.listing, code.scope
    if not fuzzy.rules:
        code.add_text(fuzzy.of, (*keys, "of"), ValueType.NUMBER, RangeCheck.PASS_THROUGH)
        return
    if scope.variables.get(name) is not ValueType.NUMBER or name in scope.symbols.stats:
        scope.error(
            keys,
            f"the mood {name!r} is stored in the variable of that name, which must be a number "
            "and cannot be a stat",
        )
    points = [point for each in fuzzy.sets.values() for point in each]
    mood: Fields = {"name": listing.text(name), "default": fuzzy.default}
    mood |= {"low": min(points), "high": max(points), "is_crisp": len(points) == len(fuzzy.sets)}
    mood |= {"first_set": len(listing.fuzzy_sets), "set_count": len(fuzzy.sets)}
    mood |= {"first_fuzzy_rule": len(listing.fuzzy_rules), "fuzzy_rule_count": len(fuzzy.rules)}
    listing.add("moods", mood, RowSource(name, keys))
    listing.fuzzy_sets += [
        dict(zip("abcd", trapezoid_corners(e), strict=True)) for e in fuzzy.sets.values()
    ]
    for index, rule in enumerate(fuzzy.rules):
        at, rule_row = (*keys, "rules", index), {"degree": listing.address, "outcome": 0.0}
        with scope.catch_errors((*at, "when")):
            when = parse_expression(rule.when)
            code.add(when, ValueType.NUMBER if is_fuzzy(when) else ValueType.TRUTH)
        if rule.then in fuzzy.sets:
            rule_row["outcome"] = list(fuzzy.sets).index(rule.then)
        elif "?" not in (rule.then, *fuzzy.sets):
            scope.error((*at, "then"), unknown_name(f"set of {name}", rule.then, fuzzy.sets))
        listing.add("fuzzy_rules", rule_row, RowSource(f"{rule.then} if {rule.when}", at))


def add_search(
    code: ExpressionCompiler, name: str, search: SearchSpec, keys: KeyPath, tick_rate: int
) -> None:
    code.scope.has_it = True
    score = code.add_text(search.score, (*keys, "score"), ValueType.NUMBER, RangeCheck.ESTIMATE)
    code.scope.has_it = False
    row: Fields = search.model_dump(include={"depth", "foes", "guesses", "stakes", "budget"})
    row |= {"name": code.listing.text(name), "score": score}
    row["deeper"] = (
        DEFAULT_EXTRA_DEPTH * (search.depth > 1) if search.deeper is None else search.deeper
    )
    row["round_ticks"] = max(seconds_to_ticks(search.round, tick_rate), 1)
    code.listing.add("searches", row, RowSource(name, keys))


def add_network(
    code: ExpressionCompiler,
    name: str,
    network: NetworkSpec,
    keys: KeyPath,
    trained: NetworkWeights | None,
) -> None:
    """Compile a neural network. Its inputs and outputs follow the order of its trained weights."""
    listing = code.listing
    row: Fields = {"name": listing.text(name), "first_layer": len(listing.layers)}
    row |= {"first_input": len(listing.senses), "input_count": len(network.senses)}
    row |= {"first_output": len(listing.outputs), "output_count": len(network.choices)}
    for index, sense in enumerate(trained.senses if trained else network.senses):
        at = (*keys, "senses", sense)
        value, of_type = add_value(code, network.senses[sense], at, RangeCheck.PASS_THROUGH)
        if of_type not in (ValueType.NUMBER, ValueType.TRUTH):
            code.scope.error(at, f"a sense is a number or a condition, and this is {of_type.value}")
        shift, scale = (trained.shift[index], trained.scale[index]) if trained else (0, 1)
        fields = {"value": value, "shift": shift, "scale": scale}
        fields["missing"] = trained.missing[index] if trained and trained.missing else 0
        listing.add("senses", fields, RowSource(sense, at, of_type))
    for choice in trained.choices if trained else network.choices:
        output, at = network.choices[choice], (*keys, "choices", choice)
        fields = {
            "name": listing.text(choice),
            "condition": code.add_text(output.when, (*at, "when"), ValueType.TRUTH),
            "sequence": add_subtask(code, output.do, at, []),
        }
        listing.add("outputs", fields, RowSource(choice, at))
    first = len(listing.weights)
    for layer in trained.layers if trained else ():
        listing.layers.append({"first_weight": len(listing.weights), "width": len(layer.biases)})
        for bias, weights in zip(layer.biases, layer.weights, strict=True):
            listing.weights += [bias, *weights]
    row["layer_count"] = len(listing.layers) - row["first_layer"]
    row["work"] = (
        1 + (len(listing.weights) - first) // (8 * INSTRUCTIONS_PER_UNIT) + len(network.senses) // 4
    )
    listing.add("networks", row, RowSource(name, keys))


def add_value(
    code: ExpressionCompiler, text: str, keys: KeyPath, use: RangeCheck
) -> tuple[int, ValueType]:
    """Compile an expression of any type, and return its address and its type."""
    address, code.scope.word = code.listing.address, ""
    with code.scope.catch_errors(keys):
        of_type = code.number_or_other(parse_expression(text))
        if of_type is ValueType.NUMBER:
            code.emit.check(parse_expression(text), use)
        code.emit.ret()
        return address, of_type
    return NONE, ValueType.NUMBER


def add_subtask(code: ExpressionCompiler, text: str, keys: KeyPath, first: list[ast.stmt]) -> int:
    """Compile the actions of an operator or a network's choice, and return their sequence.

    The statements in `first` go before them.
    """
    statements = list(first)
    with code.scope.catch_errors((*keys, "do")):
        statements += read_statements(code.scope, text)
        if len(statements) > MAX_SUBTASK_ACTIONS:
            raise BrainError(f"this can have at most {MAX_SUBTASK_ACTIONS - len(first)} actions")
    sequence = add_statements(code, statements, (*keys, "do"), f"{keys[2:]} {text}")
    if has_goto(code.listing, sequence):
        code.scope.error((*keys, "do"), "this cannot have a goto; set a variable for a rule to see")
    return sequence
