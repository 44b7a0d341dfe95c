"""The zones that one process runs, and the ids that it hands out."""

import hashlib
from collections.abc import Iterable, Mapping
from itertools import count

from server.step.blueprint import Blueprint
from server.step.inputs import Character
from server.step.reloading.renumbering import carry_over
from server.step.snapshots import Frozen, freeze
from server.step.zone import RunningZone


class Realm:
    def __init__(
        self, blueprints: list[Blueprint], seed: int, resumed: Mapping[str, RunningZone] = {}
    ) -> None:
        self.zones = [
            resumed.get(each.name) or RunningZone(each, zone_id, zone_seed(seed, zone_id))
            for zone_id, each in enumerate(blueprints, start=1)
        ]
        self.spec = blueprints[0].spec
        self.set_aside: list[tuple[int, Character]] = []  # what reloads took from characters
        self._guests = count(1, 4)

    def new_character(self) -> int:
        """For a guest."""
        return next(self._guests)

    def reload(self, blueprints: list[Blueprint]) -> list[str]:
        """Returns what could not be carried over. On `ValueError`, nothing has changed."""
        if blueprints[0].spec.tick_rate != self.spec.tick_rate:
            raise ValueError("a new `tick_rate` needs a restart")
        if [each.name for each in blueprints] != [zone.blueprint.name for zone in self.zones]:
            raise ValueError("adding, removing, renaming or reordering zones needs a restart")
        pairs = list(zip(self.zones, blueprints, strict=True))
        self.set_aside += [each for pair in pairs for each in lost_by_players(*pair).items()]
        carried = [carry_over(*pair) for pair in pairs]
        self.zones, self.spec = [zone for zone, _ in carried], blueprints[0].spec
        return [loss for _, losses in carried for loss in losses]

    def total(self, counter: str) -> int:
        """One of `world.zone.Counters`, over all zones."""
        return sum(int(getattr(zone.tables.counters, counter)) for zone in self.zones)

    def state_hash(self) -> str:
        return hash_of(map(freeze, self.zones))


def hash_of(zones: Iterable[Frozen]) -> str:
    return hashlib.sha256("".join(each.state_hash() for each in zones).encode()).hexdigest()


def character_of(account: int) -> int:
    """Ids are odd, since the even ones are mobs'. Guests have every other one of those."""
    return 4 * account - 1


def account_of(character: int) -> int | None:
    return (character + 1) // 4 if character % 4 == 3 else None


def lost_by_players(zone: RunningZone, edited: Blueprint) -> dict[int, Character]:
    return zone.characters.lost_to(edited, [each.row for each in zone.players.values()])


def zone_seed(seed: int, zone_id: int) -> int:
    return int.from_bytes(hashlib.sha256(f"{seed} {zone_id}".encode()).digest()[:7])
