"""Python within a think: a world's scripts, and the built-in words that work on text.

    decorators          `@condition`, `@action`, `@game` and `@on`, which mark a script's functions
    handles             `Mob` and `Event`, which a script receives
    proxies             `Item`, and the mappings of variables and properties
    exchange_parts      `move`, `create` and `destroy`, for `Mob.exchange`
    loader              loading a world's scripts
    saved_declarations  the scripts' declarations as plain data
    routines            Python functions that the interpreter can call, and the built-in ones
    bridge              calling a routine from compiled code, and applying its results
    call_buffer         the actions and writes that one call has made so far
    bound_actions       an action with its arguments, ready for compiled code
    value_codec         converting between the tables' numbers and Python values
    inventory           a body's items as Python values
    messages            the JSON messages that `send` sends
    game_adapter        answering a minimax search's questions about a script's game
    guard               failing and suspending the functions that run too long
    watchdog            detecting and stopping such a function

Scripts are trusted code, and there is no sandbox. They run inside the step, so they must be
deterministic themselves.

This package may import `ai.brains` and the layers below it, and `world`, but not `ai.players`.
"""
