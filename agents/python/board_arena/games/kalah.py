from math import cos, sin, sqrt
from typing import Literal

from board_arena import Game
from board_arena.shapes import Shape, circle, rect, text

# The holes are numbered in the order of sowing: seat 1's six pits and its store, and then the same for seat 2.
FIRST_PIT = {1: 0, 2: 7}
STORE = {1: 6, 2: 13}


class Kalah(Game):
    """Collect more seeds than your opponent.

    Take all the seeds from one of your six pits, and sow them anticlockwise, one into each hole. Your own store, on
    your right, gets a seed too, but your opponent's store does not.

    If the last seed lands in your store, you move again. If it lands in an empty pit of yours, and the pit opposite has
    seeds, you capture that seed and those seeds. The game ends when one side's pits are empty. The other side then
    collects the seeds in its own pits.
    """

    sides = ("South", "North")

    def __init__(self, seeds: Literal[3, 4, 5, 6] = 4) -> None:
        self.holes = ([int(seeds)] * 6 + [0]) * 2
        self.current_turn = 1

    def valid_actions(self) -> list[str]:
        """A player's pits are called 1 to 6, in the order of sowing."""
        return [str(number) for number, seeds in enumerate(self.pits(self.current_turn), 1) if seeds]

    def apply(self, action: str) -> None:
        me, holes = self.current_turn, self.holes
        hole = FIRST_PIT[me] + int(action) - 1
        seeds, holes[hole] = holes[hole], 0
        for _ in range(seeds):
            hole = (hole + (2 if hole + 1 == STORE[3 - me] else 1)) % 14
            holes[hole] += 1
        if FIRST_PIT[me] <= hole < STORE[me] and holes[hole] == 1 and holes[12 - hole]:
            holes[STORE[me]] += 1 + holes[12 - hole]
            holes[hole] = holes[12 - hole] = 0
        if not any(self.pits(1)) or not any(self.pits(2)):
            self.holes = [*[0] * 6, sum(holes[:7]), *[0] * 6, sum(holes[7:])]
        if hole != STORE[me]:
            self.current_turn = 3 - me

    def payoffs(self) -> list[int] | None:
        return None if any(self.pits(1)) else self.score

    def pits(self, seat: int) -> list[int]:
        return self.holes[FIRST_PIT[seat] : STORE[seat]]

    @property
    def score(self) -> list[int]:
        return [self.holes[STORE[1]], self.holes[STORE[2]]]

    def evaluate(self, seat: int) -> float:
        return self.holes[STORE[seat]] - self.holes[STORE[3 - seat]]

    def view(self, seat: int | None) -> dict[str, object]:
        return {"pits": [self.pits(1), self.pits(2)], "score": self.score}

    def picture(self, seat: int | None) -> list[Shape]:
        shapes = [rect(0, 0, 84, 40, radius=7, fill="#d9b382")]
        for side, store_x, y, label_y in (1, 77, 26, 35.5), (2, 7, 14, 4.5):
            shapes.append(rect(store_x - 4.5, 9.5, 9, 21, radius=4.5, fill="#8a5f36", stroke=side, stroke_width=0.6))
            shapes += self.heap(store_x, 20, self.holes[STORE[side]], label_y)
            for number, seeds in enumerate(self.pits(side), 1):
                x = 7 + 10 * (number if side == 1 else 7 - number)
                action = str(number) if side == self.current_turn else None
                shapes.append(circle(x, y, 4.5, fill="#8a5f36", stroke=side, stroke_width=0.6, action=action))
                shapes += self.heap(x, y, seeds, label_y)
        return shapes

    def heap(self, x: float, y: float, seeds: int, label_y: float) -> list[Shape]:
        """Draws seeds in a spiral, as in a sunflower, and writes their number at the edge of the board."""
        places = [(0.8 * sqrt(seed + 0.6), 2.4 * seed) for seed in range(min(seeds, 16))]
        heap = [circle(round(x + r * cos(a), 1), round(y + r * sin(a), 1), 0.7, fill="#f6ecd4") for r, a in places]
        return [*heap, text(x, label_y, seeds, 4, fill="#3d2812")]
