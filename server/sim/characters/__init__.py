"""Converts a player and its summons to and from a `Character`, for saves and zone transfers.

transfer       the entry point: takes a character out of a zone, or restores one
table_reader   reads the tables of a zone or of a checkpoint
capture        reads an entity into a `Character`
brain_state    captures and restores facts, events, states and tasks
inventory      restores items and variables
renaming       brings a saved character's names up to date
compatibility  decides which saved values fit the current content
migrations     runs the world's migrations for a player
old_values     the set-aside data that a migration reads and uses up
rollback       undoes a migration that has failed
timed_state    restores effects, timers, cooldowns and age

`Character` itself is in `data`, and the database is in `server.persistence`. Within `server.sim`,
this may import `template` and the layers below that.
"""
