"""Runs the world's migrations that a player has not had yet. Each is done wholly or not at all."""

import ast
from typing import Any

from ai.compiler.listing import MigrationSource
from ai.data.runtime import DataRuntime
from ai.players.migrations import run_migration_rule
from server.sim.characters.old_values import Containers, OldValues
from server.sim.characters.rollback import Savepoint
from server.sim.characters.transfer import CharacterTransfer
from server.sim.data.character import Character
from server.sim.template.zone_template import ZoneTemplate
from world.core.collections import DataType
from world.core.constants import NONE
from world.core.containers import from_stored
from world.core.outcomes import Outcome
from world.core.values import ValueType
from world.gameplay.stats import refresh_stats
from world.parsing.diagnostics import Diagnostic, KeyPath


class _FailedError(Exception):
    def __init__(self, keys: KeyPath, why: str) -> None:
        super().__init__(why)
        self.keys = keys


class MigrationRunner:
    def __init__(
        self, template: ZoneTemplate, data: DataRuntime, characters: CharacterTransfer
    ) -> None:
        self._template, self._data, self._zone = template, data, data.zone
        self._characters, self._latest = characters, len(template.spec.migrations)

    def begin(self, row: int, saved: Character | None) -> None:
        """Note which migrations a joining player has had. A new one needs none."""
        done = self._latest if saved is None or saved.is_blank else saved.migration
        self._zone.relations[row].migration = done

    def is_due(self, row: int) -> bool:
        return bool(self._latest and self._zone.relations[row].migration < self._latest)

    def run(self, row: int, aside: Character) -> tuple[Character, Diagnostic | None]:
        """Run the migrations in order, until one fails. Return what is still set aside, and
        the failure if there was one."""
        zone, template = self._zone, self._template
        brain = template.listing.brain_sources[zone.catalog.kinds[zone.entities[row].kind].brain]
        for migration in brain.migrations[zone.relations[row].migration :]:
            try:
                aside = self._run_atomically(row, migration, aside)
            except _FailedError as error:
                message = f"migration {migration.number} failed, and was undone: {error}"
                return aside, template.compiler.world.sources.diagnostic(error.keys, message)
            zone.relations[row].migration = migration.number
        return aside, None

    def _run_atomically(self, row: int, migration: MigrationSource, aside: Character) -> Character:
        zone, savepoint = self._zone, Savepoint(self._zone, row)
        items = self._characters.take(row) if migration.changes_items else None
        player_events = int(zone.clock.player_event_count)
        try:
            return self._run(row, migration, aside)
        except _FailedError:
            savepoint.roll_back()
            if items is not None:
                self._characters.put_back_items(row, items)
            refresh_stats(zone, row)
            raise
        finally:
            zone.clock.player_event_count = player_events  # converted items are not new finds

    def _run(self, row: int, migration: MigrationSource, aside: Character) -> Character:
        spec, arguments = (
            self._template.spec.migrations[migration.number],
            self._zone.scratch.arguments,
        )
        variables = (
            self._template.roster[self._zone.entities[row].kind].variables if spec.old_items else {}
        )
        names = [name for name, each in variables.items() if each.value_type is ValueType.CONTAINER]
        old = OldValues(spec, aside, self._containers(row, names), self._template.renames)
        types = list(enumerate(spec.old_types.items()))
        for index, (name, of_type) in types:
            arguments[index] = self._encode(old.values[name], of_type)
        for rule in migration.rules:
            if (outcome := run_migration_rule(self._zone, row, rule)) != Outcome.DONE:
                raise self._failure(rule, outcome)
        left = {name: self._decode(arguments[index], of_type) for index, (name, of_type) in types}
        try:
            aside, containers = old.use_up(left, self._containers(row, names))
        except ValueError as error:
            raise _FailedError(("migrations", str(migration.number)), str(error)) from None
        for name, contents in containers.items():
            self._data.set(row, name, contents)
        return aside

    def _containers(self, row: int, names: list[str]) -> Containers:
        return {name: self._data.get(row, name) for name in names}

    def _encode(self, saved: Any, of_type: DataType) -> float:
        if isinstance(saved, dict):
            saved = saved.get("character") or from_stored(saved)
        return 0 if saved is None else self._data.encode(saved, of_type)

    def _decode(self, number: float, of_type: DataType) -> Any:
        value = self._data.decode(float(number), of_type)
        if of_type.type is ValueType.CHARACTER:
            return {"character": value} if value else None
        return value.stored if of_type.type.is_collection else value

    def _failure(self, rule: int, outcome: int) -> _FailedError:
        listing, step = self._template.listing, int(self._zone.scratch.context.step)
        reason = self._data.values.refusal(outcome).reason
        if step == NONE:
            return _FailedError(listing.rule_sources[rule].keys, f"`when` failed with `{reason}`")
        _, statement, keys = listing.step_sources[step]
        return _FailedError(keys, f"`{ast.unparse(statement)}` failed with `{reason}`")
