"""From the text of brains to tables. It is parsed with `ast`, and never run as Python.

    parsing      text to trees
    lexicon      the names that a world defines
    scope        those that one line can use
    listing      the tables as they grow, and where each row came from
    words        code for names, terms, variables and groups
    expressions  code for the operators between them
    sequences    actions
    rules        rules, events and inferences
    compiler     states, brains, and the whole program
    snippets     single expressions and commands, from scenarios and from Python

A new brain compiles no machine code.
"""
