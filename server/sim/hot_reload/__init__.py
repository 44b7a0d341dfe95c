"""Carrying a zone's state over to edited content, by name.

    matching     what in the old content is what in the new
    renumbering  removing what has no match, and copying the rest under its new numbers
    items        the same for items and their properties
    variables    and for variables and stats
    rescaling    times, for a new `tick_rate`
    repairing    what is left to put right in each mind

Most names are stored as hashes and need nothing. What is stored as an index is renumbered here.
"""
