"""Faults that show only in a compiled brain or a whole zone: what can never happen, or be done.

    reachability  states that nothing leads to
    shadowing     rules that never get their turn
    implication   whether one condition follows from another
    fitness       what a brain asks of a mob that cannot do it, and names that nothing answers
    dealings      exchanges that are probably not what was meant
    ground        bodies with no room, and patrols that cannot be walked
    scenarios     their expectations and commands

A fault here must be certain. What is only likely is a warning.
"""
