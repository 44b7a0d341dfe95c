"""The scripts' declarations as plain data, so that brains can compile without running a script."""

from pathlib import Path
from typing import Any, NoReturn

from ai.core.vocabulary import Parameter, Word
from ai.scripting.decorators import ScriptMark
from ai.scripting.loader import ScriptDeclaration, Scripts, add_declaration, script_files
from world.content.loader import World
from world.core.values import ValueType
from world.parsing.files import read_file


def dump_declarations(scripts: Scripts) -> list[dict[str, Any]]:
    return [
        {
            "file": str(file.absolute()),
            "line": line,
            "name": word.name,
            "function": function,
            "parameters": [[each.name, each.type.name, each.default] for each in word.parameters],
            "result": word.result and word.result.name,
            "mark": [mark.routine_type, mark.event, list(mark.mobs)],
        }
        for file, line, function, word, mark in scripts.declarations
    ]


def load_declarations(declared: list[dict[str, Any]], world: World) -> Scripts:
    scripts = Scripts(source=b"".join(map(read_file, script_files(world))))
    for each in declared:
        parameters = (
            Parameter(name, ValueType[value_type], default)
            for name, value_type, default in each["parameters"]
        )
        word = Word(
            each["name"],
            tuple(parameters),
            "",
            _not_loaded,
            each["result"] and ValueType[each["result"]],
        )
        routine_type, event, mobs = each["mark"]
        mark = ScriptMark(routine_type, event, tuple(mobs))
        add_declaration(
            scripts,
            world,
            ScriptDeclaration(Path(each["file"]), each["line"], each["function"], word, mark),
        )
    return scripts


def _not_loaded(*_: object, **__: object) -> NoReturn:
    raise RuntimeError("the world's scripts were not loaded")
