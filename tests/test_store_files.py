"""The store where it cannot be written, beside a slow reader, and in a folder with an odd name."""

import json
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest
from processes import BIN, PATIENCE, ROOT

ARENA = BIN / "arena"
RELEASED = ROOT / "tests/released/0.1.0/store.sqlite"
BWRAP = ["bwrap", "--die-with-parent", "--dev-bind", "/", "/", "--cap-drop", "ALL"]
needs_bwrap = pytest.mark.skipif(
    not shutil.which("bwrap") or subprocess.run([*BWRAP, "true"], capture_output=True).returncode != 0,
    reason="it needs bubblewrap, to make a small disk and to take root's rights away",
)


def run(*command, cwd, status=0):
    done = subprocess.run([*map(str, command)], cwd=cwd, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == status, done.stderr
    return done


def play(folder, games=2, *prefix):
    return run(*prefix, ARENA, "match", "random", "greedy", "--game", "ttt", "-n", games, "--json", cwd=folder)


@pytest.fixture(params=["closed", "in use", "copied while in use", "released"])
def stored(request, tmp_path, cleanup):
    """A folder with a store, and that store's export."""
    folder = tmp_path / "store"
    folder.mkdir()
    if request.param == "released":
        shutil.copyfile(RELEASED, folder / "arena.db")
        shutil.copyfile(RELEASED, tmp_path / "arena.db")
        return folder, run(ARENA, "export", cwd=tmp_path).stdout
    play(folder)
    if request.param != "closed":
        # While another program has it open, the last games stay in the log.
        cleanup.enter_context(closing(sqlite3.connect(folder / "arena.db"))).execute("SELECT * FROM games").fetchall()
        play(folder, 4)
    export = run(ARENA, "export", cwd=folder).stdout
    if request.param == "copied while in use":
        run("mkdir", "copy", cwd=tmp_path)
        run("cp", "store/arena.db", "store/arena.db-wal", "copy", cwd=tmp_path)
        folder = tmp_path / "copy"
    return folder, export


def assert_reads(prefix, folder, export, out):
    assert run(*prefix, ARENA, "export", cwd=folder).stdout == export
    assert len(json.loads(run(*prefix, ARENA, "games", "--json", cwd=folder).stdout)) == len(export.splitlines())
    assert json.loads(run(*prefix, ARENA, "report", "last", "--json", "--out", out, cwd=folder).stdout)["games"] > 0


@needs_bwrap
@pytest.mark.parametrize("how", ["mount", "folder's mode", "file's mode"])
def test_a_read_only_store_is_read_and_nothing_is_left_beside_it(stored, tmp_path, how):
    folder, export = stored
    before, locked = sorted(folder.iterdir()), folder if how == "folder's mode" else folder / "arena.db"
    prefix = [*BWRAP, "--ro-bind", folder, folder] if how == "mount" else BWRAP
    locked.chmod(0o700 if how == "mount" else 0o500)
    try:
        assert_reads(prefix, folder, export, tmp_path / "report")
    finally:
        locked.chmod(0o700)
    assert sorted(folder.iterdir()) == before


def serve_read_only(start, folder, *prefix):
    """Gives the process, a function that sends it a request, and its address for agents."""
    process = start(*prefix, ARENA, "serve", "--read-only", "--port", 0, "--viewer-port", 0, cwd=folder)
    address = process.expect(r"http://localhost:(\d+)\s")[1]

    def ask(path, body=None):
        with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{address}/api/{path}", body) as response:
            return json.load(response)

    return process, ask, f"ws://127.0.0.1:{address}"


@pytest.mark.parametrize("is_mounted", [False, pytest.param(True, marks=needs_bwrap)])
def test_a_read_only_server_shows_a_store_and_changes_no_file(stored, start, is_mounted):
    def files():
        return {path: (path.stat().st_mtime_ns, path.stat().st_size) for path in folder.iterdir()}

    folder, export = stored
    before = files()
    prefix = [*BWRAP, "--ro-bind", folder, folder] if is_mounted else []
    process, ask, _ = serve_read_only(start, folder, *prefix, "env", f"TMPDIR={folder.parent}")
    games = ask("games?limit=200")["games"]
    assert len(games) == len(export.splitlines())
    assert ask(f"games/{games[0]['id']}")["analysis_depths"] == []
    assert all(ask(f"events/{event['id']}")["games"] > 0 for event in ask("events")["events"])
    assert ask(f"leaderboard?game={games[0]['game']}")["game"] == games[0]["game"]
    process.kill()
    assert files() == before


def test_a_read_only_server_seats_nobody_and_sees_new_games(tmp_path, start, join):
    assert (
        "no database"
        in run(ARENA, "serve", "--read-only", "--port", 0, "--viewer-port", 0, cwd=tmp_path, status=1).stderr
    )
    assert list(tmp_path.iterdir()) == []
    play(tmp_path)
    _, ask, url = serve_read_only(start, tmp_path)
    assert ask("server")["read_only"]
    for hello in [{"opponent": "random"}, {"client": "frontend", "agents": ["random", "random"]}]:
        assert join(url, **hello).receive("error")["code"] == "unauthorized"
    with pytest.raises(HTTPError, match="400") as refusal:
        ask(f"games/{ask('games')['games'][0]['id']}/analysis", b"")
    refusal.value.close()
    play(tmp_path, 4)
    assert (len(ask("games")["games"]), len(ask("events")["events"])) == (6, 2)


@needs_bwrap
def test_a_read_only_store_is_named_to_a_writer_and_works_again_once_it_is_writable(tmp_path):
    play(tmp_path)
    (tmp_path / "arena.db").chmod(0o444)
    assert "read-only" in run(*BWRAP, ARENA, "match", "random", "random", cwd=tmp_path, status=1).stderr
    assert list(tmp_path.iterdir()) == [tmp_path / "arena.db"]

    # Any other reader of SQLite leaves these.
    (tmp_path / "arena.db-shm").write_bytes(bytes(32768))
    (tmp_path / "arena.db-wal").touch()
    for suffix in ("-shm", "-wal"):
        (tmp_path / f"arena.db{suffix}").chmod(0o444)
    (tmp_path / "arena.db").chmod(0o644)
    assert json.loads(play(tmp_path, 2, *BWRAP).stdout)["games"] == 2


def on_a_full_disk(source, disk, free_kib=0):
    """A prefix that runs a command in a copy of this folder, on a disk with little or no room left."""
    fill = f'cp -r "$0"/. . && head -c {free_kib}k /dev/zero >free; cat /dev/zero >full 2>/dev/null; rm free; "$@"'
    disk.mkdir(exist_ok=True)
    return [*BWRAP, "--size", 2 << 20, "--tmpfs", disk, "--chdir", disk, "sh", "-c", fill, source]


@needs_bwrap
def test_a_store_on_a_full_disk_is_read(stored, tmp_path):
    folder, export = stored
    assert_reads(on_a_full_disk(folder, tmp_path / "disk"), folder, export, tmp_path / "report")


@needs_bwrap
@pytest.mark.parametrize("free_kib", [0, 16, 40])
def test_a_report_that_does_not_fit_names_its_file_and_leaves_the_last_one_as_it_was(tmp_path, free_kib):
    (folder := tmp_path / "class").mkdir()
    play(folder)
    run(ARENA, "report", "last", cwd=folder)
    play(folder, 100)
    script = f'"$0" report last --db {folder}/arena.db; test $? = 1 && diff -r report {folder}/report'
    done = run(*on_a_full_disk(folder, tmp_path / "disk", free_kib), "sh", "-c", script, ARENA, cwd=folder)
    assert "cannot write report/" in done.stderr
    assert "No space" in done.stderr


@pytest.mark.parametrize("command", ["export", "export --game ttt", "export --event last", "games --json"])
def test_a_reader_whose_output_is_not_read_lets_the_log_be_emptied(tmp_path, cleanup, command):
    play(tmp_path, 1200)
    whole = run(ARENA, *command.split(), cwd=tmp_path).stdout
    reader = cleanup.enter_context(subprocess.Popen([ARENA, *command.split()], cwd=tmp_path, stdout=subprocess.PIPE))
    first = reader.stdout.readline()
    play(tmp_path)
    with closing(sqlite3.connect(tmp_path / "arena.db", timeout=PATIENCE / 4)) as store:
        assert store.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone() == (0, 0, 0)
    assert (first + reader.stdout.read()).decode() == whole


def test_an_export_is_in_the_order_of_starting_over_many_pages(tmp_path):
    times = [None, "2001-01-01T00:00:00Z", "1960-01-01T00:00:00Z"]
    usual = {"format": 1, "game": "tic-tac-toe", "options": {}, "opening_plies": 0, "times_ms": [], "info": []}
    usual |= {"players": ["a", "b"], "moves": "", "board": [[0] * 3] * 3, "reason": "resign", "winner": 1, "event": "e"}
    games = [usual | {"id": f"g{number}", "started_at": times[number % 3]} for number in range(1800)]
    (tmp_path / "games.jsonl").write_text("\n".join(map(json.dumps, games)))
    run(ARENA, "import", "games.jsonl", cwd=tmp_path)
    expected = [game["id"] for game in sorted(games, key=lambda game: game["started_at"] or "")]
    for flags in [[], ["--game", "ttt"], ["--event", "e"]]:
        lines = run(ARENA, "export", *flags, cwd=tmp_path).stdout.splitlines()
        assert [json.loads(line)["id"] for line in lines] == expected


def test_a_match_is_played_and_resumed_in_a_folder_whose_name_is_not_utf_8(tmp_path):
    folder = tmp_path / os.fsdecode(b"aula pr\xe1tica")
    try:
        folder.mkdir()
    except OSError:
        pytest.skip("this file system takes only UTF-8")
    (folder / "openings.txt").write_text("a1\nb2\n")
    run(ARENA, "match", "random", "greedy", "--game", "ttt", "-n", 2, "--openings", folder / "openings.txt", cwd=folder)
    resumed = run(ARENA, "match", "--resume", "last", "-n", 4, "--json", cwd=folder)
    assert json.loads(resumed.stdout)["games"] == 4
    run(ARENA, "rate", "random", "--game", "ttt", "-n", 2, cwd=folder)
    run(ARENA, "report", "last", cwd=folder)


def test_excel_gets_a_byte_order_mark_and_scripts_do_not(tmp_path):
    run(ARENA, "match", "random", "greedy", "--name-a", "Zoë", "--game", "ttt", "-n", 2, cwd=tmp_path)
    plain = run(ARENA, "export", "--format", "csv", cwd=tmp_path).stdout
    assert plain.startswith("id,")
    assert run(ARENA, "export", "--format", "csv", "--excel", cwd=tmp_path).stdout == "\ufeff" + plain
    assert run(ARENA, "export", "--excel", cwd=tmp_path).stdout == "\ufeff" + plain
    run(ARENA, "export", "--excel", "--format", "jsonl", cwd=tmp_path, status=2)

    run(ARENA, "report", "last", "--out", "plain", cwd=tmp_path)
    run(ARENA, "report", "last", "--out", "excel", "--excel", cwd=tmp_path)
    for name in ("games.csv", "moves.csv"):
        assert (tmp_path / "excel" / name).read_bytes() == "\ufeff".encode() + (tmp_path / "plain" / name).read_bytes()
