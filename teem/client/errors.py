"""The exceptions that a `Bot` raises."""


class Refused(Exception):
    """A command or a login was rejected. `reason` is an error code such as "no_target".

    If the server rejected a command, `tick` and `position` mean the same as in an `Answer`.
    """

    def __init__(
        self,
        reason: str,
        text: str = "",
        tick: int | None = None,
        position: tuple[float, float] | None = None,
    ) -> None:
        super().__init__(f"{reason}: {text}" if text else reason)
        self.reason, self.text, self.tick, self.position = reason, text, tick, position


class Disconnected(ConnectionError):
    """The connection has ended. `reason` is the server's error code, or "lost" or "closed"."""

    def __init__(self, reason: str, text: str = "") -> None:
        super().__init__(f"{reason}: {text}" if text else reason)
        self.reason, self.text = reason, text
