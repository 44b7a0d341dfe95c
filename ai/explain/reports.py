"""The data classes of an explanation, and their text form."""

from dataclasses import asdict, dataclass, field
from typing import Any

from world.parsing.diagnostics import KeyPath


@dataclass(frozen=True)
class RuleReport:
    place: str  # file:line
    state: str  # the state in which the rule is written
    text: str
    holds: bool
    verdict: str
    values: dict[str, str]  # the values of the words in its condition
    keys: KeyPath = field(default=(), repr=False, compare=False)  # its path in the YAML

    def __str__(self) -> str:
        values = f" ({format_values(self.values)})" if self.values else ""
        return f"{self.place}  {self.text}\n    {self.verdict}{values}"


@dataclass(frozen=True)
class Decision:
    """Something that a watched mob did, or failed to do."""

    time: float
    text: str
    place: str = ""
    values: dict[str, str] = field(default_factory=dict)
    passed_over: tuple[RuleReport, ...] = ()  # the rules tried before it in that think
    keys: KeyPath = field(default=(), repr=False, compare=False)  # its path in the YAML

    def __str__(self) -> str:
        because = f", as {format_values(self.values)}" if self.values else ""
        return f"{self.time:.2f} s  {self.text}{because}" + (
            f"  [{self.place}]" if self.place else ""
        )


@dataclass(frozen=True)
class Transition:
    time: float
    before: str | None
    after: str | None
    reason: str
    text: str = ""  # the rule or the `enter` whose goto caused it, if any
    place: str = ""  # where that text is, as file:line
    about: str | None = None  # the entity that the rule's event was about

    def __str__(self) -> str:
        move = f"{self.before} -> {self.after}" if self.before else self.after
        return f"{self.time:.2f} s  {move}: {self.reason}"


@dataclass(frozen=True)
class Explanation:
    """A report on one mob. `rules` shows how each rule would be evaluated at this moment."""

    name: str
    id: int
    time: float
    summary: str
    states: list[str] = field(default_factory=list)  # outermost first
    rules: list[RuleReport] = field(default_factory=list)
    tasks: list[str] = field(default_factory=list)
    target: str | None = None
    threat: dict[str, float] = field(default_factory=dict)
    events: list[str] = field(default_factory=list)  # queued events
    events_lost: int = 0  # dropped from a full queue, in this life
    variables: dict[str, str] = field(default_factory=dict)
    timers: dict[str, float] = field(default_factory=dict)  # these three give seconds left
    cooldowns: dict[str, float] = field(default_factory=dict)
    effects: dict[str, float] = field(default_factory=dict)
    facts: list[str] = field(default_factory=list)
    transitions: list[Transition] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)  # only while it is watched
    instincts: dict[str, str] = field(default_factory=dict)  # facing, senses, squad and steering
    thoughts: dict[str, str] = field(default_factory=dict)  # moods, search, plan, lessons and life

    @property
    def state(self) -> str | None:
        return self.states[-1] if self.states else None

    def as_dict(self) -> dict[str, Any]:
        data = asdict(self, dict_factory=lambda pairs: {k: v for k, v in pairs if k != "keys"})
        return {**data, "state": self.state}

    def __str__(self) -> str:
        threat = [
            f"{name} {amount:g}" + " (target)" * (name == self.target)
            for name, amount in self.threat.items()
        ]
        short = {
            "state": " > ".join(self.states),
            "tasks": "; ".join(self.tasks) or "none" * bool(self.states),
            "threat": ", ".join(threat),
            **self.instincts,
            **self.thoughts,
            "events": ", ".join(self.events),
            "events lost to a full queue": str(self.events_lost or ""),
            "variables": format_values(self.variables),
            "facts": ", ".join(self.facts),
            "timers": _format_times(self.timers),
            "cooldowns": _format_times(self.cooldowns),
            "effects": _format_times(self.effects),
        }
        lines = [f"{self.name} at {self.time:.2f} s: {self.summary}"]
        lines += [f"  {title}: {text}" for title, text in short.items() if text]
        for title in ("rules", "transitions", "decisions"):
            if entries := getattr(self, title):
                lines += [
                    f"  {title}:",
                    *(f"    {line}" for e in entries for line in str(e).split("\n")),
                ]
        return "\n".join(lines)


def format_values(values: dict[str, str]) -> str:
    return ", ".join(f"{word} = {value}" for word, value in values.items())


def _format_times(times: dict[str, float]) -> str:
    return ", ".join(f"{name} {seconds:g} s" for name, seconds in times.items())
