"""Games of Go, with the legal points of every turn held against GNU Go under each ko rule."""

import os
import random
import shutil

import pytest

from board_arena import notation

GNU_GO = shutil.which("gnugo", path=f"{os.environ['PATH']}{os.pathsep}/usr/games")
RULES = {"simple": "--simple-ko", "positional": "--positional-superko", "situational": "--situational-superko"}
SIZE = 5

pytestmark = pytest.mark.skipif(not GNU_GO, reason="GNU Go is not installed (Debian's package is gnugo)")


class Table:
    """Two seats at the arena, and a GNU Go that follows their game."""

    def __init__(self, arena, start, join, rule):
        self.engine = start(GNU_GO, "--mode", "gtp", "--boardsize", SIZE, RULES[rule])
        self.clients = [join(arena.url, game="go", options={"size": SIZE, "ko": rule}, seat=seat) for seat in (1, 2)]
        self.moves = []

    def gtp(self, command):
        self.engine.type(f"{command}\n".encode())
        status, answer = self.engine.expect(r"([=?]) (.*)\n\n").groups()
        assert status == "=", f"{command}: {answer}"
        return answer

    def agreed_points(self):
        """The next turn's legal points with their actions; None where the game has ended."""
        state, _ = [client.receive("state", "game_over") for client in self.clients]
        if state["type"] == "game_over":
            self.gtp("clear_board")
            self.moves = []
            return None
        for move in state["moves"].split()[len(self.moves) :]:
            self.gtp(f"play {'bw'[len(self.moves) % 2]} {move}")
            self.moves.append(move)
        points = {notation(state, action): action for action in state["valid_actions"]}
        assert points.keys() == set(self.gtp(f"all_legal {'bw'[len(self.moves) % 2]}").split()), state["moves"]
        return points

    def play(self, action):
        self.clients[len(self.moves) % 2].play(action)


@pytest.mark.parametrize("rule", RULES)
def test_random_games_agree(arena, start, join, rule):
    table, rng = Table(arena, start, join, rule), random.Random(1)
    for _ in range(15):
        while points := table.agreed_points():
            passes = table.moves[-1:] != ["pass"] and rng.random() < 0.15
            table.play("pass" if passes else rng.choice(list(points.values())))


@pytest.mark.parametrize(("rule", "allowed"), [("positional", 8), ("situational", 10), ("simple", 14)])
def test_a_cycle_that_tells_the_rules_apart(arena, start, join, rule, allowed):
    """Black gives two stones and takes one back, which repeats the board; after a pass the turn repeats too."""
    table, played = Table(arena, start, join, rule), 0
    for move in ["B1", "A2", "C2", "B2", "D1", "E5", *["A1", "C1", "B1", "pass"] * 2]:
        actions = table.agreed_points() | {"pass": "pass"}
        if move not in actions:
            break
        table.play(actions[move])
        played += 1
    assert played == allowed
