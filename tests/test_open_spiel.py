"""Random games through real sockets, with every message to both agents held against OpenSpiel."""

import random
import re

import pyspiel
import pytest

GO_SIZE = 7


class Oracle:
    """An OpenSpiel game in the protocol's terms, by seats. This one is tic-tac-toe."""

    spec, width, options, games = "tic_tac_toe", 3, None, 30
    marks = ".xo"

    def __init__(self):
        self.state = pyspiel.load_game(self.spec).new_initial_state()

    def moves(self):
        """Each valid action, in the protocol's order, with the OpenSpiel actions that make it."""
        return [([code % self.width, code // self.width], [code]) for code in sorted(self.state.legal_actions())]

    def choose(self, rng):
        return rng.choice(self.moves())

    def play(self, codes):
        """Returns the seat that is then passed for, if any."""
        for code in codes:
            self.state.apply_action(code)

    def rows(self):
        return ["".join(line.split()) for line in str(self.state).splitlines() if line]

    def board(self):
        return [[self.marks.index(mark) for mark in row] for row in self.rows()]

    def score(self):
        return None

    def winner(self):
        return {1: 1, -1: 2, 0: None}[self.state.returns()[0]]


class ConnectFour(Oracle):
    spec, games = "connect_four", 20

    def moves(self):
        return [(code, [code]) for code in self.state.legal_actions()]


class Ultimate(Oracle):
    spec, games = "ultimate_tic_tac_toe", 10

    def __init__(self):
        super().__init__()
        self.last_cell = None

    def moves(self):
        # A free choice takes two actions, the sub-board and then the cell, after which the same player has moved.
        actions = self.state.legal_actions()
        child = self.state.child(actions[0])
        if child.current_player() == self.state.current_player():
            paths = [(sub, cell, [sub, cell]) for sub in actions for cell in self.state.child(sub).legal_actions()]
        else:
            paths = [(self.last_cell, cell, [cell]) for cell in actions]
        moves = [([sub % 3 * 3 + cell % 3, sub // 3 * 3 + cell // 3], codes) for sub, cell, codes in paths]
        return sorted(moves, key=lambda move: move[0][::-1])

    def play(self, codes):
        super().play(codes)
        self.last_cell = codes[-1]

    def rows(self):
        return super().rows()[:9]


class Passing(Oracle):
    """A game in which the referee passes for a player who has no other move."""

    def moves(self):
        return [move for move in super().moves() if move[1] != [self.width**2]]

    def play(self, codes):
        super().play(codes)
        skipped = None
        while self.state.legal_actions() == [self.width**2]:
            skipped = self.state.current_player() + 1
            self.state.apply_action(self.width**2)
        return skipped

    def rows(self):
        lines = re.findall(r"^ ?\d+ (.*?)(?: \d)?$", str(self.state), re.MULTILINE)
        return ["".join(line.split()) for line in lines]


class Othello(Passing):
    spec, width, games, marks = "othello", 8, 12, "-xo"

    def score(self):
        return [sum(row.count(seat) for row in self.board()) for seat in (1, 2)]


class Go(Passing):
    spec = f"go(board_size={GO_SIZE},komi=6.5,max_game_length={4 * GO_SIZE**2})"
    width, games, marks = GO_SIZE, 8, "+XO"

    @property
    def options(self):
        return {"size": GO_SIZE, "ko": "simple"}

    def moves(self):
        moves = [([x, GO_SIZE - 1 - y], codes) for (x, y), codes in super().moves()]
        return sorted(moves, key=lambda move: move[0][::-1])

    def choose(self, rng):
        # OpenSpiel draws the game at a repeated position, which a simple ko rule allows.
        action, codes = super().choose(rng)
        child = self.state.child(codes[0])
        if rng.random() < 0.05 or (child.is_terminal() and child.returns() == [0, 0]):
            return "pass", [GO_SIZE**2]
        return action, codes


ORACLES = {
    "othello": Othello,
    "connect-four": ConnectFour,
    "tic-tac-toe": Oracle,
    "ultimate-tic-tac-toe": Ultimate,
    "go": Go,
}


def expected_by(client, oracle, skipped):
    """What a client should be sent, with the players exchanged where its id is not its seat."""
    exchanged = client.setup["first_player"] == 2
    id_of = {1: 2, 2: 1}.get if exchanged else {1: 1, 2: 2}.get
    expected = {"board": [[id_of(cell, 0) for cell in row] for row in oracle.board()]}
    if score := oracle.score():
        expected["score"] = score[::-1] if exchanged else score
    if oracle.state.is_terminal():
        return expected | {"type": "game_over", "reason": "finished", "winner": id_of(oracle.winner())}
    return expected | {
        "type": "state",
        "current_turn": id_of(oracle.state.current_player() + 1),
        "valid_actions": [action for action, _ in oracle.moves()],
        "skipped": id_of(skipped),
    }


@pytest.mark.parametrize("game", ORACLES)
def test_every_message_agrees(arena, join, game):
    rng, kind, views = random.Random(game), ORACLES[game], set()
    clients = [join(arena.url, game=game, options=kind().options) for _ in range(2)]
    for _ in range(kind.games):
        oracle, skipped = kind(), None
        while True:
            movers = []
            for client in clients:
                message = client.receive("state", "game_over")
                expected = expected_by(client, oracle, skipped)
                assert {key: message.get(key) for key in expected} == expected, oracle.state.history()
                views.add((client.setup["player_id"], client.setup["first_player"]))
                movers += [client] * (message["current_turn"] == client.setup["player_id"])
            if oracle.state.is_terminal():
                break
            (mover,) = movers
            action, codes = oracle.choose(rng)
            mover.play(action)
            skipped = oracle.play(codes)
    assert views == {(1, 1), (1, 2), (2, 1), (2, 2)}
