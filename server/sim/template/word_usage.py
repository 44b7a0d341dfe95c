"""The words of the brain language that a world does not use, which a start need not compile."""

from collections.abc import Callable
from typing import Any

from ai.actions.dispatch import ACTION_NUMBERS, ACTIONS
from ai.compiler.world_compiler import WorldCompiler
from ai.expressions.terms.dispatch import TERM_NUMBERS, TERMS
from server.sim.commands.bindings import BINDINGS_BY_ACTION

# The engine runs these of its own accord, as it does the words that begin with an underscore.
_ENGINE_WORDS = "goto", "go_home", "obey", "ready", "spawn"


def unused_word_kernels(compiler: WorldCompiler) -> list[Callable[..., Any]]:
    """Return the kernels of the words that no brain, script or player's command has.

    A mistake here costs only a wait, as a kernel that is called after all is compiled then.
    """
    listing, scripts = compiler.listing, compiler.symbols.scripts
    actions = {int(step["action"]) for step in listing.steps}
    actions |= set(BINDINGS_BY_ACTION)
    unused = [word for name, word in ACTIONS.items() if ACTION_NUMBERS[name] not in actions]
    terms = listing.used_terms()
    unused += [word for name, word in TERMS.items() if TERM_NUMBERS[name] not in terms]
    words = [*ACTIONS.values(), *TERMS.values()]
    kept = {*_ENGINE_WORDS, *(each.default for word in words for each in word.parameters)}
    return [
        word.run
        for word in unused
        if not (word.name in kept or word.name.startswith("_") or scripts.may_reference(word.name))
    ]
