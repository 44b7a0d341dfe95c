"""Parsing a YAML 1.2 file, and finding the line on which each value is written."""

import re
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, nodes
from ruamel.yaml.composer import MaxDepthExceededError
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.reader import ReaderError

from world.parsing.diagnostics import Diagnostic, KeyPath, WorldError
from world.parsing.files import read_file

MAX_DEPTH = 32
MAX_SCALAR_CHARS = 2000
MAX_VALUES = 1_000_000  # with every alias expanded

_KEYS_OF_LOOKS = "colour", "color", "trim", "look", "ground", "obstacles"
_BARE_COLOUR = re.compile(r"[ \t]*:[ \t]+(#(?:[0-9a-fA-F]{3}){1,2})(?=[ \t]*(?:[#,}\r\n\0]|$))")
_QUOTE_IT = 'YAML takes {0} for a comment; put it in quotes, as "{0}"'


class YamlDocument:
    def __init__(self, file: Path) -> None:
        self.file = file
        self.duplicates: list[Diagnostic] = []  # keys given twice; the data has one of the values
        # key lookups for mapping nodes, built on demand
        self._members: dict[int, dict[str, Any]] = {}
        data = read_file(file)
        yaml = YAML(typ="safe", pure=True)  # the C parser scans by the rules of YAML 1.1
        yaml.max_depth, yaml.allow_duplicate_keys = MAX_DEPTH, True
        try:
            self._tree = yaml.compose(data)
            self._measure(self._tree, {})
            self.data: Any = self._tree and yaml.constructor.construct_document(self._tree)
        except MarkedYAMLError as error:
            raise WorldError(self._syntax_diagnostic(error, data)) from None
        except WorldError:
            raise
        except ReaderError as error:
            problem = str(error).splitlines()[0]
            line = 1 + data.count(b"\n", 0, error.position) if error.encoding != "unicode" else None
            raise WorldError(Diagnostic(file, line, f"is not YAML in UTF-8: {problem}")) from None
        except Exception as error:  # ruamel.yaml raises many types, as for the date 2026-13-45
            raise WorldError(Diagnostic(file, None, f"is not YAML 1.2: {error!r}")) from None

    def diagnostic(self, keys: KeyPath, message: str) -> Diagnostic:
        """Return a diagnostic at the line of the deepest of `keys` that the file has."""
        node, line = self._tree, 0
        for key in keys:
            if isinstance(node, nodes.MappingNode):
                if id(node) not in self._members:
                    pairs = reversed(node.value)
                    self._members[id(node)] = {str(pair[0].value): pair for pair in pairs}
                if pair := self._members[id(node)].get(str(key)):
                    node, line = pair[1], pair[0].start_mark.line
            elif isinstance(node, nodes.SequenceNode) and key in range(len(node.value)):
                node = node.value[key]
                line = node.start_mark.line
            elif isinstance(key, int) and getattr(node, "style", None) == "|":  # a line of a block
                return Diagnostic(self.file, node.start_mark.line + 2 + key, message)
        return Diagnostic(self.file, line + 1, message)

    def _measure(self, node: Any, known: dict[int, tuple[int, int]]) -> tuple[int, int]:
        """Return a node's count of values and its depth, and check the node on the way.

        This refuses an alias bomb before anything is built from it.
        """
        if not isinstance(node, nodes.CollectionNode):
            if node and len(node.value) > MAX_SCALAR_CHARS:
                message = f"a value has at most {MAX_SCALAR_CHARS:,} characters"
                raise WorldError(Diagnostic(self.file, node.start_mark.line + 1, message))
            mark = node and node.start_mark
            if mark and mark.buffer[mark.pointer] == "!" != mark.buffer[mark.pointer + 1]:
                message = "YAML takes a leading ! for a tag; write `not`, or quote the text"
                raise WorldError(Diagnostic(self.file, mark.line + 1, message))
            return 1, 0
        if id(node) not in known:
            known[id(node)] = MAX_VALUES, 0  # an alias inside its own anchor would expand for ever
            pairs = isinstance(node, nodes.MappingNode)
            if pairs:
                self._record_duplicates(node)
                self._refuse_bare_colours(node)
            children = [each for pair in node.value for each in pair] if pairs else node.value
            sizes = [self._measure(child, known) for child in children]
            values, depth = 1 + sum(s[0] for s in sizes), 1 + max((s[1] for s in sizes), default=0)
            if values > MAX_VALUES or depth > MAX_DEPTH:
                limits = f"{MAX_VALUES:,} values or {MAX_DEPTH} levels, with aliases written out"
                raise WorldError(
                    Diagnostic(self.file, node.start_mark.line + 1, f"more than {limits}")
                )
            known[id(node)] = values, depth
        return known[id(node)]

    def _record_duplicates(self, mapping: Any) -> None:
        lines: dict[str, int] = {}
        for key, _ in mapping.value:
            if isinstance(key, nodes.ScalarNode):
                if key.value in lines:
                    message = f"duplicate key {key.value!r}; it is also on line {lines[key.value]}"
                    self.duplicates.append(Diagnostic(self.file, key.start_mark.line + 1, message))
                lines.setdefault(key.value, key.start_mark.line + 1)

    def _refuse_bare_colours(self, mapping: Any) -> None:
        """Refuse an unquoted `#rrggbb`. YAML reads it as a comment, so the key would be ignored."""
        for key, _ in mapping.value:
            mark = key.end_mark
            if key.value in _KEYS_OF_LOOKS and (
                bare := _BARE_COLOUR.match(mark.buffer, mark.pointer)
            ):
                message = f"{key.value}: {_QUOTE_IT.format(bare[1])}"
                raise WorldError(Diagnostic(self.file, mark.line + 1, message))

    def _syntax_diagnostic(self, error: MarkedYAMLError, data: bytes) -> Diagnostic:
        mark = error.problem_mark or error.context_mark
        problem = ", ".join(part for part in (error.context, error.problem) if part)
        if cut := re.search(rb"\b(?:colou?r|trim|look): +(#[0-9a-fA-F]{3,6}) *[,}]", data):
            line = 1 + data.count(b"\n", 0, cut.start())
            return Diagnostic(self.file, line, _QUOTE_IT.format(cut[1].decode()))
        if isinstance(error, MaxDepthExceededError):
            problem = f"nested more than {MAX_DEPTH} levels deep"
        elif (at := data.find("\N{NO-BREAK SPACE}".encode())) >= 0:
            line = 1 + data.count(b"\n", 0, at)
            problem += f" (line {line} has a no-break space, which YAML does not take for a space)"
        elif problem.endswith("cannot start any token"):
            problem += " (indent with spaces, not tabs; quote text that starts with @, % or `)"
        elif "mapping values are not allowed" in problem:
            problem += " (check the indentation, and quote a value that contains ': ')"
        elif mark and re.search(rb":\s*\{[\w.()]+\}", b"".join(data.splitlines()[mark.line :][:1])):
            problem += " (quote a text that starts with a brace)"
        elif error.context_mark and mark and error.context_mark.line != mark.line:
            problem = (
                problem.split(" with value")[0]
                + f" (it began on line {error.context_mark.line + 1})"
            )
        return Diagnostic(
            self.file, mark.line + 1 if mark else None, problem.split(" with value")[0]
        )
