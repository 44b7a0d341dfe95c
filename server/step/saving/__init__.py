"""A zone's state as plain data that outlasts the process, the content and the engine's version.

    arrays       a table as bytes that say what they are
    checkpoints  what holds items in a zone, at one tick: quick to take
    holders      reading one, by names
    characters   putting one holder's part of that back
    lessons      what its mobs have learnt, which a checkpoint has too
    recovering   putting it all back, after a crash
    legend       what each index in the tables stands for

`server.step.snapshots` has the whole state. Nothing here touches a file or a database.
"""
