from board_arena import Game

STEPS = {"E": 1, "W": -1}
LENGTH = 3


class Corridor(Game):
    """Walk east to the end. Each move costs 1, and the end gives 10."""

    seats = 1
    hidden = True

    def __init__(self) -> None:
        self.place = self.moves = 0
        self.current_turn = 1

    def valid_actions(self) -> list[str]:
        return ["E", "W"] if self.place else ["E"]

    def apply(self, action: str) -> None:
        self.place += STEPS[action]
        self.moves += 1

    def payoffs(self) -> tuple[int] | None:
        if self.place == LENGTH:
            return (10 - self.moves,)
        return (-self.moves,) if self.moves == 20 else None

    def forfeit_score(self, seat: int) -> int:
        return -20

    def view(self, seat: int | None) -> dict[str, object]:
        wall, floor = "#" * 60, " " * self.place + "@"
        return {"score": -self.moves} | ({"map": f"{wall}\n{floor}\n{wall}\n"} if seat else {})
