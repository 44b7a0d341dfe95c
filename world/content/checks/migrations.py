"""Checks that migrations are numbered without gaps, and that what they call old is gone."""

from world.content.resolved.namespaces import ITEMS
from world.content.resolved.renames import Renames
from world.content.specs.migrations import MigrationSpec
from world.content.specs.world import WorldSpec
from world.parsing.diagnostics import KeyPath
from world.parsing.findings import Findings, Problems


def check_migrations(spec: WorldSpec, renames: Renames, findings: Findings) -> None:
    for number, migration in spec.migrations.items():
        keys = "migrations", str(number)
        if number > 1 and number - 1 not in spec.migrations:
            findings.add(
                keys,
                f"migration {number - 1} is missing. They are numbered from 1 with no gaps; to "
                f"retire one, leave it empty, as in `{number - 1}: {{}}`",
            )
        for at, message in _check_old_names(migration, spec, renames, keys):
            findings.add(at, message)


def _check_old_names(
    migration: MigrationSpec, spec: WorldSpec, renames: Renames, keys: KeyPath
) -> Problems:
    for name, item in migration.old_items.items():
        for current in (renames.current(ITEMS, each) for each in (name, *item.was)):
            if current in spec.items:
                yield (*keys, "old_items", name), f"{name!r} is not gone; use held({current})"
    declared = spec.player.vars | spec.player.stats
    for name, old in migration.old_vars.items():
        variable = declared.get(name)
        if variable and variable.data_type == old.data_type and not variable.one_of:
            yield (*keys, "old_vars", name), f"{name!r} is not gone; use it without `old.`"
