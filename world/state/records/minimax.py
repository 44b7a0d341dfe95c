"""Records of minimax searches and their results."""

from enum import IntEnum, auto

from world.jit import Byte, Int32, Row
from world.state.fields import Text, Ticks

MAX_PLIES = 64  # in one line of play, counting each opponent's move and each chance node
MAX_MOVES = 256  # in one position
GAME_SEARCH_SLOTS = 4  # searches of scripted games that a zone can run at once


class MinimaxSearch(Row):
    """A game tree search that can pause after any position. See `ai.minimax.alpha_beta`."""

    owner: int  # a handle
    used_at: Ticks
    game: int  # the name of a scripted game; 0 for a fight
    position: Text
    key: int  # the random seed for its guesses
    guesses: int
    max_depth: int
    deeper: int
    max_positions: int
    positions: int
    depth: int  # the depth of the current pass; 0 once the search is over
    top: int  # the ply of the current frame
    guess: int
    total: float  # the current root move's value, summed over the guesses so far
    leader: int  # the best move of this pass
    has_horizon: bool  # this pass has scored a position that had moves left
    best: int  # these three are the result of the last complete pass
    value: float
    depth_done: int


class MinimaxTurn(IntEnum):
    MINE = 0
    THEIRS = auto()
    CHANCE = auto()
    OVER = auto()


class MinimaxFrame(Row):
    """One position on the line of play that is being searched."""

    turn: Byte
    side: Byte  # whose move led here, or to the chance nodes that led here
    count: Int32  # the number of moves
    tried: Int32
    first: Int32  # the move to try first: the last one that caused a cutoff at this ply
    depth: Int32  # the remaining depth
    alpha: float
    beta: float
    best: float


class RootMove(Row):
    """One move from the root position. A value that is not exact is an upper bound."""

    value: float
    is_exact: bool
    kept_value: float  # from the last complete pass
    kept_is_exact: bool


class MinimaxResult(Row):
    """The result of a mob's last search."""

    name: int  # the name of the search or the game
    tick: Ticks
    is_a_game: bool
    depth: Int32
    positions: Int32
    value: float
    move: Text  # a text in a scripted game; for a fight, see `ai.minimax.fight_moves`
    victim: int  # a handle
    after: Text  # the position that a scripted game's move leads to
