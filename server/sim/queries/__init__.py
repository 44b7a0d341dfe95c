"""Read-only questions about a running zone.

entity_lookup  finding an entity by the id or name that a person typed, and stable keys
private_state  the state that only a player's own client is sent

Nothing here changes a zone or sends a message. Within `server.sim`, this may import `zone` and the
layers below that.
"""
