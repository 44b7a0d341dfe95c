"""Settings of the whole process, for commands that hold many connections."""

import resource

MOST_FILES = 24_576


def allow_many_connections(sockets: int = 0) -> None:
    """Many systems start a process with 256 or 1,024 files, though they allow far more."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    most = max(MOST_FILES, sockets + 1024)
    wanted = most if hard == resource.RLIM_INFINITY else min(hard, most)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
