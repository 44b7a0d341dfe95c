"""YAML models of `was`, which gives the former names of things that are saved by name."""

from typing import Annotated

from pydantic import Field

from world.parsing.schema import Name, OneOrMore, Spec

MAX_FORMER_NAMES = 16  # of one thing
MAX_RENAMED = 1000  # under each key of the world's `was`

FormerNames = Annotated[OneOrMore[Name], Field(max_length=MAX_FORMER_NAMES)]
Renamed = Annotated[dict[Name, FormerNames], Field(max_length=MAX_RENAMED)]


class RenamableSpec(Spec):
    """Anything that is declared, and is saved by its name."""

    was: FormerNames = []
    """Its former name, or a list of up to 16. What was saved under any of them [carries
    over](../how-to/patch-a-live-world.md#rename-something). These have the key: an item, a
    variable, a stat, an ability, an effect, a mob, a projectile, a squad, a class, a command, a
    state, a rule with a `name`, a trigger, a zone, a scene, an influence layer, a record, a field,
    a transaction and a quest.
    """

    def stored_name(self, name: str) -> str:
        """Return what a record's type, a field or a queued transaction is stored as."""
        return self.was[0] if self.was else name


class FormerNamesSpec(Spec):
    """The former names of things that have no declaration in which to write `was`."""

    slots: Renamed = {}
    """Equipment slots, each with its former name or a list of them: `{main_hand: hand}`."""
    properties: Renamed = {}
    """Item properties. Each entry applies to every item that has the property."""
    values: Annotated[dict[Name, Renamed], Field(max_length=MAX_RENAMED)] = {}
    """The texts in a variable or a record's field, by its name: `{quest: {active: taken}}`.
    They are the values of its `one_of`, or the members and keys of a collection.
    """
    facts: Renamed = {}
    """Facts."""
    timers: Renamed = {}
    """Timers."""
    doors: Renamed = {}
    """Doors. Each entry applies to every zone that has the door."""
    regions: Renamed = {}
    """Regions. Each entry applies to every zone that has the region."""
