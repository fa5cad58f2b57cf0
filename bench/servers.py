"""A running `arena serve`, and a store filled with made-up results."""

import json
import random
import re
import sqlite3
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, build_opener

from harness import run


@dataclass(frozen=True)
class Server:
    process: "subprocess.Popen[str]"
    address: str

    def get(self, path: str) -> Any:
        with build_opener(ProxyHandler({})).open(f"http://{self.address}{path}") as response:
            return json.load(response)

    def seconds_for(self, path: str) -> float:
        began = time.perf_counter()
        self.get(path)
        return time.perf_counter() - began


@contextmanager
def serving(arena: Path, folder: Path, *flags: str) -> Iterator[Server]:
    """On a free port of loopback, with its store and its log in this folder."""
    command = [str(arena), "serve", "--port=0", "--viewer-port=0", "--db=arena.db", *flags]
    with (
        (folder / "log").open("a") as log,
        subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=log, text=True) as process,
    ):
        try:
            ports = (found[1] for line in process.stdout or [] if (found := re.search(r"ws://localhost:(\d+)", line)))
            yield Server(process, f"127.0.0.1:{next(ports, '') or sys.exit('arena serve did not start')}")
        finally:
            process.terminate()


def fill(arena: Path, folder: Path, agents: int, games: int) -> None:
    """Stores copies of one game, for random pairings of `team-N` whose winners follow strengths spread by 300 Elo."""
    run(arena, folder, "match", "random", "random", "--games=2", "--seed=1")
    rng = random.Random(1)
    elos = [rng.gauss(0, 300) for _ in range(agents)]

    def results() -> Iterator[tuple[str, str, str, int]]:
        for number in range(games):
            one, two = rng.sample(range(agents), 2)
            wins = rng.random() < 1 / (1 + 10 ** ((elos[two] - elos[one]) / 400))
            yield f"{number:016}", f"team-{one}", f"team-{two}", 1 if wins else 2

    with closing(sqlite3.connect(folder / "arena.db")) as store:
        store.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -500000")
        varied = ["id", "player1", "player2", "winner"]
        kept = ", ".join(row[1] for row in store.execute("PRAGMA table_info(games)") if row[1] not in ["seq", *varied])
        with store:
            store.execute("CREATE TEMP TABLE model AS SELECT * FROM games LIMIT 1")
            store.execute("DELETE FROM games")
            store.executemany(
                f"INSERT INTO games ({', '.join(varied)}, {kept}) SELECT ?, ?, ?, ?, {kept} FROM model", results()
            )
        store.execute("PRAGMA journal_mode = WAL")
