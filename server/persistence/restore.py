"""Restoring a realm from the saves of the last run."""

import logging
import zlib
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from typing import NamedTuple

from ai.compiler.world_compiler import WorldCompiler
from server.persistence.queries.characters import SavedCharacter
from server.persistence.queries.zones import StoredZone
from server.persistence.read_only_store import ReadOnlyStore
from server.persistence.store import Store, StoreError
from server.sim.data.character import Character
from server.sim.data.instances import current_zone_key, zone_in_key
from server.sim.realm import Realm, migrate_zone_and_players, new_zone, zone_seed
from server.sim.saves.checkpoints import OpenedCheckpoint, open_checkpoint
from server.sim.saves.content_archive import unpack_content
from server.sim.saves.crash_recovery import recover_zone, restore_mob_health
from server.sim.saves.salvage import salvage_checkpoint
from server.sim.saves.snapshots import copy_info_in, restore_snapshot, snapshot_fingerprint
from server.sim.serialization.upgrades import NewerFormatError
from server.sim.template.zone_template import ZoneTemplate, bake_zone
from server.sim.zone.instance import ZoneInstance
from world.core.roles import Role

log = logging.getLogger("teem")


class SavedSession(NamedTuple):
    """What lets a client resume after a restart, and resend commands safely."""

    character: int
    digest: bytes  # of the resume token
    applied: int  # the last command sequence whose effects are in the same checkpoint
    party: int = 0  # as in `server.zones.parties`
    rank: int = 0


class StoredSaves(NamedTuple):
    zones: dict[str, StoredZone]
    checkpoints: dict[str, OpenedCheckpoint]
    # By character: those in the checkpoints, and the rejected ones stored in zones' rows.
    playing: dict[int, SavedCharacter]


@dataclass
class RestoredRealm:
    realm: Realm
    # The characters who were playing.
    characters: dict[int, SavedCharacter] = field(default_factory=dict)
    saved_sessions: dict[str, list[SavedSession]] = field(default_factory=dict)  # by zone
    gone: frozenset[str] = frozenset()  # zones whose saves are to be deleted
    renamed: dict[str, str] = field(default_factory=dict)  # zones' names, by the stored ones
    notes: list[str] = field(default_factory=list)
    losses: list[str] = field(default_factory=list)

    def log(self) -> None:
        for note in self.notes:
            log.info("%s", note, extra={"event": "zone_resumed"})
        for loss in self.losses:
            log.warning("%s", loss, extra={"event": "not_carried_over"})


def restore_realm(
    store: Store, templates: list[ZoneTemplate], seed: int, afresh: bool = False
) -> RestoredRealm:
    """Restore a realm without writing to the store. With `afresh`, keep only the characters."""
    saves = read_saves(store)
    if not afresh:
        check_same_world(saves.zones, templates[0])
    return restore_from_saves(saves, templates, seed, afresh)


def read_saves(store: Store | ReadOnlyStore, leaving_out: Collection[str] = ()) -> StoredSaves:
    stored = store.zones(leaving_out)
    try:
        checkpoints = {name: open_checkpoint(each.checkpoint) for name, each in stored.items()}
        playing = {
            holder.id: replace(holder.state, zone=name)
            for name, each in checkpoints.items()
            for holder in each.holders(Role.PLAYER)
        }
    except ValueError as error:
        raise StoreError(str(error)) from None
    refused = {key: text for each in stored.values() for key, text in each.refused.items()}
    kept = {key: text.read() for key, text in refused.items()}
    for character, row in store.characters(playing).items():
        before = refused.get(character, row)
        kept[character] = SavedCharacter(
            playing[character], before.read().aside if before else Character()
        )
    return StoredSaves(stored, checkpoints, kept)


def restore_from_saves(
    saves: StoredSaves, templates: list[ZoneTemplate], seed: int, afresh: bool
) -> RestoredRealm:
    stored, zones, old_world = saves.zones, dict[str, ZoneInstance](), cache(unpack_content)
    notes, losses, aside = list[str](), list[str](), list[tuple[int, Character]]()
    by_name = {each.name: each for each in templates}

    @cache
    def old_template(old_name: str, name: str, content: bytes | None) -> ZoneTemplate:
        compiler = old_world(zlib.decompress(content or b""))
        return bake_zone(compiler, compiler.world.zones[old_name], by_name[name])

    keys = {} if afresh else _current_keys(stored, templates[0], old_world)
    for key in sorted(keys, key=lambda each: (len(each), each)):
        template, old = by_name.get(zone_in_key(key, by_name)), keys[key]
        if not template or (key != template.name and not template.instance):
            continue
        old_name = old.removesuffix(key.removeprefix(template.name))
        restorer = _ZoneRestorer(
            stored[old], saves.checkpoints[old], template, partial(old_template, old_name)
        )
        zone, taken, lost = restorer.zone(seed)
        notes += [] if zone.copy else [f"zone {key!r} {restorer.note}"]
        aside += taken.items()
        zones[key], zone.id = zone, template.number
        losses += [f"zone {key!r}: {each}" for each in lost]
    if copies := sum(each.copy is not None for each in zones.values()):
        notes.append(f"{copies} copies of instanced zones resume")
    realm, gone = Realm(templates, seed, zones), stored.keys() - zones.keys() - by_name.keys()
    realm.set_aside += aside
    losses += [
        f"the zone {key!r} went, since the world no longer has it"
        for key in sorted(gone - {keys[each] for each in zones})
        if not stored[key].checkpoint.get("copy")
    ]
    return RestoredRealm(
        realm=realm,
        characters=saves.playing,
        saved_sessions={
            name: [SavedSession(*each) for each in zone.checkpoint["sessions"]]
            for name, zone in stored.items()
        },
        gone=frozenset(stored if afresh else gone),
        renamed={keys[key]: key for key in zones if keys[key] != key and key in by_name},
        notes=notes,
        losses=losses,
    )


def _current_keys(
    stored: dict[str, StoredZone],
    template: ZoneTemplate,
    old_world: Callable[[bytes], WorldCompiler],
) -> dict[str, str]:
    """Return the stored zones' keys, each by the key that the zone has now."""
    found, zones = {key: key for key in stored}, template.spec.zones
    for key in sorted(each for each in stored if zone_in_key(each, zones) not in zones):
        current = current_zone_key(key, template.renames)
        if current == key:  # the patch that renamed it may have been rolled back
            with suppress(LookupError, TypeError, ValueError, zlib.error):
                later = old_world(zlib.decompress(stored[key].content or b"")).world.renames
                current = current_zone_key(key, template.renames.undoing(later))
        if current not in found:
            found[current] = found.pop(key)
    return found


_RestoredZone = tuple[ZoneInstance, dict[int, Character], list[str]]


class _ZoneRestorer:
    """Restores one zone from the best source: its snapshot, its checkpoint, or a salvage."""

    def __init__(
        self,
        saved: StoredZone,
        checkpoint: OpenedCheckpoint,
        template: ZoneTemplate,
        old_template: Callable[[str, bytes | None], ZoneTemplate],
    ) -> None:
        self._saved, self._checkpoint = saved, checkpoint
        self._template, self._old_template = template, old_template
        self._problems: list[str] = []
        self.note = "starts from its last checkpoint"

    def zone(self, seed: int) -> _RestoredZone:
        """Return the zone, its players' data that the current content sets aside, and the losses.

        Each loss is a message for the log.
        """
        is_first_format = self._checkpoint.head["fingerprint"] is None
        has_use = self._saved.snapshot and (self._saved.is_whole or is_first_format)
        carried = self._attempt("snapshot", self._from_snapshot) if has_use else None
        if carried and self._saved.is_whole:
            self.note = f"resumes at tick {carried[0].tick}"
            return carried
        if not is_first_format and (carried := self._attempt("checkpoint", self._recovered)):
            return carried[0], carried[1], self._problems + carried[2]
        zone, _, lost = carried or (self._new_zone(seed), {}, [])
        return zone, {}, self._problems + lost + salvage_checkpoint(zone, self._checkpoint)

    def _new_zone(self, seed: int) -> ZoneInstance:
        template, copy = self._template, copy_info_in(self._checkpoint.head)
        if copy is None:
            return new_zone(template, seed)
        return ZoneInstance(template, template.number, zone_seed(seed, copy.number), copy=copy)

    def _attempt(self, what: str, make: Callable[[], _RestoredZone]) -> _RestoredZone | None:
        try:
            return make()
        except NewerFormatError as error:
            raise StoreError(str(error)) from None
        except (LookupError, TypeError, ValueError, zlib.error) as error:
            self._problems.append(
                f"some mobs start afresh, since its {what} cannot be opened: {error}"
            )
            return None

    def _from_snapshot(self) -> _RestoredZone:
        snapshot = self._saved.snapshot or b""
        before = self._template_with(snapshot_fingerprint(snapshot), self._saved.snapshot_content)
        old = restore_snapshot(before, snapshot, is_same_content=True)
        return (
            (old, {}, [])
            if before is self._template
            else migrate_zone_and_players(old, self._template)
        )

    def _recovered(self) -> _RestoredZone:
        before = self._template_with(self._checkpoint.head["fingerprint"], self._saved.content)
        carried = migrate_zone_and_players(recover_zone(before, self._checkpoint), self._template)
        restore_mob_health(carried[0], before, self._checkpoint)
        return carried

    def _template_with(self, fingerprint: str, content: bytes | None) -> ZoneTemplate:
        if fingerprint == self._template.fingerprint:
            return self._template
        return self._old_template(self._template.name, content)


def check_same_world(stored: dict[str, StoredZone], template: ZoneTemplate) -> None:
    """Raise `StoreError` if the saves seem to be of another world.

    A world may be renamed or lose zones, but both at once more likely means a wrong `--db`.
    """
    name = template.spec.name
    others = {each.checkpoint.get("world", name) for each in stored.values()} - {name}
    zones = template.spec.zones
    keys = (current_zone_key(key, template.renames) for key in stored)
    if others and any(zone_in_key(key, zones) not in zones for key in keys):
        raise StoreError(
            f"it is of the world {min(others)!r}, not {name!r}. Name another with --db; or, with "
            "--fresh, keep its characters and forget its zones"
        )
