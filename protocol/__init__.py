"""What crosses the wire: messages, their codec, and a client's replica and prediction.

docs/reference/protocol.md is the specification. This package imports no other of Teem's and does no
I/O. Only `commands` uses pydantic, and only the server imports it, so that a bot starts at once.
"""
