"""Run these tests with: python -m unittest"""

import unittest

from agent import MyAgent


class TestMyAgent(unittest.TestCase):
    def test_it_tries_each_action_and_then_prefers_the_best(self) -> None:
        agent = MyAgent(explore=0)
        agent.results.update(left=[0, 1], right=[1, 1])
        self.assertEqual(agent.choose(["left", "right", "up"]), "up")
        self.assertEqual(agent.choose(["left", "right"]), "right")
