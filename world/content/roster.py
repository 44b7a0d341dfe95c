"""Every kind of entity that a world has: players, mobs, piles of items, and the zones' own minds.

A zone and each of its triggers is an entity with a brain and no body, called a director. So
triggers have events, timers, task lists and explanations with no code of their own.
"""

from collections.abc import Iterator
from typing import NamedTuple

from world.content.behaviour import Reaction, Rule, Trigger
from world.content.creatures import Mob, Player, Variable
from world.content.inheritance import ROOT, StateTree, WholeBrain, Written
from world.content.models import WorldSpec
from world.content.zones import Setting
from world.faults import Keys
from world.roles import Role

PILE_RADIUS = 0.25


class Entry(NamedTuple):
    """One kind."""

    keys: Keys  # where it is written, which also tells it from every other
    name: str
    role: Role
    stats: Player | Mob
    brain: WholeBrain | None = None
    at: tuple[float, float] | None = None  # of a director

    @property
    def variables(self) -> dict[str, Variable]:
        """A default of its own replaces the brain's, and leaves the rest of the declaration."""
        declared = dict(self.brain.vars) if self.brain else {}
        for name, own in self.stats.vars.items():
            changes = {key: getattr(own, key) for key in own.model_fields_set}
            declared[name] = declared[name].model_copy(update=changes) if name in declared else own
        return declared


def bodies_of(spec: WorldSpec, mobs: dict[str, Mob], brains: dict[str, WholeBrain]) -> list[Entry]:
    """The kinds that clients are told of. The players' is first."""
    pile = Mob(health=1, speed=0, radius=PILE_RADIUS, sight=0)
    return [
        Entry(("player",), "player", Role.PLAYER, spec.player),
        *(
            Entry(("mobs", name), name, Role.MOB, mob, brains.get(mob.brain or ""))
            for name, mob in mobs.items()
        ),
        *(Entry(("items", name), name, Role.PILE, pile) for name in spec.items),
    ]


def directors_of(settings: list[Written[Setting]]) -> Iterator[Entry]:
    """The zone itself, then its triggers. A scenario adds a setting to its zone's."""
    keys = settings[0].keys
    brain = WholeBrain(str(keys[-1]), keys, StateTree(ROOT, keys))
    for setting, at in settings:
        brain.vars |= setting.vars
        brain.infer += [Written(each, (*at, "infer", n)) for n, each in enumerate(setting.infer)]
    yield Entry(keys, "zone", Role.DIRECTOR, Mob(speed=0), brain)
    for setting, at in settings:
        for name, trigger in setting.triggers.items():
            yield _trigger(name, trigger, (*at, "triggers", name))


def _trigger(name: str, trigger: Trigger, keys: Keys) -> Entry:
    rule = Rule.model_construct(**{key: getattr(trigger, key) for key in Reaction.model_fields})
    root = StateTree(ROOT, keys, rules=[Written(rule, keys)])
    brain = WholeBrain(name, keys, root, trigger.every)
    return Entry(keys, name, Role.DIRECTOR, Mob(speed=0), brain, trigger.at)
