"""An agent that cannot search, because it cannot make a position of its game. It learns which actions do well."""

import random
from collections import defaultdict
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from board_arena import BaseAgent, Board, Message, argument_parser


@dataclass
class MyAgent(BaseAgent):
    GAME = "<GAME>"

    explore: float = 0.2
    results: defaultdict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    played: set[str] = field(default_factory=set)

    def deliberate(self, board: Board, valid_actions: list[Any]) -> Any:
        """It does not look at `self.state`, which has all that this seat sees. That is the first thing to improve."""
        # Some games write `valid_actions` in their own way, and have the names here.
        action = self.choose(self.state["arena"].get("actions", valid_actions))
        self.played.add(action)
        return action

    def choose(self, actions: list[str]) -> str:
        new = [action for action in actions if not self.results[action]]
        if new or random.random() < self.explore:
            return random.choice(new or actions)
        return max(actions, key=lambda action: fmean(self.results[action]))

    def on_game_over(self, result: Message) -> None:
        if payoffs := result["arena"].get("payoffs"):
            for action in self.played:
                self.results[action].append(payoffs[self.player_id - 1])
        self.played.clear()


if __name__ == "__main__":
    parser = argument_parser(__doc__)
    parser.add_argument("--explore", type=float, default=MyAgent.explore, help="the share of moves that are random")
    args = parser.parse_args()
    MyAgent(args.explore).main(args)
