"""Times `arena solve` on Pascal Pons's six sets of Connect Four positions, beside BitBully.

    cargo build --release
    python bench/connect_four.py target/release/arena FOLDER

FOLDER holds the sets, from Test_L3_R1.txt to Test_L1_R3.txt, with moves and a score on each line. It needs
`pip install bitbully`. Both sides use one thread and no book, begin each set with an empty table, keep it from one
position to the next, and must give every score. They take turns, and each is timed by the CPU that it uses.

The ratio is that of the searches, since BitBully is handed its boards ready made. The arena's search includes growing
its table and finding a best move. Its whole process, which also starts, reads and prints, has a column of its own.
"""

import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from bitbully import bitbully_core
from harness import argument_parser, at_least, children_cpu, spread

Position = tuple[str, int]
"""The columns played, and the mover's score."""

# How many of each set's first positions are solved, unless --all is given.
SETS = {"L3_R1": 500, "L2_R1": 500, "L2_R2": 500, "L1_R1": 500, "L1_R2": 40, "L1_R3": 4}


def check(solver: str, positions: list[Position], scores: list[int]) -> None:
    for (moves, expected), score in zip(positions, scores, strict=True):
        if score != expected:
            raise SystemExit(f"{solver} gives {moves} the score {score}, not {expected}")


def our_round(arena: Path, positions: list[Position]) -> tuple[float, float, int]:
    """The CPU seconds of the searches and of the process, and the nodes."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "positions.txt")
        file.write_text("".join(f"{moves}\n" for moves, _ in positions))
        command = [str(arena), "solve", "--game=connect-four", "--threads=1", "--json", "--file", str(file)]
        before = children_cpu()
        output = subprocess.check_output(command)
        seconds = children_cpu() - before
    solutions = [json.loads(line) for line in output.splitlines()]
    check("the arena", positions, [solution["score"] for solution in solutions])
    searches, nodes = (sum(solution[key] for solution in solutions) for key in ("cpu_seconds", "nodes"))
    return searches, seconds, nodes


def their_round(positions: list[Position]) -> tuple[float, int]:
    """CPU seconds and nodes."""
    solver, boards = bitbully_core.BitBullyCore(), [bitbully_core.BoardCore() for _ in positions]
    for board, (moves, _) in zip(boards, positions, strict=True):
        board.setBoard([int(column) - 1 for column in moves])
    before = time.process_time()
    scores = [solver.mtdf(board, 0) for board in boards]
    seconds = time.process_time() - before
    check("BitBully", positions, scores)
    return seconds, solver.getNodeCounter()


def compare(arena: Path, name: str, positions: list[Position], rounds: int) -> str:
    """One row of the table."""
    ours, processes, theirs = [], [], []
    for _ in range(rounds):
        seconds, process, our_nodes = our_round(arena, positions)
        ours.append(seconds)
        processes.append(process)
        seconds, their_nodes = their_round(positions)
        theirs.append(seconds)
    ratios = [our / their for our, their in zip(ours, theirs, strict=True)]
    return (
        f"| {name} | {len(positions)} | {statistics.median(ours):.4f} s | {statistics.median(theirs):.4f} s "
        f"| {spread(ratios, '.2f')} "
        f"| {statistics.median(processes):.4f} s | {our_nodes:,} | {their_nodes:,} |"
    )


def main() -> None:
    """Prints a Markdown table of medians."""
    parser = argument_parser(__doc__)
    parser.add_argument("folder", type=Path, help="where the sets are")
    parser.add_argument("--rounds", type=at_least(1), default=3, help="for each set (default: 3)")
    parser.add_argument("--only", choices=SETS, action="append", help="a set to solve (default: each)")
    parser.add_argument("--all", action="store_true", help="solve every position, which takes hours")
    args = parser.parse_args()
    files = {name: args.folder / f"Test_{name}.txt" for name in args.only or SETS}
    for file in files.values():
        if not file.is_file():
            parser.error(f"there is no file {file}")
    print("| set | positions | arena | BitBully | ratio (range) | whole process | our nodes | BitBully's |")
    print("| --- | ---: | ---: | ---: | --- | ---: | ---: | ---: |")
    for name, file in files.items():
        lines = [line.split() for line in file.read_text(encoding="utf-8-sig").splitlines() if line.strip()]
        positions = [(moves, int(score)) for moves, score in lines[: None if args.all else SETS[name]]]
        print(compare(args.arena, name, positions, args.rounds), flush=True)


if __name__ == "__main__":
    main()
