"""Replication: tells each client about its area of interest, in one frame per tick.

replicator       the entry point, which the zone host calls
fields           the replicated fields of an entity, each declared once
interest         interest management: which entities are in each view
delta_encoder    detects each entity's changes, and encodes them once for all viewers
frame_writer     writes each viewer's frame
event_router     converts a step's outbound events to wire events, and picks their recipients
variables        detects and encodes changes to visible variables
variable_layout  which variables are visible, and their numbers on the wire
text_cache       the encoded strings of text variables
areas            the shapes of casts, and the areas on the ground
cooldowns        ability cooldowns, for the clients that subscribe to them
collections      the changes to the collections that a client may see
quests           quest logs and markers
zone_info        the static data that a client gets on joining: welcome, map and walls
tables           replication's own memory, which is not part of the zone's state
msgpack_writer   msgpack encoding for compiled code

Replication only reads the zone. Clients see a mob's current leg, never its route or its brain.
Sending is in `server.net`. Within `server`, this may import `net`, `monitoring`, `common` and
`sim`.
"""
