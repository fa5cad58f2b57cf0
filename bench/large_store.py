"""Compares a store of a million games with one of a thousand: pages of history, the leaderboard and `export`.

    cargo build --release
    python bench/large_store.py target/release/arena

It needs Linux, and about 1.5 GB in the temp folder.
"""

import os
import statistics
import subprocess
import tempfile
from pathlib import Path

from harness import argument_parser, at_least, spread
from servers import Server, fill, serving

# So few that even the small store has a full page for each, and for each two.
AGENTS = 4

PAGES = [
    "/api/games",
    "/api/games?before=500",
    "/api/games?game=othello",
    "/api/games?event={event}",
    "/api/games?player=team-1",
    "/api/games?player=team-1&opponent=team-2",
    "/api/games?player=team-1&result=lost",
    "/api/games?result=forfeit",
    "/api/leaderboard",
]


def milliseconds(server: Server, page: str) -> float:
    path = page.format(event=server.get("/api/events")["events"][0]["id"])
    return 1000 * statistics.median(server.seconds_for(path) for _ in range(9))


def export_mebibytes(arena: Path, folder: Path) -> float:
    """The peak of its memory."""
    export = subprocess.Popen([arena, "export", "--db=arena.db"], cwd=folder, stdout=subprocess.PIPE)
    peak = 0
    # The system's own account of a child's peak would include Python's, from before the exec.
    while export.stdout and export.stdout.read(1 << 18):
        status = dict(line.split(":") for line in Path(f"/proc/{export.pid}/status").read_text().splitlines())
        peak = max(peak, int(status.get("VmHWM", "0").split()[0]))
    if export.wait() != os.EX_OK:
        raise SystemExit("the export failed")
    return peak / 1024


def print_row(title: str, rounds: list[list[float]], unit: str) -> None:
    large, small = (statistics.median(figures) for figures in zip(*rounds, strict=True))
    ratios = [one / other for one, other in rounds]
    print(f"| {title} | {large:.2f} {unit} | {small:.2f} {unit} | {spread(ratios, '.2f')} |", flush=True)


def main() -> None:
    """Prints a Markdown table of medians."""
    parser = argument_parser(__doc__)
    parser.add_argument("--games", type=at_least(1000), default=1_000_000, help="in the large store (default: 1000000)")
    parser.add_argument("--rounds", type=at_least(1), default=7, help="for each page (default: 7)")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        folders = [Path(one), Path(other)]
        for folder, games in zip(folders, [args.games, 1000], strict=True):
            fill(args.arena, folder, AGENTS, games)
        print(f"| what | {args.games:,} games | 1,000 games | ratio (range) |\n| --- | ---: | ---: | --- |")
        with serving(args.arena, folders[0]) as large, serving(args.arena, folders[1]) as small:
            for page in PAGES:
                rounds = [[milliseconds(server, page) for server in (large, small)] for _ in range(args.rounds)]
                print_row(f"`{page}`", rounds, "ms")
        print_row("`export`'s peak memory", [[export_mebibytes(args.arena, folder) for folder in folders]], "MiB")


if __name__ == "__main__":
    main()
