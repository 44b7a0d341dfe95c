"""A zone's step: commands in, what happened out. Deterministic, with no socket or clock.

blueprint   a world, loaded, compiled and baked: what zones are started from
zone        a running zone, and its step
inputs      what the step takes and gives
commands    players' commands, turned into tasks; with naming and world_commands
bindings    the action that each declared command becomes
characters  what a player keeps from one visit to the next
affairs     a player's party, single items, conversation and trade, as plain values
population  spawning, reviving and burying
phrases     forgetting old talk
reloading   carrying state over to edited content
snapshots   a zone's state as bytes, and its hash
saving      checkpoints, and recovery from them; with selection, of whom they have
formats     how the tables are written, for both
realm       all the zones that one process runs
"""
