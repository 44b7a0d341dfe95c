"""Finding a rule, a state or the like again, in a world's files as they are after an edit."""

from typing import Any

from world.parsing.diagnostics import KeyPath


def remap_keys(keys: KeyPath, old: Any, new: Any) -> KeyPath | None:
    """Where what stood at those keys of the old data stands in the new. None if it has gone.

    An entry of a mapping goes by its name, and one of a list by all that it says.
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
