"""The actions of the brain language. Players and mobs use the same actions and checks.

    dispatch                         the table of all actions, and the kernels that check and run
                                     one
    decisions/, social/              states, timers, planning and search; speech, parties and squads
    combat/                          attacks, effects, threat and projectiles
    movement/, items/, environment/  moving; inventory and trade; spawning, doors and influence
    checks                           checks that several actions share

To add an action, declare it with `ai.core.vocabulary.action` in one of the modules that `dispatch`
lists. Its docstring becomes its entry on the reference page.

`ai.brains` decides which action runs, and when. Each line above may import the lines below it, the
packages below `ai.actions`, and `world`.
"""
