"""A check that no user module shadows Teem's packages, which have common names like `server`."""

from importlib.util import find_spec
from pathlib import Path

INSTALL_ROOT = Path(__file__).resolve().parents[1]


def check_not_shadowed(*packages: str) -> None:
    """Raise `ImportError` if one of the packages would be imported from outside Teem."""
    for package in packages:
        spec = find_spec(package)
        found = Path(spec.origin).resolve() if spec and spec.origin else None
        if found and found != INSTALL_ROOT / package / "__init__.py":
            raise ImportError(
                f"{found} shadows Teem's own package {package!r}. "
                f"Rename it: Teem needs the names protocol, world, ai and server."
            )
