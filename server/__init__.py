"""Time and I/O: the tick loop, connections, views and the web endpoints.

`server.sim` is the pure part, and is the same offline as online. This package may import `ai`,
`world` and `protocol`.
"""
