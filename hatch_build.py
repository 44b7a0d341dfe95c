"""Puts into the wheel what is not in its packages' folders.

That is the client that the game page is built on, and machine code if TEEM_MACHINE_CODE names a
folder of it. See `make wheel`.
"""

import os
import re
import sysconfig
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class ExtraFilesHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version != "editable":  # which serves the sources where they are
            build_data["force_include"]["clients/typescript/src"] = "server/web/client"
        if folder := os.environ.get("TEEM_MACHINE_CODE"):
            build_data["force_include"][folder] = "world/jit/machine_code"
            build_data["pure_python"] = False
            # Any Python may install it: one that the code does not fit compiles its own.
            build_data["tag"] = f"py3-none-{re.sub('[-.]', '_', sysconfig.get_platform())}"
