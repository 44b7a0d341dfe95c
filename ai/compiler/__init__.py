"""The brain compiler: turns the text of brains into the program tables that kernels interpret.

The text is parsed with `ast` and never run as Python. A new brain compiles no machine code.

    snippets        single expressions and commands, from scenarios and from Python
    world_compiler  the entry point: all of a world's brains, dialogues and formulas
    codegen/        code generation for expressions, actions, rules and states
    listing         the program's tables while they are built, and the source of each row
    symbols/        the symbol table, scopes and name resolution
    parser          text to syntax trees

Each may import only those listed below it. The package may import `world` and any part of `ai` but
`ai.lint` and `ai.explain`, which read its output. The interpreter is in `ai.expressions`.
"""
