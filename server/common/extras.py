"""The optional parts of an install, which pip calls extras."""

from importlib.util import find_spec

# By extra: what needs it, and the modules that it installs.
EXTRAS = {
    "postgres": ("PostgreSQL", ["psycopg"]),
    "cluster": ("a cluster", ["psycopg", "nats"]),
    "plots": ("plotting", ["matplotlib"]),
    "train": ("training", ["sklearn"]),
}


class MissingExtraError(Exception):
    """Its message says what to install."""


def describe_missing(extra: str) -> str | None:
    """Return how to install the extra, or None if it is installed."""
    purpose, modules = EXTRAS[extra]
    if all(map(find_spec, modules)):
        return None
    return f"{purpose} needs Teem's `{extra}` extra: pip install 'PATH-TO-TEEM[{extra}]'"


def require_extra(extra: str) -> None:
    if message := describe_missing(extra):
        raise MissingExtraError(message)
