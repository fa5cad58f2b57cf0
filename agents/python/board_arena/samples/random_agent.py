"""Plays random moves, in any game."""

import random
from typing import Any

from board_arena import PASS, Action, BaseAgent, Board, argument_parser


class RandomAgent(BaseAgent):
    def deliberate(self, board: Board, valid_actions: list[Any]) -> Action:
        if self.state["game"] == "go":
            # Filling its own eyes would kill its groups, and make the game very long.
            valid_actions = [(x, y) for x, y in valid_actions if not self.is_eye(board, x, y)]
        return random.choice(valid_actions) if valid_actions else PASS

    def is_eye(self, board: Board, x: int, y: int) -> bool:
        inside = range(len(board))
        neighbours = [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]
        return all(board[j][i] == self.player_id for i, j in neighbours if i in inside and j in inside)


if __name__ == "__main__":
    RandomAgent().main(argument_parser(__doc__).parse_args())
