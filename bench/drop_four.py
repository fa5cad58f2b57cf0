from board_arena import Game

WIDTH, HEIGHT = 7, 6


class DropFour(Game):
    """Connect Four as a teacher would write it, with no tricks for speed. python_games.py measures with it."""

    def __init__(self) -> None:
        self.board = [[0] * WIDTH for _ in range(HEIGHT)]
        self.current_turn = 1
        self.has_won = 0

    def valid_actions(self) -> list[str]:
        return [str(x + 1) for x in range(WIDTH) if self.board[0][x] == 0]

    def apply(self, action: str) -> None:
        x = int(action) - 1
        y = max(y for y in range(HEIGHT) if self.board[y][x] == 0)
        self.board[y][x] = self.current_turn
        for dx, dy in (1, 0), (0, 1), (1, 1), (1, -1):
            if self.run(x, y, dx, dy) + self.run(x, y, -dx, -dy) >= 3:
                self.has_won = self.current_turn
        self.current_turn = 3 - self.current_turn

    def run(self, x: int, y: int, dx: int, dy: int) -> int:
        """Counts the mover's discs in a line from the cell beside (x, y)."""
        count = 0
        while 0 <= (x := x + dx) < WIDTH and 0 <= (y := y + dy) < HEIGHT and self.board[y][x] == self.current_turn:
            count += 1
        return count

    def payoffs(self) -> tuple[int, int] | None:
        if self.has_won:
            return (1, 0) if self.has_won == 1 else (0, 1)
        return None if 0 in self.board[0] else (0, 0)
