"""Importing this module loads the engine and all its kernels, compiling any that need it."""

import server.app.game_server  # noqa: F401
import teem.simulation  # noqa: F401
from world.jit import load_kernels

load_kernels()
