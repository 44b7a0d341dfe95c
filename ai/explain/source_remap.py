"""Finding a rule, a state or another entry again after a world's files are edited."""

from typing import Any

from world.parsing.diagnostics import KeyPath


def remap_keys(keys: KeyPath, old: Any, new: Any) -> KeyPath | None:
    """Return the path in `new` of the entry at `keys` in `old`, or None if it has gone.

    An entry of a mapping is matched by its name, and an entry of a list by its whole content.
    """
    if not keys:
        return ()
    key, rest = keys[0], keys[1:]
    if isinstance(old, list) and isinstance(key, int) and key < len(old):
        entries = new if isinstance(new, list) else [new]
        equals = [index for index, each in enumerate(entries) if each == old[key]]
        earlier = old[:key].count(old[key])
        return (equals[earlier], *rest) if earlier < len(equals) else None
    before, after = _by_name(old), _by_name(new)
    if str(key) not in before:  # it was written in a short form, or not in these files
        return keys if old == new or not isinstance(key, int) else None
    inner = remap_keys(rest, before[str(key)], after[str(key)]) if str(key) in after else None
    return None if inner is None else (key, *inner)


def _by_name(data: Any) -> dict[str, Any]:
    return {str(key): value for key, value in data.items()} if isinstance(data, dict) else {}
