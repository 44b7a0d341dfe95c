"""Brains at work, in compiled code. `ai.compiler` has turned their text into tables.

    thinking   when mobs think, and what one think is made of
    mourning   thinking of a death before the burial
    chores     thresholds, moods, plans and `while`
    learning   weighted choices that learn
    inferring  the production system
    herding    changes of state that no rule makes: by `when`, the leash and patience
    firing     one pass over the rules
    judging    whether one rule may fire
    notices    the waiting events, during that pass
    postponed  actions that could not start for now
    states     entering a state
    sequences  from actions to tasks
    running    doing the tasks
    waiting    which tasks wait out a root

Actions are in `ai.actions`, terms in `ai.expressions.terms`, and events in `world.events.event_types`.
"""
