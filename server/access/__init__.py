"""Who is let in.

    doorman    where a connection comes from, and how many an address may have
    passwords  hashing them, off the tick
    sanctions  bans and mutes
    tokens     the secrets that clients come back with
    seats      the characters in play, each with or without a connection
    logins     from a hello to a seat

Nothing here reaches into a zone's tables.
"""
