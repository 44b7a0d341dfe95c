"""The words that the compiler deals with itself, since their arguments are not plain values."""

from ai.groups import Group
from ai.program import Scan
from ai.vocabulary import Parameter, Word
from world.values import Type

GROUPS = {group.name.lower(): group for group in Group}
MAX_OPTIONS = 16

_SCAN_PARAMETERS = (
    Parameter("group", Type.TEXT),
    Parameter("filter", Type.TRUTH, "true"),
    Parameter("within", Type.AMOUNT, "sight"),
)


def _scan(name: str, scan: Scan, result: Type, help_line: str) -> tuple[str, tuple[Scan, Word]]:
    return name, (scan, Word(name, _SCAN_PARAMETERS, help_line, int, result))


SCANS = dict(
    [
        _scan("any", Scan.ANY, Type.TRUTH, "Some member passes the filter."),
        _scan("count", Scan.COUNT, Type.NUMBER, "How many do."),
        _scan("nearest", Scan.NEAREST, Type.ENTITY, "The nearest that does."),
        _scan("furthest", Scan.FURTHEST, Type.ENTITY, "The furthest that does."),
        _scan("weakest", Scan.WEAKEST, Type.ENTITY, "The one with the least `health_pct`."),
        _scan("anyone", Scan.RANDOM, Type.ENTITY, "One of them at random."),
        _scan(
            "each",
            Scan.EACH,
            Type.ENTITY,
            "In place of the entity of an action that takes no time: do it for each of them.",
        ),
    ]
)

# For the reference page.
OTHER_TERMS = {
    "one_of(a, b, ...)": "One of up to 16 values of any type, at random. Names can have weights: "
    "`one_of(rest=3, play=1)`.",
    "a if condition else b": "One of two values of any type.",
    "it": "The member in hand, in a filter, after `each`, and in an inference with `for`.",
}
OTHER_ACTIONS = {
    "variable = value": "Set a variable: the mob's own, or another's, as in `zone.wave = 1`.",
    "variable += number": "Likewise `-=`, `*=` and `/=`.",
    "assert(fact)": "Make a fact hold: `alarm`, `rude(source)`, or the zone's `zone.war`.",
    "retract(fact)": "Make it no longer hold.",
}
