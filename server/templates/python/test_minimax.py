"""Run these tests with: python -m unittest"""

import math
import unittest

from agent import MyAgent
from minimax import Search

from board_arena import Game, notation


class Nim(Game):
    """A game so small that we know the best action. Take 1, 2 or 3 sticks; whoever takes the last one wins."""

    def __init__(self, sticks: int) -> None:
        self.sticks, self.current_turn = sticks, 1

    def valid_actions(self) -> list[str]:
        return ["1", "2", "3"][: self.sticks]

    def apply(self, action: str) -> None:
        self.sticks -= int(action)
        self.current_turn = 3 - self.current_turn

    def payoffs(self) -> tuple[int, int] | None:
        return None if self.sticks else (1, 0) if self.current_turn == 2 else (0, 1)


class TestMyAgent(unittest.TestCase):
    def test_its_search_finds_a_forced_win(self) -> None:
        action, _ = Search(Nim(sticks=10), lambda position, me: 0, seconds=math.inf).run(max_depth=5)
        self.assertEqual(action, "2")

    def test_it_plays_the_action_with_the_best_value(self) -> None:
        # Copy this test for each position that your agent once got wrong, and assert the right action.
        agent = MyAgent(depth=1, seconds=60)
        answer = agent.ask("<MOVES>")
        best = notation(agent.state, answer.action)
        self.assertEqual(answer.report["values"][best], max(answer.report["values"].values()))
