"""The tables of the terms and actions that Python runs for a player."""

from ai.core.vocabulary import collect_words
from ai.data import words
from ai.data.requests import REQUEST_HANDLERS
from ai.quests import quest_words, shop_words
from ai.scripting.routines import Routine, RoutineType

_WORDS = collect_words(words, quest_words, shop_words)

PLAYER_TERMS = {
    name: Routine(each, RoutineType.DATA) for name, each in _WORDS.items() if each.result
}
PLAYER_ACTIONS = {name: each for name, each in _WORDS.items() if not each.result}
ALL_REQUEST_HANDLERS = REQUEST_HANDLERS | {name: each.run for name, each in PLAYER_ACTIONS.items()}
