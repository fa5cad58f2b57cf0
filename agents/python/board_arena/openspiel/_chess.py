"""Chess on a board that people can click."""

from collections.abc import Sequence
from typing import ClassVar

import pyspiel

from .._types import Message
from ._position import Position

FIGURES = dict(zip("KQRBNP", "♚♛♜♝♞♟", strict=True))
WORTH = dict(zip("QRBNP", (9, 5, 3, 3, 1), strict=True))

# Without this mark, some systems draw the pawn as an emoji, which is always black.
AS_TEXT = "\N{VARIATION SELECTOR-15}"


class Chess(Position):
    """Checkmate the other king.

    To castle, move the king two squares, or in Chess960 onto its rook. The game is drawn as soon as a position comes
    for the third time, or after 50 moves each with no capture and no pawn move.
    """

    sides = ("White", "Black")
    board_style = "checkered"
    rows_from_bottom = True
    pieces: ClassVar = {
        key: {"seat": seat, "text": figure + AS_TEXT}
        for letter, figure in FIGURES.items()
        for seat, key in ((1, letter), (2, letter.lower()))
    }

    _players = (1, 0)

    @property
    def board(self) -> list[list[str | int]]:
        return [
            [cell for letter in row for cell in ([0] * int(letter) if letter.isdigit() else [letter])]
            for row in self._placement().split("/")
        ]

    def evaluate(self, seat: int) -> float:
        count = self._placement().count
        lead = sum(worth * (count(letter) - count(letter.lower())) for letter, worth in WORTH.items())
        return lead if seat == 1 else -lead

    def _placement(self) -> str:
        return str(self.state).partition(" ")[0]

    def _open_view(self) -> Message:
        return {"fen": str(self.state)}

    def _action_texts(self, numbers: Sequence[int]) -> list[str]:
        board, is_chess960 = self.state.board(), self._traits.chance
        moves = (pyspiel.chess.action_to_move(number, board).to_lan(is_chess960, board) for number in numbers)
        return [f"{move[:2]}-{move[2:4]}={move[4].upper()}" if move[4:] else f"{move[:2]}-{move[2:]}" for move in moves]
