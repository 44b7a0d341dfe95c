"""What outlasts a crash.

    checkpoints        all that is lasting in a zone, at one tick: quick to take
    first_checkpoints  upgrading those of format 1
    recovery           making the zone again from one
    salvage            or else, putting back what can be

`server.sim.zone.checkpoint_selection` chooses whom a checkpoint has, and `server.sim.saves.snapshots` has the whole
state. Nothing here touches a file or a database.
"""
