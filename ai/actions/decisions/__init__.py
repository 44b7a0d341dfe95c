"""Actions that make decisions or change what a brain remembers.

    brain_state     `wait`, `stop`, `goto`, timers, variables and facts
    goap            `achieve`
    minimax         `outwit` and `ponder`
    neural_network  `consult`

The planner and the search are in `ai.goap` and `ai.minimax`. This package may import any other
actions except the social ones, the packages below `ai.actions`, and `world`.
"""
