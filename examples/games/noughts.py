from board_arena import Game

LINES = ["a1 b1 c1", "a2 b2 c2", "a3 b3 c3", "a1 a2 a3", "b1 b2 b3", "c1 c2 c3", "a1 b2 c3", "a3 b2 c1"]


class Noughts(Game):
    """Take turns to mark an empty square. Three of your marks in a line win."""

    def __init__(self) -> None:
        self.board = [[0, 0, 0] for _ in range(3)]
        self.current_turn = 1

    def valid_actions(self) -> list[str]:
        return [self.cell_name(x, y) for y in range(3) for x in range(3) if self.board[y][x] == 0]

    def apply(self, action: str) -> None:
        [(x, y)] = self.cells_of(action)
        self.board[y][x] = self.current_turn
        self.current_turn = 3 - self.current_turn

    def payoffs(self) -> tuple[int, int] | None:
        for line in LINES:
            owners = {self.board[y][x] for x, y in self.cells_of(line)}
            if owners in ({1}, {2}):
                return (1, 0) if owners == {1} else (0, 1)
        return None if self.valid_actions() else (0, 0)
