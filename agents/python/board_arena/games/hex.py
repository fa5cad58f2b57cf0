from collections import deque
from typing import Literal

from board_arena import Game

NEIGHBOURS = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, -1), (-1, 1)]


class Hex(Game):
    """Connect your two edges of the board with a chain of your stones.

    The players take turns to put a stone on an empty cell. Red connects the top and the bottom, and Blue connects the
    left and the right. There are no draws.

    The swap rule keeps the first move fair. As its first move, Blue can swap: Red's stone is then replaced by a blue
    one, mirrored in the long diagonal.
    """

    sides = ("Red", "Blue")
    board_style = "hexagons"
    edge_colours = {"top": 1, "bottom": 1, "left": 2, "right": 2}

    def __init__(self, size: Literal[5, 7, 9, 11, 13] = 11, swap: bool = True) -> None:
        self.board = [[0] * size for _ in range(size)]
        self.empty = [self.cell_name(x, y) for y in range(size) for x in range(size)]
        self.current_turn = 1
        self.may_swap = swap
        self.connected = 0

    def valid_actions(self) -> list[str]:
        return [*self.empty, "swap"] if self.may_swap and self.current_turn == 2 else self.empty[:]

    def apply(self, action: str) -> None:
        me = self.current_turn
        if action == "swap":
            x, y = next((row.index(1), y) for y, row in enumerate(self.board) if 1 in row)
            self.board[y][x] = 0
            self.empty.append(self.cell_name(x, y))
            action = self.cell_name(y, x)
        [(x, y)] = self.cells_of(action)
        self.board[y][x] = me
        self.empty.remove(action)
        lines = {cell[2 - me] for cell in self.chain(x, y)}  # its rows for Red, and its columns for Blue
        self.connected = me if len(lines) == len(self.board) else 0
        self.may_swap = self.may_swap and me == 1
        self.current_turn = 3 - me

    def payoffs(self) -> tuple[int, int] | None:
        return [None, (1, 0), (0, 1)][self.connected]

    def evaluate(self, seat: int) -> float:
        """Counts the stones that each side still needs, and prefers the centre where that is equal."""
        centre = (len(self.board) - 1) / 2
        own = [(x, y) for y, row in enumerate(self.board) for x, cell in enumerate(row) if cell == seat]
        spread = sum(abs(x - centre) + abs(y - centre) for x, y in own)
        return self.stones_needed(3 - seat) - self.stones_needed(seat) - spread / 100

    def chain(self, x: int, y: int) -> set[tuple[int, int]]:
        """Returns the stones that are connected with the one at (x, y)."""
        found, queue = {(x, y)}, [(x, y)]
        for cell in queue:
            for i, j in self.neighbours(*cell):
                if self.board[j][i] == self.board[y][x] and (i, j) not in found:
                    found.add((i, j))
                    queue.append((i, j))
        return found

    def stones_needed(self, seat: int) -> int:
        """Finds the cheapest path between a seat's edges. An empty cell costs 1, and an own stone costs nothing."""
        size = len(self.board)
        rows = self.board if seat == 1 else list(zip(*self.board, strict=True))
        queue = deque(sorted((int(cell == 0), x, 0) for x, cell in enumerate(rows[0]) if cell != 3 - seat))
        seen = {(x, 0) for x in range(size)}
        while queue:
            cost, x, y = queue.popleft()
            if y == size - 1:
                return cost
            for i, j in self.neighbours(x, y):
                if (i, j) not in seen:
                    seen.add((i, j))
                    if rows[j][i] == seat:
                        queue.appendleft((cost, i, j))
                    elif rows[j][i] == 0:
                        queue.append((cost + 1, i, j))
        return size * size

    def neighbours(self, x: int, y: int) -> list[tuple[int, int]]:
        size = len(self.board)
        return [(x + dx, y + dy) for dx, dy in NEIGHBOURS if 0 <= x + dx < size and 0 <= y + dy < size]
