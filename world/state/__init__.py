"""The tables that hold a zone's whole state.

Each module may import only those listed after it:

allocation   creates a zone's empty tables
zone         declares every table, with its size and how it is saved, reset and reloaded
table_specs  the vocabulary of those declarations
records/     the layout of each table's rows
fields       annotations that say what a field holds and what it is stored as

No game rules live here, and `server.sim` does the saving and reloading. This package may import
`world.catalog` and the layers below it.
"""
