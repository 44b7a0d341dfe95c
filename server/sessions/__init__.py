"""Who is let in.

    doorman           where a connection comes from, and how many an address may have
    passwords         hashing them, off the tick
    jwts              a studio's own login
    tokens            the secrets that clients come back with
    accounts          making accounts, and proving and changing their credentials
    sanctions         bans and mutes
    seat, seats       a character in play, with or without a connection; and all of them
    name_claims       who may take a name
    authentication    from a hello to an account
    logins            from a hello to a seat
    account_commands  what a player can do about its own account

Nothing here reaches into a zone's tables.
"""
