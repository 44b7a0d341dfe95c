"""Code generation: appends instructions and table rows to a `Listing`.

    declarations/  whole brains, commands, dialogues and the other things that a world declares
    actions/       sequences of actions and assignments
    expressions/   conditions and values

Each may import only those listed below it. Name resolution is in `symbols`. Within the compiler,
this package may import `listing`, `symbols` and `parser`.
"""
