"""The tags by which `immune` and `dispels` refer to effects. Each that they name gets a bit."""

from collections.abc import Iterable

from world.content.specs.creatures import CreatureSpec
from world.content.specs.effects import ABILITY_TAGS, CONTROL_TAGS, ModifierSourceSpec
from world.content.specs.world import WorldSpec


def named_tags(spec: WorldSpec, creatures: Iterable[CreatureSpec]) -> list[str]:
    """Return the tags that need a bit, in the order of their bits."""
    bearers: list[CreatureSpec | ModifierSourceSpec] = [*creatures]
    bearers += [*spec.effects.values(), *spec.items.values()]
    lists = [each.immune for each in bearers] + [each.dispels for each in spec.abilities.values()]
    return list(dict.fromkeys([*ABILITY_TAGS, *(tag for each in lists for tag in each)]))


def effect_tags(spec: WorldSpec) -> list[str]:
    """Return every tag that can refer to one of the world's effects."""
    found = {tag for name, each in spec.effects.items() for tag in each.all_tags(name)}
    return sorted(found.union(CONTROL_TAGS))


def tag_mask(tags: Iterable[str], named: list[str]) -> int:
    return sum(1 << named.index(each) for each in set(tags).intersection(named))
