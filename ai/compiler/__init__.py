"""From the text of brains to tables. It is parsed with `ast`, and never run as Python.

    parsing      text to trees
    lexicon      the names that a world defines
    scope        those that one line can use
    listing      the tables as they grow, and where each row came from
    forms        the words that the compiler deals with itself
    hints        what to say of a word that has no meaning
    resolution   what a name means in a scope
    emitting     single instructions
    expressions  `ExpressionCompiler`, with literals, words, arguments, scans and degrees
    sequences    statements, with dealings and examples
    rules        rules and inferences
    commands, dialogues, formulas
                 what stands outside a brain's states
    faculties, operators
                 a brain's moods, searches and networks; and what it plans with
    brains       states, and one whole brain
    compiler     the whole program
    snippets     single expressions and commands, from scenarios and from Python

A new brain compiles no machine code.
"""
