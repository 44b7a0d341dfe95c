"""One brain for several mobs. `world.entities.squad_membership` says who belongs to which.

    mustering    who leads, who has which place, and the pace of the march
    orders       the standing orders, and telling members of them
    formations   where each place is, and walking to it

A squad's body is the head of its formation. It walks by the same actions as a mob, along a real
route, and its members keep to places along the trail that it leaves.
"""
