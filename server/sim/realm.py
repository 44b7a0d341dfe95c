"""The zones that one process runs, and the ids that it hands out."""

import hashlib
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from itertools import count

import numpy as np

from ai.compiler.world_compiler import WorldCompiler
from ai.data.record_names import stored_record_names
from server.sim.data.character import Character
from server.sim.data.instances import CopyInfo
from server.sim.hot_reload.migration import migrate_zone
from server.sim.saves.snapshots import StateCopy, copy_state
from server.sim.template.zone_template import ZoneTemplate
from server.sim.zone.instance import ZoneInstance
from world.content.resolved.namespaces import ZONES
from world.content.specs.world import WorldSpec
from world.jit.rows import dtype_of
from world.state.records.clock import Counters

GUEST_STRIDE = 4  # from one guest's id to the next


class Realm:
    def __init__(
        self,
        templates: list[ZoneTemplate],
        seed: int,
        resumed: Mapping[str, ZoneInstance] = {},
        is_standby: bool = False,
    ) -> None:
        """A standby process starts with none of its zones running."""
        self.templates, self.seed, self._is_standby = templates, seed, is_standby
        # The first is never a copy, and steps in every tick.
        self.zones = [
            resumed.get(each.name) or new_zone(each, seed) for each in templates if not is_standby
        ]
        self.zones += [each for each in resumed.values() if each.copy]
        self._closed_totals = Counter[str]()
        self.set_aside: list[tuple[int, Character]] = []  # what reloads removed from characters
        # Piles and copies survive a restart, so a new guest must not be given an owner's id.
        known = [each for zone in self.zones for each in zone.players_with_piles()]
        known += [each for zone in self.zones if zone.copy for each in zone.copy.visitors]
        last = max(
            (each for each in known if not character_account_id(each)),
            default=guest_character_id(0),
        )
        self._guests = count(last + GUEST_STRIDE, GUEST_STRIDE)

    @property
    def spec(self) -> WorldSpec:
        return self.templates[0].spec

    @property
    def zone_names(self) -> list[str]:
        """The names of all the world's zones, including those that other processes run."""
        return self.templates[0].zone_names

    @property
    def tick(self) -> int:
        """The tick of the first zone, or 0 if no zone is running."""
        return self.zones[0].tick if self.zones else 0

    def new_character(self) -> int:
        """Return a character id for a new guest."""
        return next(self._guests)

    def zone_of(self, character: int) -> ZoneInstance | None:
        return next((zone for zone in self.zones if character in zone.players), None)

    def open_copy(self, template: ZoneTemplate, number: int) -> ZoneInstance:
        """Add a new copy of an instanced zone. Its number may recur after a restart, so its seed
        depends on the tick too."""
        seed = zone_seed(self.seed, f"{template.number} {number} {self.tick}")
        self.zones.append(new_copy(template, number, seed))
        return self.zones[-1]

    def add(self, zones: list[ZoneInstance]) -> None:
        self.zones = sorted(self.zones + zones, key=lambda each: each.copy is not None)

    def remove(self, zones: Collection[ZoneInstance]) -> None:
        self.zones = [each for each in self.zones if each not in zones]
        self._closed_totals.update(_sum_counters(zones) | {"mobs": 0})

    def names_to_run(self, edited: WorldCompiler) -> list[str]:
        """Return the zones of an edited world that are this process's. It takes on new zones only
        if it had every zone."""
        own = [each.name for each in self.templates]
        renames = edited.world.renames.undoing(self.templates[0].renames)
        kept = {renames.current(ZONES, each) for each in own}
        return [each for each in edited.world.zones if each in kept or own == self.zone_names]

    def check_edit(self, edited: WorldCompiler) -> None:
        if edited.world.spec.tick_rate != self.spec.tick_rate:
            raise ValueError("a new `tick_rate` needs a restart")
        running = stored_record_names(self.spec)
        for name, stored in stored_record_names(edited.world.spec).items():
            if running.get(name, stored) != stored:
                raise ValueError(
                    f"the records {name!r} are stored as {running[name]!r}; put that name first in "
                    "their `was`, or restart"
                )
        if not self.names_to_run(edited):
            raise ValueError(
                "the edit removes every zone of this process; stop the process instead"
            )

    def reload(self, templates: list[ZoneTemplate]) -> list[str]:
        """Migrate every zone to edited content, and return messages about what was lost. If this
        raises `ValueError`, nothing has changed.

        A zone that the edit removes is dropped as it is, with its players.
        """
        self.check_edit(templates[0].compiler)
        edited = match_zones(self.templates[0], templates)
        before = {*self.zone_names, *(edited[n].name for n in self.zone_names if n in edited)}
        removed = [each for each in self.zones if not survives_edit(each, edited)]
        migrated = [
            migrate_zone_and_players(zone, edited[zone.template.name])
            for zone in self.zones
            if zone not in removed
        ]
        self.remove(removed)
        self.zones, self.templates = [zone for zone, _, _ in migrated], templates
        for zone in self.zones:
            zone.id = zone.template.number
        added = (each for each in templates if each.name not in before and not self._is_standby)
        self.add([new_zone(each, self.seed) for each in added])
        self.set_aside += [each for _, taken, _ in migrated for each in taken.items()]
        losses = [loss for _, _, losses in migrated for loss in losses]
        losses += [
            f"the zone {each.key!r} went, since the world no longer has it"
            for each in removed
            if not each.copy
        ]
        return losses

    def total(self, counter: str) -> int:
        return self.totals()[counter]

    def totals(self) -> Counter[str]:
        """Return each of `world.state.zone.Counters`, summed over all zones, even removed ones."""
        return Counter(_sum_counters(self.zones)) + self._closed_totals

    def state_hash(self) -> str:
        return hash_zones(map(copy_state, self.zones))


def _sum_counters(zones: Iterable[ZoneInstance]) -> dict[str, int]:
    columns = zip(*(np.asarray(each.tables.counters).item() for each in zones), strict=True)
    return dict(zip(dtype_of(Counters).names or (), map(sum, columns), strict=False))


def match_zones(old: ZoneTemplate, edited: list[ZoneTemplate]) -> dict[str, ZoneTemplate]:
    """Return the edited templates, each by the name that its zone has in the world of `old`."""
    names = edited[0].renames_from(old).match(ZONES, old.zone_names)
    former = {current: name for name, current in names.items()}
    return {former.get(each.name, each.name): each for each in edited}


def survives_edit(zone: ZoneInstance, edited: Mapping[str, ZoneTemplate]) -> bool:
    template = edited.get(zone.template.name)
    return bool(template and (template.instance or not zone.copy))


def hash_zones(zones: Iterable[StateCopy]) -> str:
    return hashlib.sha256("".join(each.state_hash() for each in zones).encode()).hexdigest()


def account_character_id(account: int) -> int:
    """Return the id of an account's character. Mobs have the even ids, and accounts and guests
    alternate among the odd ones."""
    return 4 * account - 1


def guest_character_id(number: int) -> int:
    """Return the character id of a guest. Guests are numbered from 1."""
    return GUEST_STRIDE * (number - 1) + 1


def character_account_id(character: int) -> int | None:
    return (character + 1) // 4 if character % 4 == 3 else None


def migrate_zone_and_players(
    old: ZoneInstance, edited: ZoneTemplate
) -> tuple[ZoneInstance, dict[int, Character], list[str]]:
    """Run `migrate_zone`, and also return what the migration took from each player."""
    players = {} if edited is old.template else old.players
    renames = edited.renames_from(old.template)
    taken = {
        key: old.characters.lost_in_reload(edited, each.row, renames)
        for key, each in players.items()
    }
    zone, losses = migrate_zone(old, edited)
    for character, had in taken.items():
        missing = Counter(had.items) - Counter(zone.inventory(zone.players[character].row))
        kept = Counter(had.items) - missing  # marked items are kept first
        taken[character] = replace(
            had, items=dict(missing), marked=dict(Counter(had.marked) - kept)
        )
    return zone, {character: each for character, each in taken.items() if each}, losses


def new_zone(template: ZoneTemplate, seed: int) -> ZoneInstance:
    return ZoneInstance(template, template.number, zone_seed(seed, template.number))


def new_copy(template: ZoneTemplate, number: int, seed: int) -> ZoneInstance:
    return ZoneInstance(template, template.number, seed, copy=CopyInfo(number))


def zone_seed(seed: int, zone_id: int | str) -> int:
    return int.from_bytes(hashlib.sha256(f"{seed} {zone_id}".encode()).digest()[:7])
