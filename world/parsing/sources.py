"""Merging `world.yaml` with the files that it includes, and tracking where each entry came from."""

import hashlib
from functools import cached_property
from pathlib import Path
from typing import Any

from world.parsing.diagnostics import Diagnostic, KeyPath, WorldError, unknown_name
from world.parsing.files import MODULES_FOLDER, is_file, shipped_modules
from world.parsing.yaml_document import YamlDocument

MAX_FILES = 256
# The top-level keys to which several files may add entries.
SECTIONS = (
    *("abilities", "effects", "items", "mobs", "brains", "commands", "refusals", "dialogues"),
    *("projectiles", "squads", "influence", "zones", "scenes", "scenarios"),
    *("records", "rankings", "transactions", "channels", "quests", "shops", "migrations"),
    *("sprites", "sounds"),
)
# A world that has one of these sections takes the module of that name, unless it has a copy of it,
# which this command shows.
IMPLIED_MODULES = {"quests": "take_quest", "shops": "buy_item"}
PLAYER_SECTIONS = "vars", "stats", "items"  # the same, under `player`, as are its `rules`


class WorldSources:
    """The merged data of a world's YAML files.

    Raises `WorldError` if a file cannot be read, since every name in it would be reported as
    unknown.
    """

    def __init__(self, main_file: Path) -> None:
        self.data: dict[str, Any] = {}
        self.faults: list[Diagnostic] = []  # for names and keys that are defined twice
        # For content in a script or on a map: its file, its line, and a prefix for messages.
        self.elsewhere: dict[KeyPath, tuple[Path, int | None, str]] = {}
        # Every file's bytes, including maps and scripts. It is filled once the world has loaded.
        self.contents: dict[str, bytes] = {}
        self._main = YamlDocument(main_file)
        self._origins: dict[KeyPath, YamlDocument] = {}
        self._rule_indexes: list[int] = []  # of each player rule, within its own file
        self._read: set[Path] = set()
        self._unread: list[Diagnostic] = []
        self._merge(self._main, ())
        for section, command in IMPLIED_MODULES.items():
            if self.data.get(section) and command not in self.data.get("commands", ()):
                self._include(self._main, ("modules", 0), section, ())
        if self._unread:
            raise WorldError(*self._unread, *self.faults)

    @property
    def folder(self) -> Path:
        return self._main.file.parent

    @property
    def files(self) -> set[Path]:
        return set(self._read)

    @cached_property
    def digest(self) -> str:
        """The SHA-256 hash of `contents`."""
        return hashlib.sha256(b"".join(self.contents.values())).hexdigest()

    def diagnostic(self, keys: KeyPath, message: str) -> Diagnostic:
        if keys[:2] in self.elsewhere:
            file, line, prefix = self.elsewhere[keys[:2]]
            return Diagnostic(file, line, prefix + message)
        match keys:
            case ("player", "rules", int(index), *rest) if index < len(self._rule_indexes):
                own_keys = ("player", "rules", self._rule_indexes[index], *rest)
                return self._origin(keys).diagnostic(own_keys, message)
        return self._origin(keys).diagnostic(keys, message)

    def file_of(self, keys: KeyPath) -> Path:
        return self._origin(keys).file

    def is_shipped(self, keys: KeyPath) -> bool:
        """Return whether the keys are in one of Teem's own modules."""
        return _is_module(self._origin(keys))

    def place_of(self, keys: KeyPath) -> str:
        """Return where the keys are written, as `file:line`."""
        return str(self.diagnostic(keys, "")).removesuffix(": ")

    def _origin(self, keys: KeyPath) -> YamlDocument:
        prefixes = (tuple(map(str, keys[:length])) for length in (3, 2, 1))
        return next(filter(None, map(self._origins.get, prefixes)), self._main)

    def _merge(self, document: YamlDocument, includers: tuple[Path, ...]) -> None:
        self.faults += document.duplicates
        self._read.add(document.file.resolve())
        if not isinstance(document.data, dict | None):
            raise WorldError(document.diagnostic((), "should be a mapping of `key: value`"))
        entries = {str(key): value for key, value in (document.data or {}).items()}
        included, modules = (entries.pop(key, None) or [] for key in ("include", "modules"))
        shared = {"player": self._add_to_player, "params": self._add_params, "was": self._add_was}
        for key, value in entries.items():
            if key in SECTIONS:
                self._add_section(document, (key,), self.data, value or {})
            elif key in shared:
                shared[key](document, value or {})
            elif not (key == "format" and self.data.get(key) == value):
                self._claim(document, (key,), self.data, value)
        for key, names in (("include", included), ("modules", modules)):
            for index, name in enumerate(names if isinstance(names, list) else [names]):
                try:
                    self._include(
                        document, (key, index), name, (*includers, document.file.resolve())
                    )
                except WorldError as error:
                    self._unread += error.faults

    def _add_section(
        self, document: YamlDocument, keys: KeyPath, holder: dict[str, Any], members: Any
    ) -> None:
        for name, member in _mapping(document, keys, members).items():
            self._claim(document, (*keys, name), holder.setdefault(str(keys[-1]), {}), member)

    def _add_to_player(self, document: YamlDocument, entries: Any) -> None:
        player = self.data.setdefault("player", {})
        self._origins.setdefault(("player",), document)
        for key, value in _mapping(document, ("player",), entries).items():
            if key in PLAYER_SECTIONS:
                self._origins.setdefault(("player", key), document)
                self._add_section(document, ("player", key), player, value or {})
            elif key != "rules":
                self._claim(document, ("player", key), player, value)
            elif not isinstance(value, list | None):
                raise WorldError(document.diagnostic(("player", key), "rules: should be a list"))
            else:
                for index, rule in enumerate(value or []):
                    self._origins["player", key, str(len(self._rule_indexes))] = document
                    self._rule_indexes.append(index)
                    player.setdefault(key, []).append(rule)

    def _add_was(self, document: YamlDocument, entries: Any) -> None:
        for key, renamed in _mapping(document, ("was",), entries).items():
            self._origins.setdefault(("was", key), document)
            self._add_section(
                document, ("was", key), self.data.setdefault("was", {}), renamed or {}
            )

    def _add_params(self, document: YamlDocument, entries: Any) -> None:
        """Add a file's `params`. A shipped module gives only defaults, which a world overrides."""
        params = self.data.setdefault("params", {})
        for name, value in _mapping(document, ("params",), entries).items():
            earlier = self._origins.get(("params", name))
            if earlier and _is_module(earlier):
                del self._origins["params", name]
            if not (earlier and not _is_module(earlier) and _is_module(document)):
                self._claim(document, ("params", name), params, value)

    def _claim(
        self, document: YamlDocument, keys: KeyPath, holder: dict[str, Any], value: Any
    ) -> None:
        if keys in self._origins:
            message = f"{keys[-1]!r} is already defined at {self.place_of(keys)}"
            self.faults.append(document.diagnostic(keys, message))
        else:
            self._origins[keys], holder[str(keys[-1])] = document, value

    def _include(
        self, document: YamlDocument, keys: KeyPath, name: Any, includers: tuple[Path, ...]
    ) -> None:
        def refuse(problem: str) -> WorldError:
            return WorldError(document.diagnostic(keys, f"{keys[0]}: {problem}"))

        is_module = keys[0] == "modules"
        if not isinstance(name, str) or not name.isprintable() or len(name.encode()) > 255:
            raise refuse(f"should be a list of {'names' if is_module else 'file names'}")
        if is_module:
            file = MODULES_FOLDER / f"{name}.yaml"
        else:
            file = document.file.parent / name.replace("\\", "/")
        if is_module and not (name.isidentifier() and is_file(file)):
            raise refuse(unknown_name("module", name, shipped_modules()))
        if not is_file(file):
            raise refuse(f"there is no file {name!r}")
        if file.resolve() in includers:
            raise refuse(f"{name!r} includes itself, through this line")
        if file.resolve() not in self._read:
            if len(self._read) >= MAX_FILES:
                raise refuse(f"a world has at most {MAX_FILES} files")
            self._read.add(file.resolve())
            self._merge(YamlDocument(file), includers)


def _mapping(document: YamlDocument, keys: KeyPath, entries: Any) -> dict[str, Any]:
    if not isinstance(entries, dict):
        raise WorldError(document.diagnostic(keys, f"{keys[-1]}: should map names to entries"))
    return {str(name): each for name, each in entries.items()}


def _is_module(document: YamlDocument) -> bool:
    return document.file.parent == MODULES_FOLDER
