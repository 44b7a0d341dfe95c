"""What mobs want, and how bodies get it: brains, actions, perception and navigation.

All that a mob knows and intends is plain data in the zone's tables. This package may import `world`
alone, and knows no socket, clock or database.
"""
