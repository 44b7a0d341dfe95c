"""The copy of the world's files that saves refer to. It is sent only when a zone first needs it."""

from collections.abc import Set

from ai.compiler.world_compiler import WorldCompiler
from server.persistence.queries.save_batch import ContentCopy
from server.sim.saves.content_archive import pack_content


class ContentCopies:
    def __init__(self) -> None:
        self._compiler: WorldCompiler | None = None
        self._content = ContentCopy("")
        self._zones = set[str]()  # whose stored checkpoints refer to it

    def content_for(self, compiler: WorldCompiler, zones: Set[str]) -> ContentCopy:
        """It is slow the first time."""
        if compiler is not self._compiler:
            self._compiler, self._content = compiler, ContentCopy.of(pack_content(compiler))
            self._zones = set()
        return self._content._replace(files=None) if zones <= self._zones else self._content

    def mark_stored(self, zones: Set[str]) -> None:
        self._zones |= zones

    def forget(self) -> None:
        """Another process may have saved those zones since."""
        self._zones = set()
