"""Plain Python within a think: a world's scripts, and the few words that work on text.

    routines   a Python function that the interpreter can call, and the built-in ones
    decorators what marks a script's functions
    loading    reading a world's scripts
    values     between the tables' numbers and Python's values
    belongings what a body holds, likewise
    messages   what `send` sends
    parts      the parts of an exchange
    orders     an action on its way to compiled code
    deeds      what one call has done so far
    holdings   `Item`, and the mappings of variables and properties
    handles    `Mob` and `Event`, which are what a script is given
    bridge     the way from compiled code to a routine, and back
    guard      which calls fail for running too long, and for how long
    watchdog   stopping one that does

Scripts are trusted code. They run inside the step, so its determinism is in their hands.
"""
