"""Where compiled code and baked maps are kept."""

import os
from pathlib import Path

import platformdirs


def cache_root() -> Path:
    return Path(os.environ.get("TEEM_CACHE_DIR") or platformdirs.user_cache_dir("teem"))
