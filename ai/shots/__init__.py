"""Projectiles. Each is an entity, so it has a leg, a place in views, and if it likes a brain.

aiming    where to shoot, by dead reckoning
launching letting one go
threats   whom one can touch, and whom it is on course for
flying    a tick of each one's flight: walls, bodies, and whom it alarms
"""
