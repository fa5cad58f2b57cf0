"""Measures `arena tournament`: the runner's own CPU beside its agents', and fitting ratings beside reading games.

    cargo build --release
    python bench/tournament.py target/release/arena

It needs `websockets`, about 1 GB in the temp folder, and Linux, whose /proc tells a process's own CPU time.
"""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from harness import argument_parser, at_least, compare, own_cpu_at_exit, run
from servers import fill, serving

# It keeps its own account, since starting Python is no thinking, and would flatter the runner.
THINKER = """
import json, os, random, time
from websockets.sync.client import connect

with connect(os.environ["SERVER_URI"], proxy=None) as arena, open("thought", "a", buffering=1) as account:
    arena.send(json.dumps({"client": "agent"}))
    for message in map(json.loads, arena):
        if message["type"] == "setup":
            me = message["player_id"]
        elif message["type"] == "state" and message["current_turn"] == me and message["valid_actions"]:
            began = time.process_time()
            while (spent := time.process_time() - began) < 0.010:
                sum(range(1000))
            print(spent, file=account)
            x, y = random.choice(message["valid_actions"])
            arena.send(json.dumps({"action": "move", "x": x, "y": y}))
"""

THINKERS = 4

# The seconds for which the server keeps the ratings of a large field.
RATINGS_STAND = 10


def cpu(args: argparse.Namespace, folder: Path) -> Iterator[tuple[float, float]]:
    """CPU seconds at 10 ms a move: the runner's own, and its agents' thinking."""
    (folder / "thinker.py").write_text(THINKER)
    command = json.dumps([sys.executable, "thinker.py"], ensure_ascii=False)
    entries = "".join(f'[[agents]]\nname = "team-{number}"\n' for number in range(THINKERS))
    (folder / "class.toml").write_text(f"games = {args.slow_games}\n[defaults]\ncommand = {command}\n{entries}")
    for number in range(args.rounds):
        with (folder / "out").open("w") as out, (folder / "err").open("w") as err:
            flags = ["--jobs=2", "--json", f"--db={number}.db"]
            runner = subprocess.Popen(
                [args.arena, "tournament", "class.toml", *flags], cwd=folder, stdout=out, stderr=err
            )
            own = own_cpu_at_exit(runner.pid)
        standings = json.loads((folder / "out").read_text())["standings"] if runner.wait() == 0 else []
        if len(standings) < THINKERS or any(standing["forfeits"] for standing in standings):
            raise SystemExit(f"the tournament failed, or had a forfeit:\n{(folder / 'err').read_text()}")
        yield own, sum(map(float, (folder / "thought").read_text().split()))
        (folder / "thought").unlink()


def ratings(args: argparse.Namespace, folder: Path) -> Iterator[tuple[float, float]]:
    """Seconds for a leaderboard: fitting its ratings, and reading its games."""
    fill(args.arena, folder, args.agents, args.games)
    for number in range(args.rounds):
        # A server keeps the results that it has read, and fits them from the start when there is a new one.
        with serving(args.arena, folder) as server:
            both = server.seconds_for("/api/leaderboard")
            record = server.get("/api/games/0000000000000000/record") | {"id": f"extra{number}"}
            # Its winner was made up, and `import` checks it.
            record["winner"] = 1 if record["score"][0] > record["score"][1] else 2
            run(args.arena, folder, "import", "-", stdin=json.dumps(record))
            time.sleep(RATINGS_STAND)
            fitting = server.seconds_for("/api/leaderboard")
            if (counted := server.get("/api/leaderboard")["games"]) != args.games + number + 1:
                raise SystemExit(f"the leaderboard counts {counted} games")
        yield fitting, both - fitting


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--slow-games", type=at_least(1), default=4, help="for each pairing of thinkers (default: 4)")
    parser.add_argument("--agents", type=at_least(2), default=1000, help="to rate (default: 1000)")
    parser.add_argument("--games", type=at_least(1), default=1_000_000, help="to rate them by (default: 1000000)")
    compare(parser, [cpu, ratings], ".1%")


if __name__ == "__main__":
    main()
