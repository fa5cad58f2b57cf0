"""An Othello agent that looks a few moves ahead."""

from dataclasses import dataclass
from typing import Any

from minimax import Search, thinking_time

from board_arena import BaseAgent, Board, argument_parser
from board_arena_gym import Position

CORNERS = [(0, 0), (7, 0), (0, 7), (7, 7)]


@dataclass
class MyAgent(BaseAgent):
    GAME = "<GAME>"

    depth: int = 3
    seconds: float = 0.5
    mobility: float = 3
    corner: float = 20

    def deliberate(self, board: Board, valid_actions: list[Any]) -> Any:
        search = Search(Position.from_state(self.state), self.evaluate, thinking_time(self.state, self.seconds))
        action, report = search.run(self.depth)
        self.report(**report)
        return action

    def evaluate(self, position: Any, me: int) -> float:
        """Guesses how good a position is for the player `me`. This is the first thing to improve."""
        board, sign = position.board, {0: 0, me: 1, 3 - me: -1}
        discs = position.score[me - 1] - position.score[2 - me]
        moves = sign[position.current_turn] * len(position.valid_actions())
        corners = sum(sign[board[y][x]] for x, y in CORNERS)
        return float(discs + self.mobility * moves + self.corner * corners)


if __name__ == "__main__":
    parser = argument_parser(__doc__)
    parser.add_argument("--depth", type=int, default=MyAgent.depth, help="how many moves to look ahead")
    parser.add_argument("--seconds", type=float, default=MyAgent.seconds, help="the most time for one move")
    parser.add_argument("--mobility", type=float, default=MyAgent.mobility, help="the value of a legal move, in discs")
    parser.add_argument("--corner", type=float, default=MyAgent.corner, help="the value of a corner, in discs")
    args = parser.parse_args()
    MyAgent(args.depth, args.seconds, args.mobility, args.corner).main(args)
