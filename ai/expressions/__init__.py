"""Evaluation of a brain's conditions, arguments and formulas.

    interpreter  the stack machine that evaluates compiled expressions
    terms/       the built-in values that an expression can read
    fuzzy_sets   membership of fuzzy sets

Parsing and code generation are in `ai.compiler`. This package may import `ai.movement`,
`ai.queries`, `ai.lod`, `ai.core`, `ai.navigation` and `world`.
"""
