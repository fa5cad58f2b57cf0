"""Measures `arena tournament`: the runner's own CPU beside its agents', and fitting ratings beside reading games.

    cargo build --release
    python bench/tournament.py target/release/arena

It needs `websockets`, about 1 GB in the temp folder, and Linux, whose /proc tells a process's own CPU time.
"""

import argparse
import json
import random
import re
import sqlite3
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from harness import argument_parser, at_least, compare, own_cpu_at_exit, run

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


def fill(db: Path, agents: int, games: int) -> None:
    """Copies the store's first game, for random pairings whose winners follow strengths spread by 300 Elo."""
    rng = random.Random(1)
    elos = [rng.gauss(0, 300) for _ in range(agents)]

    def results() -> Iterator[tuple[str, str, str, int]]:
        for number in range(games):
            one, two = rng.sample(range(agents), 2)
            wins = rng.random() < 1 / (1 + 10 ** ((elos[two] - elos[one]) / 400))
            yield f"{number:016}", f"team-{one}", f"team-{two}", 1 if wins else 2

    with closing(sqlite3.connect(db)) as store, store:
        store.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -500000")
        varied = ["id", "player1", "player2", "winner"]
        kept = ", ".join(row[1] for row in store.execute("PRAGMA table_info(games)") if row[1] not in ["seq", *varied])
        store.execute("CREATE TEMP TABLE model AS SELECT * FROM games LIMIT 1")
        store.execute("DELETE FROM games")
        copy = f"INSERT INTO games ({', '.join(varied)}, {kept}) SELECT ?, ?, ?, ?, {kept} FROM model"
        store.executemany(copy, results())


@contextmanager
def serving(arena: Path, folder: Path) -> Iterator[str]:
    command = [str(arena), "serve", "--port=0", "--viewer-port=0", "--db=arena.db"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            urls = (found[0] for line in server.stdout or [] if (found := re.search(r"http://localhost:\d+", line)))
            yield next(urls, "") or sys.exit("arena serve did not start")
        finally:
            server.terminate()


def leaderboard_seconds(url: str, games: int) -> float:
    began = time.perf_counter()
    with build_opener(ProxyHandler({})).open(f"{url}/api/leaderboard?game=othello") as response:
        counted = json.load(response)["games"]
    if counted != games:
        raise SystemExit(f"the leaderboard counts {counted} games, not {games}")
    return time.perf_counter() - began


def ratings(args: argparse.Namespace, folder: Path) -> Iterator[tuple[float, float]]:
    """Seconds for a leaderboard: fitting its ratings, and reading its games."""
    run(args.arena, folder, "match", "random", "random", "--games=2", "--seed=1")
    record = json.loads(run(args.arena, folder, "export").splitlines()[0])
    fill(folder / "arena.db", args.agents, args.games)
    for number in range(args.rounds):
        # A server keeps the results that it has read, and fits them from the start whenever there is a new one.
        with serving(args.arena, folder) as url:
            both = leaderboard_seconds(url, args.games + number)
            one_more = record | {"id": f"extra{number}", "players": ["team-0", "team-1"]}
            run(args.arena, folder, "import", "-", stdin=json.dumps(one_more))
            fitting = leaderboard_seconds(url, args.games + number + 1)
        yield fitting, both - fitting


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--slow-games", type=at_least(1), default=4, help="for each pairing of thinkers (default: 4)")
    parser.add_argument("--agents", type=at_least(2), default=1000, help="to rate (default: 1000)")
    parser.add_argument("--games", type=at_least(1), default=1_000_000, help="to rate them by (default: 1000000)")
    compare(parser, [cpu, ratings], ".1%")


if __name__ == "__main__":
    main()
