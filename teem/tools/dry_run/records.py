"""What a patch would do to the world's records."""

from collections import Counter
from collections.abc import Iterable, Iterator

from ai.data.lookups import RecordFields
from ai.data.record_fields import fits_field
from ai.data.record_names import RecordNames
from server.sim.characters.renaming import RenameLog
from server.sim.template.zone_template import ZoneTemplate
from teem.tools.dry_run.findings import describe_rename, undefined_items
from teem.tools.dry_run.report import MAX_FINDINGS
from world.content.resolved.namespaces import RECORDS


def survey_records(
    records: Iterable[tuple[str, RecordFields]], template: ZoneTemplate
) -> dict[str, int]:
    """Return how many records each finding applies to. Each record comes with its stored type."""
    counts = Counter[str]()
    for stored_as, fields in records:
        for what in set(_findings(stored_as, fields, template)):
            counts[what if what in counts or len(counts) < MAX_FINDINGS else "other things"] += 1
    return dict(sorted(counts.items()))


def _findings(stored_as: str, stored: RecordFields, template: ZoneTemplate) -> Iterator[str]:
    spec, of = template.spec, template.renames.current(RECORDS, stored_as)
    if of not in spec.records:
        yield f"the type {of!r} would be set aside"
        return
    if of != stored_as:
        yield f"the type {stored_as!r} is now {of!r}"
    declared = spec.records[of].fields
    for name, field in declared.items():
        yield from (f"{of}'s field {old!r} is now {name!r}" for old in field.was if old in stored)
    fields = RecordNames(spec.records, log := RenameLog(template.renames)).read(of, stored) or {}
    for (path, old), new in log.asked.items():
        if old != new:
            yield f"in {of}, renamed: {describe_rename(path, repr(old), repr(new))}"
    for name, value in fields.items():
        if not (name in declared and fits_field(value, declared[name])):
            yield f"{of}'s field {name.rstrip('~')!r} would be set aside"
        for item in undefined_items(value, spec):
            yield f"the item {item!r} in {of}'s field {name!r} would be set aside"
