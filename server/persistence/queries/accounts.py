"""Queries on accounts."""

import time
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, delete, or_, select, update

from protocol.hello import fold_name
from server.common.player_names import SKELETON_VERSION, skeleton
from server.persistence.database.errors import StoreError
from server.persistence.database.ids import new_id
from server.persistence.database.schema import accounts, characters
from server.persistence.database.statements import inline
from server.persistence.queries.records import delete_by_key
from server.sim.realm import account_character_id, character_account_id
from world.core.collections import character_key

NAME_TAKEN = "someone has that name, or one that looks like it"

_CREDENTIALS = "password", "recovery", "stamp"


class NameTakenError(StoreError):
    def __init__(self) -> None:
        super().__init__(NAME_TAKEN)


class TooManyCharactersError(StoreError):
    pass


class Account(NamedTuple):
    """A row of `accounts`: an account with its first character, or a further character."""

    id: int
    name: str
    password: str
    home: str
    recovery: bytes | None = None
    stamp: str = ""
    subject: str | None = None
    owner: int | None = None
    class_name: str = ""

    @property
    def character(self) -> int:
        return account_character_id(self.id)


def find(connection: Connection, condition: ColumnElement[bool]) -> Account | None:
    query = select(*(accounts.c[name] for name in Account._fields)).where(condition).limit(1)
    row = connection.execute(query).first()
    return Account(*row) if row else None


def insert(connection: Connection, account: Account, key: str) -> Account:
    """Add a row, and return it with its new id."""
    account = account._replace(id=new_id(connection))
    values = account._asdict() | {"key": key, "made_at": time.time()}
    values |= {"skeleton": skeleton(account.name), "skeleton_version": SKELETON_VERSION}
    connection.execute(accounts.insert(), values)
    return account


def characters_of(connection: Connection, account: int, locks: bool = False) -> list[Account]:
    """Return the rows of an account's characters, the oldest first, or [] if it has gone."""
    if locks:  # in a statement of its own, so that the next one sees what was committed meanwhile
        connection.execute(select(accounts.c.id).where(accounts.c.id == account).with_for_update())
    query = select(*(accounts.c[name] for name in Account._fields)).where(_belongs_to(account))
    found = [Account(*row) for row in connection.execute(query)]
    return sorted(found, key=lambda each: (each.owner is not None, each.id))


def _belongs_to(account: int) -> ColumnElement[bool]:
    return or_(accounts.c.id == account, accounts.c.owner == account)


def named_like(name: str) -> ColumnElement[bool]:
    return or_(accounts.c.key == fold_name(name), accounts.c.skeleton == skeleton(name))


def change(connection: Connection, before: Account, after: Account) -> bool:
    """Update an account's credentials, and return False if they have changed since `before`.

    This check is what makes a recovery code single-use.
    """
    same = [accounts.c[name] == getattr(before, name) for name in ("id", *_CREDENTIALS)]
    changed = update(accounts).where(*same).values({e: getattr(after, e) for e in _CREDENTIALS})
    if not connection.execute(changed).rowcount:
        return False
    connection.execute(
        update(accounts).where(accounts.c.owner == before.id).values(stamp=after.stamp)
    )
    return True


def remove(connection: Connection, account: int) -> list[Account]:
    """Delete an account with all its characters, or one further character, and the records that
    they are the keys of. Return the rows.
    """
    rows = characters_of(connection, account, locks=True)
    ids = [each.id for each in rows]
    delete_by_key(connection, [character_key(each.name, each.character) for each in rows])
    connection.execute(delete(characters).where(characters.c.account.in_(ids)))
    connection.execute(delete(accounts).where(accounts.c.id.in_(ids)))
    return rows


def stamps(connection: Connection, wanted: Collection[int]) -> dict[int, str]:
    """Return the security stamp of each of these characters whose account exists."""
    query = select(accounts.c.id, accounts.c.stamp)
    rows = connection.execute(
        query.where(accounts.c.id.in_(inline(filter(None, map(character_account_id, wanted)))))
    )
    return {account_character_id(account): stamp for account, stamp in rows}


def refresh_skeletons(connection: Connection) -> None:
    """Recompute the name skeletons that are missing or were made by another version of ICU."""
    is_stale = accounts.c.skeleton_version.is_distinct_from(SKELETON_VERSION)
    stale = select(accounts.c.id, accounts.c.name).where(is_stale).order_by(accounts.c.id)
    if rows := [{"who": who, "new": skeleton(name)} for who, name in connection.execute(stale)]:
        each = update(accounts).where(accounts.c.id == bindparam("who"))
        connection.execute(
            each.values(skeleton=bindparam("new"), skeleton_version=SKELETON_VERSION), rows
        )
