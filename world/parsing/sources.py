"""Merging `world.yaml` with the files that it includes, and tracking where each entry came from."""

import hashlib
from functools import cached_property
from pathlib import Path
from typing import Any

from world.parsing.diagnostics import Diagnostic, KeyPath, WorldError
from world.parsing.files import is_file
from world.parsing.yaml_document import YamlDocument

MAX_FILES = 256
# The top-level keys to which several files may add entries.
SECTIONS = (
    *("abilities", "effects", "items", "mobs", "brains", "commands", "refusals", "dialogues"),
    *("projectiles", "squads", "influence", "zones", "scenes", "scenarios"),
)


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
        self._read: set[Path] = set()
        self._unread: list[Diagnostic] = []
        self._merge(self._main, ())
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
        return self._origin(keys).diagnostic(keys, message)

    def file_of(self, keys: KeyPath) -> Path:
        return self._origin(keys).file

    def place_of(self, keys: KeyPath) -> str:
        """Return where the keys are written, as `file:line`."""
        return str(self.diagnostic(keys, "")).removesuffix(": ")

    def _origin(self, keys: KeyPath) -> YamlDocument:
        names = tuple(str(key) for key in keys[:2])
        return self._origins.get(names) or self._origins.get(names[:1], self._main)

    def _merge(self, document: YamlDocument, includers: tuple[Path, ...]) -> None:
        self.faults += document.duplicates
        self._read.add(document.file.resolve())
        if not isinstance(document.data, dict | None):
            raise WorldError(document.diagnostic((), "should be a mapping of `key: value`"))
        entries = {str(key): value for key, value in (document.data or {}).items()}
        included = entries.pop("include", None) or []
        for key, value in entries.items():
            if key in SECTIONS:
                self._add_section(document, key, value or {})
            elif not (key == "format" and self.data.get(key) == value):
                self._claim(document, (key,), self.data, value)
        for index, name in enumerate(included if isinstance(included, list) else [included]):
            try:
                self._include(document, index, name, (*includers, document.file.resolve()))
            except WorldError as error:
                self._unread += error.faults

    def _add_section(self, document: YamlDocument, section: str, members: Any) -> None:
        if not isinstance(members, dict):
            raise WorldError(
                document.diagnostic((section,), f"{section}: should map names to entries")
            )
        for name, member in members.items():
            self._claim(document, (section, str(name)), self.data.setdefault(section, {}), member)

    def _claim(
        self, document: YamlDocument, keys: KeyPath, holder: dict[str, Any], value: Any
    ) -> None:
        if keys in self._origins:
            message = f"{keys[-1]!r} is already defined at {self.place_of(keys)}"
            self.faults.append(document.diagnostic(keys, message))
        else:
            self._origins[keys], holder[str(keys[-1])] = document, value

    def _include(
        self, document: YamlDocument, index: int, name: Any, includers: tuple[Path, ...]
    ) -> None:
        def refuse(problem: str) -> WorldError:
            return WorldError(document.diagnostic(("include", index), f"include: {problem}"))

        if not isinstance(name, str) or not name.isprintable() or len(name.encode()) > 255:
            raise refuse("should be a list of file names")
        file = document.file.parent / name.replace("\\", "/")
        if not is_file(file):
            raise refuse(f"there is no file {name!r}")
        if file.resolve() in includers:
            raise refuse(f"{name!r} includes itself, through this line")
        if file.resolve() not in self._read:
            if len(self._read) >= MAX_FILES:
                raise refuse(f"a world has at most {MAX_FILES} files")
            self._read.add(file.resolve())
            self._merge(YamlDocument(file), includers)
