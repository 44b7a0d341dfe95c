"""Writes a zone's tables in a form that survives changes to the content and to the engine.

arrays        a table as self-describing bytes
table_slices  the cells of each table that belong to chosen rows
table_deltas  the difference between a slice and an earlier one
stored_names  the names under which tables and fields are stored
upgrades      upgrades stored tables to the current format
index_map     what each index in the tables stands for
name_table    the names needed to read an entity without the content

Snapshots, checkpoints and characters build on these modules, which know nothing about them. Within
`server.sim`, this may import only `data`.
"""
