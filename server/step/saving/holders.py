"""Reading a checkpoint, by the names that it has: who held what."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ai.subjects import point_in
from server.step.inputs import Character
from server.step.saving.arrays import unpack_array
from server.step.saving.checkpoints import COPIED, COPIED_SLOTS, FORMAT, GAINS, Checkpoint
from world.roles import Role
from world.singles import INDEX_BITS
from world.values import FIRST_ID, MAX_NUMBER, Type


class Holder(NamedTuple):
    role: Role
    id: int  # of a player, its character
    berth: int  # its key in `Blueprint.berth_keys`, or 0
    seconds_left: float  # of a pile
    has: Character


def holders_in(checkpoint: Checkpoint) -> Iterator[Holder]:
    if checkpoint["format"] != FORMAT:
        raise ValueError(
            f"a checkpoint has format {checkpoint['format']}; this Teem reads {FORMAT}"
        )
    reader = _Reader(checkpoint)
    return map(reader.holder, range(len(reader.tables["rows"])))


class _Reader:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self.tables = {name: unpack_array(each) for name, each in checkpoint["tables"].items()}
        self._tick, self._rate = checkpoint["tick"], checkpoint["tick_rate"]
        self._kinds = {kind: rest for kind, *rest in checkpoint["kinds"]}
        self._texts: dict[float, str] = dict(checkpoint["texts"] + checkpoint["item_names"])
        self._singles: dict[int, list[dict[str, Any]]] = {}  # by row
        for single, own in zip(
            self.tables["singles"], self.tables["properties"].T.tolist(), strict=True
        ):
            serial, name = int(single["serial"]), self._texts[int(single["name"])]
            types = zip(checkpoint["properties"][name], own, strict=False)
            self._singles.setdefault(int(single["holder"]), []).append(
                {
                    "id": serial,
                    "item": name,
                    "slot": self._texts.get(int(single["worn_in"])),
                    "properties": {
                        key: self._plain(value, Type[sort]) for (key, sort), value in types
                    },
                }
            )

    def holder(self, index: int) -> Holder:
        entity, body, fighter, ties, memory = (self.tables[name][index] for name in COPIED)
        slots = {name: self.tables[name][:, index] for name in COPIED_SLOTS}
        variables, abilities = self._kinds[int(entity["kind"])]
        singles = self._singles.get(int(self.tables["rows"][index]), [])[::-1]
        held = {
            self._texts[name]: count
            for name, count in slots["stacks"][["name", "count"]].tolist()
            if count
        }
        waits = zip(abilities, slots["ready_at"].tolist(), strict=False)
        has = Character(
            variables={
                name: self._plain(float(slots[table][slot]), Type[sort])
                for slot, name, sort, table in variables
            },
            items={name: held[name] for name in held if all(name != s["item"] for s in singles)},
            singles=singles,
            gains={stat: float(fighter[field]) for stat, field in GAINS.items()},
            timers=[
                self._timer(each)
                for each in slots["timers"][: memory["timer_count"]]
                if each["keep"]
            ],
            cooldowns={name: self._seconds_to(tick) for name, tick in waits if tick > self._tick},
            at=(float(body["x"]), float(body["y"])) if entity["handle"] else None,
            health=float(entity["health"]) if entity["handle"] else None,
        )
        berth, left = int(self.tables["berths"][index]), self._seconds_to(ties["due_at"])
        return Holder(Role(entity["role"]), int(entity["id"]), berth, left, has)

    def _timer(self, timer: np.void) -> dict[str, Any]:
        return {
            "name": int(timer["name"]),
            "left": self._seconds_to(timer["due_at"]),
            "period": float(timer["period"]) / self._rate,
            "silent": bool(timer["silent"]),
        }

    def _seconds_to(self, tick: float) -> float:
        return float((tick - self._tick) / self._rate)

    def _plain(self, number: float, of_type: Type) -> Any:
        """An item is its name with its id, which is 0 unless it is a single one."""
        if of_type is Type.TRUTH:
            return bool(number)
        if of_type is Type.NUMBER:
            return int(number) if abs(number) <= MAX_NUMBER and number == int(number) else number
        if of_type is Type.PLACE:
            return list(point_in(int(number))) if number <= -FIRST_ID else None
        text = self._texts.get(number, "")
        if of_type is Type.ITEM and text:
            return [text, int(number) >> INDEX_BITS if number < FIRST_ID else 0]
        return text if of_type is Type.TEXT else text or None
