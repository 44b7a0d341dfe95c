"""Crossover and mutation of a brain's rules and states, in the form that its file has.

Nothing here checks that a result makes sense. The checker does that.
"""

import re
from collections.abc import Iterator
from itertools import count
from random import Random
from typing import Any

from world.content.specs.evolution import EvolutionSpec

State = dict[str, Any]  # or a whole brain
Rule = dict[str, Any]

_NUMBER = re.compile(r"""("[^"]*"|'[^']*')|(?<![\w.])\d+(?:\.\d+)?(?![\w.])""")
FIRST_STATE = "usual"  # the name of the first state given to a brain that had none
MAX_CONDITION_CHARS = 100  # the longest condition that may be made by joining two


def list_states(state: State, name: str = "") -> Iterator[tuple[str, State]]:
    yield name, state
    for inner, each in state.get("states", {}).items():
        yield from list_states(each, inner)


def list_rules(brain: State) -> list[tuple[list[Rule], int]]:
    """Return each rule's location, as the list that holds it and its index there."""
    lists = [state.get("rules", []) for _, state in list_states(brain)]
    return [(rules, index) for rules in lists for index in range(len(rules))]


def cross_rules(own: State, other: State, random: Random) -> None:
    """In one state that both brains have, join `own`'s first rules to `other`'s last rules."""
    theirs = dict(list_states(other))
    name, state = random.choice([each for each in list_states(own) if each[0] in theirs])
    rules, others = state.get("rules", []), theirs[name].get("rules", [])
    head = rules[: random.randint(0, len(rules))]
    tail = others[random.randint(0, min(len(head), len(others))) :]
    state["rules"] = head + [each for each in tail if each not in head]


class RuleMutator:
    """Mutates rules using the original's conditions and actions, and those under `evolve`."""

    def __init__(self, original: State, spare: EvolutionSpec) -> None:
        rules = [each[index] for each, index in list_rules(original)]
        conditions = [each.get(key) for each in rules for key in ("when", "while")]
        self._conditions = list(dict.fromkeys(filter(None, [*conditions, *spare.conditions])))
        actions = [each.get("do") for each in rules]
        self._actions = list(dict.fromkeys(filter(None, [*actions, *spare.actions])))

    def mutate(self, brain: State, random: Random) -> None:
        changes = (
            [self._move, self._remove, self._tune, self._remove_state] if list_rules(brain) else []
        )
        if self._conditions and self._actions:
            changes += [self._add, self._add, self._add_state]
            changes += [self._replace_condition, self._replace_action] if list_rules(brain) else []
        if changes:
            random.choice(changes)(brain, random)

    def _add(self, brain: State, random: Random) -> None:
        rule = {"when": self._condition(random), "do": random.choice(self._actions)}
        _insert(random.choice(list(list_states(brain)))[1], rule, random)

    def _remove(self, brain: State, random: Random) -> None:
        rules, index = random.choice(list_rules(brain))
        del rules[index]

    def _move(self, brain: State, random: Random) -> None:
        rules, index = random.choice(list_rules(brain))
        _insert(random.choice(list(list_states(brain)))[1], rules.pop(index), random)

    def _replace_condition(self, brain: State, random: Random) -> None:
        rules, index = random.choice(list_rules(brain))
        key, new = "while" if "while" in rules[index] else "when", self._condition(random)
        old = rules[index].get(key) or new
        both = f"{_bracketed(old)} {random.choice(('and', 'or'))} {_bracketed(new)}"
        joins = new not in old and len(both) <= MAX_CONDITION_CHARS and random.random() < 0.5
        rules[index][key] = both if joins else new

    def _replace_action(self, brain: State, random: Random) -> None:
        rules, index = random.choice(list_rules(brain))
        if "do" in rules[index]:
            rules[index]["do"] = random.choice(self._actions)

    def _tune(self, brain: State, random: Random) -> None:
        """Scale one random number in the brain's rules."""
        found = [
            (rules[index], key, match)
            for rules, index in list_rules(brain)
            for key in ("when", "while", "do")
            for match in _NUMBER.finditer(rules[index].get(key) or "")
            if not match[1]
        ]
        if found:
            rule, key, match = random.choice(found)
            number = float(f"{(float(match[0]) or 1) * random.lognormvariate(0, 0.4):.2g}")
            rule[key] = f"{rule[key][: match.start()]}{number:g}{rule[key][match.end() :]}"

    def _add_state(self, brain: State, random: Random) -> None:
        """Add a state that the mob is in while a random condition is true."""
        if not brain.get("states"):
            brain["states"] = {FIRST_STATE: {"rules": brain.pop("rules", [])}}
        names = dict(list_states(brain))
        name = next(each for n in count(2) if (each := f"mode_{n}") not in names)
        origin, condition = random.choice(list(brain["states"])), self._condition(random)
        brain["states"][origin].setdefault("rules", []).insert(
            0, {"when": condition, "do": f"goto({name})"}
        )
        back = {"when": f"not ({condition})", "do": f"goto({origin})"}
        brain["states"][name] = {"rules": [back, {"do": random.choice(self._actions)}]}

    def _remove_state(self, brain: State, random: Random) -> None:
        parents = [each for _, each in list_states(brain) if len(each.get("states", {})) > 1]
        if parents:
            states = random.choice(parents)["states"]
            remove_state(brain, states, random.choice(list(states)[1:]))

    def _condition(self, random: Random) -> str:
        return str(random.choice(self._conditions))


def remove_state(brain: State, siblings: dict[str, State], name: str) -> None:
    """Remove a state, and the rules that go to it."""
    del siblings[name]
    for rules, index in reversed(list_rules(brain)):
        if f"goto({name})" in (rules[index].get("do") or ""):
            del rules[index]


def _insert(state: State, rule: Rule, random: Random) -> None:
    rules = state.setdefault("rules", [])
    rules.insert(random.randint(0, len(rules)), rule)


def _bracketed(condition: str) -> str:
    return f"({condition})" if re.search(r"\b(and|or|if)\b", condition) else condition
