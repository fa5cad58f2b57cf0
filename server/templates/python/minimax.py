"""Minimax with alpha-beta pruning. It works on a `Position` of board_arena_gym, and on a `board_arena.Game`."""

import math
import time
from collections.abc import Callable
from typing import Any

from board_arena import PASS, Message

WIN = 1_000_000  # higher than any evaluation
MOST_REPORTED = 20


def thinking_time(state: Message, wanted: float) -> float:
    """Returns the seconds to use for this move: at most half of the time limit, and 1/25 of the game clock."""
    limit, clock = (state.get(key, math.inf) / 1000 for key in ("time_left_ms", "clock_ms"))
    return float(min(wanted, limit / 2, clock / 25))


def actions_of(position: Any) -> list[Any]:
    return list(position.valid_actions()) + ([PASS] if position.can_pass else [])


class Search:
    """Finds an action for the player to move. `evaluate(position, player)` guesses how good a position is for them."""

    def __init__(self, position: Any, evaluate: Callable[[Any, int], float], seconds: float) -> None:
        self.root, self.me, self.evaluate = position, position.current_turn, evaluate
        self.deadline = time.monotonic() + seconds
        self.nodes = 0

    def run(self, max_depth: int) -> tuple[Any, dict[str, Any]]:
        """Looks 1, 2, 3, ... moves ahead, until `max_depth` or the deadline. Returns the best action, and a report."""
        actions, report = actions_of(self.root), {}
        for depth in range(1, max_depth + 1):
            try:
                values = {action: self.value(self.root.play(action), depth - 1) for action in actions}
            except TimeoutError:
                break  # use the result of the previous depth
            actions.sort(key=values.__getitem__, reverse=True)
            shown = {action: values[action] for action in actions[:MOST_REPORTED]}
            report = {"eval": values[actions[0]], "depth": depth, "nodes": self.nodes, "values": shown}
        return actions[0], report

    def value(self, position: Any, depth: int, alpha: float = -math.inf, beta: float = math.inf) -> float:
        """Returns the value for us, if both players choose well for `depth` more moves.

        Elsewhere in the tree, we can already get `alpha`, and the opponent can already keep us down to `beta`.
        """
        self.nodes += 1
        if time.monotonic() > self.deadline:
            raise TimeoutError
        if position.is_over:
            result = 0 if position.winner is None else 1 if position.winner == self.me else -1
            return result * (WIN + depth)  # prefer a fast win, or a slow loss
        if depth == 0:
            return self.evaluate(position, self.me)
        is_our_turn = position.current_turn == self.me  # in some games, a player can play two moves in a row
        for action in actions_of(position):
            value = self.value(position.play(action), depth - 1, alpha, beta)
            if is_our_turn:
                alpha = max(alpha, value)
            else:
                beta = min(beta, value)
            if alpha >= beta:
                break  # one of the players has a better move earlier, and will avoid this position
        return alpha if is_our_turn else beta
