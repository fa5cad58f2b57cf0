from typing import Literal

from board_arena import Game


class Breakthrough(Game):
    """Be the first to bring a piece to the far row.

    A piece moves one square forward, straight or diagonally, to an empty square. It can capture an enemy piece, but
    only diagonally. You also win if you capture all the enemy pieces.
    """

    sides = ("White", "Black")
    board_style = "checkered"
    rows_from_bottom = True

    def __init__(self, size: Literal[6, 7, 8] = 8) -> None:
        self.board = [[owner] * size for owner in [2, 2, *[0] * (size - 4), 1, 1]]
        self.current_turn = 1

    def valid_actions(self) -> list[str]:
        me, actions = self.current_turn, []
        forward = -1 if me == 1 else 1
        for y, row in enumerate(self.board):
            for x in (x for x, cell in enumerate(row) if cell == me):
                for to_x in range(max(x - 1, 0), min(x + 2, len(row))):
                    target = self.board[y + forward][to_x]
                    if target == 0 or (target != me and to_x != x):
                        actions.append(f"{self.cell_name(x, y)}-{self.cell_name(to_x, y + forward)}")
        return actions

    def apply(self, action: str) -> None:
        (x, y), (to_x, to_y) = self.cells_of(action)
        self.board[y][x], self.board[to_y][to_x] = 0, self.current_turn
        self.current_turn = 3 - self.current_turn

    def payoffs(self) -> tuple[int, int] | None:
        if 1 in self.board[0] or not any(2 in row for row in self.board):
            return (1, 0)
        if 2 in self.board[-1] or not any(1 in row for row in self.board):
            return (0, 1)
        return None

    def evaluate(self, seat: int) -> float:
        """Each piece counts, and more so near the far row. A piece on its home row is a useful defender."""
        last = len(self.board) - 1
        worth = [1.3] + [1 + (steps / last) ** 2 for steps in range(1, last + 1)]
        lead = sum(row.count(1) * worth[last - y] - row.count(2) * worth[y] for y, row in enumerate(self.board))
        return lead if seat == 1 else -lead
