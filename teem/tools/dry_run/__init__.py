"""A dry run of a patch on a database, for `teem check --against`.

survey        restores the zones in memory, and logs every character in to them
findings      what the patch would do to one character
records       what it would do to the world's records
stored_names  the names behind the ids in saves, from the worlds that the database keeps
report        the totals, and their text

Nothing here writes to the database. The server's own code does the restoring and the migrating.
"""
