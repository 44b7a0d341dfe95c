"""What a script is given: `Mob` and `Event`. A `Mob` has every term and action of the language."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from ai.actions.dispatch import ACTION_NUMBERS, ACTIONS
from ai.groups import Group, gather_group
from ai.scripts.values import Values
from ai.subjects import LEADER, SELF, TARGET
from ai.terms.dispatch import TERM_NUMBERS, TERMS, ask
from ai.vocabulary import Parameter, Trait, Word, public
from world.content.roster import Entry
from world.entities import NOBODY
from world.faults import unknown
from world.roles import Role
from world.values import MAX_AMOUNT, MAX_NUMBER, Type, id_of

MAX_ORDERS = 64  # actions from one call

_TERMS, _ACTIONS = public(TERMS), public(ACTIONS)
_GROUPS = {group.name.lower(): group for group in Group}
_DEFAULTS = {"self": SELF, "target": TARGET, "leader": LEADER, "all": -1, "false": 0, "nobody": 0}


class Action(NamedTuple):
    """An action with its arguments worked out, by the fields of a task."""

    action: int
    subject: int = NOBODY
    choice: int = 0
    amount: float = 0.0
    x: float = 0.0
    y: float = 0.0


@dataclass
class Call:
    """One call of a script. What it does is held here, and counts only if it returns."""

    values: Values
    roster: list[Entry]
    actor: int = NOBODY  # the handle of the one mob that may act
    orders: list[Action] = field(default_factory=list)
    writes: dict[tuple[int, str], float] = field(default_factory=dict)  # by row and variable
    draws: dict[int, int] = field(default_factory=dict)  # each row's count, before the call
    is_over: bool = False

    def put_back_draws(self) -> None:
        for row, draws in self.draws.items():
            self.values.zone.entities[row].draws = draws

    def decode(self, number: float, of_type: Type | None) -> Any:
        if of_type is Type.ENTITY:
            return Mob(self, int(number)) if number else None
        if of_type is Type.PLACE:
            return self.values.place(number)
        if of_type in (Type.NUMBER, Type.AMOUNT):
            return int(number) if number.is_integer() else number
        return bool(number) if of_type is Type.TRUTH else self.values.text(number)

    def encode(self, value: object, of_type: Type, row: int) -> float:
        if of_type in (Type.ENTITY, Type.PLACE) and isinstance(value, Mob | None):
            return NOBODY if value is None else value._handle
        return self.values.encode(value, of_type, row)

    def arguments(
        self, word: Word, row: int, given: tuple[Any, ...], named: dict[str, Any]
    ) -> Iterator[tuple[Parameter, float]]:
        names = [parameter.name for parameter in word.parameters]
        values = dict(zip(names, given, strict=False)) | named
        missing = [p for p in word.parameters if p.name not in values and p.default is None]
        if len(values) != len(given) + len(named) or set(values) - set(names) or missing:
            raise TypeError(f"the arguments do not fit the form {word}")
        for each in word.parameters:
            if each.name in values:
                yield each, self.encode(values[each.name], each.type, row)
            elif each.default in TERMS and each.default not in _DEFAULTS:
                yield each, ask(self.values.zone, row, TERM_NUMBERS[each.default], 0.0, 0.0)
            else:
                default = each.default or ""
                yield each, _DEFAULTS[default] if default in _DEFAULTS else float(default)


class Mob:
    """A mob, a player, a pile or the zone, for the length of one call.

    A term with no parameters is an attribute, such as `mob.health`; any other term, and any action,
    is a method. A group is a list, such as `mob.enemies`. Nobody is None.
    """

    __slots__ = ("_call", "_handle")
    _call: Call
    _handle: int

    def __init__(self, call: Call, handle: int) -> None:
        object.__setattr__(self, "_call", call)
        object.__setattr__(self, "_handle", handle)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{name!r} cannot be set; use an action, or mob.vars")

    @property
    def id(self) -> int:
        """As clients know it; 0 once it has gone."""
        row = self._row()
        return 0 if row < 0 else int(self._call.values.zone.entities[row].id)

    @property
    def vars(self) -> "Variables":
        return Variables(self._call, self._row())

    def fact(self, name: str, about: "Mob | None" = None) -> bool:
        """Whether it holds that fact."""
        row, whom = self._row(), NOBODY if about is None else about._handle
        return row >= 0 and bool(
            ask(self._call.values.zone, row, TERM_NUMBERS["_fact"], id_of(name), whom)
        )

    def __getattr__(self, name: str) -> Any:
        if name in _TERMS:
            return (
                partial(self._ask, _TERMS[name])
                if _TERMS[name].parameters
                else self._ask(_TERMS[name])
            )
        if name in _ACTIONS:
            return partial(self._act, _ACTIONS[name])
        if name in _GROUPS:
            return self._group(_GROUPS[name])
        if not name.startswith("_") and name in self.vars:
            raise AttributeError(f"{name!r} is a variable; write mob.vars[{name!r}]")
        raise AttributeError(unknown("word", name, [*_TERMS, *_ACTIONS, *_GROUPS, "vars", "fact"]))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Mob) and other._handle == self._handle

    def __hash__(self) -> int:
        return self._handle

    def __str__(self) -> str:
        return self._call.values.shown(self._handle, Type.ENTITY)

    def __repr__(self) -> str:
        return f"<Mob {self}>"

    def _row(self) -> int:
        if self._call.is_over:
            raise RuntimeError("a Mob lasts for one call; to remember one, put it in mob.vars")
        return self._call.values.row(self._handle)

    def _ask(self, word: Word, /, *given: Any, **named: Any) -> Any:
        call, row = self._call, self._row()
        if row < 0:
            is_unknown = word.result is Type.NUMBER and Trait.MORTAL not in word.traits
            return call.decode(math.nan if is_unknown else 0.0, word.result)
        zone = call.values.zone
        if row not in call.draws:
            call.draws[row] = zone.entities[row].draws
        first, second, *_ = [value for _, value in call.arguments(word, row, given, named)] + [0, 0]
        return call.decode(ask(zone, row, TERM_NUMBERS[word.name], first, second), word.result)

    def _group(self, group: Group) -> list["Mob"]:
        zone, row = self._call.values.zone, self._row()
        if row < 0:
            return []
        first = gather_group(zone, row, group, math.inf)
        rows, zone.grid.height.count = zone.grid.gathered[first : zone.grid.height.count], first
        return [Mob(self._call, handle) for handle in zone.entities["handle"][rows].tolist()]

    def _act(self, word: Word, /, *given: Any, **named: Any) -> None:
        call, row = self._call, self._row()
        if call.actor != self._handle:
            whom = "only the mob that the script was called for" if call.actor else "no condition"
            raise RuntimeError(f"{whom} can {word.name}")
        is_director = call.values.zone.entities[row].role == Role.DIRECTOR
        if is_director and Trait.BODILY in word.traits:
            raise RuntimeError(f"the zone has no body, so it cannot {word.name}")
        if len(call.orders) == MAX_ORDERS:
            raise RuntimeError(f"one call can do at most {MAX_ORDERS} actions")
        call.orders.append(order_for(word, call.arguments(word, row, given, named)))


def order_for(word: Word, arguments: Iterator[tuple[Parameter, float]]) -> Action:
    fields: dict[str, Any] = {}
    for parameter, value in arguments:
        if parameter.field in ("subject", "choice"):
            fields[parameter.field] = int(value)
        else:
            least = 0 if parameter.type is Type.AMOUNT else -MAX_AMOUNT
            fields[parameter.field] = (
                0.0 if math.isnan(value) else min(max(value, least), MAX_AMOUNT)
            )
    return Action(ACTION_NUMBERS[word.name], **fields)


class Variables(Mapping[str, Any]):
    """An entity's declared variables, by name."""

    def __init__(self, call: Call, row: int) -> None:
        self._call, self._row = call, row
        self._declared = (
            {} if row < 0 else call.roster[call.values.zone.entities[row].kind].variables
        )

    def __iter__(self) -> Iterator[str]:
        return iter(self._declared)

    def __len__(self) -> int:
        return len(self._declared)

    def __getitem__(self, name: str) -> Any:
        call, of_type = self._call, self._type_of(name)
        stored = call.values.zone.variables[list(self._declared).index(name), self._row]
        return call.decode(float(call.writes.get((self._row, name), stored)), of_type)

    def __setitem__(self, name: str, value: Any) -> None:
        call, of_type = self._call, self._type_of(name)
        if not call.actor or call.is_over:
            raise RuntimeError("only an action or a handler can set a variable, during its call")
        if of_type is Type.PLACE and isinstance(value, Mob):
            value = call.values.place(value._handle)
        number = call.encode(value, of_type, self._row)
        if of_type is Type.NUMBER and not abs(number) <= MAX_NUMBER:
            raise ValueError(f"a variable holds a number within ±{MAX_NUMBER:g}, not {value!r}")
        call.writes[self._row, name] = number

    def _type_of(self, name: str) -> Type:
        if name not in self._declared:
            raise KeyError(
                unknown("variable", str(name), self._declared) + " (declare it in `vars`)"
            )
        return self._declared[name].value_type


@dataclass(frozen=True)
class Event:
    """What a handler is told. A value that the event does not give is None."""

    name: str
    source: Mob | None = None
    amount: float | None = None
    text: str | None = None
    attacker: Mob | None = None
