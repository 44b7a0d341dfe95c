"""How a zone's tables are written, so that they outlast the content and the engine's version.

    arrays        a table as bytes that say what they are
    parts         the cells of each table that belong to some rows
    differences   how those differ from earlier ones
    stored_names  the names that tables and fields are stored under
    upgrades      bringing stored tables up to date
    legend        what each index in the tables stands for
    glossary      the names needed to read an entity with no content

Snapshots, checkpoints and characters all build on these, which know none of them.
"""
