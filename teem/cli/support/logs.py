"""The server's log, on standard error: lines for people, or one JSON object a line.

A thread writes it, so that a reader that has stalled cannot hold up the ticks.
"""

import atexit
import logging
import os
import sys
from contextlib import suppress
from queue import Full, Queue
from threading import Thread

from pythonjsonlogger.json import JsonFormatter

MAX_WAITING = 10_000  # lines; further ones are lost
LAST_SECONDS = 1.0


class _Handler(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._lines = Queue[str | None](MAX_WAITING)
        self._writer = Thread(target=self._write, name="log", daemon=True)
        self._writer.start()
        atexit.register(self.close)

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(Full):
            self._lines.put_nowait(self.format(record))

    def _write(self) -> None:
        """Write queued lines, bypassing Python's buffer: a stalled write would hold its lock at
        exit.
        """
        while (line := self._lines.get()) is not None:
            data = f"{line}\n".encode(errors="backslashreplace")
            with suppress(OSError):
                while data:
                    data = data[os.write(sys.stderr.fileno(), data) :]

    def close(self) -> None:
        with suppress(Full):
            self._lines.put(None, timeout=LAST_SECONDS)
        self._writer.join(LAST_SECONDS)
        super().close()


def start_logging(as_json: bool) -> None:
    handler = _Handler()
    handler.setFormatter(
        JsonFormatter(
            ["levelname", "message"], rename_fields={"levelname": "level"}, timestamp="time"
        )
        if as_json
        else logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S")
    )
    logging.basicConfig(handlers=[handler])
    logging.getLogger("teem").setLevel(logging.INFO)
    # It would log a traceback for every port scan and half-made connection.
    logging.getLogger("websockets.server").addFilter(lambda record: "handshake" not in record.msg)
