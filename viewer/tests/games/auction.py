from board_arena import Game


class Auction(Game):
    """Each player bids twice for a prize that is drawn at random."""

    def __init__(self) -> None:
        self.prize = self.random.randrange(100)
        self.bids: list[int] = []
        self.current_turn = 1

    def valid_actions(self) -> list[str]:
        return [str(bid) for bid in range(3000 if len(self.bids) < 2 else 3)]

    def apply(self, action: str) -> None:
        self.bids.append(int(action))
        self.current_turn = 3 - self.current_turn

    def payoffs(self) -> tuple[int, int] | None:
        return (sum(self.bids[::2]), sum(self.bids[1::2])) if len(self.bids) == 4 else None

    def view(self, seat: int | None) -> dict[str, object]:
        return {"prize": self.prize, "bids": self.bids, "lot": "<b>a vase</b>", "sold": None, "_for_programs": 1}
