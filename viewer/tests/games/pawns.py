from board_arena import Game


class Pawns(Game):
    """Promote your pawn, or hop with your king.

    These <b>rules</b> are
    hard-wrapped.
    """

    sides = ("White", "Black")
    board_style = "lines"
    rows_from_bottom = True
    pieces = {
        "P": {"seat": 1, "text": "P"},
        "Q": {"seat": 1, "text": "Q"},
        "q": {"seat": 1, "text": "q"},
        -1: {"fill": "#456"},
    }

    def __init__(self, level: bool = False) -> None:
        self.board = [[0, 0, 0, 2, None], ["P", 0, 0, 0, 0], [0, 0, -1, 0, 0], [0, 1, 0, 0, 0]]
        self.current_turn = 1
        self.played = 0
        self.level = level

    def valid_actions(self) -> list[str]:
        return ["a3-a4=Q", "a3-a4=q", "b1-b2", "b1-b2-b3", "z9", "fail"] if self.played == 0 else ["pass"]

    def apply(self, action: str) -> None:
        if action == "fail":
            raise KeyError("<i>no such pawn</i>")
        if "-" in action:
            (x, y), *_, (to_x, to_y) = self.cells_of(action)
            self.board[y][x], self.board[to_y][to_x] = 0, action.partition("=")[2] or 1
        self.played += 1
        self.current_turn = 3 - self.current_turn

    def payoffs(self) -> tuple[int, int] | None:
        return (1, 0) if self.played == 3 else None

    def view(self, seat: int | None) -> dict[str, object]:
        return {"board": self.board, "moves_left": 3 - self.played, "high": self.level}
