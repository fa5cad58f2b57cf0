"""The new version opens and continues what an earlier release stored: stores.py RELEASE_FOLDER NEW_ARENA"""

import csv
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from versions import TIMEOUT_SECONDS, Arena, differences, read_lines, report

IMPORTS = {
    "club.sgf": "(;GM[1]SZ[9]KM[6.5]PB[ada]PW[碁]DT[2020-01-02]RE[B+R];B[ee];W[cc];B[];W[gg])"
    "(;GM[1]SZ[9]HA[2]AB[cg][gc]RE[W+3.5];W[ee];B[cc])",
    "club.pgn": '[Black "ada"]\n[White "bo"]\n[Result "64-0"]\n1. E6 F4 2. E3 F6 3. G5 D6 4. E7 F5 5. C5\n',
    "club.txt": "d3c3b3b2f5a3a1c1e3\n# arena: connect-four\n4453\n",
}
GAMES_BEFORE_INTERRUPTION = 25
COPIES_IN_LARGE_STORE = 150
KILLS = 10

# docs/compatibility.md lists the results that were corrected after 0.1.0. Only their presence is compared.
CORRECTED_IN_MATCH = {"elo_low", "elo_high", "games_needed"}
CORRECTED_IN_LEADERBOARD = {"rank", "elo", "elo_low", "elo_high"}


def query(store: Path, sql: str) -> Any:
    with closing(sqlite3.connect(store)) as database:
        return database.execute(sql).fetchone()[0]


def copy_store(store: Path, name: str) -> Path:
    """Copies a store that no program has open, with the log that a killed program leaves."""
    copy = store.with_name(name)
    for suffix in ("", "-wal", "-shm"):
        Path(f"{copy}{suffix}").unlink(missing_ok=True)
        if Path(f"{store}{suffix}").exists():
            shutil.copy(f"{store}{suffix}", f"{copy}{suffix}")
    return copy


def blank(answer: dict[str, Any], keys: set[str]) -> dict[str, Any]:
    return {key: None if key in keys else value for key, value in answer.items()}


def fill_store(old: Arena) -> str:
    """Returns the id of a match that can be resumed."""
    folder = old.store.parent
    with old.serve() as server:
        flags = ["--url", f"ws://127.0.0.1:{server.port}", "--opponent", "random", "--games", "2"]
        sample = old.program.with_name("random-agent")
        subprocess.run([str(sample), *flags], check=True, capture_output=True, timeout=TIMEOUT_SECONDS)

    elsewhere = Arena(old.program, folder / "elsewhere.db")
    elsewhere.run("match greedy random --game uttt -n 2 --seed 1")
    for name, text in {**IMPORTS, "elsewhere.jsonl": elsewhere.run("export")}.items():
        (folder / name).write_text(text, encoding="utf-8")
        old.run(f"import {name}")

    old.run("match 'python -m board_arena.samples.minimax_agent --depth 1' random --game ttt -n 2 --seed 1")
    old.run("analyze --event last")
    old.run("match level1 random --game go --option size=5 -n 2 --seed 1")
    old.run("rate greedy --game connect-four -n 6 --seed 1")
    old.run("match minimax:depth=2 level2 -n 2 --seed 1")
    old.run("analyze --event last --effort 0.01")
    match: str = old.export()[-1]["event"]

    enough = len(old.export()) + GAMES_BEFORE_INTERRUPTION
    with old.start("tournament class.toml --jobs 1") as tournament:
        while tournament.poll() is None and query(old.store, "SELECT count(*) FROM games") < enough:
            time.sleep(0.02)
        tournament.send_signal(signal.SIGINT)
        tournament.communicate(timeout=TIMEOUT_SECONDS)
    return match


def read_everything(arena: Arena) -> dict[str, Any]:
    """What a program can learn about a store, by the command or the route that tells it."""
    records = arena.export()
    events = sorted({record["event"] for record in records} - {None})
    answers: dict[str, Any] = {"export": records, "games": arena.json("games --limit 200")}
    answers["export --format csv"] = list(csv.DictReader(arena.run("export --format csv").splitlines()))
    for file_format in ("pgn", "transcript"):
        answers[f"export --format {file_format}"] = arena.run(f"export --format {file_format}").splitlines()
    # 0.1.0 put an imported game's margin in a comment.
    sgf = re.sub(r"RE\[[BW]\+\]GC\[recorded as ", "RE[", arena.run("export --format sgf"))
    answers["export --format sgf"] = re.sub(r"(?<=AP\[Board Arena:)[\d.]+", "", sgf).splitlines()

    for event in [*events, "last"]:
        out = arena.store.with_name(f"{arena.store.stem}-{event}")
        summary = arena.json(f"report {event} --out {out.name}")
        files = {name: read_table(out / name) if name.endswith(".csv") else None for name in summary["files"]}
        answers[f"report {event}"] = blank(summary, CORRECTED_IN_MATCH) | {"files": files}

    routes = ["/api/rooms", "/api/games?limit=200", "/api/games?limit=5&player=random&result=lost"]
    routes += ["/api/games?result=forfeit", "/api/games?event=last", "/api/preview?game=othello&moves=f5&move=d6"]
    routes += [f"/api/events/{event}" for event in [*events, "last"]]
    routes += [f"/api/games/{record['id']}{part}" for record in records for part in ("", "/record")]
    with arena.serve() as server:
        answers |= {route: server.get(route) for route in routes}
        answers["/api/events"] = {event["id"]: event for event in server.get("/api/events")["events"]}
        about = server.get("/api/server")
        answers["/api/server"] = about | {"games": {game["name"]: game for game in about["games"]}}
        leaderboard = server.get("/api/leaderboard?game=connect-four")
        rows = {row["name"]: blank(row, CORRECTED_IN_LEADERBOARD) for row in leaderboard["standings"]}
        answers["/api/leaderboard"] = leaderboard | {"standings": rows}
        analysed = [record["id"] for record in records if answers[f"/api/games/{record['id']}"]["analyzed"]]
        answers["analyses"] = {game: server.get(f"/api/games/{game}/analysis") for game in analysed}
    return answers


def read_table(file: Path) -> list[dict[str, str]]:
    with file.open(encoding="utf-8-sig", newline="") as table:
        return list(csv.DictReader(table))


def check_reading(old: Arena, new: Arena) -> Iterator[str]:
    answers = read_everything(old)
    assert answers["analyses"], "the store has no analyses"
    yield from differences(answers, read_everything(new), "")
    games, events, analyses = (len(answers[key]) for key in ("export", "/api/events", "analyses"))
    print(f"Compared {len(answers)} answers about {games} games, {events} events and {analyses} analyses.")


def check_continuing(old: Arena, new: Arena, match: str) -> Iterator[str]:
    def results(arena: Arena) -> list[str]:
        keys = ("event", "pair", "players", "moves", "winner", "reason")
        return sorted(str([record.get(key) for key in keys]) for record in arena.export())

    before = old.export()
    standings = [arena.json("tournament class.toml") for arena in (old, new)]
    added = len(old.export()) - len(before)
    assert added > 0, "the tournament was already finished"
    yield from differences(standings[0], standings[1], "tournament")
    resume = f"match --resume {match} -n 6"
    verdicts = [blank(arena.json(resume), CORRECTED_IN_MATCH | {"mean_move_ms"}) for arena in (old, new)]
    yield from differences(verdicts[0], verdicts[1], resume)
    yield from differences(results(old), results(new), "results")
    yield from differences(before, new.export()[: len(before)], "earlier games")
    print(f"Both versions played the tournament's last {added} games, and resumed a match.")


def enlarge(store: Path) -> None:
    with closing(sqlite3.connect(store)) as database, database:
        database.execute("CREATE TEMP TABLE copies AS SELECT * FROM games")
        for number in range(COPIES_IN_LARGE_STORE):
            database.execute("UPDATE copies SET seq = NULL, event = NULL, id = printf('%d-%d', ?, rowid)", [number])
            database.execute("INSERT INTO games SELECT * FROM copies")


def dump(store: Path) -> list[str]:
    with closing(sqlite3.connect(store)) as database:
        return list(database.iterdump())


def check_killed_migrations(old: Arena, new_program: Path) -> Iterator[str]:
    """After each kill, the store must be exactly the old one or exactly the upgraded one."""
    enlarge(old.store)
    export = old.run("export")
    upgraded = Arena(new_program, copy_store(old.store, "upgraded.db"))
    started = time.monotonic()
    upgraded.run("games --limit 1")
    seconds = time.monotonic() - started
    yield from differences(read_lines(export), upgraded.export(), "the large store")
    old_rows, new_rows = dump(old.store), dump(upgraded.store)
    if old_rows == new_rows:
        print("The new version has no migration for this store.")
        return
    Arena(old.program, upgraded.store).run("export", status=1)
    if dump(upgraded.store) != new_rows:
        yield "the release changed an upgraded store"

    halfway = 0
    for kill in range(1, KILLS + 1):
        killed = Arena(new_program, copy_store(old.store, "killed.db"))
        with killed.start("games --limit 1") as process:
            time.sleep(seconds * kill / KILLS)
            process.kill()
        log = Path(f"{killed.store}-wal")
        rows = dump(copy_store(killed.store, "left.db"))
        if rows == old_rows:
            halfway += log.exists() and log.stat().st_size > 0
            if Arena(old.program, copy_store(killed.store, "left.db")).run("export") != export:
                yield f"after kill {kill}, the release exports other games"
        elif rows != new_rows:
            yield f"kill {kill} left a store that is neither the old one nor the upgraded one"
        killed.run("games --limit 1")
        if dump(killed.store) != new_rows or query(killed.store, "PRAGMA integrity_check") != "ok":
            yield f"after kill {kill}, the upgrade gives another store"
    assert halfway, "no kill came in the middle of the migration"
    games = len(export.splitlines())
    print(f"Killed a migration of {games} games ({seconds:.1f} s) {KILLS} times, {halfway} of them half written.")


def check(release: Path, new_program: Path, scratch: Path) -> Iterator[str]:
    folder = shutil.copytree(release / "examples/class", scratch / "class")
    old = Arena(release / "target/debug/arena", folder / "old.db")
    match = fill_store(old)
    new = Arena(new_program, copy_store(old.store, "new.db"))
    yield from check_reading(old, new)
    yield from check_continuing(old, new, match)
    yield from check_killed_migrations(old, new_program)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(report(check(Path(sys.argv[1]), Path(sys.argv[2]), Path(temporary))))
