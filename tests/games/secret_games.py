"""Small hidden, solo and scored games, which mark what must stay private."""

# A seat's marker is in its view, its picture and the names of its actions. So it is in its moves and its errors too.
MARKED = """
from board_arena import Game
from board_arena.shapes import text


class Marked(Game):
    hidden = True
    seats = SEATS
    ranked_by = "score"

    def __init__(self):
        self.markers = [f"mark{seat}-{self.random.getrandbits(64):016x}" for seat in range(1, SEATS + 1)]
        self.board = [self.markers]
        self.totals, self.played, self.current_turn = [0] * SEATS, 0, 1

    def valid_actions(self):
        return [f"{self.markers[self.current_turn - 1]}/{bet}" for bet in (1, 2)]

    def apply(self, action):
        self.totals[self.current_turn - 1] += int(action[-1]) + self.random.randrange(100)
        self.played += 1
        self.current_turn = 1 + self.played % SEATS

    def payoffs(self):
        return self.totals if self.played == 4 else None

    def forfeit_score(self, seat):
        return -10 - seat

    def view(self, seat):
        return {"played": self.played, "own": seat and self.markers[seat - 1]}

    def picture(self, seat):
        return [text(0, 0, self.markers[seat - 1] if seat else "public-picture")]
"""

# The seed decides the prize, and the player takes all of it or half.
LOTTERY = """
from board_arena import Game


class Lottery(Game):
    seats = 1

    def __init__(self):
        self.prize, self.taken, self.current_turn = 2 * self.random.randint(1, 50), None, 1
        self.board = [[0, 1]]

    def valid_actions(self):
        return ["all", "half"]

    def apply(self, action):
        self.taken = self.prize if action == "all" else self.prize // 2

    def payoffs(self):
        return self.taken and [self.taken]

    def forfeit_score(self, seat):
        return -100

    def view(self, seat):
        return {"prize": self.prize, "score": self.taken or 0}
"""

# Each seat names a number, and gains as much as it is higher.
STAKES = """
from board_arena import Game


class Stakes(Game):
    ranked_by = "score"

    def __init__(self):
        self.named, self.current_turn = [], 1

    def valid_actions(self):
        return ["1", "3", "9"]

    def apply(self, action):
        self.named.append(int(action))
        self.current_turn = 3 - self.current_turn

    def payoffs(self):
        return [self.named[0] - self.named[1], self.named[1] - self.named[0]] if len(self.named) == 2 else None

    def forfeit_score(self, seat):
        return -20 - seat
"""


def marked(desk, seats):
    return desk.write("marked.py", MARKED.replace("SEATS", str(seats)))


def always(action):
    """The source of a scripted agent."""
    return f"def choose(state):\n    return {action!r}"
