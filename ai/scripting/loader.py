"""Loading a world's scripts, and reading the declarations of their marked functions."""

import inspect
import runpy
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, get_args, get_type_hints

from ai.core.vocabulary import Parameter, Word, declare_word
from ai.scripting.decorators import MARKS, ScriptMark
from ai.scripting.handles import Mob
from ai.scripting.proxies import Item
from ai.scripting.routines import Routine, RoutineType
from ai.scripting.watchdog import SCRIPT_MODULE, CallTimer, ScriptTimeout, call_seconds
from world.content.loader import World
from world.content.resolved.inheritance import MAX_ANCESTORS, Located
from world.content.resolved.kinds import KindEntry
from world.content.specs.brains import RuleSpec
from world.content.specs.world import WorldSpec
from world.core.roles import Role
from world.core.values import ValueType
from world.parsing.diagnostics import Diagnostic, KeyPath, WorldError, unknown_name
from world.parsing.files import is_file, read_file

MAX_PARAMETERS = 8
LOAD_TIME_FACTOR = 10  # the time limit for loading a file and its imports, in limits for one call
GAME_METHODS = "turn", "moves", "play", "score"
_TYPES = {
    bool: ValueType.TRUTH,
    int: ValueType.NUMBER,
    float: ValueType.NUMBER,
    str: ValueType.TEXT,
    Mob: ValueType.ENTITY,
    Item: ValueType.ITEM,
    tuple[float, float]: ValueType.PLACE,
}


class ScriptHandler(NamedTuple):
    mobs: tuple[str, ...]  # empty for the zone
    rule: Located[RuleSpec]


class ScriptDeclaration(NamedTuple):
    file: Path
    line: int
    function: str
    word: Word
    mark: ScriptMark


@dataclass
class Scripts:
    conditions: dict[str, Routine] = field(default_factory=dict)
    actions: dict[str, Routine] = field(default_factory=dict)
    handler_actions: dict[str, Routine] = field(default_factory=dict)  # the actions of `handlers`
    games: dict[str, Routine] = field(default_factory=dict)
    handlers: list[ScriptHandler] = field(default_factory=list)
    declarations: list[ScriptDeclaration] = field(default_factory=list)
    source: bytes = b""  # the text of all the scripts

    def may_reference(self, name: str) -> bool:
        return name.encode() in self.source

    def handler_rules(self, entry: KindEntry, spec: WorldSpec) -> list[Located[RuleSpec]]:
        """Return a kind's handlers, as rules with `continue` that go before its brain's rules."""
        if entry.role is Role.CONTROLLER:
            return [each.rule for each in self.handlers if not each.mobs and len(entry.keys) == 2]
        lineage = [entry.name] if entry.role is not Role.PILE and self.handlers else []
        while lineage and lineage[-1] in spec.mobs and len(lineage) <= MAX_ANCESTORS:
            lineage.append(spec.mobs[lineage[-1]].extends or "")
        return [each.rule for each in self.handlers if set(each.mobs) & set(lineage)]


def load_scripts(world: World, folder: Path | None = None) -> Scripts:
    """Run the world's scripts, and return what they declare.

    Raises `WorldError` if a script cannot be run, because every word that it defines would then be
    reported as unknown. With `folder`, the files of the same names in that folder are run instead.
    """
    scripts, findings, failed = Scripts(), world.findings, False
    for file in script_files(world):
        try:
            scripts.source += read_file(file)
            run = _in_folder(file, world, folder) if folder else file
            for function in _marked_functions(run):
                for mark in getattr(function, MARKS):
                    add_declaration(scripts, world, _read_declaration(run, function, mark))
        except WorldError as error:
            findings.faults += error.faults
            failed = True
    if failed:
        findings.raise_any()
    return scripts


def script_files(world: World) -> list[Path]:
    files, errors = [], list[Diagnostic]()
    for index, name in enumerate(dict.fromkeys(world.spec.scripts)):
        try:
            files.append(_find_script(world, name, ("scripts", index)))
        except WorldError as error:
            errors += error.faults
    if errors:
        world.findings.faults += errors
        world.findings.raise_any()
    return files


def error_line(error: BaseException, file: Path) -> int | None:
    """Return the last line of `file` in the error's traceback, or None."""
    if isinstance(error, SyntaxError) and error.filename == str(file):
        return error.lineno
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == str(file)]
    return lines[-1] if lines else None


def format_error(error: BaseException) -> str:
    return " ".join(traceback.format_exception_only(error)[-1].split())[:500]


def _find_script(world: World, name: str, keys: KeyPath) -> Path:
    folder, problem = world.sources.folder, None
    file = world.sources.file_of(keys).parent / name.replace("\\", "/")
    if not name.isprintable() or len(name.encode()) > 255 or not is_file(file):
        problem = f"there is no file {name!r}"
    elif file.suffix != ".py" or not file.resolve().is_relative_to(folder.resolve()):
        problem = f"{name!r} should be a .py file within the world's folder"
    if problem:
        raise WorldError(world.sources.diagnostic(keys, f"scripts: {problem}"))
    return file


def _in_folder(file: Path, world: World, folder: Path) -> Path:
    """Return the file's path under `folder`. `_find_script` has checked that it is in the world."""
    return folder / file.resolve().relative_to(world.sources.folder.resolve())


def _marked_functions(file: Path) -> list[Callable[..., Any]]:
    run = partial(runpy.run_path, str(file), run_name=SCRIPT_MODULE + file.stem)
    try:
        timer = CallTimer(file, LOAD_TIME_FACTOR * call_seconds())
        names = timer.run_or_abandon(run)
    except ScriptTimeout:
        message = f"stopped here, as loading the file took over {timer.seconds:g} s"
        raise WorldError(Diagnostic(file, timer.line, message)) from None
    except (Exception, SystemExit) as error:
        raise WorldError(Diagnostic(file, error_line(error, file), format_error(error))) from None
    found = (each for each in names.values() if inspect.isfunction(each) or inspect.isclass(each))
    return [each for each in dict.fromkeys(found) if MARKS in vars(each)]


def _read_declaration(file: Path, function: Any, mark: ScriptMark) -> ScriptDeclaration:
    parts = filter(inspect.isfunction, (function, *vars(function).values()))
    line = next((inspect.unwrap(each).__code__.co_firstlineno for each in parts), 1)
    try:
        word = _signature(function, RoutineType[mark.routine_type.upper()])
    except Exception as error:  # an annotation may be any expression
        raise WorldError(Diagnostic(file, line, f"{function.__name__}: {error}")) from None
    return ScriptDeclaration(file, line, function.__name__, word, mark)


def add_declaration(scripts: Scripts, world: World, declaration: ScriptDeclaration) -> None:
    scripts.declarations.append(declaration)
    file, line, name, word, mark = declaration
    routine_type = RoutineType[mark.routine_type.upper()]
    routine = Routine(word, routine_type, file, line, mark.event.partition("(")[0].strip())
    if routine_type is not RoutineType.HANDLER:
        words = {RoutineType.CONDITION: scripts.conditions, RoutineType.GAME: scripts.games}.get(
            routine_type, scripts.actions
        )
        if first := words.get(word.name):
            message = f"{word.name!r} is already defined at {first.file}:{first.line}"
            raise WorldError(Diagnostic(file, line, message))
        words[word.name] = routine
        return
    while name in scripts.handler_actions or name in scripts.actions:
        name += "_"
    keys: KeyPath = ("scripts", f"handler {name}")
    world.sources.elsewhere[keys], scripts.handler_actions[name] = (file, line, ""), routine
    rule = RuleSpec.model_construct(event=[mark.event], do=f"{name}()", continue_=True)
    scripts.handlers.append(ScriptHandler(mark.mobs, Located(rule, keys)))
    for mob in mark.mobs:
        if mob not in world.mobs and mob != "player":
            world.findings.add(keys, unknown_name("mob", str(mob), world.mobs))


def _signature(function: Callable[..., Any], routine_type: RoutineType) -> Word:
    if inspect.isclass(function) != (routine_type is RoutineType.GAME):
        raise TypeError("@game is for a class, and the other decorators are for functions")
    if routine_type is RoutineType.GAME:
        if missing := [name for name in GAME_METHODS if not hasattr(function, name)]:
            raise TypeError(f"a game needs the methods {', '.join(missing)}")
        return declare_word(function, (), function)
    if inspect.iscoroutinefunction(function) or inspect.isgeneratorfunction(function):
        raise TypeError("it should be a plain function, with no `async` or `yield`")
    parameters = list(inspect.signature(function).parameters.values())
    if routine_type is RoutineType.HANDLER:
        if len(parameters) != 2:
            raise TypeError("a handler takes (mob, event)")
        return declare_word(function, (), function)
    if not 1 <= len(parameters) <= 1 + MAX_PARAMETERS:
        raise TypeError(f"it should take the mob, and then at most {MAX_PARAMETERS} arguments")
    hints = get_type_hints(function)
    result = (
        _annotation_type(hints.get("return", bool), "what it returns")
        if routine_type is RoutineType.CONDITION
        else None
    )
    return declare_word(
        function, tuple(_parameters(parameters[1:], hints)), function, result=result
    )


def _parameters(parameters: list[inspect.Parameter], hints: dict[str, Any]) -> Iterator[Parameter]:
    for each in parameters:
        if each.kind is not each.POSITIONAL_OR_KEYWORD:
            raise TypeError(f"{each} should be a plain parameter")
        of_type = _annotation_type(hints.get(each.name), f"the parameter {each.name}")
        none = "nothing" if of_type is ValueType.ITEM else "nobody"
        default = none if each.default is None else repr(each.default)
        yield Parameter(each.name, of_type, None if each.default is each.empty else default)


def _annotation_type(hint: Any, what: str) -> ValueType:
    if type(None) in get_args(hint) and len(get_args(hint)) == 2:
        other = next(each for each in get_args(hint) if each is not type(None))
        hint = other if other in (Mob, Item, tuple[float, float]) else hint
    if hint not in _TYPES:
        raise TypeError(
            f"annotate {what} as float, int, bool, str, Mob, Item or tuple[float, float]"
        )
    return _TYPES[hint]
