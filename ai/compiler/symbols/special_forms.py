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
        _scan("any", ScanOp.ANY, ValueType.TRUTH, "Some member passes the filter."),
        _scan("count", ScanOp.COUNT, ValueType.NUMBER, "How many do."),
        _scan("nearest", ScanOp.NEAREST, ValueType.ENTITY, "The nearest that does."),
        _scan("furthest", ScanOp.FURTHEST, ValueType.ENTITY, "The furthest that does."),
        _scan("weakest", ScanOp.WEAKEST, ValueType.ENTITY, "The one with the least `health_pct`."),
        _scan("anyone", ScanOp.RANDOM, ValueType.ENTITY, "One of them at random."),
        _scan(
            "each",
            ScanOp.EACH,
            ValueType.ENTITY,
            "In place of the entity of an action that takes no time: do it for each of them.",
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
        ("move", (_GIVER, _TO), "From one holder to another, at any distance."),
        ("create", (_TO,), "Out of nothing."),
        ("destroy", (_GIVER,), "Into nothing."),
    )
}

# For the reference page.
OTHER_TERMS = {
    "one_of(a, b, ...)": "One of up to 16 values of any type, at random. Names can have weights: "
    "`one_of(rest=3, play=1)`.",
    "a if condition else b": "One of two values of any type.",
    "value is set": "How far a `fuzzy` value is in that set, from 0 to 1; as a condition, whether "
    "that is at least a half. Also `is not`, `is very(set)` and `is somewhat(set)`.",
    "it": "The member in hand, in a filter, after `each`, and in an inference with `for`.",
    "item.property": "Of an item by name, or of a single one: `melon.price`, `worn(hand).edge`.",
}
SCENARIO_ACTIONS = {
    "craft(recipe=stew)": "Any of the world's commands, by its name.",
    "choose(part)": "Pick the first reply that contains that text.",
    "leave_game()": "Leave at once. On a server, a body in a fight would first stay a while.",
    "rejoin()": "Come back as it was saved; after leaving, if it has not left.",
}
OTHER_ACTIONS = {
    "variable = value": "Set a variable: the mob's own, or another's, as in `zone.wave = 1`.",
    "variable += number": "Likewise `-=`, `*=` and `/=`.",
    "item.property = value": "Set a property of a single item: `worn(hand).edge += 1`.",
    "exchange(part, ...)": "Do up to 16 [parts](#parts-of-an-exchange): all, or none.",
    "send(to, name, field=value, ...)": "Send one player a message, with up to 12 fields.",
    "note(name, field=value, ...)": "Record an example, for `teem collect` and `teem fit`.",
    "teach(network, choice)": "Record that choice and the network's senses, and then do it.",
    "assert(fact)": "Make a fact hold: `alarm`, `rude(source)`, or the zone's `zone.war`.",
    "retract(fact)": "Make it no longer hold.",
}
