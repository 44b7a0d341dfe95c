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
        """A standby starts with none of its zones running."""
        self.templates, self.seed = templates, seed
        self.zones = [
            resumed.get(each.name) or new_zone(each, seed) for each in templates if not is_standby
        ]
        self.set_aside: list[tuple[int, Character]] = []  # what reloads took from characters
        # A pile outlasts a restart, and must not pass to a stranger with its owner's id.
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
        """All the world's, whichever process runs them."""
        return self.templates[0].zone_names

    @property
    def tick(self) -> int:
        """Of its first zone."""
        return self.zones[0].tick if self.zones else 0

    def new_character(self) -> int:
        """For a guest."""
        return next(self._guests)

    def zone_of(self, character: int) -> ZoneInstance | None:
        return next((zone for zone in self.zones if character in zone.players), None)

    def check_edit(self, edited: WorldCompiler) -> None:
        if edited.world.spec.tick_rate != self.spec.tick_rate:
            raise ValueError("a new `tick_rate` needs a restart")
        if list(edited.world.zones) != self.zone_names:
            raise ValueError("adding, removing, renaming or reordering zones needs a restart")

    def reload(self, templates: list[ZoneTemplate]) -> list[str]:
        """Returns what could not be carried over. On `ValueError`, nothing has changed."""
        self.check_edit(templates[0].compiler)
        edited = {each.name: each for each in templates}
        carried = [
            migrate_zone_and_players(zone, edited[zone.template.name]) for zone in self.zones
        ]
        self.zones, self.templates = [zone for zone, _, _ in carried], templates
        self.set_aside += [each for _, taken, _ in carried for each in taken.items()]
        return [loss for _, _, losses in carried for loss in losses]

    def total(self, counter: str) -> int:
        """One of `world.state.zone.Counters`, over all zones."""
        return sum(int(getattr(zone.tables.counters, counter)) for zone in self.zones)

    def state_hash(self) -> str:
        return hash_zones(map(copy_state, self.zones))


def hash_zones(zones: Iterable[StateCopy]) -> str:
    return hashlib.sha256("".join(each.state_hash() for each in zones).encode()).hexdigest()


def account_character_id(account: int) -> int:
    """Ids are odd, since the even ones are mobs'. Guests have every other one of those."""
    return 4 * account - 1


def guest_character_id(number: int) -> int:
    """From 1."""
    return GUEST_STRIDE * (number - 1) + 1


def character_account_id(character: int) -> int | None:
    return (character + 1) // 4 if character % 4 == 3 else None


def migrate_zone_and_players(
    old: ZoneInstance, edited: ZoneTemplate
) -> tuple[ZoneInstance, dict[int, Character], list[str]]:
    """As `migrate_zone`, with what that has taken from each player."""
    players = {} if edited is old.template else old.players
    taken = {key: old.characters.lost_in_reload(edited, each.row) for key, each in players.items()}
    zone, losses = migrate_zone(old, edited)
    for character, had in taken.items():
        missing = Counter(had.items) - Counter(zone.inventory(zone.players[character].row))
        kept = Counter(had.items) - missing  # the marked ones first
        taken[character] = replace(
            had, items=dict(missing), marked=dict(Counter(had.marked) - kept)
        )
    return zone, {character: each for character, each in taken.items() if each}, losses


def new_zone(template: ZoneTemplate, seed: int) -> ZoneInstance:
    return ZoneInstance(template, template.number, zone_seed(seed, template.number))


def zone_seed(seed: int, zone_id: int) -> int:
    return int.from_bytes(hashlib.sha256(f"{seed} {zone_id}".encode()).digest()[:7])
