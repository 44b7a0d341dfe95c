"""What a `Bot` raises."""


class Refused(Exception):
    """The server turned down a command or a login. `reason` is a word such as "no_target".

    `tick` and `position` are as in an accepted command's answer, if it was the server that refused.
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
    """The connection has ended. `reason` is the server's word for why, or "lost" or "closed"."""

    def __init__(self, reason: str, text: str = "") -> None:
        super().__init__(f"{reason}: {text}" if text else reason)
        self.reason, self.text = reason, text
