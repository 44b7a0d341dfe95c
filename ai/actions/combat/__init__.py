"""Combat actions.

    attacks      `attack`, `cast` and `call_for_help`
    effects      direct changes to health, effects and threat
    spellbook    teaching abilities, and taking them away
    projectiles  the actions of a projectile's brain

Casting, damage and projectile flight are in `ai.combat`. This package may import the movement, item
and environment actions, `ai.actions.checks`, the packages below `ai.actions`, and `world`.
"""
