"""The YAML model of projectiles."""

from typing import Annotated

from pydantic import Field

from world.content.specs.creatures import MobSpec, TurnRate
from world.content.specs.squads import BrainHolderSpec
from world.looks.specs import BodyLook, Cosmetic
from world.parsing.schema import Number, Reach


class ProjectileSpec(BrainHolderSpec):
    speed: Annotated[Number, Field(ge=0.1, le=1000)] = 20
    """Flight speed, in units a second."""
    radius: Annotated[Number, Field(ge=0, le=10)] = 0.1
    """The radius within which the projectile hits bodies. Walls stop only its centre."""
    range: Annotated[Reach, Field(gt=0)] | None = None
    """How far the projectile flies, which must be at least its ability's range. The default is one
    and a half times that range.
    """
    turn_rate: TurnRate = 180
    """Turning speed for `home_in`, in degrees a second."""
    sight: Reach = 10
    """How far the projectile sees, for its brain's groups such as `players`."""
    look: Cosmetic[BodyLook | None] = None
    """How it is [drawn](../topics/looks.md)."""

    def stats(self) -> MobSpec:
        keys = "speed", "radius", "turn_rate", "sight", "look"
        return self._as_mob(**{key: getattr(self, key) for key in keys})
