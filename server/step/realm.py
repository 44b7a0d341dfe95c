"""The zones that one process runs, and the ids that it hands out."""

import hashlib
from itertools import count

from server.step.blueprint import Blueprint
from server.step.reloading.renumbering import carry_over
from server.step.snapshots import state_hash
from server.step.zone import RunningZone


class Realm:
    def __init__(self, blueprints: list[Blueprint], seed: int) -> None:
        self.zones = [
            RunningZone(blueprint, zone_id, zone_seed(seed, zone_id))
            for zone_id, blueprint in enumerate(blueprints, start=1)
        ]
        self.spec = blueprints[0].spec
        self._characters = count(1, 2)  # the even ids are mobs'

    def new_character(self) -> int:
        return next(self._characters)

    def reload(self, blueprints: list[Blueprint]) -> list[str]:
        """Returns what could not be carried over. On `ValueError`, nothing has changed."""
        if blueprints[0].spec.tick_rate != self.spec.tick_rate:
            raise ValueError("a new `tick_rate` needs a restart")
        if [each.name for each in blueprints] != [zone.blueprint.name for zone in self.zones]:
            raise ValueError("adding, removing, renaming or reordering zones needs a restart")
        carried = [carry_over(*pair) for pair in zip(self.zones, blueprints, strict=True)]
        self.zones, self.spec = [zone for zone, _ in carried], blueprints[0].spec
        return [loss for _, losses in carried for loss in losses]

    def total(self, counter: str) -> int:
        """One of `world.zone.Counters`, over all zones."""
        return sum(int(getattr(zone.tables.counters, counter)) for zone in self.zones)

    def state_hash(self) -> str:
        return hashlib.sha256("".join(map(state_hash, self.zones)).encode()).hexdigest()


def zone_seed(seed: int, zone_id: int) -> int:
    return int.from_bytes(hashlib.sha256(f"{seed} {zone_id}".encode()).digest()[:7])
