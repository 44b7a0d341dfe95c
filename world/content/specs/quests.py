"""YAML models of quests and shops. Their conditions and actions run as the player."""

from collections import Counter
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from world.content.specs.renames import RenamableSpec
from world.core.values import MAX_AMOUNT
from world.parsing.schema import Actions, Expression, Integer, Name, OneOrMore, Spec

MAX_QUESTS = 10_000
MAX_QUEST_STEPS = 8
MAX_REWARDS = 8  # with the steps that collect, they fill one exchange
MAX_WARES = 100

STEP_KINDS = "kill", "collect", "reach", "talk", "escort", "until"

Quantity = Annotated[Integer, Field(ge=1, le=MAX_AMOUNT)]
Line = Annotated[str, Field(max_length=200)]


class QuestStepSpec(Spec):
    """One step of a quest. It has one of the first six keys."""

    placeholder = {"until": "true"}

    kill: Name | None = None
    """A kind of mob to kill. Kinds that extend it count too, and so do a party's kills."""
    collect: Name | None = None
    """An item to hold. It is taken when the quest is finished."""
    reach: Name | None = None
    """A region to stand in, in any zone that has one of that name."""
    talk: Name | None = None
    """A kind of mob to `interact` with."""
    escort: Name | None = None
    """A kind of mob that must stand in the region `to`, within 15 units of the player. Its own
    brain must take it there.
    """
    until: Expression | None = None
    """A condition that must become true."""
    count: Quantity = 1
    """How many to kill or collect."""
    to: Name | None = None
    """The region where an escort ends."""
    text: Line = ""
    """What the quest log says. The default is made from the step, such as "Kill wolf"."""
    on_start: Actions | None = None
    """Actions for when the step opens, such as summoning the mob to escort."""
    fails_when: Expression | None = None
    """While the step is open, the quest is abandoned if this becomes true."""

    @model_validator(mode="after")
    def _has_one_goal(self) -> Self:
        if sum(getattr(self, each) is not None for each in STEP_KINDS) != 1:
            raise ValueError(
                f"each step has one of {', '.join(STEP_KINDS)}; start each with a dash"
            )
        if (self.escort is None) != (self.to is None):
            raise ValueError("`escort` and `to` go together")
        if "count" in self.model_fields_set and not (self.kill or self.collect):
            raise ValueError("only `kill` and `collect` have a `count`")
        if self.until and not self.text:
            raise ValueError("a step with `until` needs a `text` for the quest log")
        return self

    @property
    def kind(self) -> str:
        return next(each for each in STEP_KINDS if getattr(self, each) is not None)

    @property
    def target(self) -> str:
        return "" if self.until else str(getattr(self, self.kind))

    @property
    def is_watched(self) -> bool:
        """Whether the step must be tested again and again, since no event says when it changes."""
        return bool(self.escort or self.until or self.fails_when)

    @property
    def description(self) -> str:
        verb = "Talk to" if self.talk else self.kind.capitalize()
        return self.text or f"{verb} {self.target}{f' to {self.to}' * bool(self.to)}".replace(
            "_", " "
        )


class QuestSpec(RenamableSpec):
    placeholder = {"steps": []}

    title: Line = ""
    """The name that players see. The default is the quest's name in `quests`."""
    text: Annotated[str, Field(max_length=1000)] = ""
    """What the giver says of it."""
    giver: Name | None = None
    """The kind of mob that offers the quest. Without one, only a rule's `take_quest` starts it."""
    turn_in: Name | None = None
    """The kind of mob at which the quest is finished. The default is the `giver`. With `nobody`,
    or with neither, the quest finishes as soon as its steps are done.
    """
    after: Annotated[OneOrMore[Name], Field(max_length=16)] = []
    """Quests that the player must have finished first."""
    requires: Expression | None = None
    """A condition that the player must meet to take the quest."""
    repeats: Literal["never", "always", "daily", "weekly"] = "never"
    """When the quest can be taken again: at once, or after the next daily or weekly reset."""
    steps: Annotated[list[QuestStepSpec], Field(max_length=MAX_QUEST_STEPS)] = []
    """What the player must do, in up to 8 steps."""
    in_order: bool = True
    """Whether each step opens only when those before it are done."""
    rewards: Annotated[dict[Name, Quantity], Field(max_length=MAX_REWARDS)] = {}
    """The items that the player gets, with their counts."""
    on_take: Actions | None = None
    """Actions for when the quest is taken."""
    on_finish: Actions | None = None
    """Actions for when the quest is finished, such as `xp += 100`."""

    @property
    def receiver(self) -> str | None:
        return None if self.turn_in == "nobody" else self.turn_in or self.giver

    @cached_property
    def step_names(self) -> list[str]:
        """The names under which the steps' progress is saved. They survive most edits."""
        seen, names = Counter[str](), []
        for step in self.steps:
            seen[name := f"{step.kind}\t{step.target}"] += 1
            names.append(f"{name}\t{seen[name]}")
        return names

    @cached_property
    def collected(self) -> Counter[str]:
        """The items that are taken from the player at the end."""
        return sum((Counter({e.collect: e.count}) for e in self.steps if e.collect), Counter())


class WareSpec(Spec):
    placeholder = {"price": "1"}

    price: Expression
    """The price of one, as a number or an expression. It can be written alone: `melon: 3`."""
    requires: Expression | None = None
    """A condition that the player must meet."""


def _bare_price(value: Any) -> Any:
    return value if isinstance(value, dict | WareSpec) else {"price": value}


_Ware = Annotated[
    WareSpec, BeforeValidator(_bare_price, json_schema_input_type=WareSpec | float | str)
]
Wares = Annotated[dict[Name, _Ware], Field(max_length=MAX_WARES)]


class ShopSpec(Spec):
    placeholder = {"keeper": "?"}

    keeper: Name
    """The kind of mob that keeps the shop. A player must be near one to trade."""
    title: Line = ""
    """The name that players see. The default is the shop's name in `shops`."""
    currency: Name = "coin"
    """The item that prices are in."""
    sells: Wares = {}
    """What players can buy, by item. A price is rounded up."""
    buys: Wares = {}
    """What players can sell, by item. A price is rounded down."""
    limited: bool = False
    """Whether the shop sells only what its keeper holds. Its brain can then restock it."""
