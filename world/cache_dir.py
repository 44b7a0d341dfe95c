"""The folder that caches compiled code and baked navigation data."""

import os
from pathlib import Path

import platformdirs


def cache_root() -> Path:
    return Path(os.environ.get("TEEM_CACHE_DIR") or platformdirs.user_cache_dir("teem"))
