"""Compares two builds of the arena: the referee's CPU time, the memory for a connection, and the solvers' times.

    cargo build --release --workspace
    python bench/two_builds.py target/release/arena OTHER_ARENA ffo-40-44.obf Test_L2_R2.txt --rounds 11

Each round runs both builds, and they take turns to go first. A ratio below 1 means that the first build is better.
It needs Linux, and the load generator beside the first arena. Everything is on loopback.
"""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from crowds import SECONDS, allow_many_files, load, report
from harness import argument_parser, children_cpu, compare, existing_file
from servers import serving

Rounds = Iterator[tuple[float, float]]


def both(args: argparse.Namespace, measure: Callable[[Path], float]) -> Rounds:
    for number in range(args.rounds):
        if number % 2 == 0:
            first, other = measure(args.arena), measure(args.other)
        else:
            other, first = measure(args.other), measure(args.arena)
        yield first, other


def under_load(args: argparse.Namespace, figure: str, server_flags: list[str], **load_flags: int) -> Rounds:
    def measure(arena: Path) -> float:
        # A new store each time, since an older build cannot open a newer build's store.
        with tempfile.TemporaryDirectory() as folder, serving(arena, Path(folder), *server_flags) as server:
            return float(report(load(args, server, {"client": "agent"}, seconds=SECONDS, **load_flags))[figure])

    return both(args, measure)


def solving(args: argparse.Namespace, game: str, positions: Path) -> Rounds:
    scores: set[tuple[int, ...]] = set()

    def measure(arena: Path) -> float:
        before = children_cpu()
        output = subprocess.check_output(
            [arena, "solve", f"--game={game}", "--threads=1", "--json", "--file", positions]
        )
        scores.add(tuple(json.loads(line)["score"] for line in output.splitlines()))
        if len(scores) > 1:
            raise SystemExit(f"the two builds give different scores for {positions}")
        return children_cpu() - before

    return both(args, measure)


def many_agents(args: argparse.Namespace, _: Path) -> Rounds:
    """The server's CPU time for a move among 200 agents, in µs"""
    return under_load(args, "server_cpu_us_per_move", ["--pace=0", "--pause=0"], agents=200)


def two_agents(args: argparse.Namespace, _: Path) -> Rounds:
    """The server's CPU time for a move between 2 agents, in µs"""
    return under_load(args, "server_cpu_us_per_move", ["--pace=0", "--pause=0"], agents=2)


def quick_match(args: argparse.Namespace, _: Path) -> Rounds:
    """CPU seconds for a match of 10,000 random Othello games, which needs no sockets"""

    def measure(arena: Path) -> float:
        with tempfile.TemporaryDirectory() as folder:
            before = children_cpu()
            match = ["match", "random", "random", "--games=10000", "--openings=none", "--seed=1", "--jobs=1"]
            subprocess.run([arena, *match, "--db", Path(folder, "arena.db")], check=True, capture_output=True)
            return children_cpu() - before

    return both(args, measure)


def memory(args: argparse.Namespace, _: Path) -> Rounds:
    """The server's memory for each of 10,000 agents that move once a second, in KiB"""
    return under_load(args, "server_rss_kib_per_agent", [], agents=10_000, think_ms=1000)


def othello(args: argparse.Namespace, _: Path) -> Rounds:
    """CPU seconds to solve the Othello positions"""
    return solving(args, "othello", args.othello)


def connect_four(args: argparse.Namespace, _: Path) -> Rounds:
    """CPU seconds to solve the Connect Four positions"""
    return solving(args, "connect-four", args.connect_four)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("other", type=existing_file, help="the build to compare it with")
    parser.add_argument("othello", type=existing_file, help="Othello positions, as `arena solve --file` reads them")
    parser.add_argument("connect_four", type=existing_file, help="Connect Four positions, in the same way")
    allow_many_files()
    compare(parser, [many_agents, two_agents, quick_match, memory, othello, connect_four], ".3f")


if __name__ == "__main__":
    main()
