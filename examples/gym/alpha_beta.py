"""Plays any game by alpha-beta search, with the same rules that the referee uses."""

from math import inf
from typing import Any

from board_arena import BaseAgent, Board
from board_arena_gym import PASS, Position

DEPTH = 4
WIN = 1000  # higher than any board score


def actions(position: Position) -> list[Any]:
    return position.valid_actions() + [PASS] * position.can_pass


def value(position: Position, player: int, depth: int, alpha: float = -inf, beta: float = inf) -> float:
    """The value of the position for `player`, who may or may not be the player to move."""
    if position.current_turn != player:  # a player may play two moves in a row, so check whose turn it is
        return -value(position, position.current_turn, depth, -beta, -alpha)
    if position.is_over:  # prefer a fast win, or a slow loss
        return 0 if position.winner is None else (WIN + depth) * (1 if position.winner == player else -1)
    if depth == 0:
        scores = position.score or [0, 0]
        return scores[player - 1] - scores[2 - player]
    for action in actions(position):
        alpha = max(alpha, value(position.play(action), player, depth - 1, alpha, beta))
        if alpha >= beta:
            break  # the opponent has a better move earlier, and will avoid this position
    return alpha


class AlphaBeta(BaseAgent):
    def deliberate(self, board: Board, valid_actions: list[Any]) -> Any:
        position = Position.from_state(self.state)
        return max(actions(position), key=lambda action: value(position.play(action), self.player_id, DEPTH - 1))


if __name__ == "__main__":
    AlphaBeta().main()
