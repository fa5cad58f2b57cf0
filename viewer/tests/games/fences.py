from board_arena import Game
from board_arena.shapes import Shape, circle, line, polygon, rect, text


class Fences(Game):
    sides = ("Green", "Other")

    def __init__(self) -> None:
        self.built: dict[str, int] = {}
        self.current_turn = 1

    def valid_actions(self) -> list[str]:
        return [name for name in ("fence", "roof", "wait") if name not in self.built]

    def apply(self, action: str) -> None:
        self.built[action] = self.current_turn
        self.current_turn = 3 - self.current_turn

    def payoffs(self) -> tuple[int, int] | None:
        return (0, 0) if len(self.built) == 3 else None

    def picture(self, seat: int | None) -> list[Shape]:
        """Apart from the flag, which differs by seat, it uses the default colours and sizes."""
        return [
            polygon([(0, 40), (50, 0), (100, 40)], fill=self.built.get("roof"), action="roof"),
            text(50, 27, "roof"),
            line(0, 60, 100, 60, stroke=self.built.get("fence"), action="fence"),
            rect(0, 70, 40, 30, fill=["#000", "#f00", "#00f"][seat or 0], action="flag"),
            text(20, 75, "flag"),
            circle(80, 85, 15),
        ]
