"""Brains: compiled from text to tables when a world loads, and run by one interpreter.

    terms        the values that conditions and arguments can use
    expressions  text to instructions
    compiler     a world's brains to an `ai.program.Program`
    interpreter  evaluating instructions, and turning a sequence into tasks
    states       entering a state
    thinking     which rule fires

A new brain compiles no machine code. Actions are in `ai.actions`, and events in `world.events`.
"""
