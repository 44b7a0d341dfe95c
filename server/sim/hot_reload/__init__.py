"""Hot reload: migrates a running zone's state to edited content, matching things by name.

migration      the entry point: removes what has no match, and copies and renumbers the rest
content_match  maps indexes in the old content to indexes in the new
renaming       replaces former names in the tables
items          migrates items and their properties
variables      migrates variables and stats
map_state      migrates doors and influence maps
tick_rate      rescales times for a new `tick_rate`
repairs        fixes up bodies and brains before and after the renumbering

Most names are stored as hashes, and change only if they are renamed. What is stored as an index is
renumbered. Nothing here watches files or tells clients. Within `server.sim`, this may import `zone`
and the layers below that.
"""
