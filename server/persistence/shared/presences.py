"""Presence: who is in play, and in which zone. A guest is stored only in its row here.

A row with no session behind it expires. That covers a player who is between zones, or whose process
has died.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import (
    Column,
    ColumnElement,
    Connection,
    any_,
    bindparam,
    cast,
    delete,
    func,
    select,
    update,
)
from sqlalchemy.dialects.postgresql import ARRAY, insert

from protocol.hello import fold_name
from server.common.player_names import skeleton
from server.persistence.database.engine import ADVISORY_LOCK
from server.persistence.database.schema import residents
from server.persistence.queries import accounts
from server.persistence.queries.accounts import NameTakenError
from server.persistence.queries.characters import CharacterRow, accounts_characters, describe_owner
from server.persistence.shared.leases import NOW

EXPECTED_SECONDS = 30.0

IS_PRESENT = residents.c.until.is_(None) | (residents.c.until > NOW)


class Presence(NamedTuple):
    character: int
    key: str
    name: str
    zone: str
    party: int = 0
    rank: int = 0
    digest: bytes = b""
    applied: int | None = None  # the last command sequence, only during a zone transfer
    ignored: str | None = None  # the folded names as JSON, or None if the character's row has them


def find(connection: Connection, *conditions: ColumnElement[bool]) -> list[Presence]:
    query = select(*(residents.c[name] for name in Presence._fields))
    return [Presence(*row) for row in connection.execute(query.where(IS_PRESENT, *conditions))]


def put(connection: Connection, rows: Sequence[Presence], has_session: bool) -> None:
    if rows:
        added = insert(residents).values(until=None if has_session else NOW + EXPECTED_SECONDS)
        changed = {
            name: added.excluded[name] for name in (*Presence._fields[1:], "until", "skeleton")
        }
        connection.execute(
            added.on_conflict_do_update(index_elements=[residents.c.character], set_=changed),
            [each._asdict() | {"skeleton": skeleton(each.name)} for each in rows],
        )


def mark_disconnected(connection: Connection, zones: Collection[str]) -> None:
    """Start the expiry of all these zones' presences, as the zones change hands."""
    present = update(residents).where(residents.c.zone.in_(zones), residents.c.until.is_(None))
    connection.execute(present.values(until=NOW + EXPECTED_SECONDS))


def remove(connection: Connection, zones: Collection[str], *conditions: Any) -> None:
    connection.execute(delete(residents).where(residents.c.zone.in_(zones), *conditions))


def reserve(connection: Connection, name: str, own: int = 0) -> None:
    """Reserve a name until the transaction ends, or raise `NameTakenError`.

    No other process can then create an account or a guest with that name or a look-alike. The
    character `own` may already have the name.
    """
    key, look = fold_name(name), skeleton(name)
    for offset, text in enumerate((key, look)):
        lock = func.pg_advisory_xact_lock(ADVISORY_LOCK + offset, func.hashtext(text))
        connection.execute(select(lock))
    is_alike = (residents.c.key == key) | (residents.c.skeleton == look)
    others = find(connection, is_alike, residents.c.character != own)
    if others or accounts.find(connection, accounts.named_like(name)):
        raise NameTakenError


def characters(connection: Connection, wanted: Collection[int]) -> dict[int, CharacterRow | None]:
    """Return characters' rows as `Store.characters` does, including guests who have presences."""
    found = accounts_characters(connection, wanted)
    if guests := set(wanted) - found.keys():
        query = select(residents.c.character, residents.c.saved, residents.c.aside)
        rows = connection.execute(query.where(among(residents.c.character, guests), IS_PRESENT))
        for character, saved, aside in rows:
            found[character] = (
                CharacterRow(describe_owner(character), saved, aside) if saved else None
            )
    return found


def save_guests(connection: Connection, saved: Mapping[int, CharacterRow]) -> None:
    if saved:
        connection.execute(
            update(residents).where(residents.c.character == bindparam("guest")),
            [{"guest": c, "saved": each.saved, "aside": each.aside} for c, each in saved.items()],
        )


def owning_zones(connection: Connection, wanted: Collection[int]) -> dict[int, str | None]:
    """Return the zone that owns each character in the database. None means the first zone."""
    texts = accounts_characters(connection, wanted)
    found = {key: text.read().character.zone if text else None for key, text in texts.items()}
    if guests := set(wanted) - found.keys():
        query = select(residents.c.character, residents.c.zone)
        rows = connection.execute(query.where(among(residents.c.character, guests)))
        found |= dict.fromkeys(guests) | {row.character: row.zone for row in rows}
    return found


def among(column: Column[Any], values: Collection[Any]) -> ColumnElement[bool]:
    """Build an `IN` condition with one array parameter, since there may be thousands of values."""
    return column == any_(cast(list(values), ARRAY(column.type)))
