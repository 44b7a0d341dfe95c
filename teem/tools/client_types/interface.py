"""`WorldInterface`: all that a client can send to a world and get from it, by name."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from ai.compiler.world_compiler import WorldCompiler
from teem.tools.client_types.identifiers import type_names
from teem.tools.client_types.shapes import (
    Alias,
    Field,
    Fields,
    ListOf,
    MapOf,
    OneOf,
    Shape,
    Simple,
    either,
    merge_fields,
)
from world.content.loader import World
from world.content.resolved.kinds import KindEntry
from world.content.specs.commands import ArgumentSpec
from world.content.specs.variables import VariableSpec
from world.core.collections import DataType
from world.core.roles import Role
from world.core.values import ValueType

NUMBER, WHOLE, TRUTH, TEXT, POINT, NULL, ANYTHING = Simple
ITEM = Alias("Item")

_NAMES = {
    ValueType.ITEM: "Item",
    ValueType.ABILITY: "Ability",
    ValueType.EFFECT: "Effect",
    ValueType.KIND: "Kind",
    ValueType.QUEST: "Quest",
    ValueType.SHOP: "Shop",
}
_VALUES: dict[ValueType, Shape] = {
    ValueType.NUMBER: NUMBER,
    ValueType.AMOUNT: NUMBER,
    ValueType.TRUTH: TRUTH,
    ValueType.TEXT: TEXT,
    ValueType.ENTITY: either(WHOLE, NULL),
    ValueType.PLACE: either(POINT, NULL),
    ValueType.CONTAINER: Alias("Container"),
}
_ARGUMENTS: dict[str, Shape] = {
    "whole": WHOLE,
    "entity": WHOLE,
    "place": either(POINT, WHOLE),
    "own_item": either(ITEM, WHOLE),
}
_CONTAINER: dict[str, Shape] = {
    "items": MapOf(WHOLE),
    "bound": MapOf(WHOLE),
    "singles": ListOf(MapOf(ANYTHING)),
}
# What `ai.quests` sends, by the section of the world that brings it.
_ENGINE_MESSAGES: dict[str, dict[str, dict[str, Shape]]] = {
    "quests": {
        "quest_giver": {
            "speaker": WHOLE,
            "offers": ListOf(MapOf(ANYTHING)),
            "awaits": ListOf(Alias("Quest")),
        },
        "quest_changed": {
            "quest": Alias("Quest"),
            "title": TEXT,
            "change": OneOf(("taken", "finished", "abandoned", "failed")),
        },
    },
    "shops": {
        "shop_wares": {
            "shop": Alias("Shop"),
            "title": TEXT,
            "speaker": WHOLE,
            "currency": ITEM,
            "sells": ListOf(MapOf(ANYTHING)),
            "buys": ListOf(MapOf(ANYTHING)),
        }
    },
}


@dataclass(frozen=True)
class CommandInterface:
    help: str
    arguments: Fields


@dataclass(frozen=True)
class WorldInterface:
    title: str
    names: dict[str, list[str]]  # these two are by their `Alias`
    structures: dict[str, Fields]  # each refers only to earlier ones
    commands: dict[str, CommandInterface]
    messages: dict[str, Fields]
    vars: Fields
    zone_vars: Fields
    entity_vars: Fields


def read_interface(compiler: WorldCompiler) -> WorldInterface:
    world, spec = compiler.world, compiler.world.spec
    records = type_names(spec.records, "Record")
    shapes = _ShapeReader(records)
    structures = {"Container": merge_fields([_CONTAINER])}
    for name, record in spec.records.items():
        fields = {"key": shapes.value(record.key_type)} | shapes.variables(record.fields.items())
        structures[records[name]] = merge_fields([fields])
    zones = [world.own_kinds(each)[0] for each in world.zones.values()]
    players = [each for each in world.bodies if each.role is Role.PLAYER]
    of_others = merge_fields(map(shapes.shown, world.bodies))
    return WorldInterface(
        spec.name,
        {
            "Item": list(spec.items),
            "Ability": list(spec.abilities),
            "Effect": list(spec.effects),
            "Kind": [*dict.fromkeys(("player", "item", *spec.mobs, *spec.projectiles))],
            "Quest": list(spec.quests),
            "Shop": list(spec.shops),
            "Zone": list(spec.zones),
        },
        structures,
        {
            name: CommandInterface(each.help, {k: _argument(v) for k, v in each.args.items()})
            for name, each in spec.commands.items()
        },
        _messages(compiler, shapes),
        merge_fields(map(shapes.shown, players)),
        merge_fields(map(shapes.shown, zones)),
        {name: Field(each.shape, True) for name, each in of_others.items()},
    )


@dataclass(frozen=True)
class _ShapeReader:
    records: Mapping[str, str]  # each type's alias

    def value(self, of_type: DataType) -> Shape:
        """Return the shape in which a client gets a value."""
        kind = of_type.type
        if kind in (ValueType.LIST, ValueType.SET):
            return ListOf(self.value(of_type.member))
        if kind is ValueType.MAP:
            return MapOf(self.value(DataType(of_type.of)))
        if kind is ValueType.RECORD:
            return Alias(self.records[of_type.record])
        return _VALUES.get(kind) or either(Alias(_NAMES[kind]) if kind in _NAMES else TEXT, NULL)

    def variables(self, declared: Iterable[tuple[str, VariableSpec]]) -> dict[str, Shape]:
        return {
            name: OneOf(tuple(each.one_of)) if each.one_of else self.value(each.data_type)
            for name, each in declared
        }

    def shown(self, kind: KindEntry) -> dict[str, Shape]:
        return self.variables(e for e in kind.variables.items() if e[1].seen_by != "nobody")


def _argument(declared: ArgumentSpec) -> Field:
    kind = declared.value_type
    usual = Alias(_NAMES[kind]) if kind in _NAMES else _VALUES.get(kind, TEXT)
    shape = _ARGUMENTS.get(declared.type, usual)
    if declared.one_of:
        names = OneOf(tuple(declared.one_of))
        shape = either(names, WHOLE) if declared.type == "own_item" else names
    return Field(shape, declared.default is not None)


def _messages(compiler: WorldCompiler, shapes: _ShapeReader) -> dict[str, Fields]:
    world, whole = compiler.world, compiler.fork()
    for zone in world.zones.values():
        for kind in world.own_kinds(zone):
            whole.compile_brain(kind)
    forms = defaultdict[str, list[Mapping[str, Shape]]](list)
    for name, types in whole.listing.messages:
        forms[name].append({field: shapes.value(each) for field, each in types.items()})
    for name, fields in _script_messages(world):
        forms[name].append(dict.fromkeys(fields, ANYTHING))
    for section, messages in _ENGINE_MESSAGES.items():
        for name in messages if getattr(world.spec, section) else ():
            forms[name].append(messages[name])
    return {name: merge_fields(forms[name]) for name in sorted(forms)}


def _script_messages(world: World) -> Iterator[tuple[str, list[str]]]:
    """Yield the name and the fields of each `send` in a script whose name is written out."""
    sources = (text for path, text in world.sources.contents.items() if path.endswith(".py"))
    for node in (each for source in sources for each in ast.walk(ast.parse(source))):
        match node:
            case ast.Call(ast.Attribute(attr="send"), [_, ast.Constant(str(name))], keywords):
                yield name, [each.arg for each in keywords if each.arg]
