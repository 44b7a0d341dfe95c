"""`Replicator`: the zone host's interface to the replication of one zone."""

from collections.abc import Callable, Collection, Iterator
from contextlib import nullcontext
from itertools import accumulate
from typing import cast

import msgpack
import numpy as np
from numpy.typing import NDArray

from server.net.socket_writer import FrameSender
from server.replication.delta_encoder import HIT_BYTES, encode_hits
from server.replication.fields import NAMED_FIELDS
from server.replication.frame_writer import write_batch
from server.replication.tables import (
    EVERYONE,
    NO_FRAME_EVENT,
    SEEN,
    FrameEvent,
    ViewTables,
    new_view_tables,
)
from server.replication.text_cache import TextCache
from server.replication.variable_layout import VariableLayout, build_variable_layout
from server.replication.variables import detect_variable_changes
from server.sim.zone.instance import ZoneInstance
from world.core.values import string_id
from world.events.outbox import OutboundType
from world.jit import Byte, Table, new_table, sparse_tables, table_from
from world.jit.rows import dtype_of
from world.state.records.outbox import OutboundEvent

VIEWERS_PER_TICK = 64  # interest updates per tick; with more viewers than this, they take turns
INTEREST_UPDATES_PER_SECOND = 5  # the least that each viewer gets, however many there are


_NO_EVENTS = new_table(FrameEvent, 0), new_table(Byte, 0)


class Replicator:
    def __init__(self, zone: ZoneInstance, like: "Replicator | None" = None) -> None:
        """`like` is of the same template. The two share buffers, so they must take turns."""
        self._zone, max_viewers = zone.tables, zone.capacity.players
        self._fields = [
            each for each in NAMED_FIELDS if not each.is_used_in or each.is_used_in(zone.tables)
        ]
        self._layout: VariableLayout = (
            like._layout if like else build_variable_layout(zone.template.roster, self._fields)
        )
        self.variable_names, kind_variables, visibles, max_bytes = self._layout
        limits = zone.template.spec.view_limits
        with sparse_tables() if zone.template.is_private else nullcontext():
            self._tables: ViewTables = new_view_tables(
                len(zone.tables.entities),
                max_viewers,
                (limits.others, limits.players),
                kind_variables,
                visibles,
                max_bytes,
                len(self._fields),
                like._tables if like else None,
            )
            self._text_cache = TextCache(self._tables, zone.values.text)
        self._viewers = np.asarray(self._tables.viewers)
        self.sender = FrameSender(self._tables.out, self._tables.batch)
        self._samplers = [
            field.sample.bind(self._zone, self._tables.samples, slot)
            for slot, field in enumerate(self._fields)
        ]
        self._detect_variable_changes = detect_variable_changes.bind(self._zone, self._tables)
        self._bind_writers()
        self._period, self._is_everyone_due = 0, False  # as in `FrameDraft`
        self._free_slots = list(reversed(range(max_viewers)))
        self._events: list[tuple[float, ...]] = []
        self._hits, self._causes = new_table(OutboundEvent, 0)[:], list[bytes]()
        self._packed, self._pack = bytearray(), msgpack.Packer().pack
        rounds = zone.template.spec.tick_rate // INTEREST_UPDATES_PER_SECOND
        self._longest_period = min(max(rounds, 1), 0xFF // SEEN)

    def open(self, row: int, name: str) -> int:
        """Open a player's view and return its slot. Every player needs one, as it holds the
        name."""
        slot, packed_name = self._free_slots.pop(), msgpack.packb(name)
        viewer = self._tables.viewers[slot]
        viewer.open, viewer.needs_full_view, viewer.row, viewer.name_length = (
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

    def refresh(self, slot: int, is_short: bool) -> None:
        """Make the viewer's next frame a full view."""
        viewer = self._tables.viewers[slot]
        viewer.needs_full_view, viewer.is_short = True, is_short

    def ignore(self, slot: int, speakers: Collection[str]) -> None:
        """Replace the list of speakers that the viewer ignores."""
        self._viewers["ignored_count"][slot] = len(speakers)
        for place, speaker in enumerate(speakers):
            self._tables.ignored[slot, place] = string_id(speaker)

    def add_private_event(self, slot: int, *event: object) -> int:
        """Add an event to one viewer's next frame, and return its size in bytes."""
        start = len(self._packed)
        self._add_event(slot, 0, event)
        return len(self._packed) - start

    def broadcast(self, row: int, entity_id: int, *event: object, speaker: str = "") -> None:
        """Add an event to the next frame of each viewer who has this entity in view."""
        self._add_event(row, entity_id, event, speaker)

    def broadcast_in_range(
        self, x: float, y: float, reach: float, *event: object, speaker: str = ""
    ) -> None:
        """Add an event to the next frame of each viewer within `reach` of the point."""
        self._add_event(EVERYONE, 0, event, speaker, (x, y, reach))

    def filter_observed(self, outbound_events: NDArray[np.void]) -> NDArray[np.void]:
        """Drop the events meant for an entity's viewers if nobody saw that entity in the last tick.
        Events about a new entity are kept."""
        rows, tables = outbound_events["row"], self._tables
        is_new = tables.snapshots["id"][rows] != outbound_events["subject"]
        seen = is_new | (np.asarray(tables.marks)[rows] >= SEEN)
        is_for_others = (outbound_events["what"] > OutboundType.SAID) | (
            outbound_events["subject"] == 0
        )
        return outbound_events[np.flatnonzero(seen | is_for_others)]

    def broadcast_hits(self, hits: NDArray[np.void], text: Callable[[float], str]) -> None:
        """Broadcast hits in bulk, which is much faster than `broadcast`. Call this at most once a
        tick. The hits come after all other events."""
        causes, hits["choice"] = np.unique(hits["choice"], return_inverse=True)
        self._hits, self._causes = hits, [self._pack(text(each)) for each in causes.tolist()]

    def frames(self) -> Iterator[int]:
        """Write the frames of all open viewers, in batches, and yield the size of each batch.
        Consume them all, once after each step."""
        events, packed = self._take_events()
        viewers = len(self._viewers) - len(self._free_slots)
        period = min(viewers // VIEWERS_PER_TICK + 1, self._longest_period)
        if self._is_everyone_due or period != self._period:
            draft = self._tables.draft
            draft.is_everyone_due = self._is_everyone_due = period != self._period
            draft.period = self._period = period
        for sample in self._samplers:
            sample()
        if self.variable_names and (unencoded := self._detect_variable_changes()):
            self._text_cache.encode(unencoded)
            self._bind_writers()
        stop, count = self._write_quietly() if not len(events) else self._write(events, packed, 0)
        yield count
        while stop < len(self._viewers):
            stop, count = self._write(events, packed, stop)
            yield count

    def _bind_writers(self) -> None:
        """Bind the texts, which move when they grow. Most ticks of a small zone have no events."""
        first = self._zone, self._tables, self._text_cache.texts
        self._write, self._write_quietly = (
            write_batch.bind(*first),
            write_batch.bind(*first, *_NO_EVENTS, 0),
        )

    def _take_events(self) -> tuple[Table[FrameEvent], Table[Byte]]:
        count, at, hits = len(self._events), len(self._packed), self._hits
        if not (count or len(hits)):
            return _NO_EVENTS
        hit_bytes = len(hits) and len(hits) * (HIT_BYTES + max(map(len, self._causes)))
        array = np.zeros(count + len(hits), dtype_of(FrameEvent))
        array[:count], events = self._events, cast("Table[FrameEvent]", array)
        packed = cast("Table[Byte]", np.frombuffer(self._packed + bytes(hit_bytes), np.uint8))
        if len(hits):
            causes = table_from(Byte, bytearray().join(self._causes))
            starts = table_from(int, [0, *accumulate(map(len, self._causes))])
            encode_hits(hits, causes, starts, events[count:], packed, at)  # type: ignore[arg-type]
            self._hits = hits[:0]
        self._events, self._packed = [], bytearray()
        return events, packed

    def _add_event(
        self,
        owner: int,
        subject: int,
        event: tuple[object, ...],
        speaker: str = "",
        area: tuple[float, ...] = (0, 0, 0),
    ) -> None:
        start = len(self._packed)
        self._packed += self._pack(event)
        key = string_id(speaker) if speaker else 0
        self._events.append((owner, subject, *area, key, start, len(self._packed), NO_FRAME_EVENT))
