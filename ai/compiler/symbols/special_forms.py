"""The words that the compiler handles itself, because their arguments are not plain values."""

from ai.core.program import ScanOp
from ai.core.vocabulary import Parameter, Word
from ai.queries.groups import Group
from world.core.values import ValueType

GROUPS = {group.name.lower(): group for group in Group}
EVENT_TERMS = "source", "amount", "text", "attacker", "victim", "item"
MAX_OPTIONS = 16
MAX_MESSAGE_FIELDS = 12  # with this many, a message fits its size limit whatever its texts

_SCAN_PARAMETERS = (
    Parameter("group", ValueType.TEXT),
    Parameter("filter", ValueType.TRUTH, "true"),
    Parameter("within", ValueType.AMOUNT, "sight"),
)


def _scan(
    name: str, scan: ScanOp, result: ValueType, help_line: str
) -> tuple[str, tuple[ScanOp, Word]]:
    return name, (scan, Word(name, _SCAN_PARAMETERS, help_line, int, result))


SCANS = dict(
    [
        _scan(
            "any", ScanOp.ANY, ValueType.TRUTH, "Whether any member of the group passes the filter."
        ),
        _scan(
            "count", ScanOp.COUNT, ValueType.NUMBER, "The number of members that pass the filter."
        ),
        _scan(
            "nearest",
            ScanOp.NEAREST,
            ValueType.ENTITY,
            "The nearest member that passes the filter.",
        ),
        _scan(
            "furthest",
            ScanOp.FURTHEST,
            ValueType.ENTITY,
            "The furthest member that passes the filter.",
        ),
        _scan(
            "weakest",
            ScanOp.WEAKEST,
            ValueType.ENTITY,
            "The member with the lowest `health_pct`, among those that pass the filter.",
        ),
        _scan("anyone", ScanOp.RANDOM, ValueType.ENTITY, "A random member that passes the filter."),
        _scan(
            "each",
            ScanOp.EACH,
            ValueType.ENTITY,
            "Repeats an action for every member that passes the filter. Write it as the entity "
            "argument of an action that takes no time.",
        ),
    ]
)

_ITEM, _COUNT = Parameter("item", ValueType.ITEM), Parameter("count", ValueType.AMOUNT, "1")
_GIVER, _TO = (
    Parameter("giver", ValueType.ENTITY, "self"),
    Parameter("to", ValueType.ENTITY, "self"),
)
EXCHANGE_PARTS = {
    name: Word(name, (_ITEM, _COUNT, *holders), help_line, int)
    for name, holders, help_line in (
        ("move", (_GIVER, _TO), "Move items from `giver` to `to`, at any distance."),
        ("create", (_TO,), "Create new items and give them to `to`."),
        ("destroy", (_GIVER,), "Take items from `giver` and destroy them."),
    )
}

# For the reference page.
OTHER_TERMS = {
    "one_of(a, b, ...)": "A random pick from up to 16 values of any type. Names can have weights: "
    "`one_of(rest=3, play=1)`.",
    "a if condition else b": (
        "`a` if the condition holds, and otherwise `b`. The values can be of any type."
    ),
    "value is set": (
        "The degree to which a `fuzzy` value is in the set, from 0 to 1. As a condition, "
        "it holds when the degree is at least 0.5. You can also write `is not`, `is very(set)` and "
        "`is somewhat(set)`."
    ),
    "it": (
        "The current member of a group. Use it in a filter, after `each`, or in an inference "
        "with `for`."
    ),
    "item.property": (
        "A property of a named item or of a `single` item: `melon.price`, `worn(hand).edge`."
    ),
}
SCENARIO_ACTIONS = {
    "craft(recipe=stew)": "Send any of the world's commands, by its name.",
    "choose(part)": "Pick the first dialogue reply that contains the text `part`.",
    "leave_game()": (
        "Leave the game at once. On a server, a player in a fight would stay for a while first."
    ),
    "rejoin()": (
        "Rejoin the game with the saved character. A player who is still in the game leaves first."
    ),
}
OTHER_ACTIONS = {
    "variable = value": "Set a variable of this entity, or of another, as in `zone.wave = 1`.",
    "variable += number": "Add to a variable. `-=`, `*=` and `/=` subtract, multiply and divide.",
    "item.property = value": "Set a property of a `single` item: `worn(hand).edge += 1`.",
    "exchange(part, ...)": (
        "Do up to 16 [parts](#parts-of-an-exchange) as one transaction. If any part fails, none "
        "is done."
    ),
    "send(to, name, field=value, ...)": "Send one player a message, with up to 12 fields.",
    "note(name, field=value, ...)": "Record a training example for `teem collect` and `teem fit`.",
    "teach(network, choice)": (
        "Record the choice and the network's senses as a training example, then do the choice."
    ),
    "assert(fact)": "Set a fact, such as `alarm`, `rude(source)`, or the zone's `zone.war`.",
    "retract(fact)": "Clear a fact, so that it no longer holds.",
}
