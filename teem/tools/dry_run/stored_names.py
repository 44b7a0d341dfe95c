"""What only the stored worlds know: the names behind ids, and the defaults that variables had."""

import zlib
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from ai.compiler.world_compiler import WorldCompiler
from server.persistence.queries.zones import StoredZone
from server.sim.saves.content_archive import unpack_content
from world.content.resolved.renames import Key
from world.core.constants import PLAYER_KIND
from world.core.values import string_id


class StoredNames:
    def __init__(self, patched: WorldCompiler, zones: Iterable[StoredZone]) -> None:
        self._names: dict[int, str] = {}
        self._timers: dict[int, str] = {}
        self._defaults: dict[str, list[Any]] = {}
        copies = {
            files for each in zones for files in (each.content, each.snapshot_content) if files
        }
        for files in sorted(copies):
            with suppress(LookupError, TypeError, ValueError, zlib.error):  # the zones report it
                self._add(unpack_content(zlib.decompress(files)))
        world = patched.world
        formers = (old for each in world.former_words.values() for old in each)
        self._names |= {string_id(each): each for each in (*world.former_words, *formers)}

    def name(self, key: Key) -> str:
        """Return a name in quotes. A character may be older than any stored world."""
        name = key if isinstance(key, str) else self._names.get(key)
        return "of an earlier patch" if name is None else repr(name)

    def timer(self, key: int) -> str:
        return self._timers.get(key) or f"timer {self.name(key)}"

    def is_default(self, variable: str, value: Any) -> bool:
        return value in self._defaults.get(variable, ())

    def _add(self, compiler: WorldCompiler) -> None:
        spec, listing, sources = compiler.world.spec, compiler.listing, compiler.world.sources
        self._names |= listing.texts
        self._names |= {string_id(each): each for each in (*spec.effects, *spec.abilities)}
        for name in spec.commands:
            self._timers[string_id(f"command {name}")] = f"cooldown of the command {name!r}"
        for rule in (each for each in listing.rule_sources if each.rule.cooldown):
            where = sources.diagnostic(rule.keys, "")
            label = (
                repr(rule.rule.name)
                if rule.rule.name
                else f"that was at {where.file.name}:{where.line}"
            )
            for key in rule.memory_keys:
                self._timers[string_id(key)] = f"`once` or cooldown of the rule {label}"
        for name, variable in compiler.world.bodies[PLAYER_KIND].variables.items():
            self._defaults.setdefault(name, []).append(variable.saved_default)
