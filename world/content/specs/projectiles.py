"""TODO."""

from typing import Annotated

from pydantic import Field

from world.content.specs.creatures import MobSpec, TurnRate
from world.content.specs.squads import BrainHolderSpec
from world.looks.specs import BodyLook, Cosmetic
from world.parsing.schema import Number, Reach


class ProjectileSpec(BrainHolderSpec):
    speed: Annotated[Number, Field(ge=0.1, le=1000)] = 20
    """Units a second."""
    radius: Annotated[Number, Field(ge=0, le=10)] = 0.1
    """For touching bodies. Walls stop its centre."""
    range: Annotated[Reach, Field(gt=0)] | None = None
    """How far it flies: no less than its ability reaches. By default, half as far again."""
    turn_rate: TurnRate = 180
    """Degrees a second, for `home_in`."""
    sight: Reach = 10
    """For its brain's groups, such as `players`."""
    look: Cosmetic[BodyLook | None] = None
    """How it is [drawn](../topics/looks.md)."""

    def stats(self) -> MobSpec:
        keys = "speed", "radius", "turn_rate", "sight", "look"
        return self._as_mob(**{key: getattr(self, key) for key in keys})
