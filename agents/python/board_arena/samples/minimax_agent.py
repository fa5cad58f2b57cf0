"""Plays Othello, Connect Four, tic-tac-toe and Python games for two seats, by alpha-beta with iterative deepening."""

import heapq
import math
import random
import sys
import time
from typing import Any

from board_arena import Action, BaseAgent, Board, argument_parser
from board_arena.samples.rules import POSITIONS, GamePosition, Position

WIN = 1000  # higher than any evaluation
MOST_REPORTED = 50


class MinimaxAgent(BaseAgent):
    def __init__(self, depth: int = 64, seconds: float = 0.2) -> None:
        super().__init__()
        self.depth, self.seconds = depth, seconds

    def deliberate(self, board: Board, valid_actions: list[Any]) -> Action:
        position: Position
        if self.state["game"] in POSITIONS:
            position = POSITIONS[self.state["game"]](board, self.player_id, last_move=None)
        elif "arena" in self.state:  # it is not a native game
            if type(self.position).seats == 1:
                sys.exit(f"error: this agent needs an opponent, but {self.state['game']} is a solo game")
            position = GamePosition(self.position)
        else:
            sys.exit(f"error: this agent plays {', '.join(POSITIONS)}, not {self.state['game']}")
        actions = position.actions()
        random.shuffle(actions)  # so that it chooses at random among equally good actions
        best: Action = actions[0]

        self.deadline, self.nodes = time.monotonic() + self.budget(), 0
        for depth in range(1, self.depth + 1):
            try:
                values = {action: self.action_value(position, action, depth, 0, -WIN, WIN) for action in actions}
            except TimeoutError:
                break  # use the result of the previous depth
            best = max(values, key=values.__getitem__)
            shown = {action: values[action] for action in heapq.nlargest(MOST_REPORTED, values, key=values.__getitem__)}
            self.report(eval=values[best], depth=depth, nodes=self.nodes, values=shown)
            if abs(values[best]) > WIN / 2:
                break  # the result is certain
        return best

    def budget(self) -> float:
        """Returns the seconds to use for this move: at most half of the time limit, and 1/25 of the game clock."""
        limit, clock = (self.state.get(key, math.inf) / 1000 for key in ("time_left_ms", "clock_ms"))
        return float(min(self.seconds, limit / 2, clock / 25))

    def action_value(self, position: Position, action: Any, depth: int, ply: int, alpha: int, beta: int) -> int:
        """Returns the value of an action for the player who plays it."""
        after = position.after(action)
        if after.player == position.player:  # in some games, a player can play two moves in a row
            return self.value(after, depth - 1, ply + 1, alpha, beta)
        return -self.value(after, depth - 1, ply + 1, -beta, -alpha)

    def value(self, position: Position, depth: int, ply: int, alpha: int, beta: int) -> int:
        """Returns the value for the player to move. `ply` is the number of moves since the start of the search."""
        self.nodes += 1
        if ply > 1 and time.monotonic() > self.deadline:
            raise TimeoutError
        if not (actions := position.actions()):
            return position.result() * (WIN - ply)  # prefer a fast win, or a slow loss
        if depth == 0:
            return position.evaluate()
        for action in actions:
            alpha = max(alpha, self.action_value(position, action, depth, ply, alpha, beta))
            if alpha >= beta:
                break  # the opponent has a better move earlier, and will avoid this position
        return alpha


if __name__ == "__main__":
    parser = argument_parser(__doc__)
    parser.add_argument("--depth", type=int, choices=range(1, 65), metavar="1-64", help="look this many moves ahead")
    parser.add_argument("--time", type=float, help="seconds per move (default: 0.2, or no limit with --depth)")
    args = parser.parse_args()
    if args.time is not None and not args.time > 0:
        parser.error("--time must be greater than 0")
    MinimaxAgent(args.depth or 64, args.time or (math.inf if args.depth else 0.2)).main(args)
