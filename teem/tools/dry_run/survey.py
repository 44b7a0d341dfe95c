"""Restores a database's zones in memory under a patched world, and logs each character in."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace

from server.persistence.database.errors import StoreError
from server.persistence.queries.characters import CharacterRow, SavedCharacter, describe_owner
from server.persistence.read_only_store import ReadOnlyStore
from server.persistence.restore import StoredSaves, check_same_world, read_saves, restore_from_saves
from server.sim.characters.renaming import update_places
from server.sim.data.character import Character
from server.sim.data.inputs import Join, Leave
from server.sim.template.zone_template import ZoneTemplate
from server.sim.zone.instance import ZoneInstance
from teem.tools.dry_run.findings import CharacterInspector
from teem.tools.dry_run.records import survey_records
from teem.tools.dry_run.report import Fate, Finding, PatchReport
from teem.tools.dry_run.stored_names import StoredNames

PROGRESS_EVERY = 500  # characters


def survey_patch(
    store: ReadOnlyStore,
    templates: list[ZoneTemplate],
    on_progress: Callable[[float], None] = lambda share: None,
) -> PatchReport:
    """Report what starting the world on that store would do. Raises `StoreError`."""
    saves = read_saves(store)
    check_same_world(saves.zones, templates[0])
    restored = restore_from_saves(saves, templates, 0, afresh=False)
    renamed = (f"the zone {old!r} is now {new!r}" for old, new in restored.renamed.items())
    report, total = PatchReport(zones=[*renamed, *restored.losses]), store.count_characters()
    zones = [each for each in restored.realm.zones if not each.copy]
    logins = _Logins(zones, StoredNames(templates[0].compiler, saves.zones.values()))
    for character, name, saved in _characters(store, saves):
        report.add_character(name, logins.try_login(character, name, saved))
        if report.characters % PROGRESS_EVERY == 0:
            on_progress(report.characters / max(total, report.characters))
    report.records = survey_records(store.all_records(), templates[0])
    return report


def _characters(
    store: ReadOnlyStore, saves: StoredSaves
) -> Iterator[tuple[int, str, SavedCharacter | CharacterRow]]:
    """Yield each character once. One that is in a checkpoint is newer there than in its row."""
    playing = dict(saves.playing)
    for character, name, row in store.all_characters():
        if saved := playing.pop(character, row):
            yield character, name, saved
    for character, saved in playing.items():
        yield character, describe_owner(character), saved


class _Logins:
    def __init__(self, zones: list[ZoneInstance], names: StoredNames) -> None:
        """The zones are emptied of players, and never finish a step."""
        self._zones, self._first = {each.template.name: each for each in zones}, zones[0].template
        self._inspectors = {
            name: CharacterInspector(zone.template, names, time.time())
            for name, zone in self._zones.items()
        }
        for zone in zones:
            leaves = [Leave(each, is_transfer=True) for each in zone.players]
            zone.complete_report(zone.begin_step(leaves))

    def try_login(
        self, character: int, name: str, stored: SavedCharacter | CharacterRow
    ) -> list[Finding]:
        try:
            saved = stored.read() if isinstance(stored, CharacterRow) else stored
            return list(self._findings(character, name, saved))
        except (StoreError, AttributeError, LookupError, TypeError, ValueError):
            for zone in (each for each in self._zones.values() if character in each.players):
                zone.complete_report(zone.begin_step([Leave(character, is_transfer=True)]))
            return [Finding(Fate.FAILED, "loading a damaged character")]

    def _findings(self, character: int, name: str, stored: SavedCharacter) -> Iterator[Finding]:
        saved, aside = stored
        where = self._first.zone_or_first(update_places(saved, self._first.renames).zone)
        zone, inspector = self._zones[where], self._inspectors[where]
        # Without a clock it misses no daily reset, whose rules are no part of the patch.
        whole = replace(saved.with_set_aside(aside) if aside else saved, clock=None)
        yield from inspector.renames(whole)
        join = zone.with_current_names(Join(character, name, saved=whole, is_transfer=True))
        yield from inspector.losses(join.saved or whole)
        migrations = zone.template.spec.migrations
        report = zone.begin_step([join])
        done = int(zone.tables.relations[zone.players[character].row].migration)
        zone.apply(Leave(character, saving=inspector.has_containers, is_transfer=True), report)
        zone.complete_report(report)
        for number in range(saved.migration + 1, len(migrations) + 1) if not saved.is_blank else ():
            purpose = migrations[number].help
            yield Finding(Fate.MIGRATED, f"{number} ({purpose})" if purpose else str(number))
        for error in report.script_faults if done < len(migrations) else ():
            yield Finding(Fate.FAILED, str(error))
        if character in report.departed:
            yield from inspector.stranded_items(report.departed[character])
        left = report.set_aside.get(character, Character())
        if aside or left:
            yield from inspector.set_aside(aside, left)
