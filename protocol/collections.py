"""Changes to a collection, as the `collections` message carries them.

["whole", value]                     it is now this
["splice", start, count, members]    in an array, replace `count` members from `start`
["patch", {key: change}, removed]    in an object, change those keys and remove these
"""

from itertools import takewhile
from typing import Any


def difference(before: Any, after: Any) -> list[Any]:
    if isinstance(before, dict) and isinstance(after, dict):
        changed = {
            key: difference(before.get(key), each)
            for key, each in after.items()
            if key not in before or before[key] != each
        }
        return ["patch", changed, [key for key in before if key not in after]]
    if isinstance(before, list) and isinstance(after, list):
        start = _common_length(before, after)
        end = _common_length(before[start:][::-1], after[start:][::-1])
        return ["splice", start, len(before) - start - end, after[start : len(after) - end]]
    return ["whole", after]


def apply_change(before: Any, change: list[Any]) -> Any:
    """Return the new value. `before` stays as it is."""
    match change:
        case ["patch", changed, removed]:
            kept = {key: each for key, each in before.items() if key not in removed}
            return kept | {key: apply_change(before.get(key), e) for key, e in changed.items()}
        case ["splice", start, count, members]:
            return [*before[:start], *members, *before[start + count :]]
    return change[1]


def apply_collections(
    known: dict[str, dict[str, Any]], update: dict[str, dict[str, Any]]
) -> dict[str, dict[str, Any]]:
    """Apply a whole `collections` message to the player's `own` and the `zone`'s."""
    return {
        owner: apply_change(each, ["patch", update.get(owner, {}), []])
        for owner, each in known.items()
    }


def _common_length(first: list[Any], second: list[Any]) -> int:
    return sum(
        1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))
    )
