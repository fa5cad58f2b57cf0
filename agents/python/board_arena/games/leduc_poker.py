from collections.abc import Mapping
from random import Random
from typing import Any

from board_arena import Game
from board_arena.shapes import Shape, circle, rect, text

RANKS = "JQK"
DECK = list(RANKS * 2)
RAISE_BY = [2, 4]  # in the first round and in the second
MOST_RAISES = 2
HIGHEST_STAKE = 1 + MOST_RAISES * sum(RAISE_BY)


class LeducPoker(Game):
    """Win chips in one hand of a very small poker game.

    The deck has two jacks, two queens and two kings. Each player puts one chip into the pot, and gets one secret card.
    There is a round of betting, then one public card is dealt, and then there is a second round. Player 1 begins both.

    A raise is 2 chips in the first round and 4 in the second, and a round has at most two raises. After a raise, the
    other player must call, raise again or fold. A round ends with a call, or when both players check.

    If nobody folds, a card that makes a pair with the public card wins. Otherwise the higher card wins, and equal cards
    share the pot. Your score is the number of chips that you win or lose.
    """

    hidden = True
    ranked_by = "score"

    def __init__(self) -> None:
        self.cards = self.random.sample(DECK, 2)
        self.public_card: str | None = None
        self.stakes = [1, 1]
        self.rounds: list[list[str]] = [[]]
        self.folded: int | None = None
        self.showdown = False
        self.current_turn = 1

    def valid_actions(self) -> list[str]:
        answers = ["check"] if self.stakes[0] == self.stakes[1] else ["fold", "call"]
        return [*answers, "raise"] if self.rounds[-1].count("raise") < MOST_RAISES else answers

    def apply(self, action: str) -> None:
        me, bets = self.current_turn, self.rounds[-1]
        bets.append(action)
        self.current_turn = 3 - me
        if action == "fold":
            self.folded = me
        elif action == "raise":
            self.stakes[me - 1] = max(self.stakes) + RAISE_BY[len(self.rounds) - 1]
        elif len(bets) > 1:
            self.stakes[me - 1] = max(self.stakes)
            self.end_round()

    def end_round(self) -> None:
        if self.public_card:
            self.showdown = True
        else:
            self.public_card = self.random.choice(deck_without(*self.cards))
            self.rounds.append([])
            self.current_turn = 1

    def payoffs(self) -> tuple[int, int] | None:
        if self.folded:
            loser = self.folded
        elif self.showdown:
            first, second = ((card == self.public_card, RANKS.index(card)) for card in self.cards)
            if first == second:
                return (0, 0)
            loser = 1 if first < second else 2
        else:
            return None
        lost = self.stakes[loser - 1]
        return (-lost, lost) if loser == 1 else (lost, -lost)

    def forfeit_score(self, seat: int) -> int:
        return -HIGHEST_STAKE

    def view(self, seat: int | None) -> dict[str, Any]:
        """`cards` has None for a card that this seat cannot see. After a fold, nobody shows a card."""
        cards = [card if owner == seat or self.showdown else None for owner, card in enumerate(self.cards, 1)]
        return {"cards": cards, "public_card": self.public_card, "stakes": self.stakes, "rounds": self.rounds}

    @classmethod
    def from_view(cls, view: Mapping[str, Any], seat: int, random: Random) -> "LeducPoker":
        game = cls()
        unseen = deck_without(*view["cards"], view["public_card"])
        game.cards = [card or random.choice(unseen) for card in view["cards"]]
        game.public_card, game.stakes = view["public_card"], list(view["stakes"])
        game.rounds = [list(bets) for bets in view["rounds"]]
        game.current_turn = view["current_turn"]
        return game

    def picture(self, seat: int | None) -> list[Shape]:
        """It takes the cards from the view, so it cannot show a secret. Your own card is at the bottom."""
        cards, payoffs = self.view(seat)["cards"], self.payoffs()
        shapes = [rect(0, 0, 100, 100, radius=12, fill="#5b3a22"), rect(3, 3, 94, 94, radius=9, fill="#1e6b48")]
        for owner, card in enumerate(cards, 1):
            y, stake = 71 if owner == (seat or 1) else 19, self.stakes[owner - 1]
            status = f"{payoffs[owner - 1]:+} chips" if payoffs else self.last_bet(owner)
            shapes += [rect(9, y - 7, 27, 8, radius=4, fill=owner), text(22.5, y - 3, f"Player {owner}", 4.5)]
            shapes += [text(22.5, y + 5.5, status, 4.5), *draw_card(50, y, card), text(85, y, stake, 6)]
            for chip in range(stake):
                shapes.append(circle(71, y + 5 - chip, 4.5, fill=owner, stroke="#fff", stroke_width=0.5))
        shapes += [text(22.5, 45, f"Round {len(self.rounds)}", 5), text(77.5, 45, f"Pot {sum(self.stakes)}", 5)]
        if self.public_card:
            shapes += draw_card(50, 45, self.public_card)
        else:
            shapes.append(rect(42, 34, 16, 22, radius=2, fill="#195a3c"))
        if payoffs:
            shapes.append(text(50, 90, f"Player {self.folded} folds" if self.folded else "Showdown", 5))
        elif seat == self.current_turn:
            actions = self.valid_actions()
            for place, action in enumerate(actions):
                x = 50 + 26 * place - 13 * (len(actions) - 1)
                shapes += [rect(x - 11, 85.5, 22, 9, radius=2, fill="#f4e9c9", action=action), text(x, 90, action, 5)]
        return shapes

    def last_bet(self, seat: int) -> str:
        own = self.rounds[-1][seat - 1 :: 2]
        return own[-1] if own else ""


def deck_without(*cards: str | None) -> list[str]:
    deck = DECK[:]
    for card in filter(None, cards):
        deck.remove(card)
    return deck


def draw_card(x: float, y: float, card: str | None) -> list[Shape]:
    face = text(x, y, card, 13, fill="#a3212b") if card else rect(x - 6.5, y - 9.5, 13, 19, radius=1, fill="#a3212b")
    return [rect(x - 8, y - 11, 16, 22, radius=2, fill="#fdfaf2"), face]
