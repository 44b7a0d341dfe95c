"""What a client is told about an item's use, so that it can say what the item does."""

from world.content.specs.items import ItemSpec
from world.content.specs.world import WorldSpec

_MODIFIERS = {"adds", "multiplies", "armour", "immune"}
_OF_ITEM = _MODIFIERS | {"heals", "cooldown"}
_PULSES = {"damage", "heals", "every"}
_OF_EFFECT = _MODIFIERS | _PULSES | {"duration", "absorbs", "speed", "power", "stun"}


def describe_use(item: ItemSpec, spec: WorldSpec) -> dict[str, object]:
    """Return the keys that the world has set, under their names in its files."""
    info = item.model_dump(include=_OF_ITEM, exclude_defaults=True) | {"help": item.help}
    if item.effect:
        effect = spec.effects[item.effect]
        details = effect.model_dump(include=_OF_EFFECT, exclude_defaults=True)
        info["effect"] = {"name": item.effect} | details
    return info
