"""What a patch would do to a database, in totals."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple

MAX_FINDINGS = 10_000  # different ones; any more are counted together
MAX_LINES = 50  # printed under one heading
MAX_EXAMPLES = 3


class Fate(Enum):
    RENAMED = "Renamed"
    MIGRATED = "Migrations to run"
    RESTORED = "Set aside now, and would come back or be migrated"
    SET_ASIDE = "Would be set aside"
    STILL_ASIDE = "Set aside now, and would stay so"
    LOST = "Would be lost"
    FAILED = "Would fail"


class Finding(NamedTuple):
    fate: Fate
    what: str
    amount: int = 0  # of an item or a summon


@dataclass
class Total:
    characters: int = 0
    amount: int = 0
    examples: list[str] = field(default_factory=list)  # characters' names


@dataclass
class PatchReport:
    characters: int = 0
    affected: int = 0  # characters that would lose something, or have it set aside
    zones: list[str] = field(default_factory=list)  # what would happen to the zones' own state
    records: dict[str, int] = field(default_factory=dict)  # how many each finding applies to
    totals: dict[tuple[Fate, str], Total] = field(default_factory=dict)

    @property
    def has_failures(self) -> bool:
        return any(fate is Fate.FAILED for fate, _ in self.totals)

    def add_character(self, name: str, findings: Iterable[Finding]) -> None:
        amounts: dict[tuple[Fate, str], int] = {}
        for fate, what, amount in findings:
            has_room = (fate, what) in self.totals or len(self.totals) < MAX_FINDINGS
            key = fate, what if has_room else "other things"
            amounts[key] = amounts.get(key, 0) + amount
        for key, amount in amounts.items():
            total = self.totals.setdefault(key, Total())
            total.characters, total.amount = total.characters + 1, total.amount + amount
            total.examples += [name] * (len(total.examples) < MAX_EXAMPLES)
        self.characters += 1
        self.affected += any(fate in (Fate.SET_ASIDE, Fate.LOST) for fate, _ in amounts)

    def of(self, fate: Fate) -> list[tuple[str, Total]]:
        """Return the totals with the most characters first. Migrations are in their own order."""
        found = [(what, each) for (its, what), each in self.totals.items() if its is fate]
        if fate is Fate.MIGRATED:
            return sorted(found, key=lambda each: each[0].partition(" ")[0].zfill(4))
        return sorted(found, key=lambda each: (-each[1].characters, each[0]))

    def as_data(self) -> dict[str, Any]:
        fates = {
            fate.name.lower(): [{"what": what, **vars(each)} for what, each in self.of(fate)]
            for fate in Fate
        }
        return {
            "characters": self.characters,
            "affected": self.affected,
            "zones": self.zones,
            "records": self.records,
        } | fates

    def lines(self) -> Iterator[str]:
        for fate in Fate:
            yield from _section(fate.value, [_line(fate, *each) for each in self.of(fate)])
        records = [f"{what}: {_plural(count, 'record')}" for what, count in self.records.items()]
        yield from _section("Records", records)
        yield from _section("Zones", self.zones)
        yield (
            f"{self.affected:,} of {_plural(self.characters, 'character')} would lose something, "
            "or have it set aside"
        )


def _section(heading: str, lines: list[str]) -> Iterator[str]:
    if lines:
        yield f"{heading}:"
        yield from (f"  {each}" for each in lines[:MAX_LINES])
    if len(lines) > MAX_LINES:
        yield f"  and {len(lines) - MAX_LINES:,} more, which --json lists"


def _line(fate: Fate, what: str, total: Total) -> str:
    line = f"{what}: {_plural(total.characters, 'character')}"
    line += f", {total.amount:,} in all" * bool(total.amount)
    is_bad = fate in (Fate.SET_ASIDE, Fate.LOST, Fate.FAILED)
    others = ", ..." * (total.characters > len(total.examples))
    return line + f" ({', '.join(total.examples)}{others})" * is_bad


def _plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
