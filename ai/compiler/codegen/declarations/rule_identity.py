"""The keys under which a rule's `once` and cooldown were saved before things were renamed.

A rule without a name is known by its text. So a rename of anything that the rule mentions would
make it a new rule, and a gift that it gives once would be given again.
"""

import math
import re
from collections.abc import Iterator
from itertools import islice, product

from world.content.loader import World
from world.content.resolved.inheritance import StateTree
from world.content.specs.brains import RuleSpec
from world.core.values import string_id
from world.parsing.diagnostics import KeyPath

MAX_SPELLINGS = 256  # of one rule: every mix of the present and former names in it

_WORD = re.compile(r"\\[nt]|\w+")  # a spelling is a `repr`, in which a line break is two letters


def former_rule_keys(
    world: World, state: StateTree, rule: RuleSpec, keys: KeyPath, repeat: int
) -> tuple[str, ...]:
    """Return the keys. `repeat` counts this rule among those of the state that have its text."""
    if not (world.former_words and (rule.once or rule.cooldown)):
        return ()
    spelling = rule.without_texts.spelling
    words = [each for each in dict.fromkeys(_WORD.findall(spelling)) if each in world.former_words]
    choices = [[each, *world.former_words[each]] for each in words]
    if not rule.name and math.prod(map(len, choices)) > MAX_SPELLINGS:
        world.findings.warn(
            keys,
            f"the renames give this rule over {MAX_SPELLINGS} former texts, so it may forget that "
            "it has fired; give it a `name` in an earlier patch",
        )
    own = [f"named {each} 1" for each in (rule.name, *rule.was) if rule.name]
    own += [f"{string_id(each)} {repeat}" for each in _spellings(spelling, words, choices)]
    states = state.name, *(state.was.value if state.was else ())
    return tuple(f"{name} {key}" for name in states for key in own)


def _spellings(spelling: str, words: list[str], choices: list[list[str]]) -> Iterator[str]:
    for chosen in islice(product(*choices), MAX_SPELLINGS):
        yield replace_words(spelling, dict(zip(words, chosen, strict=True)))


def replace_words(text: str, replacements: dict[str, str]) -> str:
    return _WORD.sub(lambda word: replacements.get(word[0], word[0]), text)
