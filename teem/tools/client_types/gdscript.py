"""A world's types in GDScript: a class that is a typed view of the addon's `TeemClient`."""

import json
from collections.abc import Iterator

from teem.tools.client_types.identifiers import identifiers, one_line, type_names
from teem.tools.client_types.interface import CommandInterface, WorldInterface
from teem.tools.client_types.shapes import (
    Alias,
    Field,
    Fields,
    ListOf,
    MapOf,
    OneOf,
    Shape,
    Simple,
)

_SIMPLE = {Simple.NUMBER: "float", Simple.WHOLE: "int", Simple.TRUTH: "bool", Simple.TEXT: "String"}
_EMPTY = {
    "float": "0.0",
    "int": "0",
    "bool": "false",
    "String": '""',
    "Array": "[]",
    "Dictionary": "{}",
}
_KEYWORDS = """
    and as assert await bool break breakpoint class class_name const continue elif else enum
    extends false float for func if in int is match namespace not null or pass preload return
    self signal static super trait true var void when while yield INF NAN PI TAU
"""
_OF_EVERY_OBJECT = """
    add_user_signal call call_deferred callv can_translate_messages cancel_free connect
    disconnect emit_signal free get get_class get_incoming_connections get_indexed
    get_instance_id get_meta get_meta_list get_method_argument_count get_method_list
    get_property_list get_reference_count get_script get_signal_connection_list get_signal_list
    get_translation_domain has_connections has_meta has_method has_signal has_user_signal
    init_ref is_blocking_signals is_class is_connected is_queued_for_deletion new notification
    notify_property_list_changed property_can_revert property_get_revert property_list_changed
    reference remove_meta remove_user_signal script script_changed set set_block_signals
    set_deferred set_indexed set_message_translation set_meta set_script set_translation_domain
    to_string tr tr_n unreference
"""
_RESERVED = (*_KEYWORDS.split(), *_OF_EVERY_OBJECT.split())
_CONSTANTS = {"Item": "ITEMS", "Ability": "ABILITIES", "Effect": "EFFECTS", "Kind": "KINDS"}
_CONSTANTS |= {"Quest": "QUESTS", "Shop": "SHOPS", "Zone": "ZONES"}
# The inner classes have a prefix, since none may be named like a class or an autoload of the game.
_HEAD = """\
# The types of the world {title}. `teem codegen` writes this file.
class_name {name}
extends RefCounted
## A typed view of a client that is in this world.

@warning_ignore_start("shadowed_variable", "shadowed_global_identifier")

{constants}

var commands: TeemWorldCommands
var messages: TeemWorldMessages
var vars: TeemWorldVars
var zone_vars: TeemWorldZoneVars


func _init(client: TeemClient) -> void:
	commands = TeemWorldCommands.new(client)
	messages = TeemWorldMessages.new(client)
	vars = TeemWorldVars.new(func() -> Dictionary: return client.vars)
	zone_vars = TeemWorldZoneVars.new(func() -> Dictionary: return client.zone_vars)


## Gives an entity's `vars` their types.
static func entity_vars(values: Dictionary) -> TeemWorldEntityVars:
	return TeemWorldEntityVars.new(func() -> Dictionary: return values)
"""


def write_gdscript(world: WorldInterface) -> str:
    name = type_names([world.title], "World")[world.title]
    classes = {
        "Commands": _commands(world),
        "Messages": _messages(world),
        "Vars": _variables(world.vars),
        "ZoneVars": _variables(world.zone_vars),
        "EntityVars": _variables(world.entity_vars),
    }
    classes |= {alias: _constants(names) for alias, names in world.names.items()}
    constants = "\n".join(f"const {_CONSTANTS[each]} := TeemWorld{each}" for each in world.names)
    lines = _HEAD.format(title=one_line(world.title), name=name, constants=constants).splitlines()
    for each, body in classes.items():
        lines += [
            "",
            "",
            f"class TeemWorld{each}:",
            *([e and f"\t{e}" for e in body] or ["\tpass"]),
        ]
    return "\n".join(lines) + "\n"


def _constants(names: list[str]) -> Iterator[str]:
    for name, word in identifiers(names, _RESERVED, str.upper).items():
        yield f"const {word}: String = {_text(name)}"


def _commands(world: WorldInterface) -> Iterator[str]:
    yield from ("var _client: TeemClient", "", "func _init(client: TeemClient) -> void:")
    yield from ("\t_client = client", "")
    yield "func _send(_name: String, _given: Dictionary) -> TeemAnswer:"
    yield from ("\tfor _key: String in _given.keys():", "\t\tif _given[_key] == null:")
    yield '\t\t\t@warning_ignore("return_value_discarded")'
    yield from ("\t\t\t_given.erase(_key)", "\treturn await _client.command(_name, _given)")
    for name, method in identifiers(world.commands, _RESERVED).items():
        yield from _command(name, method, world.commands[name])


def _command(name: str, method: str, command: CommandInterface) -> Iterator[str]:
    words = identifiers(command.arguments, _RESERVED)
    ordered = sorted(command.arguments.items(), key=lambda each: each[1].is_optional)
    parameters = ", ".join(
        f"{words[key]}: {'Variant = null' if each.is_optional else _type(each.shape)}"
        for key, each in ordered
    )
    given = ", ".join(f"{_text(key)}: {word}" for key, word in words.items())
    yield ""
    if command.help:
        yield f"## {one_line(command.help)}"
    yield f"func {method}({parameters}) -> TeemAnswer:"
    yield f"\treturn await _send({_text(name)}, {{{given}}})"


def _messages(world: WorldInterface) -> Iterator[str]:
    signals = identifiers(world.messages, _RESERVED)
    for name, fields in world.messages.items():
        words = identifiers(fields, _RESERVED)
        parameters = (f"{words[key]}: {_field_type(each)}" for key, each in fields.items())
        yield f"signal {signals[name]}({', '.join(parameters)})"
    yield from ("", "func _init(client: TeemClient) -> void:")
    yield '\t@warning_ignore("return_value_discarded")'
    yield from ("\tclient.message_received.connect(_receive)", "")
    yield "func _receive(_name: String, _fields: Dictionary) -> void:"
    for name, fields in world.messages.items():
        yield f"\tif _name == {_text(name)}:"
        values = ", ".join(f"_fields.get({_text(each)})" for each in fields)
        yield f"\t\t{signals[name]}.emit({values})"
    yield from ["\tpass"] * (not world.messages)


def _variables(fields: Fields) -> Iterator[str]:
    """A variable that the client does not have reads as its type's empty value."""
    for name, word in identifiers(fields, _RESERVED).items():
        of_type = _type(fields[name].shape)
        yield from (f"var {word}: {of_type}:", "\tget:")
        yield f"\t\treturn _value({_text(name)}, {_EMPTY.get(of_type, 'null')})"
    yield from ("var _read: Callable", "", "func _init(_source: Callable) -> void:")
    yield from ("\t_read = _source", "")
    yield "func _value(_name: String, _empty: Variant) -> Variant:"
    yield from ("\tvar _all: Dictionary = _read.call()", "\treturn _all.get(_name, _empty)")


def _text(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _field_type(field: Field) -> str:
    return "Variant" if field.is_optional else _type(field.shape)


def _type(shape: Shape) -> str:
    match shape:
        case Simple():
            return _SIMPLE.get(shape, "Variant")
        case Alias(name):
            return "String" if name in _CONSTANTS else "Dictionary"
        case OneOf():
            return "String"
        case ListOf():
            return "Array"
        case MapOf():
            return "Dictionary"
    return "Variant"
