from board_arena import Game
from board_arena.shapes import circle, text


class Guess(Game):
    "One player hides a coin, and the other guesses where it is."

    hidden = True
    sides = ("Hider", "Seeker")

    def __init__(self, cups=2):
        self.cups, self.coin, self.guess, self.current_turn = cups, None, None, 1

    def valid_actions(self):
        return [str(cup) for cup in range(self.cups)]

    def apply(self, action):
        self.coin, self.guess = (action, None) if self.current_turn == 1 else (self.coin, action)
        self.current_turn = 2

    def payoffs(self):
        return self.guess and ((0, 1) if self.guess == self.coin else (1, 0))

    def view(self, seat):
        return {"coin": self.coin if seat == 1 or self.guess else None}

    def picture(self, seat):
        cups = [circle(int(cup), 0, 0.4, fill=1, action=cup) for cup in self.valid_actions()]
        return [*cups, text(0, 1, self.view(seat)["coin"] or "?")]
