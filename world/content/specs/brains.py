"""YAML models of brains, states, rules and triggers. Conditions and actions are still text."""

import re
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from world.content.specs import reasoning
from world.content.specs.evolution import EvolutionSpec
from world.content.specs.renames import RenamableSpec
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

MAX_RULES = 64  # in a state and its parents together; a mob keeps one bit for each
MAX_PLAYER_RULES = 250  # none needs a bit, but an event keeps the next one's position in a byte
MAX_STATES = 256
MAX_CHOICES = 16

_QUOTED = re.compile(r"""(["'])(?:\\.|(?!\1).)*\1""")


class ChoiceSpec(Spec):
    placeholder = {"do": ""}

    do: Actions
    """The actions to run if this choice is picked."""
    weight: Expression = "1"
    """How likely this choice is, relative to the others: a number or an expression. A choice with a
    weight of 0 or less is never picked.
    """


class ReactionSpec(RenamableSpec):
    """The keys that rules and triggers share."""

    placeholder = {"do": ""}

    name: Name | None = None
    """An optional name, which can be any word. With a name, `once` and `cooldown` remember that the
    rule has fired, however the rule is edited.
    """
    event: Annotated[OneOrMore[Source], Field(max_length=MAX_CHOICES)] = []
    """An event, or a list of events. The rule can fire only when one of them has occurred."""
    when: Expression | None = None
    """A condition that must be true for the rule to fire."""
    do: Actions | None = None
    """The actions to run, separated by semicolons or line breaks, or written as a YAML list."""
    choose: Annotated[list[ChoiceSpec], Field(max_length=MAX_CHOICES)] = []
    """In place of `do`, a list of `{weight, do}`. One is picked at random each time the rule
    fires.
    """
    once: bool = False
    """If true, a mob's rule fires only once each time its state is entered. A trigger or a player's
    rule fires only once in all.
    """
    cooldown: Expression | None = None
    """Seconds after firing until the rule can fire again: a number or an expression."""
    real_time: bool = False
    """Whether the `cooldown` of a player's rule or a trigger also runs while the player is offline
    or the server is down.
    """

    @model_validator(mode="after")
    def _has_actions(self) -> Self:
        if (self.do is None) == (not self.choose):
            raise ValueError("each needs `do` or `choose`, and not both")
        if self.was and not (self.name or isinstance(self, TriggerSpec)):
            raise ValueError("only a rule with a `name` can have `was`")
        return self


class RuleSpec(ReactionSpec):
    while_: Expression | None = Field(default=None, alias="while")
    """A condition like `when`, except that the rule's tasks also end when it stops being true."""
    continue_: bool = Field(default=False, alias="continue")
    """Whether later rules may also fire in the same think, and on the same event."""
    tasks: Literal["replace", "front", "back", "keep"] | None = None
    """What the rule does to the task list. `replace` empties the list first. `front` suspends the
    current tasks, which resume afterwards. `back` queues the actions behind the current tasks.
    `keep` acts at once and leaves the list alone. The default is `replace`. If none of the actions
    takes time, the default is `keep`, unless the rule only speaks.
    """
    interrupt: bool = False
    """Whether the rule may interrupt the tasks that the state's `enter` started."""
    weight: Expression | None = None
    """The rule's weight in a state with `pick: random`. The default is 1."""
    learn: reasoning.LearningSpec | None = None
    """With `choose`, makes the weights [learn](#learning) from how each choice turns out."""

    @model_validator(mode="after")
    def _learns_a_choice(self) -> Self:
        if self.learn and len({each.do for each in self.choose}) < max(len(self.choose), 2):
            raise ValueError("`learn` needs `choose`, with two or more choices that all differ")
        return self

    @property
    def spelling(self) -> str:
        """The text that identifies this rule in stored zones.

        It must stay stable, so a newer key such as `learn` is included only when it is set.
        """
        values = {key: each for key, each in vars(self).items() if key not in ("name", "was")}
        newer = "learn", "real_time"
        return repr({key: each for key, each in values.items() if each or key not in newer})

    @property
    def without_texts(self) -> "RuleSpec":
        """A copy with every quoted string emptied, so that rewording speech does not change it."""
        choices = [e.model_copy(update={"do": _QUOTED.sub('""', e.do)}) for e in self.choose]
        do = self.do and _QUOTED.sub('""', self.do)
        return self.model_copy(update={"do": do, "choose": choices})


class TriggerSpec(ReactionSpec):
    every: Period = 0.5
    """Seconds between tests of `when`, if the trigger has no `event`."""
    at: Point | None = None
    """The trigger's position, which `distance`, `within`, `say` and `spawn` use. A trigger with no
    position speaks to the whole zone.
    """


class InferenceSpec(Spec):
    for_: Name | None = Field(default=None, alias="for")
    """A group. The rule is tested for each member, which it refers to as `it`."""
    when: Expression | None = None
    """A condition that must be true for the rule to apply. It usually tests other facts."""
    assert_: Annotated[OneOrMore[Source], Field(max_length=8)] = Field(default=[], alias="assert")
    """The facts to set when the rule applies: `alarm`, or `welcome(it)`."""
    retract: Annotated[OneOrMore[Source], Field(max_length=8)] = []
    """The facts to clear when the rule applies."""


Inferences = Annotated[list[InferenceSpec], Field(max_length=MAX_RULES)]


class BehaviourSpec(Spec):
    """The keys that brains and states share. A brain is the state that contains all its others."""

    enter: Actions | None = None
    """The actions to run on entering the state, after the task list has been emptied."""
    exit: Actions | None = None
    """The actions to run on leaving the state, before the next state's `enter`."""
    rules: Annotated[list[RuleSpec], Field(max_length=MAX_RULES)] = []
    """The state's rules. They also apply in all the states inside it, and come before those states'
    own rules.
    """
    pick: Literal["first", "random"] = "first"
    """Which of the state's own rules fires when several could: the first, or one at random."""
    states: Annotated[dict[Name, "StateSpec"], Field(max_length=MAX_STATES)] = {}
    """The states inside this one, by name."""
    start: Name | None = None
    """Which of its `states` the mob starts in. The default is the first."""
    inherit: Literal[True, False, "first"] = True
    """Applies in a brain that `extends` another. `false` drops the inherited `rules`, `enter` and
    `exit`. `first` puts the inherited rules before this brain's own.
    """


class StateSpec(BehaviourSpec, RenamableSpec):
    when: Expression | None = None
    """A condition that selects this state. The mob is then in the first of the sibling states whose
    condition is true.
    """


class BrainSpec(BehaviourSpec):
    extends: Name | None = None
    """Another brain, which this one inherits from and adds to."""
    params: Parameters = {}
    """Named parameters with their defaults, which a mob may override. A mob must set any parameter
    that is left blank.
    """
    vars: VariableSpecs = {}
    """Variables, by name. Each mob has its own values."""
    infer: Inferences = []
    """Rules that assert and retract facts."""
    think_every: Annotated[Seconds, Field(gt=0)] = 0.5
    """Seconds between thinks, unless something wakes the mob sooner."""
    fuzzy: reasoning.Fuzzies = {}
    """Fuzzy values and moods, by name."""
    searches: reasoning.Searches = {}
    """Minimax search settings for `outwit`, by name."""
    beliefs: reasoning.Beliefs = {}
    """The values that the GOAP planner reasons about, by name. Each is an expression, such as
    `held(wood)`.
    """
    operators: reasoning.Operators = {}
    """The steps from which the planner builds plans, by name."""
    goals: reasoning.Goals = {}
    """Goals for `achieve`, by name. Each is a condition on the `beliefs`."""
    networks: reasoning.Networks = {}
    """Neural networks for `consult`, by name."""
    evolve: EvolutionSpec = EvolutionSpec()
    """What `teem evolve` may change in this brain. This key is not inherited."""
