"""The capacity that a zone reserves, beyond its own limits, for items that cannot be refused."""

from world.content.resolved.kinds import KindEntry
from world.content.resolved.zone_defs import ZoneDef
from world.content.specs.world import WorldSpec
from world.core.roles import Role
from world.core.values import INSTANCE_INDEX_BITS, MAX_INSTANCES_HELD, MAX_STACKS

LOOT_PILES = 256
LOOT_PILES_PER_PLAYER = 2  # additional piles for each of `max_players`
PRIVATE_PILES_PER_PLAYER = 16  # in place of `LOOT_PILES`, for a small private instance


def loot_piles(spec: WorldSpec, zone_def: ZoneDef) -> int:
    """Return how many rows to reserve for loot piles.

    If no inventory can fill up, piles are needed only for killers who have left the zone.
    """
    can_fill_a_bag = len(spec.items) > MAX_STACKS or _has_item_instances(spec)
    zone = zone_def.zone
    shared = (
        min(LOOT_PILES, PRIVATE_PILES_PER_PLAYER * zone.max_players)
        if zone.is_private
        else LOOT_PILES
    )
    if can_fill_a_bag or (spec.items and spec.rewards.loot_on_ground):
        return shared + LOOT_PILES_PER_PLAYER * zone.max_players
    return shared if spec.items else 0


def spare_instances(spec: WorldSpec, zone_def: ZoneDef, roster: list[KindEntry]) -> int:
    """Return how many item instances to reserve beyond `max_singles`.

    The reserve covers a full inventory for each player, the mobs' starting items, and one instance
    for each loot pile.
    """
    if not _has_item_instances(spec):
        return 0
    gear = {each.keys: _starting_instances(spec, each) for each in roster if each.role is Role.MOB}
    wanted = (
        MAX_INSTANCES_HELD * zone_def.zone.max_players
        + sum(spawn.count * gear.get(kind, 0) for (spawn, _), kind in zone_def.spawns())
        + zone_def.zone.max_summons * max(gear.values(), default=0)
        + loot_piles(spec, zone_def)
    )
    return min(wanted, (1 << INSTANCE_INDEX_BITS) - zone_def.zone.max_singles)


def _has_item_instances(spec: WorldSpec) -> bool:
    return any(each.is_instanced for each in spec.items.values())


def _starting_instances(spec: WorldSpec, mob: KindEntry) -> int:
    held = mob.stats.items.items()
    return len(mob.stats.wears) + sum(
        count for name, count in held if spec.items[name].is_instanced
    )
