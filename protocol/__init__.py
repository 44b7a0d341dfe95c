"""What crosses the wire: messages, their codec, and a client's replica and prediction.

docs/reference/protocol.md is the specification. This package imports no other of Teem's and does no
I/O. Only the commands' declarations use pydantic. A bot starts without them, which is faster.
"""
