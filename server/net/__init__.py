"""The transport layer: sockets, websockets and connection limits.

- `admission`: client addresses, the admin token and connection limits
- `connection`: one client's websocket
- `file_limit`: guarding against running out of file descriptors
- `listener`: opening and closing the port
- `rate_limits`: token buckets and the server's rates
- `socket_writer`: writing frames to sockets from compiled code

Logins and commands are in `server.sessions`. Of the server, this package may import only `common`
and `sim`.
"""
