"""Measures `arena match`: its speed beside a bare OpenSpiel loop, what -j 2 gains, and its memory.

    cargo build --release
    python bench/matches.py target/release/arena

It needs the packages of requirements-dev.txt, two idle processors, and Linux, whose /proc tells peak memory.
The two sides of each comparison take turns, so that other work on the machine affects both equally.
"""

import argparse
import json
import random
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import pyspiel  # type: ignore[import-not-found, unused-ignore]
from harness import argument_parser, at_least, compare

RANDOM = ["random", "random"]

# Does the same work for every move, so that every run of a seed costs the same.
THINKER = """
import json, sys
for message in map(json.loads, sys.stdin):
    if message["type"] == "setup":
        me = message["player_id"]
    elif message["type"] == "state" and message["current_turn"] == me:
        sum(range(500_000))
        x, y = message["valid_actions"][0]
        print(json.dumps({"action": "move", "x": x, "y": y}))
"""


def start(arena: Path, db: Path, agents: list[str], games: int, jobs: int) -> "subprocess.Popen[bytes]":
    flags = [f"--games={games}", f"--jobs={jobs}", f"--db={db}", "--seed=1", "--json"]
    return subprocess.Popen([str(arena), "match", *agents, *flags], stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def finish(match: "subprocess.Popen[bytes]") -> None:
    out, err = match.communicate()
    if match.returncode != 0 or any(json.loads(out)["forfeits"].values()):
        raise SystemExit(f"a match failed, or had a forfeit:\n{err.decode()}")


def seconds(arena: Path, agents: list[str], games: int, jobs: int, copies: int = 1) -> float:
    """How long it takes to run some copies of a match side by side, each with a fresh store."""
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        for match in [start(arena, Path(folder, f"{copy}.db"), agents, games, jobs) for copy in range(copies)]:
            finish(match)
        return time.perf_counter() - began


def open_spiel_seconds(games: int) -> float:
    """The loop that one would write by hand, which referees and stores nothing."""
    game, rng = pyspiel.load_game("othello"), random.Random(1)
    began = time.perf_counter()
    for _ in range(games):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(rng.choice(state.legal_actions()))
    return time.perf_counter() - began


def peak_mib(arena: Path, games: int) -> float:
    """Read from /proc, since the peak that `wait4` tells is at least this script's own."""
    with tempfile.TemporaryDirectory() as folder:
        match, kib = start(arena, Path(folder, "arena.db"), RANDOM, games, jobs=2), 0
        while found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{match.pid}/status").read_text()):
            kib = int(found[1])
            time.sleep(0.005)
        finish(match)
    return kib / 1024


def speed(args: argparse.Namespace, _folder: Path) -> Iterator[tuple[float, float]]:
    """Othello games a second: the arena at -j 1, and the OpenSpiel loop."""
    for _ in range(args.rounds):
        yield args.games / seconds(args.arena, RANDOM, args.games, jobs=1), args.games / open_spiel_seconds(args.games)


def scaling(args: argparse.Namespace, _folder: Path) -> Iterator[tuple[float, float]]:
    """The gain over -j 1 between CPU-bound agents: of -j 2, and of two separate runs."""
    agents, games = ["stdio:" + shlex.join([sys.executable, "-c", THINKER])] * 2, args.slow_games
    for _ in range(args.rounds):
        alone = seconds(args.arena, agents, games, jobs=1)
        together = seconds(args.arena, agents, games, jobs=2)
        yield alone / together, 2 * alone / seconds(args.arena, agents, games, jobs=1, copies=2)


def memory(args: argparse.Namespace, _folder: Path) -> Iterator[tuple[float, float]]:
    """Peak MiB: with ten times the games, and with the games."""
    for _ in range(args.rounds):
        yield peak_mib(args.arena, 10 * args.games), peak_mib(args.arena, args.games)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--games", type=at_least(1), default=10_000, help="between random agents (default: 10000)")
    parser.add_argument("--slow-games", type=at_least(1), default=40, help="between CPU-bound agents (default: 40)")
    compare(parser, [speed, scaling, memory], ".2f")


if __name__ == "__main__":
    main()
