"""The four games that come with the arena agree with OpenSpiel, move by move."""

import random
import re
from pathlib import Path

import pyspiel
import pytest

import board_arena.games
from board_arena.games.amazons import Amazons
from board_arena.games.breakthrough import Breakthrough
from board_arena.games.hex import Hex
from board_arena.games.kalah import Kalah

OPEN_GAMES = ["amazons", "breakthrough", "hex", "kalah"]


def named(state):
    return {state.action_to_string(action): action for action in state.legal_actions()}


def breakthrough_moves(ours, theirs):
    """OpenSpiel's first player starts at the top."""

    def mirrored(name):
        return "-".join(f"{column}{len(ours.board) + 1 - int(row)}" for column, row in re.findall(r"([a-h])(\d)", name))

    return {mirrored(name): [action] for name, action in named(theirs).items()}


def hex_moves(ours, theirs):
    size = len(ours.board)
    names = {action: ours.cell_name(action % size, action // size) for action in range(size * size)}
    return {names.get(action, "swap"): [action] for action in theirs.legal_actions()}


def amazons_moves(ours, theirs):
    """There, a move is three actions, and the first player starts at the bottom too."""

    def cell(action):
        return ours.cell_name(action % 10, action // 10)

    moves = {}
    for start in theirs.legal_actions():
        lifted = theirs.child(start)
        for end in lifted.legal_actions():
            for arrow in lifted.child(end).legal_actions():
                moves[f"{cell(start)}-{cell(end)}/{cell(arrow)}"] = [start, end, arrow]
    return moves


def kalah_moves(ours, theirs):
    """There, the pits are 1 to 6 and 8 to 13."""
    if not theirs.is_terminal():
        holes = [int(number) for number in theirs.observation_tensor(0)[:14]]
        assert ours.holes == holes[1:] + holes[:1]
    return {str(action % 7): [action] for action in theirs.legal_actions()}


@pytest.mark.parametrize(
    ("kind", "options", "peer", "moves_of", "games"),
    [
        (Breakthrough, {}, "breakthrough", breakthrough_moves, 100),
        (Breakthrough, {"size": 6}, "breakthrough(rows=6,columns=6)", breakthrough_moves, 100),
        (Hex, {}, "hex(board_size=11,swap=true)", hex_moves, 30),
        (Hex, {"size": 5}, "hex(board_size=5,swap=true)", hex_moves, 500),
        (Hex, {"size": 7, "swap": False}, "hex(board_size=7)", hex_moves, 50),
        (Amazons, {}, "amazons", amazons_moves, 15),
        (Kalah, {}, "mancala", kalah_moves, 500),
    ],
)
def test_random_games_agree(kind, options, peer, moves_of, games):
    rng, peer, played = random.Random(1), pyspiel.load_game(peer), set()
    for _ in range(games):
        ours, theirs = kind(**options), peer.new_initial_state()
        while not theirs.is_terminal():
            moves = moves_of(ours, theirs)
            assert (ours.is_over, ours.current_turn) == (False, theirs.current_player() + 1)
            assert sorted(ours.valid_actions()) == sorted(moves)
            played.add(action := rng.choice(sorted(moves)))
            ours.apply(action)
            for part in moves[action]:
                theirs.apply_action(part)
        assert (ours.is_over, ours.winner) == (True, {1: 1, -1: 2, 0: None}[theirs.returns()[0]])
    assert "swap" in played or options != {"size": 5}


@pytest.mark.parametrize("name", OPEN_GAMES)
def test_the_arena_knows_it_finds_no_fault_and_has_an_opponent_for_it(desk, name):
    assert desk.run("check-game", name, "-n", 2, "--json").json()["ok"]
    result = desk.match("greedy", "random", "--game", name, "-n", 4, "--seed", 1)
    assert result["wins"] >= 3


def test_a_copy_of_a_file_is_a_game_too(desk):
    desk.write("my_hex.py", Path(board_arena.games.hex.__file__).read_text(encoding="utf-8"))
    assert desk.run("perft", 2, "--game", "my_hex.py", "--option", "size=5", "--json").json() == {
        "game": "my-hex",
        "depth": 2,
        "count": 25 * 25,
    }
    assert desk.run("perft", 1, "--game", "amazons").out == "2176\n"
