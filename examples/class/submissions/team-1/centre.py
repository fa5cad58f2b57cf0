"""Plays in the legal column that is closest to the centre."""

from board_arena import BaseAgent, Board


class Centre(BaseAgent):
    def deliberate(self, board: Board, valid_actions: list[int]) -> int:
        return min(valid_actions, key=lambda column: abs(column - 3))


Centre().main()
