"""Answering the lookups of `ai.data.lookups` from the database."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

from sqlalchemy import Connection

from ai.data.lookups import CHARACTER, IGNORED, PLACE, RANKED, RECORD, Lookup, RecordWrites
from protocol.hello import fold_name
from server.persistence.database import schema
from server.persistence.database.errors import StoreError
from server.persistence.queries import accounts
from server.persistence.queries.characters import accounts_characters
from server.persistence.queries.rankings import built_rankings, read_places, read_ranked
from server.persistence.queries.records import put_records, read_records
from server.sim.data.rankings import Ranking
from world.core.collections import character_key


def answer_lookups(
    connection: Connection,
    lookups: Collection[Lookup],
    rankings: Mapping[str, Ranking],
    unsaved: RecordWrites,
) -> dict[Lookup, Any]:
    """Answer those about records, rankings and characters. One on an unbuilt ranking is left out.

    For IGNORED, the whole list is given, under `(IGNORED, character)`.
    A ranking takes in the `unsaved` writes, which are made for the query and then rolled back.
    """
    records = read_records(connection, [each[1:] for each in lookups if each[0] == RECORD])
    found: dict[Lookup, Any] = {(RECORD, *key): fields for key, fields in records.items()}
    for lookup in (each for each in lookups if each[0] == CHARACTER):
        account = accounts.find(connection, schema.accounts.c.key == fold_name(lookup[1]))
        found[lookup] = character_key(account.name, account.character) if account else ""
    wanted = [each[1] for each in lookups if each[0] == IGNORED]
    for character, row in accounts_characters(connection, wanted).items():
        with suppress(StoreError):  # a damaged character must not pass for an outage
            found[IGNORED, character] = row.read().character.ignored if row else []
    if ranked := [e for e in lookups if e[0] in (RANKED, PLACE) and e[1] in rankings]:
        built, types = built_rankings(connection), {rankings[each[1]].record for each in ranked}
        savepoint = connection.begin_nested()
        put_records(connection, {key: each for key, each in unsaved.items() if key[0] in types})
        for name in {each[1] for each in ranked if rankings[each[1]].id in built}:
            found |= _answer_ranked(connection, rankings[name], [e for e in ranked if e[1] == name])
        savepoint.rollback()
    return found


def _answer_ranked(
    connection: Connection, ranking: Ranking, lookups: list[Lookup]
) -> dict[Lookup, Any]:
    keys = [each[2] for each in lookups if each[0] == PLACE]
    places = read_places(connection, ranking, keys) if keys else {}
    return {
        each: places[each[2]] if each[0] == PLACE else read_ranked(connection, ranking, *each[2:])
        for each in lookups
    }
