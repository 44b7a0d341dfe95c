"""`Mob` and `Event`, which a script receives. A `Mob` has every word of the brain language."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from types import MappingProxyType
from typing import Any

from ai.actions.dispatch import ACTION_NUMBERS, ACTIONS, IS_INSTANT
from ai.actions.items.exchange import VOID
from ai.core.subjects import LEADER, SELF, TARGET
from ai.core.vocabulary import Parameter, Word, WordFlag, public_words
from ai.expressions.interpreter import is_ability_ready
from ai.expressions.terms.dispatch import TERM_NUMBERS, TERMS, call_term
from ai.queries.groups import Group, gather_group
from ai.scripting import exchange_parts
from ai.scripting.bound_actions import BoundAction, bind_action
from ai.scripting.call_buffer import CallBuffer
from ai.scripting.inventory import read_item_instances
from ai.scripting.messages import pack_message
from ai.scripting.proxies import Item, VariableMap
from world.core.roles import Role
from world.core.values import ValueType, string_id
from world.entities.handles import NOBODY
from world.gameplay.item_exchange import MAX_PARTS
from world.parsing.diagnostics import unknown_name

MAX_ACTIONS = 64  # per call

_TERMS, _ACTIONS = public_words(TERMS), public_words(ACTIONS)
_GROUPS = {group.name.lower(): group for group in Group}
_DEFAULTS = {
    "self": SELF,
    "target": TARGET,
    "leader": LEADER,
    "all": -1,
    "own": -1,
    "false": 0,
    "nobody": 0,
}


class ScriptCall(CallBuffer):
    """One call of a script. It converts between the script's values and the tables' numbers."""

    def decode(self, number: float, of_type: ValueType | None) -> Any:
        if of_type is ValueType.ENTITY:
            return Mob(self, int(number)) if number else None
        if of_type is ValueType.ITEM:
            return Item(self, int(number)) if self.values.name_of(number) else None
        if of_type is ValueType.PLACE:
            return self.values.place(number)
        if of_type and (
            of_type.is_collection or of_type in (ValueType.CHARACTER, ValueType.RECORD)
        ):
            return self.values.plain(number, of_type)
        if of_type in (ValueType.NUMBER, ValueType.AMOUNT):
            return int(number) if number.is_integer() else number
        return bool(number) if of_type is ValueType.TRUTH else self.values.text(number)

    def encode(self, value: object, of_type: ValueType, row: int) -> float:
        if of_type in (ValueType.ENTITY, ValueType.PLACE) and isinstance(value, Mob | None):
            return NOBODY if value is None else value._handle
        if of_type is ValueType.ITEM and isinstance(value, Item | None):
            return 0 if value is None else value._number
        if of_type is ValueType.TEXT and isinstance(value, str):
            return self.values.intern_checked(value)
        return self.values.encode(value, of_type, row)

    def arguments(
        self, word: Word, row: int, positional: tuple[Any, ...], named: dict[str, Any]
    ) -> Iterator[tuple[Parameter, float]]:
        names = [parameter.name for parameter in word.parameters]
        values = dict(zip(names, positional, strict=False)) | named
        missing = [p for p in word.parameters if p.name not in values and p.default is None]
        if len(values) != len(positional) + len(named) or set(values) - set(names) or missing:
            raise TypeError(f"the arguments do not fit the form {word}")
        for each in word.parameters:
            if each.name in values:
                yield each, self.encode(values[each.name], each.type, row)
            elif each.default in TERMS and each.default not in _DEFAULTS:
                yield each, call_term(self.values.zone, row, TERM_NUMBERS[each.default], 0.0, 0.0)
            else:
                default = each.default or ""
                yield each, _DEFAULTS[default] if default in _DEFAULTS else float(default)


class Mob:
    """A mob, a player, a pile or the zone. It is valid for one call of a script.

    A term with no parameters is an attribute, such as `mob.health`. Any other term, and any action,
    is a method. A group is a list, such as `mob.enemies`. `nobody` is None.
    """

    __slots__ = ("_call", "_handle")
    _call: ScriptCall
    _handle: int

    def __init__(self, call: ScriptCall, handle: int) -> None:
        object.__setattr__(self, "_call", call)
        object.__setattr__(self, "_handle", handle)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{name!r} cannot be set; use an action, or mob.vars")

    @property
    def id(self) -> int:
        """The id by which clients know the entity, or 0 once it has gone."""
        row = self._row()
        return 0 if row < 0 else int(self._call.values.zone.entities[row].id)

    @property
    def vars(self) -> VariableMap:
        """The entity's variables, and the base values of its stats."""
        return VariableMap(self._call, self._row(), self._handle)

    @property
    def stats(self) -> Mapping[str, float]:
        """The entity's stats with their modifiers, as they were when the call began."""
        call, row = self._call, self._row()
        if row < 0:
            return {}
        zone, entry = call.values.zone, call.roster[call.values.zone.entities[row].kind]
        return MappingProxyType(
            {
                name: call.decode(float(zone.variables[slot, row]), ValueType.NUMBER)
                for slot, name in enumerate(entry.variables)
                if name in entry.stats.stats
            }
        )

    @property
    def singles(self) -> list[Item]:
        """The entity's single items (item instances), oldest first."""
        call, row = self._call, self._row()
        held = read_item_instances(call.values, call.items, row) if row >= 0 else []
        return [Item(call, each.handle) for each in held]

    def exchange(self, *parts: exchange_parts.ScriptPart) -> None:
        """Carry out all the parts as one transaction, or fail and carry out none."""
        call, row, extras = self._call, self._row(), list[float]()
        if not 0 < len(parts) <= MAX_PARTS or not all(
            isinstance(p, exchange_parts.ScriptPart) for p in parts
        ):
            raise TypeError(f"exchange takes 1 to {MAX_PARTS} parts: move, create or destroy")
        if not all(IS_INSTANT[order.action] for order in call.orders):
            raise RuntimeError("in one call, exchange cannot follow an action that takes time")
        for item, count, *holders in parts:
            extras += (
                call.encode(item, ValueType.ITEM, row),
                call.encode(count, ValueType.NUMBER, row),
            )
            for holder in (self if each is exchange_parts.ITSELF else each for each in holders):
                extras.append(
                    VOID
                    if holder is exchange_parts.VOID
                    else call.encode(holder, ValueType.ENTITY, row)
                )
        self._order(
            "exchange",
            BoundAction(ACTION_NUMBERS["_exchange"], amount=len(extras), extras=(*extras,)),
        )
        call.defer_assignments()

    def send(self, to: "Mob | None", name: str, /, **fields: object) -> None:
        """Send one player a message. A field may be anything that JSON can hold, or a `Mob`."""
        call, text = self._call, pack_message(str(name), fields, _mob_id)
        recipient = int(call.encode(to, ValueType.ENTITY, self._row()))
        self._order(
            "send", BoundAction(ACTION_NUMBERS["_send"], recipient, call.values.number_for(text))
        )

    def fact(self, name: str, about: "Mob | None" = None) -> bool:
        """Return whether the entity holds that fact."""
        row, subject = self._row(), NOBODY if about is None else about._handle
        return row >= 0 and bool(
            call_term(self._call.values.zone, row, TERM_NUMBERS["_fact"], string_id(name), subject)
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
        raise AttributeError(
            unknown_name("word", name, [*_TERMS, *_ACTIONS, *_GROUPS, "vars", "fact"])
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Mob) and other._handle == self._handle

    def __hash__(self) -> int:
        return self._handle

    def __str__(self) -> str:
        return self._call.values.display(self._handle, ValueType.ENTITY)

    def __repr__(self) -> str:
        return f"<Mob {self}>"

    def _row(self) -> int:
        if self._call.has_returned:
            raise RuntimeError("a Mob lasts for one call; to remember one, put it in mob.vars")
        return self._call.values.row(self._handle)

    def _ask(self, word: Word, /, *positional: Any, **named: Any) -> Any:
        call, row = self._call, self._row()
        if row < 0:
            is_unknown = word.result is ValueType.NUMBER and WordFlag.ZERO_IF_DEAD not in word.flags
            return call.decode(math.nan if is_unknown else 0.0, word.result)
        zone = call.values.zone
        if row not in call.rolls:
            call.rolls[row] = zone.entities[row].rolls
        first, second, *_ = [value for _, value in call.arguments(word, row, positional, named)] + [
            0,
            0,
        ]
        if word.name == "ready":
            return is_ability_ready(zone, row, first)
        return call.decode(
            call_term(zone, row, TERM_NUMBERS[word.name], first, second), word.result
        )

    def _group(self, group: Group) -> list["Mob"]:
        zone, row = self._call.values.zone, self._row()
        if row < 0:
            return []
        first = gather_group(zone, row, group, math.inf)
        rows, zone.grid.result_count.count = (
            zone.grid.gathered[first : zone.grid.result_count.count],
            first,
        )
        return [Mob(self._call, handle) for handle in zone.entities["handle"][rows].tolist()]

    def _act(self, word: Word, /, *positional: Any, **named: Any) -> None:
        call, row = self._call, self._row()
        if (
            WordFlag.NEEDS_BODY in word.flags
            and call.values.zone.entities[row].role == Role.CONTROLLER
        ):
            raise RuntimeError(f"the zone has no body, so it cannot {word.name}")
        self._check_can_act(word.name)
        call.orders.append(bind_action(word, call.arguments(word, row, positional, named)))

    def _order(self, name: str, action: BoundAction) -> None:
        self._check_can_act(name)
        self._call.orders.append(action)

    def _check_can_act(self, name: str) -> None:
        call = self._call
        if call.actor != self._handle:
            who = "only the mob that the script was called for" if call.actor else "no condition"
            raise RuntimeError(f"{who} can {name}")
        if len(call.orders) == MAX_ACTIONS:
            raise RuntimeError(f"one call can do at most {MAX_ACTIONS} actions")


def _mob_id(value: object) -> object:
    if not isinstance(value, Mob):
        raise TypeError(f"a message cannot hold {type(value).__name__} values")
    return value.id or None


@dataclass(frozen=True)
class Event:
    """The event that a handler receives. A value that the event does not have is None."""

    name: str
    source: Mob | None = None
    amount: float | None = None
    text: str | None = None
    attacker: Mob | None = None
    victim: Mob | None = None
    item: Item | None = None
