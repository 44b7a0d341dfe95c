"""The folder that caches compiled code and baked navigation data."""

import os
from functools import cache
from pathlib import Path

import platformdirs


def cache_root() -> Path:
    return Path(os.environ.get("TEEM_CACHE_DIR") or _users_cache())


@cache
def _users_cache() -> str:
    return platformdirs.user_cache_dir("teem")
