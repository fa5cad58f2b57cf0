"""Run these tests with: python -m unittest"""

import math
import unittest

from agent import MyAgent
from sampling import Search

from board_arena import Game


class Bet(Game):
    """A game so small that we know the best action: keep 2 points, or roll a die, which gives 3.5 on average."""

    seats, current_turn = 1, 1
    points: int | None = None

    def valid_actions(self) -> list[str]:
        return ["keep", "roll"]

    def apply(self, action: str) -> None:
        self.points = 2 if action == "keep" else self.random.randint(1, 6)

    def payoffs(self) -> list[int] | None:
        return None if self.points is None else [self.points]


class TestSearch(unittest.TestCase):
    def test_it_takes_a_risk_that_pays(self) -> None:
        search = Search(Bet, MyAgent().evaluate, seconds=math.inf)
        action, report = search.run(["keep", "roll"], samples=200, depth=1)
        self.assertEqual(action, "roll")
        self.assertEqual(report["values"]["keep"], 2)
