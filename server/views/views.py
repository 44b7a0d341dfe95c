"""One zone's views, as the host uses them."""

from collections.abc import Iterator

import msgpack
import numpy as np
from numpy.typing import NDArray

from protocol.wire import encode
from server.step.zone import RunningZone
from server.views.declaring import declare_variables
from server.views.framing import write_frames
from server.views.showing import show
from server.views.spelling import Speller
from server.views.tables import EVERYONE, NO_NOTE, Note, new_view_tables
from server.views.variables import note_variables
from world.compiled import Byte, new_table
from world.journal import What


class Views:
    def __init__(self, zone: RunningZone) -> None:
        self._zone, max_viewers = zone.tables, zone.room.players
        self.variable_names, runs, visibles, most_bytes = declare_variables(zone.blueprint.roster)
        self._tables = new_view_tables(
            len(zone.tables.entities), max_viewers, runs, visibles, most_bytes
        )
        self._speller = Speller(self._tables, zone.values.text)
        self._viewers = np.asarray(self._tables.viewers)
        self._free_slots = list(reversed(range(max_viewers)))
        self._notes: list[tuple[float, ...]] = []
        self._packed = bytearray()
        self._stamp_before = 0  # the last tick's frames have later stamps

    def open(self, row: int, name: str) -> int:
        """Every player needs a view, which also holds its name. Returns the viewer's slot."""
        slot, packed_name = self._free_slots.pop(), msgpack.packb(name)
        viewer = self._tables.viewers[slot]
        viewer.open, viewer.fresh, viewer.row, viewer.name_length = (
            True,
            True,
            row,
            len(packed_name),
        )
        np.asarray(self._tables.names)[slot, : len(packed_name)] = list(packed_name)
        self._tables.slots[row] = slot
        return slot

    def close(self, slot: int) -> None:
        self._tables.viewers[slot].open = False
        self._free_slots.append(slot)

    def refresh(self, slot: int) -> None:
        self._tables.viewers[slot].fresh = True

    def tell(self, slot: int, *event: object) -> None:
        """Add an event to one viewer's next frame."""
        self._note(slot, 0, event)

    def announce(self, row: int, entity_id: int, *event: object) -> None:
        """Add an event to the next frame of each viewer who has this entity in view."""
        self._note(row, entity_id, event)

    def proclaim(self, x: float, y: float, reach: float, *event: object) -> None:
        """Add an event to the next frame of each viewer who is that near the point."""
        self._note(EVERYONE, 0, event, (x, y, reach))

    def witnessed(self, happenings: NDArray[np.void]) -> NDArray[np.void]:
        """Without those for a subject's viewers, if it had none at the last tick and is not new."""
        glances = np.asarray(self._tables.glances)[happenings["row"]]
        seen = (glances["stamp"] > self._stamp_before) | (glances["id"] != happenings["subject"])
        is_for_others = (happenings["what"] > What.SAID) | (happenings["subject"] == 0)
        return happenings[np.flatnonzero(seen | is_for_others)]

    def frames(self) -> Iterator[tuple[int, bytes]]:
        """Each open viewer's slot and frame. Take them all, once after each step."""
        notes = new_table(Note, len(self._notes))
        notes[:] = self._notes
        packed = new_table(Byte, len(self._packed))
        packed[:] = self._packed
        self._notes, self._packed = [], bytearray()
        self._stamp_before = int(self._tables.draft.stamp)
        if self.variable_names:
            self._speller.spell(note_variables(self._zone, self._tables))
        show(self._zone, self._tables, notes)
        first = 0
        while first < len(self._viewers):
            stop, used = write_frames(
                self._zone, self._tables, notes, packed, self._speller.texts, first
            )
            out = self._tables.out[:used].tobytes()
            slots = first + np.flatnonzero(self._viewers["open"][first:stop])
            starts, ends = self._viewers["frame_start"][slots], self._viewers["frame_end"][slots]
            for slot, start, end in zip(
                slots.tolist(), starts.tolist(), ends.tolist(), strict=True
            ):
                yield slot, out[start:end]
            first = stop

    def _note(
        self,
        owner: int,
        subject: int,
        event: tuple[object, ...],
        area: tuple[float, ...] = (0, 0, 0),
    ) -> None:
        start = len(self._packed)
        self._packed += encode(*event)
        self._notes.append((owner, subject, *area, start, len(self._packed), NO_NOTE))
