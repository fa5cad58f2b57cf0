"""An agent that looks a few moves ahead."""

from dataclasses import dataclass
from typing import Any

from minimax import Search, thinking_time

from board_arena import BaseAgent, Board, argument_parser


@dataclass
class MyAgent(BaseAgent):
    GAME = "<GAME>"

    depth: int = 2
    seconds: float = 0.5

    def deliberate(self, board: Board, valid_actions: list[Any]) -> Any:
        search = Search(self.position, self.evaluate, thinking_time(self.state, self.seconds))
        action, report = search.run(self.depth)
        self.report(**report)
        return action

    def evaluate(self, position: Any, me: int) -> float:
        """Guesses how good a position is for the seat `me`. This is the first thing to improve."""
        if hasattr(position, "evaluate"):
            return float(position.evaluate(me))  # the game's own guess
        # It is often good to have many moves to choose from.
        return len(position.valid_actions()) * (1 if position.current_turn == me else -1)


if __name__ == "__main__":
    parser = argument_parser(__doc__)
    parser.add_argument("--depth", type=int, default=MyAgent.depth, help="how many moves to look ahead")
    parser.add_argument("--seconds", type=float, default=MyAgent.seconds, help="the most time for one move")
    args = parser.parse_args()
    MyAgent(args.depth, args.seconds).main(args)
