"""The names that a brain can use, and what each means where it is written.

    symbol_table     the names that a whole world defines
    scope            the names that one line can use, and a record of those it did use
    resolution       what a name means in a scope
    data_names       recognising expressions about collections, containers and records
    special_forms    the words that the compiler handles itself
    error_hints      messages for names that cannot be resolved
    constant_points  coordinates that are known at compile time, for the linter

Nothing here emits code. Within the compiler, this package may import only `parser`.
"""
