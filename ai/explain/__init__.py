"""Explanations: the AI debug output that says why a mob does what it does.

    reports          the data classes of an explanation, and their text form
    explainer        building an explanation from the tables, on request
    status           its lines about perception, squads, steering and projectiles
    reasoning        its lines about moods, minimax, plans, learning, networks and life
    tracer           recording watched mobs' decisions from the interpreter's trace
    reasoning_trace  the decisions that come from minimax, plans, learning and networks
    formatter        formatting values, source locations and the time
    source_remap     finding a rule again after the world's files are edited
    runtime_errors   giving a file and a line to the errors that kernels record

Nothing here changes a zone's state. A mob that is not watched costs one test of a flag, and a small
record at each change of state.

The inspector, which shows explanations, is in `server.inspector`. This package may import `world`,
and every package of `ai` except `ai.lint`.
"""
