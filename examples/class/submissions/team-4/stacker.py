"""Plays in the tallest column. It has a bug on purpose: that column may be full."""

from board_arena import BaseAgent, Board


class Stacker(BaseAgent):
    def deliberate(self, board: Board, valid_actions: list[int]) -> int:
        heights = [sum(cell != 0 for cell in column) for column in zip(*board, strict=True)]
        tallest = heights.index(max(heights))
        return valid_actions[valid_actions.index(tallest)]


Stacker().main()
