"""Brains and triggers, as a world's files give them. Conditions and actions are still text."""

import re
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from world.content.specs import reasoning
from world.content.specs.evolution import EvolutionSpec
from world.content.specs.variables import Parameters, VariableSpecs
from world.parsing.schema import (
    Actions,
    Expression,
    Name,
    OneOrMore,
    Period,
    Point,
    Seconds,
    Source,
    Spec,
)

MAX_RULES = 64  # of a state with its parents; a mob keeps a bit for each
MAX_STATES = 256
MAX_CHOICES = 16

_QUOTED = re.compile(r"""(["'])(?:\\.|(?!\1).)*\1""")


class ChoiceSpec(Spec):
    placeholder = {"do": ""}

    do: Actions
    """The actions."""
    weight: Expression = "1"
    """A number or an expression. One of 0 or less is never chosen."""


class ReactionSpec(Spec):
    """What a rule and a trigger share."""

    placeholder = {"do": ""}

    name: Name | None = None
    """Any word. With it, `once` and `cooldown` remember that it has fired, however it is edited."""
    event: Annotated[OneOrMore[Source], Field(max_length=MAX_CHOICES)] = []
    """One or a list. It holds only if one of them has come."""
    when: Expression | None = None
    """A condition."""
    do: Actions | None = None
    """Actions, with semicolons or line breaks between, or as a YAML list."""
    choose: Annotated[list[ChoiceSpec], Field(max_length=MAX_CHOICES)] = []
    """In place of `do`: a list of `{weight, do}`, of which one is drawn each time it fires."""
    once: bool = False
    """A rule fires once for each entry into its state; a trigger or a player's, once in all."""
    cooldown: Expression | None = None
    """Seconds from one firing until it can fire again: a number or an expression."""

    @model_validator(mode="after")
    def _has_actions(self) -> Self:
        if (self.do is None) == (not self.choose):
            raise ValueError("each needs `do` or `choose`, and not both")
        return self


class RuleSpec(ReactionSpec):
    while_: Expression | None = Field(default=None, alias="while")
    """A condition like `when`, which also ends the rule's tasks once it stops holding."""
    continue_: bool = Field(default=False, alias="continue")
    """Later rules may fire in the same think, and on the same event."""
    tasks: Literal["replace", "front", "back", "keep"] | None = None
    """`replace` empties the task list. `front` pushes its tasks aside, and they resume. `back`
    queues behind them. `keep` acts at once and leaves them alone. The default is `replace`; but
    `keep` if no action takes time, unless the rule only speaks."""
    interrupt: bool = False
    """Whether the rule may displace the state's entry tasks."""
    weight: Expression | None = None
    """Its weight in a state with `pick: random`; 1 by default."""
    learn: reasoning.LearningSpec | None = None
    """With `choose`: the weights [learn](#learning) from how each choice turns out."""

    @model_validator(mode="after")
    def _learns_a_choice(self) -> Self:
        if self.learn and len({each.do for each in self.choose}) < max(len(self.choose), 2):
            raise ValueError("`learn` needs `choose`, with two or more choices that all differ")
        return self

    @property
    def spelling(self) -> str:
        """Stored zones know a rule by this, so a newer key counts only where it is given."""
        given = {key: each for key, each in vars(self).items() if key != "name"}
        return repr({key: each for key, each in given.items() if each or key != "learn"})

    @property
    def without_texts(self) -> "RuleSpec":
        """The same for any wording of what it says."""
        choices = [e.model_copy(update={"do": _QUOTED.sub('""', e.do)}) for e in self.choose]
        do = self.do and _QUOTED.sub('""', self.do)
        return self.model_copy(update={"do": do, "choose": choices})


class TriggerSpec(ReactionSpec):
    every: Period = 0.5
    """How often `when` is tried, if there is no `event`."""
    at: Point | None = None
    """Where it stands, for `distance`, `within`, `say` and `spawn`. Without it, it speaks to the
    whole zone."""


class InferenceSpec(Spec):
    for_: Name | None = Field(default=None, alias="for")
    """A group. The rule is tried for each member, which it calls `it`."""
    when: Expression | None = None
    """A condition, usually on other facts."""
    assert_: Annotated[OneOrMore[Source], Field(max_length=8)] = Field(default=[], alias="assert")
    """Facts that then hold: `alarm`, or `welcome(it)`."""
    retract: Annotated[OneOrMore[Source], Field(max_length=8)] = []
    """Facts that then no longer hold."""


Inferences = Annotated[list[InferenceSpec], Field(max_length=MAX_RULES)]


class BehaviourSpec(Spec):
    """What a brain and a state share: a brain is the state that holds all its others."""

    enter: Actions | None = None
    """Actions on entering it, after the task list has been emptied."""
    exit: Actions | None = None
    """Actions on leaving it, before those of the next state."""
    rules: Annotated[list[RuleSpec], Field(max_length=MAX_RULES)] = []
    """They apply in all the states inside it too, and come before theirs."""
    pick: Literal["first", "random"] = "first"
    """Which of its own rules fires, of those that hold."""
    states: Annotated[dict[Name, "StateSpec"], Field(max_length=MAX_STATES)] = {}
    """The states inside it, by name."""
    start: Name | None = None
    """Which of those it begins in. By default, the first."""
    inherit: Literal[True, False, "first"] = True
    """In a brain that `extends` another: `false` drops the other's `rules`, `enter` and `exit`, and
    `first` puts the other's rules before these."""


class StateSpec(BehaviourSpec):
    when: Expression | None = None
    """Makes the conditions of it and its siblings decide the state: the first that holds."""


class BrainSpec(BehaviourSpec):
    extends: Name | None = None
    """Another brain, to which this one adds."""
    params: Parameters = {}
    """Named values with their defaults, which a mob may set. A blank one must be set."""
    vars: VariableSpecs = {}
    """Variables, by name. Each mob has its own."""
    infer: Inferences = []
    """Rules that assert and retract facts."""
    think_every: Annotated[Seconds, Field(gt=0)] = 0.5
    """Seconds between thinks, when nothing wakes it sooner."""
    fuzzy: reasoning.Fuzzies = {}
    """Values with fuzzy sets, and moods, by name."""
    searches: reasoning.Searches = {}
    """Ways of looking ahead in a fight, for `outwit`, by name."""
    beliefs: reasoning.Beliefs = {}
    """What its plans go by, by name: each an expression, such as `held(wood)`."""
    operators: reasoning.Operators = {}
    """The steps that its plans are made of, by name."""
    goals: reasoning.Goals = {}
    """For `achieve`, by name: each a condition on the beliefs."""
    networks: reasoning.Networks = {}
    """Neural networks, for `consult`, by name."""
    evolve: EvolutionSpec = EvolutionSpec()
    """What `teem evolve` may change. It is not inherited."""
