"""Measures a game that is written in Python: its referee against Kaggle's, and its `mcts` against a bare loop.

    python bench/python_games.py target/release/arena --kaggle PYTHON

PYTHON is an interpreter that can import `kaggle_environments`. It needs Linux.
"""

import argparse
import ctypes
import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from drop_four import DropFour
from harness import argument_parser, children_cpu, compare, run

GAME = f"--game={Path(__file__).with_name('drop_four.py')}"
PLAYOUTS = 2000
PR_SET_CHILD_SUBREAPER = 36

# It prints its CPU seconds for each move. They leave out its start, which ours include.
KAGGLE = """
import random, time
from kaggle_environments import make

def agent(observation, configuration):
    return random.choice([column for column in range(7) if observation.board[column] == 0])

env, moves, began = make("connectx"), 0, time.process_time()
for _ in range(100):
    moves += len(env.run([agent, agent])) - 1
print((time.process_time() - began) / moves)
"""


def cpu_of_all_processes(arena: Path, folder: Path, *arguments: str) -> float:
    """The arena kills the processes of the rules without waiting for them, so this one adopts them to count theirs."""
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)
    before = children_cpu()
    run(arena, folder, *arguments)
    with suppress(ChildProcessError):
        while True:
            os.wait()
    return children_cpu() - before


def last_games(arena: Path, folder: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in run(arena, folder, "export", "--event=last").splitlines()]


def referee(args: argparse.Namespace, folder: Path) -> Iterator[tuple[float, float]]:
    """µs of CPU time for a move of random Connect Four: all the arena's processes, and Kaggle's connectx"""
    for _ in range(args.rounds):
        cpu = cpu_of_all_processes(args.arena, folder, "match", "random", "random", GAME, "-n2000", "--openings=none")
        moves = sum(len(game["times_ms"]) for game in last_games(args.arena, folder))
        printed = subprocess.check_output([args.kaggle, "-c", KAGGLE], text=True, stderr=subprocess.DEVNULL)
        yield 1e6 * cpu / moves, 1e6 * float(printed.split()[-1])


def mcts(args: argparse.Namespace, folder: Path) -> Iterator[tuple[float, float]]:
    """playouts a second from the empty board: `mcts` on its clock, and a bare Python loop"""
    for _ in range(args.rounds):
        agent = f"mcts:playouts={PLAYOUTS}"
        run(args.arena, folder, "match", agent, "random", GAME, "-n10", "-j1", "--openings=none")
        opened = [game for game in last_games(args.arena, folder) if game["info"][0]]
        seconds = sum(game["times_ms"][0] for game in opened) / 1000
        yield PLAYOUTS * len(opened) / seconds, bare_playouts_a_second(PLAYOUTS * len(opened))


def bare_playouts_a_second(playouts: int) -> float:
    began = time.perf_counter()
    for _ in range(playouts):
        game = DropFour()
        while game.payoffs() is None:
            game.apply(random.choice(game.valid_actions()))
    return playouts / (time.perf_counter() - began)


def main() -> None:
    os.environ["ARENA_PYTHON"] = sys.executable
    parser = argument_parser(__doc__)
    parser.add_argument("--kaggle", metavar="PYTHON", default=sys.executable, help="(default: this interpreter)")
    compare(parser, [referee, mcts], ".3f", rounds=5)


if __name__ == "__main__":
    main()
