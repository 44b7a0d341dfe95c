"""Faults that show only in a compiled brain or a whole zone: what can never happen, or be done.

    reachability  states that nothing leads to
    shadowing     rules that never get their turn
    implication   whether one condition follows from another
    fitness       what a brain asks of a mob that cannot do it, and names that nothing answers
    dealings      exchanges that are probably not what was meant
    ground        bodies with no room, and patrols that cannot be walked
    places        points that are off the map or in a wall
    names         those that rules could not write, or that clash with a client's command
    numbers       those that are asked of a kind which has none
    storms        signals that multiply without end
    presence      which kinds a zone can have, for `places` and `storms`
    scenarios     their expectations and commands

A fault here must be certain. What is only likely is a warning.
"""
