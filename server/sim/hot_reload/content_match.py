"""Maps the kinds, spawn slots, states, rules and steps of one template to those of another."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.compiler.codegen.declarations.brains import MAX_STATE_DEPTH
from ai.compiler.codegen.declarations.rule_identity import replace_words
from server.sim.template.zone_template import ZoneTemplate
from world.content.resolved.namespaces import CLASSES
from world.core.constants import NONE
from world.core.values import string_id
from world.parsing.diagnostics import KeyPath

Numbers = NDArray[np.int64]


def match_indexes(old: Iterable[Hashable], new: Iterable[Hashable], first: int = 0) -> Numbers:
    """Return, for each old key, the index of the equal new key counted from `first`, or NONE."""
    indexes = {key: first + index for index, key in enumerate(new)}
    return np.array([indexes.get(key, NONE) for key in old], np.int64)


class Renumbering(NamedTuple):
    first: int
    numbers: Numbers

    def of(self, old: NDArray[np.integer], gone: int = NONE) -> Numbers:
        """Return the new indexes, with `gone` for any that has no match or is outside this brain.
        Negative numbers are not indexes, and stay as they are."""
        offsets = old - self.first
        is_known = (offsets >= 0) & (offsets < len(self.numbers))
        found = np.append(self.numbers, NONE)[np.where(is_known, offsets, len(self.numbers))]
        return np.where(old < 0, old, np.where(found == NONE, gone, found))


class BrainMatch(NamedTuple):
    states: Renumbering  # matched by name
    rules: Renumbering  # matched by their state and their text
    steps: Renumbering
    positions: Numbers  # each old rule's position in its state
    new_positions: Numbers
    entry_depths: Numbers  # by old step, plus one spare: the depth of the state that it enters


class ContentMatch:
    def __init__(self, old: ZoneTemplate, new: ZoneTemplate) -> None:
        self.old, self.new = old, new
        self.renames = renames = new.renames_from(old)
        self.kinds = match_indexes(
            (renames.current_path(each.keys) for each in old.roster),
            (each.keys for each in new.roster),
        )
        for kind, entry in enumerate(old.roster):
            if entry.keys[0] in ("player", "classes"):  # classes may have come or gone
                self.kinds[kind] = new.class_kind(renames.current(CLASSES, entry.class_name))
        keys = old.spawn_slot_keys_after(renames.current_path) if renames else old.spawn_slot_keys
        self.spawn_slots = match_indexes(keys.tolist(), new.spawn_slot_keys.tolist())
        self.same_map = _routing_inputs(old) == _routing_inputs(new)
        self.words = {
            old: new for path in renames.table for old, new in renames.names(path).items()
        }
        self.brain = cache(self._match_brains)

    def names(self, path: KeyPath, old: Iterable[str], new: Iterable[str]) -> Numbers:
        """Return, for each old name in a namespace, the index of its new name, or NONE."""
        return match_indexes((self.renames.current(path, each) for each in old), new)

    def _match_brains(self, old_brain: int, new_brain: int, owner: KeyPath) -> BrainMatch:
        words = (
            self.words
            | self.renames.names((*owner, "vars"))
            | self.renames.names((*owner, "states"))
        )
        renamed = _brain_parts(self.old, old_brain, _new_identities(self.old, old_brain, words))[1]
        (old_first, old_keys), (new_first, new_keys) = (
            _brain_parts(self.old, old_brain),
            _brain_parts(self.new, new_brain),
        )
        states, rules, steps = (
            Renumbering(
                old_first[n], _match_parts(old_keys[n], renamed[n], new_keys[n], new_first[n])
            )
            for n in range(3)
        )
        positions = self.old.program.rules["position"][rules.first :][: len(rules.numbers)]
        new_positions = np.append(self.new.program.rules["position"], NONE)[
            _same_rules(self.old, old_brain, self.new, new_brain)
        ]
        depths, program = np.full(len(steps.numbers) + 1, MAX_STATE_DEPTH), self.old.program
        for state in program.states[states.first :][: len(states.numbers)]:
            if state.entry != NONE:
                entry = program.sequences[state.entry]
                depths[entry.first_step - steps.first :][: entry.step_count] = state.depth
        return BrainMatch(states, rules, steps, positions, new_positions, depths)


def _same_rules(old: ZoneTemplate, old_brain: int, new: ZoneTemplate, new_brain: int) -> Numbers:
    """Return, for each old rule, the new rule that inherits its `once`, even if it was edited."""
    before = old.listing.brain_sources[old_brain].rules if old_brain != NONE else ()
    after = new.listing.brain_sources[new_brain].rules if new_brain != NONE else ()
    indexes = {key: each for each in after for key in new.listing.rule_sources[each].former_keys}
    indexes |= {key: each for each in after for key in new.listing.rule_sources[each].memory_keys}
    sources = (old.listing.rule_sources[each] for each in before)
    keys = ((*each.memory_keys[::-1], *each.former_keys) for each in sources)
    return np.array([next((indexes[k] for k in e if k in indexes), NONE) for e in keys], np.int64)


def _routing_inputs(template: ZoneTemplate) -> object:
    """Return everything that a route in progress depends on, apart from the body's own stats."""
    catalog, routing = template.catalog, template.zone_def.routing_in(template.spec)
    ways = np.asarray(catalog.way_nodes).tolist(), np.asarray(catalog.next_ways).tolist()
    doors = [(name, each.is_open) for name, each in template.map.features.doors.items()]
    paces = [(each.speed, each.hazard) for each in template.map.features.terrain.values()]
    portals = [(each.at, each.radius) for each, _ in template.zone_def.portals]
    return template.map.digest, routing, ways, doors, paces, portals, template.spec.tick_rate


def _brain_parts(
    template: ZoneTemplate, brain: int, rename: Callable[[str], str] = str
) -> tuple[Sequence[int], Sequence[Sequence[Hashable]]]:
    """Return the first indexes of a brain's states, rules and steps, and the keys to match them
    by."""
    if brain == NONE:
        return (0, 0, 0), ((), (), ())
    listing = template.listing
    source, root = listing.brain_sources[brain], int(listing.brains[brain]["root"])
    states = [(each is source.brain.root, rename(each.name)) for each in source.brain.root.walk()]
    rules = [rename(listing.rule_sources[index].identity) for index in source.rules]
    steps = [
        (rename(listing.step_sources[index].identity), listing.steps[index]["action"])
        for index in source.steps
    ]
    return (root, source.rules.start, source.steps.start), (states, rules, steps)


def _match_parts(
    old: Sequence[Hashable], renamed: Sequence[Hashable], new: Sequence[Hashable], first: int
) -> Numbers:
    """Match each part by its key, or else by the key that it has with the new names in it."""
    found = match_indexes(old, new, first)
    return np.where(found == NONE, match_indexes(renamed, new, first), found)


def _new_identities(
    template: ZoneTemplate, brain: int, words: dict[str, str]
) -> Callable[[str], str]:
    """Return a function that puts the new names into the identity of a state, a rule or a step.
    Such an identity has either text, or the hash of a rule's text."""
    listing = template.listing
    rules = listing.brain_sources[brain].rules if brain != NONE and words else ()
    texts = (listing.rule_sources[each].rule.spelling for each in rules)
    hashes = {str(string_id(e)): str(string_id(replace_words(e, words))) for e in texts}
    words = words | hashes
    return (
        (lambda identity: words.get(identity) or replace_words(identity, words)) if words else str
    )
