from typing import Literal

from board_arena import Game
from board_arena.shapes import Shape, rect

COLOURS = {None: "#000", 1: "#f00", 2: "#00f"}


class Envelopes(Game):
    """All that is private to a seat says `marker-` and its number, or has its colour. A `keep` moves again."""

    hidden = True
    ranked_by = "score"
    sides = ("North", "South")
    pieces = {f"own-{seat}": {"fill": COLOURS[seat]} for seat in (1, 2)}

    def __init__(self, look: Literal["picture", "board"] = "picture") -> None:
        self.look = look
        self.played = 0
        self.current_turn = 1
        self.picture = self.draw if look == "picture" else None

    def valid_actions(self) -> list[str]:
        return [f"{verb}-marker-{self.current_turn}" for verb in ("keep", "send")]

    def write_actions(self, actions: list[str]) -> list[int]:
        return list(range(len(actions)))

    def apply(self, action: str) -> None:
        self.played += 1
        if action.startswith("send"):
            self.current_turn = 3 - self.current_turn

    def payoffs(self) -> tuple[float, float] | None:
        return (-2.5, 2.5) if self.played == 4 else None

    def forfeit_score(self, seat: int) -> int:
        return -9

    def view(self, seat: int | None) -> dict[str, object]:
        if seat is None:
            return {"envelope": f"closed after {self.played}"}
        board = [[f"own-{seat}", 0], [0, 0]] if self.look == "board" else None
        return {"letter": f"marker-{seat} after {self.played}", "board": board}

    def draw(self, seat: int | None) -> list[Shape]:
        """The whole picture is one button."""
        return [rect(0, 0, 1, 1, fill=COLOURS[seat], action=f"send-marker-{seat}")]
