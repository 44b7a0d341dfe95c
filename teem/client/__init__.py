"""`Bot`, the headless client, and its parts.

bot          `Bot`: the connection, the replicated state and the events
commands     the bot's gameplay commands
account      the bot's account commands
login        connecting, the handshake, redirects and reconnecting
pilot        `Pilot`: steering with client prediction
local_token  finds the admin token of a server on the same machine
errors       `Refused` and `Disconnected`

Message formats, the replica and the prediction maths are in `protocol`. A bot imports `protocol`
but never the engine, numpy or numba, so that it starts quickly.
"""
