"""Plays any game by alpha-beta search on the referee's own rules."""

from math import inf
from typing import Any

from board_arena import BaseAgent, Board
from board_arena_gym import PASS, Position

DEPTH = 4
WIN = 1000  # above any score


def actions(position: Position) -> list[Any]:
    return position.valid_actions() + [PASS] * position.can_pass


def value(position: Position, player: int, depth: int, alpha: float = -inf, beta: float = inf) -> float:
    """What the position is worth to `player`, who need not be the one to move."""
    if position.current_turn != player:  # not simply every other move, since a player may be passed for
        return -value(position, position.current_turn, depth, -beta, -alpha)
    if position.is_over:  # a quick win and a slow loss are the better ones
        return 0 if position.winner is None else (WIN + depth) * (1 if position.winner == player else -1)
    if depth == 0:
        points = position.score or [0, 0]
        return points[player - 1] - points[2 - player]
    for action in actions(position):
        alpha = max(alpha, value(position.play(action), player, depth - 1, alpha, beta))
        if alpha >= beta:
            break  # the opponent has better than to come here
    return alpha


class AlphaBeta(BaseAgent):
    def deliberate(self, board: Board, valid_actions: list[Any]) -> Any:
        position = Position.from_state(self.state)
        return max(actions(position), key=lambda action: value(position.play(action), self.player_id, DEPTH - 1))


if __name__ == "__main__":
    AlphaBeta().main()
