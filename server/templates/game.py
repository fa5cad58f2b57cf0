from board_arena import Game


class MyGame(Game):
    """Move one of your pieces one square forward, straight or diagonally. You can capture an enemy piece there.

    The first player who reaches the far row, or captures all the enemy pieces, wins.
    """  # The viewer shows this text as the rules.

    sides = ("Black", "White")
    board_style = "checkered"  # or "squares", "lines" or "hexagons"

    def __init__(self, size: int = 5) -> None:
        """The starting position. Each argument is an option, as in `--option size=6`."""
        if not 3 <= size <= 26:
            raise ValueError("size must be from 3 to 26")
        # board[y][x] is 0 for an empty cell, and otherwise the seat whose piece is there.
        self.board = [[0] * size for _ in range(size)]
        self.board[0] = [2] * size
        self.board[-1] = [1] * size
        self.current_turn = 1

    def valid_actions(self) -> list[str]:
        """The names of the actions of the player to move. A name lists the cells to click, as in a5-b4."""
        actions = []
        for y, row in enumerate(self.board):
            to_y = y - 1 if self.current_turn == 1 else y + 1
            for x, cell in enumerate(row):
                for to_x in range(max(x - 1, 0), min(x + 2, len(row))):
                    if cell == self.current_turn and self.board[to_y][to_x] != cell:
                        actions.append(f"{self.cell_name(x, y)}-{self.cell_name(to_x, to_y)}")
        return actions

    def apply(self, action: str) -> None:
        """Plays one of the valid actions."""
        (x, y), (to_x, to_y) = self.cells_of(action)
        self.board[y][x] = 0
        self.board[to_y][to_x] = self.current_turn
        self.current_turn = 3 - self.current_turn

    def payoffs(self) -> tuple[int, int] | None:
        """None while the game goes on, and then a number for each seat. The higher one wins."""
        if 1 in self.board[0] or self.count(2) == 0:
            return (1, 0)
        if 2 in self.board[-1] or self.count(1) == 0:
            return (0, 1)
        return None

    def evaluate(self, seat: int) -> float:
        """Optional: a guess at this seat's lead. The built-in agents use it."""
        return self.count(seat) - self.count(3 - seat)

    def count(self, seat: int) -> int:
        return sum(row.count(seat) for row in self.board)
