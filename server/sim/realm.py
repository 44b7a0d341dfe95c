"""The zones that one process runs, and the ids that it hands out."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import count

from ai.compiler.world_compiler import WorldCompiler
from server.sim.data.character import Character
from server.sim.hot_reload.migration import migrate_zone
from server.sim.saves.snapshots import StateCopy, copy_state
from server.sim.template.zone_template import ZoneTemplate
from server.sim.zone.instance import ZoneInstance
from world.content.specs.world import WorldSpec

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
        self.templates, self.seed = templates, seed
        self.zones = [
            resumed.get(each.name) or new_zone(each, seed) for each in templates if not is_standby
        ]
        self.set_aside: list[tuple[int, Character]] = []  # what reloads removed from characters
        # Piles survive a restart, so a new guest must not be given the id of a pile's owner.
        known = (each for zone in self.zones for each in zone.players_with_piles())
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

    def check_edit(self, edited: WorldCompiler) -> None:
        if edited.world.spec.tick_rate != self.spec.tick_rate:
            raise ValueError("a new `tick_rate` needs a restart")
        if list(edited.world.zones) != self.zone_names:
            raise ValueError("adding, removing, renaming or reordering zones needs a restart")

    def reload(self, templates: list[ZoneTemplate]) -> list[str]:
        """Migrate every zone to edited content, and return messages about what was lost. If this
        raises `ValueError`, nothing has changed."""
        self.check_edit(templates[0].compiler)
        edited = {each.name: each for each in templates}
        migrated = [
            migrate_zone_and_players(zone, edited[zone.template.name]) for zone in self.zones
        ]
        self.zones, self.templates = [zone for zone, _, _ in migrated], templates
        self.set_aside += [each for _, taken, _ in migrated for each in taken.items()]
        return [loss for _, _, losses in migrated for loss in losses]

    def total(self, counter: str) -> int:
        """Return one of `world.state.zone.Counters`, summed over all zones."""
        return sum(int(getattr(zone.tables.counters, counter)) for zone in self.zones)

    def state_hash(self) -> str:
        return hash_zones(map(copy_state, self.zones))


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
    taken = {key: old.characters.lost_in_reload(edited, each.row) for key, each in players.items()}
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


def zone_seed(seed: int, zone_id: int) -> int:
    return int.from_bytes(hashlib.sha256(f"{seed} {zone_id}".encode()).digest()[:7])
