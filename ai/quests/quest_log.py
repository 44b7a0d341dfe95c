"""`QuestLog`: one player's quests. Its state is in that player's engine variables."""

from collections.abc import Iterable, Iterator
from typing import Any

from ai.actions.items.exchange import VOID
from ai.brains.sequences import report_failure
from ai.core.subjects import SELF
from ai.data.bag_exchange import exchange
from ai.data.runtime import DataRuntime
from ai.players.world_commands import run_paid_rule
from ai.quests.dealings import has_escorted, is_inside, kinds_of
from world.content.resolved.engine_variables import (
    QUEST_COUNT,
    QUEST_PROGRESS,
    QUESTS_DONE,
    WATCHED_QUEST_COUNT,
)
from world.content.specs.quests import QuestStepSpec
from world.core.collections import CollectionValue
from world.core.constants import NONE
from world.core.outcomes import ActionFailed, Outcome
from world.core.values import string_id
from world.gameplay.inventory import count_items
from world.jit import raw
from world.parsing.diagnostics import KeyPath

MAX_CHAIN = 8  # quests whose actions take or finish further quests at once


class QuestLog:
    """It reads the variables afresh each time, since a quest's own actions may change them."""

    def __init__(self, runtime: DataRuntime, row: int) -> None:
        self._runtime, self._row, self._quests = runtime, row, runtime.spec.quests

    @property
    def taken(self) -> list[str]:
        """A quest that the world no longer has stays saved, but does not count."""
        return [each for each in self._read(QUEST_PROGRESS) if each in self._quests]

    def is_taken(self, name: str) -> bool:
        return name in self._read(QUEST_PROGRESS)

    def is_done(self, name: str) -> bool:
        return name in self._read(QUESTS_DONE)

    def open_among(self, names: Iterable[str]) -> Iterator[str]:
        """Yield those of the quests that can be taken, apart from their `requires`."""
        taken, done = self._read(QUEST_PROGRESS), self._read(QUESTS_DONE)
        for name in names:
            quest = self._quests[name]
            is_due = name not in done or self._repeats(quest.repeats, done[name])
            if is_due and name not in taken and all(each in done for each in quest.after):
                yield name

    def can_take(self, name: str) -> bool:
        is_open = name in self.open_among([name])
        return is_open and self._runtime.holds(self._row, ("quests", name, "requires"))

    def is_ready(self, name: str) -> bool:
        """Return whether every step is done, and the player still holds what it collected."""
        collected = self._quests[name].collected.items()
        is_whole = self.is_taken(name) and not any(self.open_steps(name))
        return is_whole and all(self._held(item) >= count for item, count in collected)

    def open_steps(self, name: str) -> Iterator[tuple[int, QuestStepSpec]]:
        quest, progress = self._quests[name], self._read(QUEST_PROGRESS)
        for index, step in enumerate(quest.steps if name in progress else ()):
            if progress.get(self._key(name, index), 0) < step.count:
                yield index, step
                if quest.in_order:
                    return

    def describe(self, name: str) -> dict[str, Any]:
        """Return a quest as a client gets it."""
        quest, progress = self._quests[name], self._read(QUEST_PROGRESS)
        opened, steps = dict(self.open_steps(name)), []
        for index, step in enumerate(quest.steps):
            done = (
                self._held(step.collect)
                if step.collect
                else progress.get(self._key(name, index), 0)
            )
            shown = {"text": step.description, "done": min(done, step.count), "needed": step.count}
            steps.append(shown | {"is_open": index in opened, step.kind: step.target or True})
        return {
            "name": name,
            "title": quest.title or name,
            "text": quest.text,
            "rewards": quest.rewards,
            "turn_in": quest.receiver,
            "steps": steps,
            "is_ready": self.is_ready(name),
        }

    def take(self, name: str) -> None:
        if not self.can_take(name):
            raise ActionFailed(Outcome.QUEST_NOT_OPEN)
        if len(self.taken) >= self._runtime.spec.max_quests:
            raise ActionFailed(Outcome.TOO_MANY_QUESTS)
        if self._runtime.depth >= MAX_CHAIN:
            raise ActionFailed(Outcome.TOO_MUCH_WORK)
        self._write(QUEST_PROGRESS, self._read(QUEST_PROGRESS) | {name: 0})
        if (outcome := self._run(("quests", name, "on_take"), can_refuse=True)) != Outcome.DONE:
            self._forget(name)
            raise ActionFailed(outcome)
        self._announce(name, "taken")
        self.advance()

    def abandon(self, name: str, why: str = "abandoned") -> None:
        if not self.is_taken(name):
            raise ActionFailed(Outcome.NOT_ON_QUEST)
        self._forget(name)
        self._announce(name, why)

    def finish(self, name: str, is_reward: bool = False) -> None:
        """With `is_reward`, what does not fit in the bag falls to the ground."""
        if not self.is_ready(name):
            raise ActionFailed(
                Outcome.QUEST_UNFINISHED if self.is_taken(name) else Outcome.NOT_ON_QUEST
            )
        quest = self._quests[name]
        parts = [(string_id(item), count, SELF, VOID) for item, count in quest.collected.items()]
        gains = [(string_id(item), count, VOID, SELF) for item, count in quest.rewards.items()]
        exchange(self._runtime, self._row, [*parts, *gains], is_reward)
        self.mark_done(name)
        self._announce(name, "finished")
        self._run(("quests", name, "on_finish"))

    def mark_done(self, name: str) -> None:
        self._forget(name)
        self._write(
            QUESTS_DONE, self._read(QUESTS_DONE) | {name: int(self._runtime.zone.clock.day)}
        )

    def set_progress(self, name: str, index: int, count: int) -> None:
        """Put the quest in the log, with that much of one step done. A step that is at 0 has yet to
        open, so that its `on_start` runs."""
        quest = self._quests[name]
        if not (0 <= index < len(quest.steps) and count >= 0):
            raise ActionFailed(Outcome.BAD_COUNT)
        earlier = quest.steps[: index * quest.in_order]
        progress = {self._key(name, n): each.count for n, each in enumerate(earlier)}
        progress = self._read(QUEST_PROGRESS) | {name: 0} | progress
        if count or self._key(name, index) in progress:
            progress[self._key(name, index)] = min(count, quest.steps[index].count)
        self._write(QUEST_PROGRESS, progress)
        self._recount()

    def count(self, kind: str, mob: str) -> None:
        """Count a kill or a talk towards each step that is open for it."""
        progress = self._read(QUEST_PROGRESS)
        keys = [
            self._key(name, index)
            for name in self.taken
            for index, step in self.open_steps(name)
            if step.kind == kind and mob in kinds_of(self._runtime, step.target)
        ]
        if keys:
            self._write(
                QUEST_PROGRESS, progress | {each: progress.get(each, 0) + 1 for each in keys}
            )
            self.advance()

    def advance(self) -> None:
        """Open, complete and fail the steps that are due. Finish the quests that need nobody."""
        for name in self.taken:
            while self._advance_one(name):
                pass
            if not self._quests[name].receiver and self.is_ready(name):
                self.finish(name, is_reward=True)
        self._recount()

    def _repeats(self, when: str, day: int) -> bool:
        """Return whether a quest that was finished on that day can be taken again."""
        if when in ("never", "always"):
            return when == "always"
        clock, calendar = self._runtime.zone.clock, self._runtime.spec.calendar
        return bool(day < clock.day if when == "daily" else calendar.week_of(day)[0] < clock.week)

    def _advance_one(self, name: str) -> bool:
        """Make one change to a quest, if one is due, and return whether it was."""
        progress = self._read(QUEST_PROGRESS)
        for index, step in self.open_steps(name):
            key, keys = self._key(name, index), ("quests", name, "steps", index)
            if key not in progress:
                self._write(QUEST_PROGRESS, progress | {key: 0})
                self._run((*keys, "on_start"))
            elif self._is_met(step, keys):
                self._write(QUEST_PROGRESS, progress | {key: step.count})
            elif step.fails_when and self._runtime.holds(self._row, (*keys, "fails_when")):
                self.abandon(name, "failed")
            else:
                continue
            return True
        return False

    def _is_met(self, step: QuestStepSpec, keys: KeyPath) -> bool:
        if step.collect:
            return self._held(step.collect) >= step.count
        if step.reach:
            return is_inside(self._runtime.zone, self._row, string_id(step.reach))
        if step.escort and step.to:
            return has_escorted(self._runtime, self._row, step.escort, step.to)
        return bool(step.until) and self._runtime.holds(self._row, (*keys, "until"))

    def _run(self, keys: KeyPath, can_refuse: bool = False) -> int:
        """Run a quest's own actions, in the middle of the sequence that led to them. A failure is
        reported, but with `can_refuse` that of the first action is returned instead."""
        if (rule := self._runtime.content.code.get(keys)) is None:
            return Outcome.DONE
        zone, scratch = self._runtime.zone, self._runtime.zone.scratch
        outer = [(part, part.copy()) for part in map(raw, (scratch.context, scratch.instant_task))]
        self._runtime.depth += 1
        try:
            outcome = run_paid_rule(zone, self._row, rule, rule, NONE, int(scratch.context.payer))
            if can_refuse and not scratch.context.acted:
                return outcome
            if outcome != Outcome.DONE:
                action = int(zone.program.steps[scratch.context.step].action)
                report_failure(zone, self._row, rule, action, outcome)
        finally:
            self._runtime.depth -= 1
            for part, before in outer:
                part[...] = before
        return Outcome.DONE

    def _forget(self, name: str) -> None:
        progress = self._read(QUEST_PROGRESS).items()
        self._write(QUEST_PROGRESS, {k: v for k, v in progress if k.partition("\t")[0] != name})
        self._recount()

    def _recount(self) -> None:
        names = [each for each in self._read(QUEST_PROGRESS) if "\t" not in each]
        watched = sum(any(e.is_watched for _, e in self.open_steps(name)) for name in self.taken)
        self._runtime.set(self._row, QUEST_COUNT, len(names))
        self._runtime.set(self._row, WATCHED_QUEST_COUNT, watched)

    def _announce(self, name: str, change: str) -> None:
        title = self._quests[name].title or name
        self._runtime.send(self._row, "quest_changed", quest=name, title=title, change=change)

    def _key(self, name: str, step: int) -> str:
        return f"{name}\t{self._quests[name].step_names[step]}"

    def _held(self, item: str) -> int:
        return count_items(self._runtime.zone, self._row, string_id(item))

    def _read(self, variable: str) -> dict[str, Any]:
        is_kept = self._quests and self._runtime.is_player(self._row)
        return self._runtime.get(self._row, variable).members if is_kept else {}

    def _write(self, variable: str, pairs: dict[str, Any]) -> None:
        of_type = self._runtime.declaration(self._row, variable).data_type
        self._runtime.set(self._row, variable, CollectionValue.of(of_type, pairs.items()))
