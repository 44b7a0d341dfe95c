"""What is true: content models, maps, the entity table, task lists, combat and items.

Nothing here decides what a mob wants or finds a route; that is `ai`. This package imports no other
of Teem's, knows no socket, clock or database, and reads files only while a world loads.
"""
