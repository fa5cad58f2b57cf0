from board_arena import Game

SIZE = 10
DIRECTIONS = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)]
QUEENS = {1: "W", 2: "B"}
START = {"W": "a4 d1 g1 j4", "B": "a7 d10 g10 j7"}

# There are thousands of actions in a position, so the names of the cells are made only once.
NAMES = [[f"{'abcdefghij'[x]}{SIZE - y}" for x in range(SIZE)] for y in range(SIZE)]


class Amazons(Game):
    """Be the last player who can move.

    Move one of your four amazons like a queen in chess: any distance in a straight or diagonal line. From there, it
    shoots an arrow, which flies in the same way. The square where the arrow lands is blocked for the rest of the game.
    Amazons and arrows cannot cross or land on a square that is taken, and nothing is ever captured.
    """

    sides = ("White", "Black")
    board_style = "checkered"
    rows_from_bottom = True
    pieces = {"W": {"seat": 1, "text": "♛"}, "B": {"seat": 2, "text": "♛"}, "#": {"fill": "#8c4a3a"}}

    def __init__(self) -> None:
        self.board: list[list[int | str]] = [[0] * SIZE for _ in range(SIZE)]
        for queen, cells in START.items():
            for x, y in self.cells_of(cells):
                self.board[y][x] = queen
        self.current_turn = 1

    def valid_actions(self) -> list[str]:
        actions = []
        for x, y in self.queens(self.current_turn):
            self.board[y][x] = 0  # an arrow can cross the square that the amazon has left
            for to_x, to_y in self.reach(x, y):
                move = f"{NAMES[y][x]}-{NAMES[to_y][to_x]}/"
                actions += [move + NAMES[j][i] for i, j in self.reach(to_x, to_y)]
            self.board[y][x] = QUEENS[self.current_turn]
        return actions

    def apply(self, action: str) -> None:
        (x, y), (to_x, to_y), (arrow_x, arrow_y) = self.cells_of(action)
        self.board[y][x] = 0
        self.board[to_y][to_x] = QUEENS[self.current_turn]
        self.board[arrow_y][arrow_x] = "#"
        self.current_turn = 3 - self.current_turn

    def payoffs(self) -> tuple[int, int] | None:
        if any(self.reach(x, y) for x, y in self.queens(self.current_turn)):
            return None
        return (0, 1) if self.current_turn == 1 else (1, 0)

    def evaluate(self, seat: int) -> float:
        """Compares the numbers of squares that the two sides can reach in one move."""
        own, other = ({cell for queen in self.queens(side) for cell in self.reach(*queen)} for side in (seat, 3 - seat))
        return len(own) - len(other)

    def queens(self, seat: int) -> list[tuple[int, int]]:
        queen = QUEENS[seat]
        return [(x, y) for y, row in enumerate(self.board) if queen in row for x in range(SIZE) if row[x] == queen]

    def reach(self, x: int, y: int) -> list[tuple[int, int]]:
        """Returns the empty squares that a queen's move from (x, y) can end on."""
        cells = []
        for dx, dy in DIRECTIONS:
            i, j = x + dx, y + dy
            while 0 <= i < SIZE and 0 <= j < SIZE and self.board[j][i] == 0:
                cells.append((i, j))
                i, j = i + dx, j + dy
        return cells
