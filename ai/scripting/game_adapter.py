"""Answering a minimax search's questions about a script's game."""

import ctypes
import math
from collections.abc import Callable, Mapping
from itertools import count, islice
from typing import Any

from ai.minimax.game_interface import GameQuery
from ai.scripting.bridge import ScriptBridge
from ai.scripting.routines import Routine
from world.content.specs.reasoning import MAX_GUESSES, MAX_SEARCH_DEPTH
from world.core.outcomes import Outcome
from world.entities.random_rolls import roll_by_key
from world.jit import PythonFunction, kernel
from world.state.records.minimax import MAX_MOVES, MAX_PLIES, MinimaxTurn


class GameAdapter:
    """Calls a script's `@game` class on behalf of a search.

    It relies on nothing from an earlier tick: a search that continues replays its current line.
    """

    def __init__(self, bridge: ScriptBridge, games: Mapping[str, Routine]) -> None:
        self._bridge, self._games, self._zone = bridge, games, bridge.values.zone
        self._positions: list[Any] = [None] * MAX_PLIES
        self._moves: list[list[Any]] = [[] for _ in range(MAX_PLIES)]
        self._odds: list[list[float]] = [[] for _ in range(MAX_PLIES)]
        self._answers: list[Callable[[int, int], Any]] = [  # by `GameQuery`
            *(self._open, self._guess, self._turn, self._is_quiet, self._count),
            *(self._chance, self._play, self._score, self._name, self._after),
        ]
        self._callback = PythonFunction(self._answer)
        self._zone.scratch.context.game_callback = (
            ctypes.cast(self._callback, ctypes.c_void_p).value or 0
        )
        self._has_failed = False

    def _answer(self, question: int, about: int) -> float:
        if self._has_failed and question != GameQuery.OPEN:
            return MinimaxTurn.OVER if question == GameQuery.TURN else 0
        try:
            return float(self._ask(question, *divmod(about, MAX_MOVES)) or 0)
        except (Exception, SystemExit) as error:
            self._bridge.report(self._routine, self._row, error)
        except BaseException as error:
            self._bridge.defer_exception(error)
        self._has_failed, self._zone.scratch.context.failed = True, Outcome.SCRIPT_ERROR
        return self._answer(question, about) if question == GameQuery.TURN else 0

    def _ask(self, question: int, ply: int, number: int) -> Any:
        """Answer one `GameQuery`. Guarded code can be stopped anywhere, so it writes to no
        table."""
        if question == GameQuery.OPEN:
            search, values = self._zone.minimax_searches[number], self._bridge.values
            self._routine, self._has_failed = self._games[values.text(search.game)], False
            self._row, self._search = values.row(search.owner), search
            search.guesses, search.deeper = self._bridge.guard.run(self._routine, self._open)
            return None
        return self._bridge.guard.run(self._routine, self._answers[question], ply, number)

    def _open(self, *_: int) -> tuple[int, int]:
        self._game = game = self._routine.word.run()
        self._positions[0] = self._known = self._bridge.values.text(self._search.position)
        self._player = game.turn(self._known)
        guesses = getattr(game, "guesses", 8) if hasattr(game, "guess") else 0
        deeper = getattr(game, "deeper", 4) if hasattr(game, "is_quiet") else 0
        if guesses not in range(MAX_GUESSES + 1) or deeper not in range(MAX_SEARCH_DEPTH + 1):
            limits = f"`guesses` is from 0 to {MAX_GUESSES}, and `deeper` to {MAX_SEARCH_DEPTH}"
            raise ValueError(limits)
        if self._turn(0, 0) == MinimaxTurn.CHANCE:
            raise ValueError(
                f"a search must start on a player's turn, but {self._known!r} is a chance turn"
            )
        return guesses, deeper

    def _guess(self, _: int, number: int) -> None:
        key, rolls = int(self._search.key), count()
        self._positions[0] = self._game.guess(
            self._known, self._player, lambda: _roll(key, number, next(rolls))
        )

    def _turn(self, ply: int, _: int) -> MinimaxTurn:
        position = self._positions[ply]
        moves = self._game.moves(position)
        self._moves[ply] = list(islice(moves, MAX_MOVES + 1))  # the iterable may be endless
        if len(self._moves[ply]) > MAX_MOVES:
            raise ValueError(f"a position has at most {MAX_MOVES} moves")
        if not self._moves[ply]:
            return MinimaxTurn.OVER
        if (player := self._game.turn(position)) is not None:
            return MinimaxTurn.MINE if player == self._player else MinimaxTurn.THEIRS
        weights = (
            list(moves.values()) if isinstance(moves, Mapping) else [1] * len(self._moves[ply])
        )
        if not (min(weights) >= 0 and 0 < sum(weights) < math.inf):
            raise ValueError(f"the weights of chance should be 0 or more, and not all 0: {moves}")
        self._odds[ply] = [each / sum(weights) for each in weights]
        return MinimaxTurn.CHANCE

    def _is_quiet(self, ply: int, _: int) -> bool:
        return bool(self._game.is_quiet(self._positions[ply]))

    def _count(self, ply: int, _: int) -> int:
        return len(self._moves[ply])

    def _play(self, ply: int, number: int) -> None:
        self._positions[ply + 1] = self._game.play(self._positions[ply], self._moves[ply][number])

    def _score(self, ply: int, _: int) -> float:
        score = self._game.score(self._positions[ply], self._player)
        if score is None or not abs(score) < 1e300:
            raise ValueError(f"a score should be a finite number, not {score!r}")
        return float(score)

    def _chance(self, ply: int, number: int) -> float:
        return self._odds[ply][number]

    def _name(self, _: int, number: int) -> float:
        return self._bridge.values.intern_checked(str(self._moves[0][number]))

    def _after(self, _: int, number: int) -> float:
        position = self._game.play(self._known, self._moves[0][number])
        text = position if isinstance(position, str) else ""
        return self._bridge.values.intern_checked(text)


@kernel
def _roll(key: int, guess: int, number: int) -> float:
    return roll_by_key(key, guess, number)
