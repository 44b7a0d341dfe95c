"""Puts machine code into the wheel, if TEEM_MACHINE_CODE names a folder of it. See `make wheel`."""

import os
import re
import sysconfig
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class MachineCodeHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if folder := os.environ.get("TEEM_MACHINE_CODE"):
            build_data["force_include"][folder] = "world/jit/machine_code"
            build_data["pure_python"] = False
            # Any Python may install it: one that the code does not fit compiles its own.
            build_data["tag"] = f"py3-none-{re.sub('[-.]', '_', sysconfig.get_platform())}"
