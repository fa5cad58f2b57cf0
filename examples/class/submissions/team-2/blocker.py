"""Plays a winning move if it has one. Otherwise it blocks the opponent's win, or plays near the centre."""

from board_arena import BaseAgent, Board
from board_arena.samples.rules import ConnectFour


class Blocker(BaseAgent):
    def deliberate(self, board: Board, valid_actions: list[int]) -> int:
        def wins(player: int, column: int) -> bool:
            return ConnectFour(board, player, None).after(column).result() < 0

        me, opponent = self.player_id, 3 - self.player_id
        return max(valid_actions, key=lambda column: (wins(me, column), wins(opponent, column), -abs(column - 3)))


Blocker().main()
