"""YAML models of squads, and of the keys that let a squad or a projectile have a brain."""

from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, model_validator

from world.content.specs.creatures import MobSpec
from world.content.specs.renames import RenamableSpec
from world.content.specs.variables import Parameters, VariableSpecs
from world.parsing.schema import Integer, Name, Number, Reach, Seconds, Spec

MAX_MEMBERS = 64
MARCHING_PACE = 0.75  # a fraction of the slowest member's speed, so that this member can catch up

Formation = Literal["line", "column", "wedge", "ring"]
FORMATIONS = get_args(Formation)


class BrainHolderSpec(RenamableSpec):
    """The keys that squads and projectiles share."""

    brain: Name | None = None
    """The name of one of the world's `brains`."""
    params: Parameters = {}
    """Values for its brain's parameters."""
    vars: VariableSpecs = {}
    """Its variables, in addition to its brain's. A squad's variables are its blackboard."""

    def _as_mob(self, **stats: Any) -> MobSpec:
        own = {"brain": self.brain, "params": self.params, "vars": self.vars}
        return MobSpec().model_copy(update=own | stats)


class SquadMemberSpec(Spec):
    """An entry in a squad's `members`. A bare name is short for `{mob: ...}`."""

    published_as = "Member"
    placeholder = {"mob": "?"}

    mob: Name
    """The member's kind. A mob with no brain simply obeys the squad's orders."""
    count: Annotated[Integer, Field(ge=1, le=MAX_MEMBERS)] = 1
    """How many members of this kind the squad has."""
    role: Name | None = None
    """Any name. Orders can use it to select these members."""

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, data: Any) -> Any:
        return {"mob": data} if isinstance(data, str) else data


class SquadSpec(BrainHolderSpec):
    placeholder = {"members": []}

    members: Annotated[list[SquadMemberSpec], Field(max_length=MAX_MEMBERS)]
    """The members in order of rank, at most 64 in all. The first is the leader, and the next is its
    successor.
    """
    formation: Formation = "wedge"
    """The starting formation, which `form` can change. In a ring, the leader is in the middle."""
    spacing: Annotated[Number, Field(ge=0.1, le=50)] = 2
    """The distance between the centres of neighbours in the formation."""
    range: Reach = 40
    """How far orders, reports and messages carry."""
    speed: Annotated[Number, Field(ge=0.001, le=1000)] | None = None
    """The marching speed. The default is three quarters of the slowest member's speed."""
    memory: Seconds = 15
    """Seconds that the squad remembers an enemy that no member reports."""

    @model_validator(mode="after")
    def _few_enough(self) -> Self:
        if (total := sum(each.count for each in self.members)) > MAX_MEMBERS:
            raise ValueError(f"a squad has at most {MAX_MEMBERS} members, not {total}; split it")
        return self

    def stats(self, mobs: dict[str, MobSpec]) -> MobSpec:
        """Return the squad's own stats, chosen so that it walks only where all its members can."""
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
