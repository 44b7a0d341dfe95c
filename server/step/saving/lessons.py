"""What a zone's mobs have learnt, in a checkpoint. Lessons go by names, so they outlast edits."""

from typing import Any

import numpy as np

from ai.brains.learning import lesson_cell
from ai.scripts.values import Values
from server.step.saving.arrays import pack_array, unpack_array


def lessons_in(values: Values) -> dict[str, Any] | None:
    lessons = np.asarray(values.zone.lessons)
    known = lessons[lessons["name"] != 0]
    opponents = [values.text(each) for each in np.unique(known["against"]).tolist()]
    return {"table": pack_array(known), "opponents": opponents} if len(known) else None


def restore_lessons(values: Values, saved: dict[str, Any] | None) -> None:
    """Into a zone that has any rule that learns."""
    zone = values.zone
    if not saved or not len(zone.lessons):
        return
    for text in saved["opponents"]:
        values.number_for(text)
    fields = ["kind", "name", "against", "choice", "value", "tries"]
    for kind, name, against, choice, value, tries in unpack_array(saved["table"])[fields].tolist():
        lesson = zone.lessons[lesson_cell(zone, kind, name, against, choice, True)]
        lesson.value, lesson.tries, lesson.tried_at = value, tries, zone.clock.tick
