"""Looks three moves ahead, with alpha-beta pruning."""

from board_arena import BaseAgent, Board
from board_arena.samples.rules import ConnectFour, Position

WIN = 1000


def value(position: Position, depth: int, alpha: int, beta: int) -> int:
    if result := position.result():
        return result * (WIN + depth)
    if depth == 0 or not position.actions():
        return position.evaluate()
    for column in position.actions():
        alpha = max(alpha, -value(position.after(column), depth - 1, -beta, -alpha))
        if alpha >= beta:
            break
    return alpha


class Search(BaseAgent):
    def deliberate(self, board: Board, valid_actions: list[int]) -> int:
        position = ConnectFour(board, self.player_id, None)
        return min(valid_actions, key=lambda column: value(position.after(column), 2, -2 * WIN, 2 * WIN))


Search().main()
