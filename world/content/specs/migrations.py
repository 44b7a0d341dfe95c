"""YAML models of migrations, which change each saved character once."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from world.content.specs.commands import MAX_CASES, CommandRuleSpec
from world.content.specs.renames import RenamableSpec
from world.content.specs.variables import VariableSpecs
from world.core.collections import DataType
from world.core.values import MAX_ARGUMENTS, ValueType
from world.parsing.schema import Actions, Expression, Integer, Name, Source, Spec

MAX_MIGRATIONS = 1000
MAX_OLD_VALUES = MAX_ARGUMENTS  # for one migration, which gets them as a command gets arguments

MigrationNumber = Annotated[Integer, Field(ge=1, le=MAX_MIGRATIONS)]


def _bare_names(value: Any) -> Any:
    names = [value] if isinstance(value, str) else value
    is_plain = isinstance(names, list) and all(isinstance(each, str) for each in names)
    return {each: {} for each in names} if is_plain else value


_OldItems = Annotated[
    dict[Name, RenamableSpec],
    BeforeValidator(_bare_names, json_schema_input_type=dict[str, RenamableSpec] | list[str] | str),
]


class MigrationSpec(Spec):
    help: Source = ""
    """What the migration is for. `teem check --against` shows it."""
    old_vars: VariableSpecs = {}
    """Variables that the world has removed or changed, each declared as it was: `{copper: 0}`.
    The migration reads and sets the saved value as `old.copper`.
    """
    old_items: _OldItems = {}
    """Items that the world has removed: `[pelt]`, or `{pelt: {was: hide}}`. The migration reads and
    sets the count as `old.pelt`. With `old_vars`, there can be 8.
    """
    rules: Annotated[list[CommandRuleSpec], Field(max_length=MAX_CASES)] = []
    """A list of rules, each with `when` and `do`. Every rule whose condition is true runs, in
    order.
    """
    when: Expression | None = None
    """The condition for `do`. If it is false, the migration still counts as done."""
    do: Actions | None = None
    """The actions that the player performs, after those in `rules`. They can change only the
    player.
    """

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if len(self.old_vars) + len(self.old_items) > MAX_OLD_VALUES:
            raise ValueError(f"`old_vars` and `old_items` have at most {MAX_OLD_VALUES} in all")
        if both := self.old_vars.keys() & self.old_items.keys():
            raise ValueError(f"{min(both)!r} is in both `old_vars` and `old_items`")
        for name, each in self.old_vars.items():
            if each.value_type in (ValueType.ENTITY, ValueType.PLACE, ValueType.ITEM):
                raise ValueError(f"{name}: `old_vars` cannot have an entity, a place or an item")
        if self.when and not self.do:
            raise ValueError("`when` needs `do`")
        return self

    @property
    def old_types(self) -> dict[str, DataType]:
        """The type of each word after `old.`, in the order in which the migration gets them."""
        variables = {name: each.data_type for name, each in self.old_vars.items()}
        return variables | dict.fromkeys(self.old_items, DataType(ValueType.NUMBER))
