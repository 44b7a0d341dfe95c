"""Teem's inner packages have common names, which a user's own module can hide."""

from importlib.util import find_spec
from pathlib import Path

INSTALL_ROOT = Path(__file__).resolve().parents[1]


def check_not_shadowed(*packages: str) -> None:
    for package in packages:
        spec = find_spec(package)
        found = Path(spec.origin).resolve() if spec and spec.origin else None
        if found and found != INSTALL_ROOT / package / "__init__.py":
            raise ImportError(
                f"{found} shadows Teem's own package {package!r}. "
                f"Rename it: Teem needs the names protocol, world, ai and server."
            )
