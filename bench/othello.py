"""Times `arena solve` on the FFO positions 40 to 44: beside Zebra, and on two threads beside one.

    cargo build --release
    python bench/othello.py target/release/arena ffo-40-44.obf --zebra /path/to/scrzebra

Each line of the file has a board, the side to move, and then moves with their scores, the best first. Every run must
give every score. The times are those of whole processes, with their starting up.
"""

import argparse
import json
import re
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import argument_parser, children_cpu, compare, existing_file


def positions(args: argparse.Namespace) -> list[tuple[str, int]]:
    found = re.findall(r"^([-XO]{64} [XO]); *\w+:([-+]\d+)", args.positions.read_text("utf-8-sig"), re.MULTILINE)
    if not found:
        raise SystemExit(f"{args.positions} has no position with a score")
    return [(position, int(score)) for position, score in found]


def check(solver: str, args: argparse.Namespace, scores: list[int]) -> None:
    if scores != (expected := [score for _, score in positions(args)]):
        raise SystemExit(f"{solver} gives the scores {scores}, not {expected}")


def solve(args: argparse.Namespace, threads: int) -> float:
    """Returns the seconds on the clock."""
    began = time.perf_counter()
    output = subprocess.check_output([args.arena, "solve", "--json", f"--threads={threads}", "--file", args.positions])
    seconds = time.perf_counter() - began
    check("the arena", args, [json.loads(line)["score"] for line in output.splitlines()])
    return seconds


def zebra(args: argparse.Namespace, folder: Path) -> Iterator[tuple[float, float]]:
    """CPU seconds on one thread: the arena, and Zebra"""
    if not args.zebra:
        raise SystemExit("name Zebra's scrzebra with --zebra, or choose another benchmark with --only")
    script, answers = folder / "script", folder / "answers"
    script.write_text("".join(f"{position}\n" for position, _ in positions(args)), encoding="ascii")
    command = [args.zebra, "-n", "1", "-e", "0", "-script", script, answers]
    for _ in range(args.rounds):
        start = children_cpu()
        solve(args, threads=1)
        between = children_cpu()
        subprocess.run(command, cwd=args.zebra.parent, capture_output=True, check=True)
        yield between - start, children_cpu() - between
        discs = re.findall(r"(\d+) - +(\d+)", answers.read_text(encoding="ascii"))
        signs = [1 if position.endswith("X") else -1 for position, _ in positions(args)]
        check("Zebra", args, [sign * (int(x) - int(o)) for sign, (x, o) in zip(signs, discs, strict=True)])


def threads(args: argparse.Namespace, _: Path) -> Iterator[tuple[float, float]]:
    """Seconds on the clock: one thread, and two"""
    for _round in range(args.rounds):
        yield solve(args, threads=1), solve(args, threads=2)


def processes(args: argparse.Namespace, _: Path) -> Iterator[tuple[float, float]]:
    """What a second processor can give at most: two runs in a row, and two at once"""
    with ThreadPoolExecutor(2) as pool:
        for _round in range(args.rounds):
            yield 2 * solve(args, threads=1), max(pool.map(solve, [args, args], [1, 1]))


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("positions", type=existing_file, help="an .obf file")
    parser.add_argument("--zebra", type=existing_file, help="its program scrzebra, in the folder that has its data")
    compare(parser, [zebra, threads, processes], ".2f")


if __name__ == "__main__":
    main()
