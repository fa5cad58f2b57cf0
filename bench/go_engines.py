"""Plays the Go engine against GNU Go level 10 or KataGo on 9x9, and compares the CPU time that each takes.

    cargo build --release
    python bench/go_engines.py target/release/arena gnugo /usr/games/gnugo
    python bench/go_engines.py target/release/arena katago PATH --network g170-b6c96.bin.gz

It needs Linux, whose /proc tells CPU time. The engine's time includes the referee's.
"""

import argparse
import json
import os
import shlex
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from harness import argument_parser, at_least, existing_file

GNU_GO_FLAGS = "--mode gtp --chinese-rules --positional-superko --capture-all-dead --never-resign --level 10"

# For each move, on both sides.
SECONDS = 0.2
KATAGO_CONFIG = f"""
koRule = POSITIONAL
scoringRule = AREA
multiStoneSuicideLegal = false
maxTime = {SECONDS}
numSearchThreads = 1
numEigenThreadsPerModel = 1
ponderingEnabled = false
allowResignation = false
resignThreshold = -1
logAllGTPCommunication = false
logSearchInfo = false
"""


def contestants(args: argparse.Namespace, folder: Path) -> tuple[str, str]:
    program = shlex.quote(str(args.program))
    if args.peer == "gnugo":
        return "max:nodes=5000", f"gtp:{program} {GNU_GO_FLAGS} --seed {args.seed}"
    (config := folder / "gtp.cfg").write_text(KATAGO_CONFIG)
    files = shlex.join(["-model", str(args.network), "-config", str(config)])
    return f"max:time={SECONDS}s", f"gtp:{program} gtp {files}"


def family(parent: int) -> Iterator[tuple[int, str, float]]:
    """The id, name and CPU seconds of a process and of each of its children."""
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            head, _, tail = path.read_text(errors="replace").rpartition(")")
        except OSError:
            continue  # It has just ended.
        pid, _, name = head.partition(" (")
        fields = tail.split()
        if parent in (int(pid), int(fields[1])):
            yield int(pid), name, (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def cpu_seconds(match: "subprocess.Popen[bytes]", peer: str) -> tuple[float, float]:
    """Waits for the match, and returns the time of all but the program named `peer`, and that program's."""
    seen: dict[int, tuple[str, float]] = {}
    while match.poll() is None:
        seen.update({pid: (name, seconds) for pid, name, seconds in family(match.pid)})
        time.sleep(0.5)
    theirs = sum(seconds for name, seconds in seen.values() if name == peer)
    return sum(seconds for _, seconds in seen.values()) - theirs, theirs


def share(elo: float | None, unbounded: float) -> float:
    """The share of the points that goes with a lead in Elo."""
    return unbounded if elo is None else 1 / (1 + 10 ** (-elo / 400))


def main() -> None:
    """Prints the score with its 95% interval, and the CPU time of a game for each side."""
    parser = argument_parser(__doc__)
    parser.add_argument("peer", choices=["gnugo", "katago"])
    parser.add_argument("program", type=existing_file, help="the peer's program")
    parser.add_argument("--network", type=existing_file, help="KataGo's")
    parser.add_argument("--games", type=at_least(2), default=100, help="rounded up to pairs (default: %(default)s)")
    parser.add_argument("--seed", type=at_least(1), default=1, help="for the openings and both sides (default: 1)")
    parser.add_argument("--db", type=Path, help="keep the games in this store")
    args = parser.parse_args()
    if args.peer == "katago" and not args.network:
        parser.error("KataGo needs --network")

    with tempfile.TemporaryDirectory() as folder, Path(folder, "result.json").open("w+") as output:
        agent, peer = contestants(args, Path(folder))
        flags = ["--game=go", f"--games={args.games}", f"--seed={args.seed}", "--jobs=1", "--move-time=10m", "--json"]
        store = f"--db={args.db or Path(folder, 'arena.db')}"
        match = subprocess.Popen([args.arena, "match", agent, peer, *flags, store], stdout=output)
        ours, theirs = cpu_seconds(match, args.peer)
        if match.returncode != 0:
            raise SystemExit("the match failed")
        output.seek(0)
        result = json.load(output)
    if any(result["forfeits"].values()):
        raise SystemExit(f"the match had forfeits: {result['forfeits']}")

    games = result["games"]
    print(
        f"{agent} scored {(result['wins'] + result['draws'] / 2) / games:.0%} in {games} games "
        f"({share(result['elo_low'], 0):.0%} to {share(result['elo_high'], 1):.0%})\n"
        f"CPU seconds a game: {ours / games:.1f}, and {args.peer} {theirs / games:.1f}; ratio {ours / theirs:.2f}"
    )


if __name__ == "__main__":
    main()
