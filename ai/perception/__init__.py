"""What mobs notice beyond sight, which is in `ai.perception.aggro`; and when they notice nothing.

hearing   footsteps and fights
traces    the trails that bodies leave: scent, and a mob's own steps
smelling  picking up a trail
dozing    mobs far from any player, in a zone that lets them rest
easing    likewise in any zone, while the server is overloaded
"""
