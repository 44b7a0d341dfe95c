"""Reserving file descriptors for the server's own use, and logging shortages.

When none are left, libuv accepts each waiting connection on a spare descriptor and silently closes
it. By then the database could not reconnect, and a reload could not read its files. So connections
are rejected a little sooner, and a periodic probe detects shortages with other causes.
"""

import asyncio
import errno
import logging
import math
import os
import resource
import time

RESERVE = 64  # for the database, the bus, the recording and reloads
PROBE_SECONDS = 1
QUIET_SECONDS = 10  # after a shortage has been reported

log = logging.getLogger("teem")


def file_limit() -> float:
    soft, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return math.inf if soft == resource.RLIM_INFINITY else soft


class FileLimitGuard:
    def __init__(self, connections: int) -> None:
        """`connections` is the most sockets that the server may have open."""
        self._wanted = 1 << (connections + 2 * RESERVE).bit_length()
        self._connections, self._rejected = connections, 0

    def admits(self, descriptor: int) -> bool:
        """Return whether a newly accepted socket leaves enough descriptors in reserve.

        A new socket gets the lowest free number, so its descriptor shows how many are in use.
        """
        has_room = descriptor < file_limit() - RESERVE
        self._rejected += not has_room
        return has_room

    async def monitor(self) -> None:
        if file_limit() < self._connections + 2 * RESERVE:
            self._log(logging.WARNING, "few_files", "too few open files for --max-connections")
        reported_at = None
        while True:
            await asyncio.sleep(PROBE_SECONDS)
            is_quiet = reported_at is not None and time.monotonic() < reported_at + QUIET_SECONDS
            if is_quiet:
                continue
            if shortage := self._shortage():
                self._log(logging.ERROR, "out_of_files", f"out of file descriptors: {shortage}")
                reported_at = time.monotonic()
            elif reported_at is not None:
                log.info("file descriptors are free again", extra={"event": "files_free"})
                reported_at = None

    def _shortage(self) -> str | None:
        rejected, self._rejected = self._rejected, 0
        try:
            os.close(os.open(os.devnull, os.O_RDONLY))
        except OSError as error:
            if error.errno == errno.ENFILE:
                return "the whole system has none, so raise the sysctl fs.file-max as well"
            if error.errno == errno.EMFILE:
                return "every new connection is dropped"
        return f"{rejected} connections were turned away" if rejected else None

    def _log(self, level: int, event: str, what: str) -> None:
        limit = file_limit()
        wanted = self._wanted if self._wanted > limit else 2 * limit
        log.log(
            level,
            f"{what}. The limit is {limit}; raise it with `ulimit -n {wanted}`, systemd's "
            f"`LimitNOFILE={wanted}` or Docker's `--ulimit nofile={wanted}`",
            extra={"event": event, "limit": limit},
        )
