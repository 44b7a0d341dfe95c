"""The use of abilities, from choosing one to applying its damage.

    ability_choice    facing a target and picking a usable ability
    casting           cast times, channels, and finding whom an ability hits
    costs             paying for an ability
    damage            an ability's damage, healing, taunt, interrupt and effect
    forced_movement   knockbacks, pulls and charges
    ground_areas      areas of effect that stay on the ground
    ground_targeting  using an ability on a place
    aiming            leading a moving target
    projectiles       launch, flight and collision
    patience          giving up on a target that cannot be reached

The `attack` and `cast` actions are in `ai.actions.combat`. Health, effects and threat lists are in
`world.gameplay`. This package may import `ai.perception`, the packages below that, and `world`.
"""
