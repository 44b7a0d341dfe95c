"""Turning the problems that kernels record into diagnostics with a file and a line."""

import ast
from collections.abc import Sequence
from functools import lru_cache

from ai.compiler.listing import Listing
from ai.core.problems import MESSAGES, Problem, ProblemSite
from ai.core.scratch import ProblemEntry, Scratch
from world.content.resolved.kinds import KindEntry, kind_label
from world.core.constants import NONE
from world.core.outcomes import Outcome
from world.jit.rows import int_field
from world.parsing.diagnostics import Diagnostic, KeyPath
from world.parsing.sources import WorldSources


class RuntimeErrorReader:
    def __init__(
        self, scratch: Scratch, listing: Listing, roster: Sequence[KindEntry], sources: WorldSources
    ) -> None:
        self._scratch, self._listing, self._roster = scratch, listing, roster
        self._folder, self._diagnostic = sources.folder, lru_cache(1024)(sources.diagnostic)
        self._count = int_field(scratch.problem_count, "count")

    def take(self, snippet: Listing | None = None) -> list[Diagnostic]:
        """Return and clear the errors recorded since the last call.

        `snippet` is the listing of the expression in the program's spare instructions, if any.
        """
        count, self._count[0] = self._count[0], 0
        return [self._read(self._scratch.problems[n], snippet) for n in range(count)]

    def _read(self, entry: ProblemEntry, snippet: Listing | None) -> Diagnostic:
        if entry.index < 0:
            keys, node, what = self._roster[entry.kind].keys, None, "an action"
        else:
            keys, node = self._source_of(ProblemSite(entry.site), int(entry.index), snippet)
            what = "this rule" if node is None else f"`{ast.unparse(node)}`"
        reason = next((each.reason for each in Outcome if each == entry.value), "")
        message = MESSAGES[Problem(entry.problem)].format(
            what=what, value=entry.value, reason=reason
        )
        context = f"for {kind_label(self._roster[entry.kind])}"
        words = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)} if node else ()
        if "it" in words and entry.kind_of_it != NONE:
            context += f", where `it` is {kind_label(self._roster[entry.kind_of_it])}"
        message = f"{message} ({context})"
        return self._diagnostic(keys, message) if keys else Diagnostic(self._folder, None, message)

    def _source_of(
        self, site: ProblemSite, index: int, snippet: Listing | None
    ) -> tuple[KeyPath, ast.AST | None]:
        listing = self._listing
        if site is ProblemSite.RULE:
            return listing.rule_sources[index].keys, None
        if site is ProblemSite.STEP:
            return listing.step_sources[index].keys, listing.step_sources[index].statement
        check = (snippet if snippet and index >= snippet.first_address else listing).checks[index]
        return check.keys, check.node
