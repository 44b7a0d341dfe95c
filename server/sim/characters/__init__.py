"""A player and its summons as a `Character`: plain data, by names, that goes from zone to zone.

transfer    taking a character out of a zone, and putting one in
reader      the tables that it is read from, a zone's or a checkpoint's
holders     reading an entity
minds       its brain's part, both ways
belongings  putting back its items and variables
fitting     which of those the content has a place for
conditions  putting back its effects, timers and cooldowns
"""
