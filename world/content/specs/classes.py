"""The YAML model of character classes."""

from typing import Annotated, Any

from pydantic import Field

from world.content.specs.creatures import AbilitiesByLevel, AbilityNames, Health, PlayerSpec, Speed
from world.content.specs.effects import Armour, Tags
from world.content.specs.items import MAX_EQUIPMENT_SLOTS
from world.content.specs.renames import RenamableSpec
from world.content.specs.variables import MAX_VARIABLES, Scalar
from world.core.values import MAX_STACKS
from world.looks.specs import BodyLook, Cosmetic, merge_looks
from world.parsing.schema import Amount, Count, Name, Number, OneOrMore, Source

MAX_CLASSES = 64


class ClassSpec(RenamableSpec):
    """A class changes what `player` says. Whatever it leaves out is as for every player."""

    help: Source = ""
    """A line about the class, which is shown to a player who is choosing one."""
    look: Cosmetic[BodyLook | None] = None
    """How its characters are [drawn](../topics/looks.md)."""
    health: Health | None = None
    """Starting and maximum health."""
    regen: Amount | None = None
    """Health regained each second, out of combat."""
    speed: Speed | None = None
    """Movement speed, in units a second."""
    armour: Armour = {}
    """Its armour, which is merged with the player's."""
    immune: Tags = []
    """What it is immune to, besides what every player is."""
    vars: Annotated[dict[Name, Scalar], Field(max_length=MAX_VARIABLES)] = {}
    """Its own defaults for the player's `vars`: `{mana: 100}`."""
    stats: Annotated[dict[Name, Number], Field(max_length=MAX_VARIABLES)] = {}
    """Its own defaults for the player's `stats`: `{strength: 12}`."""
    items: Annotated[dict[Name, Count], Field(max_length=MAX_STACKS)] = {}
    """Its starting items, which are merged with the player's."""
    wears: Annotated[OneOrMore[Name], Field(max_length=MAX_EQUIPMENT_SLOTS)] = []
    """Its starting equipment, in place of the player's."""
    abilities: AbilityNames = []
    """The abilities that it starts with. They come before those that every player has."""
    abilities_by_level: AbilitiesByLevel = {}
    """The abilities that it gains as its `level` rises, besides those that every player does."""
    teachable: AbilityNames = []
    """The abilities that `learn` can give it, besides those that it can give every player."""

    def applied_to(self, player: PlayerSpec) -> PlayerSpec:
        own = {key: getattr(self, key) for key in ("health", "regen", "speed")}
        changes: dict[str, Any] = {key: value for key, value in own.items() if value is not None}
        for key in "abilities", "teachable", "immune":
            changes[key] = [*dict.fromkeys([*getattr(self, key), *getattr(player, key)])]
        for key in "armour", "items":
            changes[key] = getattr(player, key) | getattr(self, key)
        for key in "vars", "stats":
            defaults = getattr(self, key)
            changes[key] = {
                name: each.model_copy(update={"default": defaults.get(name, each.default)})
                for name, each in getattr(player, key).items()
            }
        by_level = self.abilities_by_level, player.abilities_by_level
        changes["abilities_by_level"] = {
            level: [name for each in by_level for name in each.get(level, ())]
            for level in {*by_level[0], *by_level[1]}
        }
        changes |= {
            "look": merge_looks(player.look, self.look),
            "wears": self.wears or player.wears,
        }
        return player.model_copy(update=changes)
