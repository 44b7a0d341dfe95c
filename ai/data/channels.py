"""Chat, messages and signals for players and triggers in any zone.

A step only *publishes*. Whatever runs the zones gives each publication to every zone that it
concerns, this one included, as an input of a later step. A payload is one of:

    [MESSAGE, the message as JSON]
    [SIGNAL, name, amount]
    [CHAT, the speaker's id, its name, the text]
"""

from collections.abc import Iterable
from typing import Any

from ai.data.runtime import DataRuntime, Publication
from ai.players.events import raise_in_player, raise_in_triggers
from world.core.outcomes import ActionFailed, Outcome
from world.entities.handles import NOBODY
from world.events import event_types

MESSAGE, SIGNAL, CHAT = "message", "signal", "chat"
MAX_PUBLISHED = 1024  # by one zone in a tick


def perform_publish(
    runtime: DataRuntime, row: int, channel: str, characters: list[int] | None, payload: list[Any]
) -> None:
    if len(runtime.published) >= MAX_PUBLISHED:
        raise ActionFailed(Outcome.NO_ROOM)
    if characters != []:
        runtime.published.append(Publication(channel, characters, payload))


def chat_payload(
    runtime: DataRuntime, row: int, channel: str, characters: list[int] | None, text: str
) -> list[Any]:
    """Return the payload of a line of chat. A player must be one of those who would hear it."""
    speaker = int(runtime.zone.entities[row].id)
    is_listed = characters is None or speaker in characters
    if runtime.is_player(row) and not (is_listed and _hears(runtime, row, channel)):
        raise ActionFailed(Outcome.NOT_MEMBER)
    return [CHAT, speaker, runtime.values.text(runtime.zone.relations[row].name), text]


def deliver(runtime: DataRuntime, publication: Publication, rows: Iterable[int]) -> list[int]:
    """Deliver to those of the players in `rows` that hear the channel.

    Return the rows whose clients are to be sent the payload.
    """
    channel, characters, payload = publication
    if channel and channel not in runtime.spec.channels:  # its process has another version
        return []
    hearing = [row for row in rows if _hears(runtime, row, channel)]
    if payload[0] != SIGNAL:
        return hearing
    zone, name, amount = runtime.zone, runtime.values.number_for(payload[1]), float(payload[2])
    for row in hearing:
        raise_in_player(zone, row, event_types.SIGNAL, name, amount)
    if characters is None:
        raise_in_triggers(zone, event_types.SIGNAL, name, NOBODY, amount)
    return []


def _hears(runtime: DataRuntime, row: int, channel: str) -> bool:
    return runtime.holds(row, ("channels", channel, "when"))
