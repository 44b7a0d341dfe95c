"""Squads and projectiles, as a world's files give them. Each may have a brain, as a mob does."""

from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, model_validator

from world.content.specs.creatures import MobSpec
from world.content.specs.variables import Parameters, VariableSpecs
from world.parsing.schema import Integer, Name, Number, Reach, Seconds, Spec

MAX_MEMBERS = 64
MARCHING_PACE = 0.75  # of the slowest member's speed, so that it can catch up

Formation = Literal["line", "column", "wedge", "ring"]
FORMATIONS = get_args(Formation)


class BrainHolderSpec(Spec):
    """What a squad and a projectile share."""

    brain: Name | None = None
    """One of the world's `brains`."""
    params: Parameters = {}
    """Values for its brain's parameters."""
    vars: VariableSpecs = {}
    """Its variables, beside its brain's. A squad's are its blackboard."""

    def _as_mob(self, **stats: Any) -> MobSpec:
        own = {"brain": self.brain, "params": self.params, "vars": self.vars}
        return MobSpec().model_copy(update=own | stats)


class SquadMemberSpec(Spec):
    """A bare name is short for `{mob: ...}`."""

    published_as = "Member"
    placeholder = {"mob": "?"}

    mob: Name
    """Its kind. One with no brain does just as the squad orders."""
    count: Annotated[Integer, Field(ge=1, le=MAX_MEMBERS)] = 1
    """How many."""
    role: Name | None = None
    """Any name, by which orders can pick them out."""

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, data: Any) -> Any:
        return {"mob": data} if isinstance(data, str) else data


class SquadSpec(BrainHolderSpec):
    placeholder = {"members": []}

    members: Annotated[list[SquadMemberSpec], Field(max_length=MAX_MEMBERS)]
    """In order of rank: the first leads, and the next succeeds it. At most 64 in all."""
    formation: Formation = "wedge"
    """Until `form` gives another. A ring has the leader in its middle."""
    spacing: Annotated[Number, Field(ge=0.1, le=50)] = 2
    """Between neighbours' centres."""
    range: Reach = 40
    """How far orders, reports and messages carry."""
    speed: Annotated[Number, Field(ge=0.001, le=1000)] | None = None
    """Of its march. By default, three quarters of its slowest member's."""
    memory: Seconds = 15
    """How long it remembers a foe that no member reports."""

    @model_validator(mode="after")
    def _few_enough(self) -> Self:
        if (total := sum(each.count for each in self.members)) > MAX_MEMBERS:
            raise ValueError(f"a squad has at most {MAX_MEMBERS} members, not {total}; split it")
        return self

    def stats(self, mobs: dict[str, MobSpec]) -> MobSpec:
        """It walks only where all of its members can."""
        members = [mobs[each.mob] for each in self.members if each.mob in mobs] or [MobSpec()]
        widest = max(members, key=lambda each: each.radius)
        shared = [name for name in widest.terrain if all(name in each.terrain for each in members)]
        return self._as_mob(
            speed=self.speed or round(MARCHING_PACE * min(each.speed for each in members), 3),
            radius=widest.radius,
            routing=widest.routing,
            terrain={name: widest.terrain[name] for name in shared},
            faction=members[0].faction,
            enemies=list(dict.fromkeys(name for each in members for name in each.enemies)),
            sight=self.range + max(each.sight for each in members),
            memory=self.memory,
        )
