"""The records of searches, plans, lessons and lives.

A zone has each of their tables only if its content needs it. In all of them, zeros mean that
nothing has happened yet.
"""

from enum import IntEnum, auto

from world.jit import Byte, Int32, Row
from world.state.fields import Text, Ticks

MAX_PLIES = 64  # of one line of play, with each opponent's move and each roll of the dice
MAX_MOVES = 256  # in one position
GAME_SEARCH_SLOTS = 4  # scripts' games that a zone can be thinking about at once


class MinimaxSearch(Row):
    """A search of a game's tree, which can stop after any position. See `ai.minimax.alpha_beta`."""

    owner: int  # a handle
    used_at: Ticks
    game: int  # the name of a script's; 0 for a fight
    position: Text  # a text
    key: int  # for its guesses
    guesses: int
    max_depth: int
    deeper: int
    max_positions: int
    positions: int
    depth: int  # of the present pass; 0 once the search is over
    top: int  # the ply of the frame in hand
    guess: int
    total: float  # over the guesses so far, for the root's move in hand
    leader: int  # the best move of this pass
    has_horizon: bool  # this pass has scored a position that had moves left
    best: int  # these three are of the last whole pass
    value: float
    depth_done: int


class MinimaxTurn(IntEnum):
    MINE = 0
    THEIRS = auto()
    CHANCE = auto()
    OVER = auto()


class MinimaxFrame(Row):
    """One position on the line of play in hand."""

    turn: Byte
    side: Byte  # whose move led here, or to the rolls that did
    count: Int32  # of its moves
    tried: Int32
    first: Int32  # the move that is tried first: the last to cut off a search at this ply
    depth: Int32  # still to go
    alpha: float
    beta: float
    best: float


class RootMove(Row):
    """One of the root's moves. A value that is not exact is the most that it could be."""

    value: float
    is_exact: bool
    kept_value: float  # as of the last whole pass
    kept_is_exact: bool


class MinimaxResult(Row):
    """What a mob's last search came to."""

    name: int  # of the search or the game
    tick: Ticks
    is_a_game: bool
    depth: Int32
    positions: Int32
    value: float
    move: Text  # a text; or see `ai.minimax.fight_moves`
    victim: int  # a handle
    after: Text  # a text: the position that a game's move leads to
