"""Measures a game's ladder: each level's lead over the one below it, and their sum, its Elo above `random`.

    cargo build --release
    python bench/ladder.py target/release/arena --game connect4 --games 400

Each two neighbours play an `arena tournament` of their own. Levels are limited by nodes, so a seed gives the same
figures on any machine, however busy. The last line, in which no figure falls, is for `ladder_elo` in
agents/src/lineup/games.rs. Give levels that are the same agent one figure there.
"""

import argparse
import json
import math
import tempfile
from pathlib import Path

from harness import argument_parser, at_least, run

LADDER = ["random", *(f"level{number}" for number in range(1, 9))]


def step(args: argparse.Namespace, folder: Path, level: int) -> tuple[float, float, str]:
    """A level's lead over the one below, the half-width of its 95% interval, and its results."""
    names = LADDER[level - 1 : level + 1]
    entries = "".join(f'[[agents]]\nname = "{name}"\nbuiltin = "{name}"\n' for name in names)
    settings = f"game = {json.dumps(args.game)}\ngames = {args.games}\nseed = {args.seed + level}\n"
    file = folder / f"step-{level}.toml"
    file.write_text(f'{settings}[defaults]\nmove_time = "1h"\n{entries}', encoding="utf-8")
    jobs = [f"--jobs={args.jobs}"] if args.jobs else []
    standings = json.loads(run(args.arena, folder, "tournament", file.name, "--json", *jobs))["standings"]
    lower, upper = sorted(standings, key=lambda standing: names.index(standing["name"]))
    # Each of two ratings is half the lead from their mean, so its interval is half as wide as the lead's.
    results = "+{wins} ={draws} -{losses}".format_map(upper)
    return upper["elo"] - lower["elo"], upper["elo_high"] - upper["elo_low"], results


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--game", default="othello", help="(default: othello)")
    parser.add_argument("--games", type=at_least(2), default=200, help="for each step (default: 200)")
    parser.add_argument("--top", type=int, choices=range(1, 9), default=8, help="the last level (default: 8)")
    parser.add_argument("--seed", type=at_least(0), default=1, help="(default: 1)")
    parser.add_argument("--jobs", type=at_least(1), help="games at once (default: one for each CPU core)")
    parser.add_argument("--keep", type=Path, help="a folder for the games, from which a later run goes on")
    args = parser.parse_args()

    total, variance = 0.0, 0.0
    totals: list[int] = []
    print(f"{'level':8}{'results':>18}{'step':>14}{'above random':>16}")
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for level in range(1, args.top + 1):
            lead, margin, results = step(args, folder, level)
            total, variance = total + lead, variance + margin**2
            totals.append(max([0, *totals, round(total)]))
            figures = f"{lead:+.0f} ± {margin:.0f}", f"{total:.0f} ± {math.sqrt(variance):.0f}"
            print(f"{LADDER[level]:8}{results:>18}{figures[0]:>14}{figures[1]:>16}", flush=True)
    print(f"ladder_elo: {totals},")


if __name__ == "__main__":
    main()
