"""Process-wide setup for long-running commands: file limits and hang reports."""

import asyncio
import faulthandler
import resource

MAX_FILES = 24_576
STDERR = 2
HANG_SECONDS = 15
HEARTBEAT_SECONDS = 1


def raise_file_limit(sockets: int = 0) -> None:
    """Raise the open-file limit. Many systems default to 256 or 1,024 but allow far more."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    most = max(MAX_FILES, sockets + 1024)
    wanted = most if hard == resource.RLIM_INFINITY else min(hard, most)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def report_hangs() -> None:
    """Print every thread's stack on a crash in machine code, or if the event loop stalls.

    `faulthandler` needs no help from the interpreter, so this works whatever is blocking it.
    """
    faulthandler.enable(STDERR)
    faulthandler.dump_traceback_later(HANG_SECONDS, file=STDERR)
    asyncio.get_running_loop().call_later(HEARTBEAT_SECONDS, report_hangs)
