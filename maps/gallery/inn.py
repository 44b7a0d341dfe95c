"""Noughts and crosses, for the innkeeper of inn.yaml. A board is nine of `x`, `o` and `.`."""

from teem import Mob, condition, game

LINES = (0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)


def winner(board: str) -> str:
    return next((board[a] for a, b, c in LINES if board[a] == board[b] == board[c] != "."), "")


@game
class Noughts:
    def turn(self, board: str) -> str:
        return "x" if board.count("x") == board.count("o") else "o"

    def moves(self, board: str) -> list[str]:
        return [] if winner(board) else [str(n + 1) for n in range(9) if board[n] == "."]

    def play(self, board: str, move: str) -> str:
        return board[: int(move) - 1] + self.turn(board) + board[int(move) :]

    def score(self, board: str, player: str) -> float:
        return {"": 0, player: 1}.get(winner(board), -1)


@condition
def is_legal(mob: Mob, board: str, move: str) -> bool:
    return move.strip() in Noughts().moves(board)


@condition
def marked(mob: Mob, board: str, move: str) -> str:
    return Noughts().play(board, move)


@condition
def pictured(mob: Mob, board: str) -> str:
    ending = {"x": "You win!", "o": "I win."}.get(winner(board), "" if "." in board else "A draw.")
    return f"{board[:3]} / {board[3:6]} / {board[6:]} {ending}".strip()
