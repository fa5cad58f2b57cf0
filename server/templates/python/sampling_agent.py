"""An agent that tries each action many times, and plays the one with the best mean result."""

from dataclasses import dataclass
from typing import Any

from sampling import Search, thinking_time

from board_arena import BaseAgent, Board, argument_parser


@dataclass
class MyAgent(BaseAgent):
    GAME = "<GAME>"

    samples: int = 20
    depth: int = 1
    seconds: float = 0.5

    def deliberate(self, board: Board, valid_actions: list[Any]) -> Any:
        # Some games write `valid_actions` in their own way. The rules use the names.
        names = self.state["arena"].get("actions", valid_actions)
        search = Search(self.guess, self.evaluate, thinking_time(self.state, self.seconds))
        action, report = search.run(names, self.samples, self.depth)
        self.report(**report)
        return action

    def guess(self) -> Any:
        """Returns a position that fits `self.state`. In a hidden game, the rules draw what we cannot see."""
        return self.position.from_state(self.state) if self.position.hidden else self.position

    def evaluate(self, position: Any, me: int) -> float:
        """Says how good a position is for the seat `me`. This is the first thing to improve."""
        if (payoffs := position.payoffs()) is None:
            return float(position.evaluate(me)) if hasattr(position, "evaluate") else 0
        if position.seats == 1 or position.ranked_by == "score":
            return float(payoffs[me - 1])
        return 0 if position.winner is None else 1000 if position.winner == me else -1000


if __name__ == "__main__":
    parser = argument_parser(__doc__)
    parser.add_argument("--samples", type=int, default=MyAgent.samples, help="how many times to try each action")
    parser.add_argument("--depth", type=int, default=MyAgent.depth, help="how many moves to play in each try")
    parser.add_argument("--seconds", type=float, default=MyAgent.seconds, help="the most time for one move")
    args = parser.parse_args()
    MyAgent(args.samples, args.depth, args.seconds).main(args)
