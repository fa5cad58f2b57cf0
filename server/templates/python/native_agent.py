"""An agent that looks a few moves ahead."""

from dataclasses import dataclass
from typing import Any

from minimax import Search, thinking_time

from board_arena import BaseAgent, Board, argument_parser
from board_arena_gym import Position


@dataclass
class MyAgent(BaseAgent):
    GAME = "<GAME>"

    depth: int = 3
    seconds: float = 0.5

    def deliberate(self, board: Board, valid_actions: list[Any]) -> Any:
        search = Search(Position.from_state(self.state), self.evaluate, thinking_time(self.state, self.seconds))
        action, report = search.run(self.depth)
        self.report(**report)
        return action

    def evaluate(self, position: Any, me: int) -> float:
        """Guesses how good a position is for the player `me`. This is the first thing to improve."""
        if position.score:
            return float(position.score[me - 1] - position.score[2 - me])
        board, sign = position.board, {me: 1, 3 - me: -1}
        middle_x, middle_y = (len(board[0]) - 1) / 2, (len(board) - 1) / 2
        pieces = [(x, y, cell) for y, row in enumerate(board) for x, cell in enumerate(row) if cell]
        # A piece near the centre is part of more lines.
        return sum(sign[cell] / (1 + abs(x - middle_x) + abs(y - middle_y)) for x, y, cell in pieces)


if __name__ == "__main__":
    parser = argument_parser(__doc__)
    parser.add_argument("--depth", type=int, default=MyAgent.depth, help="how many moves to look ahead")
    parser.add_argument("--seconds", type=float, default=MyAgent.seconds, help="the most time for one move")
    args = parser.parse_args()
    MyAgent(args.depth, args.seconds).main(args)
