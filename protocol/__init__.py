"""The wire protocol: messages, their codec, and a client's replica and prediction.

wire              constants, limits and the msgpack codec
json_codec        the same messages as JSON
websocket_frames  websocket framing for the hot paths
hello             the handshake message, and the rules for player names
declarations      the `@command` decorator
commands          the declaration of every client command
accounts          the account commands
events            the events that a client receives
areas             the areas of effect that a client knows of
private_state     a player's item instances, dialogue and trade, and answers to its commands
collections       changes to lists, sets, maps and containers
replica           a client's copy of the entities in its view
prediction        client prediction of steering
wall_collision    wall sliding, for prediction
terrain_speed     terrain speeds, for prediction

docs/reference/protocol.md is the specification. This package does no I/O and imports no other
package of Teem. Only the command declarations use pydantic, and a bot starts without them, which is
faster.
"""
