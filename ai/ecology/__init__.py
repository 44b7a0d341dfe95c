"""Artificial life: mobs that have needs, grow old and breed.

    needs_and_age  needs that grow over time, and death from old age
    offspring      spawning young that inherit their parents' traits

The actions that brains use for this are in `ai.actions`. This package may import `ai.combat`,
`ai.steering` and the layers below them, and `world`, but not `ai.squads`, `ai.minimax` or
`ai.goap`.
"""
