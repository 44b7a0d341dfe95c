"""Converting characters to and from their JSON rows, and reading those rows."""

import json
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection, select

from server.persistence.database import schema
from server.persistence.database.errors import StoreError
from server.persistence.database.statements import inline
from server.sim.data.character import Character
from server.sim.realm import character_account_id

CHARACTER_FORMAT = 5  # each format adds fields whose defaults suit the earlier formats


class SavedCharacter(NamedTuple):
    character: Character
    aside: Character


class CharacterRow(NamedTuple):
    """A character's row as JSON text.

    It is parsed after the query, so that a damaged row cannot fail another player's login.
    """

    whose: str
    saved: str
    aside: str

    @classmethod
    def of(cls, character: int, saved: SavedCharacter) -> "CharacterRow":
        return cls(describe_owner(character), _as_json(saved.character), _as_json(saved.aside))

    def read(self) -> SavedCharacter:
        try:
            return SavedCharacter(_from_json(self.saved), _from_json(self.aside))
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise StoreError(f"the character of {self.whose} is damaged: {error}") from None


def describe_owner(character: int) -> str:
    return (
        f"account {account}"
        if (account := character_account_id(character))
        else f"guest {character}"
    )


def accounts_characters(
    connection: Connection, wanted: Collection[int]
) -> dict[int, CharacterRow | None]:
    columns = schema.characters.c
    accounts = {account: each for each in wanted if (account := character_account_id(each))}
    query = select(columns.account, columns.saved, columns.aside)
    rows = (
        connection.execute(query.where(columns.account.in_(inline(accounts)))) if accounts else ()
    )
    return dict.fromkeys(accounts.values()) | {
        accounts[account]: CharacterRow(describe_owner(accounts[account]), saved, aside)
        for account, saved, aside in rows
    }


def without_accounts(connection: Connection, characters: Collection[int]) -> set[int]:
    wanted = {account: each for each in characters if (account := character_account_id(each))}
    query = select(schema.accounts.c.id).where(schema.accounts.c.id.in_(inline(wanted)))
    return {
        wanted[each] for each in wanted.keys() - set(connection.scalars(query) if wanted else ())
    }


def _as_json(character: Character) -> str:
    return json.dumps({"format": CHARACTER_FORMAT, **vars(character)})


def _from_json(text: str) -> Character:
    saved = json.loads(text)
    if (version := saved.pop("format")) not in range(1, CHARACTER_FORMAT + 1):
        raise StoreError(
            f"a character has format {version}; this Teem reads 1 to {CHARACTER_FORMAT}"
        )
    return Character(**saved)
