"""Random games of Go, with the legal points of every turn held against GNU Go under each ko rule."""

import os
import random
import shutil

import pytest

from board_arena import notation

GNU_GO = shutil.which("gnugo", path=f"{os.environ['PATH']}{os.pathsep}/usr/games")
RULES = {"simple": "--simple-ko", "positional": "--positional-superko", "situational": "--situational-superko"}
SIZE = 5
GAMES = 8

pytestmark = pytest.mark.skipif(not GNU_GO, reason="GNU Go is not installed (Debian's package is gnugo)")


def gtp(engine, command):
    engine.type(f"{command}\n".encode())
    status, answer = engine.expect(r"([=?]) (.*)\n\n").groups()
    assert status == "=", f"{command}: {answer}"
    return answer


@pytest.mark.parametrize("rule", RULES)
def test_the_legal_points_agree(arena, start, join, rule):
    rng, differs_from = random.Random(2), set()
    engines = {name: start(GNU_GO, "--mode", "gtp", "--boardsize", SIZE, flag) for name, flag in RULES.items()}
    clients = [join(arena.url, game="go", options={"size": SIZE, "ko": rule}, seat=seat) for seat in (1, 2)]
    for _ in range(GAMES):
        for engine in engines.values():
            gtp(engine, "clear_board")
        told = 0
        while True:
            state, _ = [client.receive("state", "game_over") for client in clients]
            if state["type"] == "game_over":
                break
            moves = state["moves"].split()
            for ply in range(told, len(moves)):
                for engine in engines.values():
                    gtp(engine, f"play {'bw'[ply % 2]} {moves[ply]}")
            told = len(moves)

            legal = {name: set(gtp(engine, f"all_legal {'bw'[told % 2]}").split()) for name, engine in engines.items()}
            assert {notation(state, action) for action in state["valid_actions"]} == legal[rule], state["moves"]
            differs_from |= {name for name in RULES if legal[name] != legal[rule]}

            playable = [a for a in state["valid_actions"] if notation(state, a) in legal["positional"]]
            passes = not playable or (moves[-1:] != ["pass"] and rng.random() < 0.15)
            clients[told % 2].play("pass" if passes else rng.choice(playable))
    assert differs_from == RULES.keys() - {rule}, "the games must hold positions that tell the rules apart"
