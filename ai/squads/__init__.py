"""Squads: one brain that directs several mobs.

    leadership  choosing the leader, assigning formation slots and setting the march speed
    orders      standing orders, and delivering them to members
    spawning    squads that a rule spawns
    formations  where each formation slot is, and walking to it

A squad's own body is the head of its formation. It walks along a real route, using the same actions
as a mob, and its members keep to slots along the trail that it leaves.

Membership is in `world.entities.squad_membership`, and the update in each tick is in
`ai.brains.squad_update`. This package may import `ai.combat`, `ai.steering` and the layers below
them, and `world`, but not `ai.minimax`, `ai.goap` or `ai.ecology`.
"""
