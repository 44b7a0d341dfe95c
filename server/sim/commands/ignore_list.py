"""Each player's list of ignored players.

The list holds names, since a guest's id means nothing once the guest has left. It is stored as one
text in the player's row, so it is saved, transferred and replayed with the rest of the player. The
zone host does the filtering.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from ai.scripting.value_codec import ValueCodec
from protocol.commands import Ignore, Unignore
from protocol.hello import fold_name
from protocol.wire import MAX_IGNORED
from server.sim.data.inputs import ZonePlayer
from world.core.outcomes import CustomRefusal, Outcome, Refusal
from world.events.outbox import PrivateChange

SEPARATOR = "\n"  # no name can contain it

_FULL = CustomRefusal("ignore_list_full", f"you ignore {MAX_IGNORED} names already; unignore one")
_NOT_IGNORED = CustomRefusal("not_ignored", "you do not ignore that name")
_NOBODY = CustomRefusal(Outcome.NO_TARGET.reason, "no such other player is online")


def split_names(text: str) -> list[str]:
    return text.split(SEPARATOR) if text else []


def get_ignored(values: ValueCodec, row: int) -> list[str]:
    """Return the names that the player ignores, oldest first."""
    return split_names(values.text(values.zone.relations["ignored"][row]))


def set_ignored(values: ValueCodec, row: int, names: Sequence[str]) -> None:
    values.zone.relations["ignored"][row] = values.number_for(SEPARATOR.join(names)) if names else 0


def edit_ignore_list(
    values: ValueCodec, players: Mapping[int, ZonePlayer], row: int, command: Ignore | Unignore
) -> Refusal | None:
    name = _resolve_name(players, command.target)
    key, names = fold_name(name), get_ignored(values, row)
    if not key or key == fold_name(values.text(values.zone.relations[row].name)):
        return _NOBODY
    others = [each for each in names if fold_name(each) != key]
    if isinstance(command, Unignore) and others == names:
        return _NOT_IGNORED
    if isinstance(command, Ignore) and len(others) >= MAX_IGNORED:
        return _FULL
    set_ignored(values, row, [*others, name] if isinstance(command, Ignore) else others)
    values.zone.outbox.changes[row] |= PrivateChange.IGNORED.value
    values.zone.outbox.marked.count += 1
    return None


def latest_inviter(values: ValueCodec, row: int) -> int | None:
    """Return the id of the latest inviter that the player does not ignore, or 0 if there is none.
    Return None if the player ignores nobody."""
    zone, keys = values.zone, {fold_name(each) for each in get_ignored(values, row)}
    if not keys:
        return None
    invitations = [
        (until, inviter)
        for other, inviter, until in np.asarray(zone.invitations)[:, row].tolist()
        if until > zone.clock.tick
        and zone.entities[other].id == inviter
        and not (inviter % 2 and fold_name(values.text(zone.relations[other].name)) in keys)
    ]
    return int(max(invitations, default=(0, 0))[1])


def _resolve_name(players: Mapping[int, ZonePlayer], target: int | str) -> str:
    """Return the target's name, spelt as that player spells it if the player is in this zone."""
    if isinstance(target, int):
        return players[target].name if target in players else ""
    key = fold_name(target)
    return next((each.name for each in players.values() if fold_name(each.name) == key), target)
