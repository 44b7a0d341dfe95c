"""Goal-oriented action planning (GOAP).

    beliefs            the planner's world state, and the effects of operators on it
    planner            the search for the cheapest plan
    execution          starting a plan's steps, and detecting that the plan has failed
    squad_assignments  the steps that a squad assigns to its members

The `achieve` action, which drives all this, is in `ai.actions.decisions.goap`. This package may
import `ai.combat`, `ai.steering` and the layers below them, and `world`, but not `ai.squads`,
`ai.minimax` or `ai.ecology`.
"""
