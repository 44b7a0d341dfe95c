"""Importing this loads the engine and all its kernels, and compiles those that need it."""

import server.app  # noqa: F401
import teem.navigator
import teem.simulation  # noqa: F401
from world.compiled import load_kernels

load_kernels(lambda: None)
