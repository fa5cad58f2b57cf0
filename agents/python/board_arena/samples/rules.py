"""The rules that the minimax sample needs to look ahead. In a real game, only the referee decides what is legal."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from board_arena import Board

Point = tuple[int, int]

DIRECTIONS = [(1, 0), (0, 1), (1, 1), (1, -1), (-1, 0), (0, -1), (-1, -1), (-1, 1)]


@dataclass
class Position(ABC):
    board: Board
    player: int
    last_move: Point | None

    @abstractmethod
    def actions(self) -> list[Any]:
        """Returns the legal actions of the player to move. The list is empty when the game is over."""

    @abstractmethod
    def after(self, action: Any) -> "Position":
        """Returns the position after an action."""

    @abstractmethod
    def result(self) -> int:
        """For a finished game, returns 1 if the player to move has won, -1 if they have lost, and 0 for a draw."""

    @abstractmethod
    def evaluate(self) -> int:
        """Estimates how good the position is for the player to move."""

    def sign(self, cell: int) -> int:
        return (cell == self.player) - (cell == 3 - self.player)

    def placing(self, *points: Point) -> "Position":
        """Returns the position after the player to move puts pieces on `points`. The first one is the move itself."""
        board = [row[:] for row in self.board]
        for x, y in points:
            board[y][x] = self.player
        return type(self)(board, 3 - self.player, points[0] if points else None)


class GamePosition(Position):
    """A position of a game in a Python file, whose class has the rules already."""

    def __init__(self, game: Any) -> None:
        super().__init__([], 2 if game.current_turn == 2 else 1, last_move=None)
        self.game = game

    def actions(self) -> list[Any]:
        return list(self.game.valid_actions()) if self.game.payoffs() is None else []

    def after(self, action: Any) -> Position:
        game = self.game.copy()  # this is faster than `play`, which checks the action too
        game.apply(action)
        return GamePosition(game)

    def result(self) -> int:
        own, other = self.game.payoffs()[:: 1 if self.player == 1 else -1]
        return int(own > other) - int(own < other)

    def evaluate(self) -> int:
        """A game's own values can have any size. The formula keeps their order, and stays far below a win."""
        lead = self.game.evaluate(self.player) if hasattr(self.game, "evaluate") else 0
        return max(-450, min(450, round(50 * math.asinh(lead))))


def cells(board: Board) -> Iterator[tuple[int, int, int]]:
    return ((x, y, cell) for y, row in enumerate(board) for x, cell in enumerate(row))


def at(board: Board, x: int, y: int) -> int | None:
    return board[y][x] if 0 <= y < len(board) and 0 <= x < len(board[0]) else None


def streak(board: Board, x: int, y: int, dx: int, dy: int, player: int) -> int:
    """Counts a player's pieces in a row, starting next to (x, y) and going in one direction."""
    count = 0
    while at(board, x := x + dx, y := y + dy) == player:
        count += 1
    return count


def longest_line(board: Board, x: int, y: int, player: int) -> int:
    """Returns the length of the player's longest line through (x, y), as if they had a piece there."""
    return 1 + max(
        streak(board, x, y, dx, dy, player) + streak(board, x, y, -dx, -dy, player) for dx, dy in DIRECTIONS[:4]
    )


class Othello(Position):
    def flips(self, x: int, y: int) -> Iterator[Point]:
        for dx, dy in DIRECTIONS:
            count = streak(self.board, x, y, dx, dy, 3 - self.player)
            if count and at(self.board, x + dx * (count + 1), y + dy * (count + 1)) == self.player:
                yield from ((x + dx * step, y + dy * step) for step in range(1, count + 1))

    def placements(self) -> list[Point]:
        return [(x, y) for x, y, cell in cells(self.board) if not cell and any(self.flips(x, y))]

    def actions(self) -> list[Any]:
        # None means a forced pass.
        opponent = Othello(self.board, 3 - self.player, None)
        return self.placements() or ([None] if opponent.placements() else [])

    def after(self, action: Point | None) -> Position:
        return self.placing(action, *self.flips(*action)) if action else self.placing()

    def result(self) -> int:
        lead = sum(self.sign(cell) for _, _, cell in cells(self.board))
        return (lead > 0) - (lead < 0)

    def evaluate(self) -> int:
        """Corners and edges are good. The squares next to them are bad, because they let the opponent get there."""
        worth = [5, -2, 1, 1, 1, 1, -2, 5]
        return sum(
            self.sign(cell) * abs(worth[x] * worth[y]) * (1 if min(worth[x], worth[y]) > 0 else -1)
            for x, y, cell in cells(self.board)
        )


class TicTacToe(Position):
    LINE = 3

    def actions(self) -> list[Any]:
        return [] if self.result() else [(x, y) for x, y, cell in cells(self.board) if not cell]

    def after(self, action: Any) -> Position:
        return self.placing(action)

    def result(self) -> int:
        lost = self.last_move and longest_line(self.board, *self.last_move, 3 - self.player) >= self.LINE
        return -1 if lost else 0

    def evaluate(self) -> int:
        """Pieces near the centre column are better, because they can be part of more lines."""
        width = len(self.board[0])
        return sum(self.sign(cell) * min(x, width - 1 - x) for x, _, cell in cells(self.board))


class ConnectFour(TicTacToe):
    LINE = 4

    def actions(self) -> list[Any]:
        return [] if self.result() else [x for x, cell in enumerate(self.board[0]) if not cell]

    def after(self, action: int) -> Position:
        return self.placing((action, max(y for y, row in enumerate(self.board) if not row[action])))


POSITIONS: dict[str, type[Othello | TicTacToe]] = {
    "othello": Othello,
    "connect-four": ConnectFour,
    "tic-tac-toe": TicTacToe,
}
