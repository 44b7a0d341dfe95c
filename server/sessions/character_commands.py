"""A player's commands to list, create and delete the characters of their account."""

import logging

from protocol.accounts import CreateCharacter
from protocol.hello import check_name, fold_name
from protocol.wire import ProtocolError
from server.auth.bans import BAN, MUTE
from server.persistence.autosave import Autosave
from server.persistence.queries.accounts import NAME_TAKEN, Account
from server.sessions.login import LoginService, check_class
from server.sessions.session import Session
from world.content.resolved.namespaces import CLASSES

log = logging.getLogger("teem")


class CharacterCommands:
    def __init__(self, logins: LoginService, autosave: Autosave) -> None:
        self._logins, self._accounts, self._autosave = logins, logins.accounts, autosave

    async def describe(self, account: Account) -> list[dict[str, object]]:
        """Return the account's characters as a client gets them, the first one first."""
        return [
            {"name": each.name, "class": await self._class_of(each) or None}
            for each in await self._accounts.characters_of(account)
        ]

    async def create(self, session: Session, account: Account, request: CreateCharacter) -> None:
        spec, name = self._logins.registry.get_host(session).zone.template.spec, request.name
        check_class(request.class_name or "", spec)
        if mute := self._logins.sanctions.find(MUTE, session.key):
            raise ProtocolError("muted", mute.reason or "you are muted")
        class_name = request.class_name or next(iter(spec.classes), "")
        async with self._logins.names.reserve(check_name(name)):
            if self._logins.sanctions.find(BAN, fold_name(name)):  # it would ban the whole account
                raise ProtocolError("name_taken", NAME_TAKEN)
            await self._accounts.add_character(account, name, class_name, spec.max_characters)
        facts = {"event": "character_created", "player": session.name, "character": name}
        log.info("%r created the character %r", session.name, name, extra=facts)

    async def delete(self, session: Session, account: Account, name: str) -> None:
        own = {fold_name(each.name): each for each in await self._accounts.characters_of(account)}
        if not (character := own.get(key := fold_name(name))):
            raise ProtocolError("no_character", "the account has no such character")
        if character.owner is None:
            raise ProtocolError("not_allowed", "the first character goes only with the account")
        if key == session.key:
            raise ProtocolError("not_allowed", "you are playing that character")
        async with self._logins.names.lock(key):
            await self._accounts.delete(character)
            if playing := self._logins.registry.by_name(key):
                self._logins.sessions.update_stamp(playing, None)
        facts = {"event": "character_deleted", "player": session.name, "character": character.name}
        log.info("%r deleted the character %r", session.name, character.name, extra=facts)

    async def _class_of(self, row: Account) -> str:
        if session := self._logins.registry.get(row.character):
            zone = self._logins.registry.get_host(session).zone
            if player := zone.players.get(row.character):
                return zone.kind_of(player.row).class_name
        saved = await self._autosave.find(row.character)
        renames = self._logins.registry.hosts[0].zone.template.renames
        return renames.current(CLASSES, (saved and saved.character.class_name) or row.class_name)
