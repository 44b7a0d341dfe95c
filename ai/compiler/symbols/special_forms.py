"""The words that the compiler handles itself, because their arguments are not plain values."""

from ai.core.program import ScanOp
from ai.core.vocabulary import Parameter, Word
from ai.queries.groups import Group
from world.core.values import ValueType

GROUPS = {group.name.lower(): group for group in Group}
EVENT_TERMS = "source", "amount", "text", "attacker", "victim", "speaker", "item"
SPECIAL_ACTIONS = "retract", "exchange", "send", "note", "chat"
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
_ID = Parameter("id", ValueType.NUMBER, "0")
EXCHANGE_PARTS = {
    name: Word(name, (_ITEM, _COUNT, *holders), help_line, int)
    for name, holders, help_line in (
        (
            "move",
            (_GIVER, _TO, _ID),
            "Move items from `giver` to `to`, at any distance. Either can be a container. From a "
            "container, `id` picks one single item, and the item `everything` takes all.",
        ),
        ("create", (_TO,), "Create new items and give them to `to`."),
        ("destroy", (_GIVER, _ID), "Take items from `giver` and destroy them."),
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
    "old.name": (
        "In a migration, the value of a removed variable or the count of a removed item. Setting "
        "it, as in `old.copper = 0`, uses it up."
    ),
    "item.property": (
        "A property of a named item or of a `single` item: `melon.price`, `worn(hand).edge`."
    ),
}
COLLECTION_TERMS = {
    "member in collection": "Whether it has that member, key or item. `not in` is the opposite.",
    "list[index]": "A list's member, from 0. `list[-1]` is the last, `list[-5:]` the last five.",
    "map[key]": "A map's value, which is 0, false or empty if the map lacks the key.",
    "[a, b]": 'A list of up to 16 members. `{a, b}` is a set, and `{"a": 1}` a map.',
    "[value for name in collection if condition]": (
        "A new list. With braces it is a set, and with `key: value` a map. The `if` is optional."
    ),
    "len(collection)": "The number of members, or of a container's slots that are in use.",
    "sum(collection)": "The sum of the members, or of a map's values.",
    "values(map)": "A list of the map's values, in the order of their keys.",
    "sorted(collection)": "A list of the members or keys, lowest first.",
    "container.held(item)": "How many of the item it holds. `has(item)` is whether it holds any.",
    "lower(text)": "The text in lower case, with single spaces, for use as a key.",
    "key_of(a, b, ...)": "One text made of several values, for use as a key.",
}
RECORD_TERMS = {
    "type[key]": "The record of that type with that key. One that does not exist has the defaults.",
    "record.field": "One of the record's fields. `record.key` is its key.",
    "exists(record)": "Whether the record has been written, and not deleted since.",
    "ranking(per, count=10, skip=0)": (
        "A list of up to 100 records, in the ranking's order. Leave out `per` if it has none."
    ),
    "place_in(ranking, record)": "The record's place in the ranking, from 1, or 0 if it has none.",
    "new_key()": "A text that no record has ever had as its key.",
    "online(character)": "Whether the character is in the game, in any zone.",
    "zone_of(character)": "The name of the zone that the character is in, or an empty text.",
    "ignored_by(character)": "Whether the character ignores this player, even if it is offline.",
}
SCENARIO_ACTIONS = {
    "craft(recipe=stew)": "Send any of the world's commands, by its name.",
    "choose(part)": "Pick the first dialogue reply that contains the text `part`.",
    "ignore(who)": "Put a player on this player's ignore list.",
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
    "collection.add(member)": "Add a member to a set, or to the end of a list.",
    "collection.remove(member)": "Remove a member or a map's key, if it is there.",
    "collection.clear()": "Remove every member.",
    "collection[key] = value": "Set a map's value or a list's member. `+=` works too.",
    "exchange(part, ...)": (
        "Do up to 16 [parts](#parts-of-an-exchange) as one transaction. If any part fails, none "
        "is done."
    ),
    "send(to, name, field=value, ...)": (
        "Send a message with up to 12 fields to a player, a channel, a character in any zone, or a "
        "collection of characters."
    ),
    "chat(channel, text)": "Say something on a [channel](../topics/channels.md).",
    "record.field = value": "In a transaction, set a field. That creates the record if need be.",
    "delete(record)": "In a transaction, delete a record. Its containers must be empty.",
    "transaction(arguments)": (
        "Start one of the world's `transactions`, by its name. It runs as the player before the "
        "dot, or as the player whose rule it is, or else as the zone."
    ),
    "note(name, field=value, ...)": "Record a training example for `teem collect` and `teem fit`.",
    "teach(network, choice)": (
        "Record the choice and the network's senses as a training example, then do the choice."
    ),
    "assert(fact)": "Set a fact, such as `alarm`, `rude(source)`, or the zone's `zone.war`.",
    "retract(fact)": "Clear a fact, so that it no longer holds.",
}
