"""The copy of the world's files that saves refer to. It is written when a zone first needs it."""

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
        """Return the content copy, without its files if all these zones have stored it already.

        The first call for a compiler packs the files, which is slow.
        """
        if compiler is not self._compiler:
            self._compiler, self._content = compiler, ContentCopy.of(pack_content(compiler))
            self._zones = set()
        return self._content._replace(files=None) if zones <= self._zones else self._content

    def mark_stored(self, zones: Set[str]) -> None:
        self._zones |= zones

    def forget(self) -> None:
        """Forget which zones have stored the copy, since another process may have saved them."""
        self._zones = set()
