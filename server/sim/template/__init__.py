"""A zone's content, compiled and baked once so that any number of instances can run from it.

zone_template   `ZoneTemplate`, and checking and baking a world
nav_data        which navigation data a zone needs
renames         all the renames that a zone applies
real_time       the variables and cooldowns that follow real time
table_capacity  which optional tables a zone needs
word_usage      which words a start need not compile, and which kinds the rules spawn

Nothing here changes during play; running state is in `zone`. Within `server.sim`, this may import
`commands`, `lifecycle`, `serialization` and `data`.
"""
