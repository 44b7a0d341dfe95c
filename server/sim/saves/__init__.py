"""Saves a zone's state as data, and rebuilds a zone from that data.

snapshots            the complete state, and its hash
checkpoints          the lasting state at one tick, which is quick to take
checkpoint_upgrades  upgrades checkpoints of format 1
crash_recovery       rebuilds a zone from a checkpoint
salvage              restores what it can when a zone cannot be rebuilt
content_archive      the copy of a world's files that is kept with its saves

`server.sim.zone.checkpoint_selection` chooses the entities of a checkpoint, and
`server.persistence` does the storing. Within `server.sim`, this may import `zone` and the layers
below that.
"""
