"""The CPU that kernels are compiled for, and whether they check bounds."""

import os
from functools import cache
from typing import NamedTuple

from llvmlite import binding

BOUNDS_VARIABLE = "TEEM_CHECK_BOUNDS"
CHECKS_BOUNDS = os.environ.get(BOUNDS_VARIABLE) == "1"

# By architecture: LLVM's name for its oldest CPU, and the further features that kernels use. On
# x86-64 these are the level "v2", which all but a few CPUs since 2011 have.
_PORTABLE = {
    "x86_64": ("x86-64", ("cx16", "popcnt", "sahf", "sse3", "sse4.1", "sse4.2", "ssse3")),
    "aarch64": ("generic", ()),
    "arm64": ("generic", ()),
}


class Target(NamedTuple):
    triple: str
    cpu: str
    features: str


@cache
def target() -> Target:
    """Return the portable target if this CPU can run its code, and otherwise this very CPU."""
    triple, host = binding.get_process_triple(), _host_features()
    if portable := _PORTABLE.get(triple.partition("-")[0]):
        cpu, features = portable
        if all(map(host.get, features)):
            return Target(triple, cpu, ",".join(f"+{each}" for each in features))
    return Target(triple, binding.get_host_cpu_name(), host.flatten())


def target_machine() -> binding.TargetMachine:
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    triple, cpu, features = target()
    relocation = "static" if triple.startswith("x86") else "default"  # as numba chooses
    return binding.Target.from_triple(triple).create_target_machine(
        cpu, features, opt=3, reloc=relocation, codemodel="jitdefault", jit=True
    )


def _host_features() -> binding.FeatureMap:
    try:
        return binding.get_host_cpu_features()
    except RuntimeError:  # LLVM cannot list them on every system
        return binding.FeatureMap()
