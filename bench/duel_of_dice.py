from board_arena import Game


class DuelOfDice(Game):
    """Each player names its own Elo, and chance picks the winner by the difference. So true strengths are known."""

    def __init__(self) -> None:
        self.named: list[int] = []
        self.won: tuple[int, int] | None = None
        self.current_turn = 1

    def valid_actions(self) -> list[str]:
        return [str(elo) for elo in range(0, 1201, 10)]

    def apply(self, action: str) -> None:
        self.named.append(int(action))
        self.current_turn = 3 - self.current_turn
        if len(self.named) == 2:
            first_wins = self.random.random() < 1 / (1 + 10 ** ((self.named[1] - self.named[0]) / 400))
            self.won = (1, 0) if first_wins else (0, 1)

    def payoffs(self) -> tuple[int, int] | None:
        return self.won
