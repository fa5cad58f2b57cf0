"""Past each limit of docs/limits.md on a file or on connections, the refusal is clear, and fits in little memory."""

import json
import re
import shutil
import socket
import subprocess
from urllib.error import HTTPError

import pytest
from processes import BIN, PATIENCE, Arena
from websockets.exceptions import InvalidStatus

MIB = 1 << 20
CLASS = '[[agents]]\nname = "a"\nbuiltin = "random"\n[[agents]]\nname = "b"\nbuiltin = "random"\n'


def refusal(folder, *arguments):
    kibibytes = 400_000 if arguments[-1].endswith(".sgf") else 120_000
    capped = ["sh", "-c", f'ulimit -d {kibibytes}; ulimit -t 60; exec "$@"', "sh", BIN / "arena"]
    done = subprocess.run([*capped, *arguments], cwd=folder, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 1, done.stderr
    assert len(done.stderr) < 10_000
    return done.stderr


@pytest.mark.parametrize(
    ("name", "command", "limit"),
    [
        ("huge.jsonl", "import huge.jsonl", "32 MiB"),
        ("huge.sgf", "import huge.sgf", "128 MiB"),
        ("huge.pgn", "import huge.pgn", "1 MiB"),
        ("huge.txt", "import huge.txt", "64 KiB"),
        ("huge.txt", "solve --file huge.txt", "64 KiB"),
        ("huge.txt", "match random random --openings huge.txt", "64 KiB"),
        ("huge.toml", "tournament huge.toml", "4 MiB"),
        ("huge.csv", "tournament class.toml", "4 MiB"),
    ],
)
def test_a_file_that_is_larger_than_the_memory(tmp_path, name, command, limit):
    (tmp_path / "class.toml").write_text('roster = "huge.csv"')
    with (tmp_path / name).open("wb") as file:
        file.truncate((500 if name.endswith(".sgf") else 125) * MIB)
    assert limit in refusal(tmp_path, *command.split())


@pytest.mark.parametrize(
    ("name", "text", "command", "limit"),
    [
        ("a.jsonl", lambda: '{"format":1,"info":' + "[" * 1_000_000, "import", "a.jsonl:1: info"),
        ("a.sgf", lambda: "(;SZ[19]" + ";B[];W[]" * 5000 + ")", "import", "5,?000"),
        ("a.sgf", lambda: "(;SZ[19]" + "(;C[]" * 300_000 + ")" * 300_001, "import", "200,?000"),
        ("a.txt", lambda: "f5\n" * 100_001, "match random random --openings", "100,?000"),
        ("a.toml", lambda: "".join(CLASS.replace('e = "', f'e = "{n}') for n in range(1001)), "tournament", "2,?000"),
        ("a.toml", lambda: f"games = 1000000001\n{CLASS}", "tournament", "1,?000,?000,?000"),
        ("a.toml", lambda: "options = " + "[" * 100_000, "tournament", "line 1"),
    ],
)
def test_too_many_or_too_deep(tmp_path, name, text, command, limit):
    (tmp_path / name).write_text(text())
    assert re.search(limit, refusal(tmp_path, *command.split(), name))


def test_a_full_server_says_so_and_plays_on(start, join, cleanup, tmp_path):
    def with_few_files(*command):
        return start("sh", "-c", 'ulimit -n 128; exec "$@"', "sh", *command)

    arena = Arena(with_few_files, tmp_path / "arena.db", [])
    ada = join(arena.url, opponent="random")
    ada.receive("setup")
    crowd = [cleanup.enter_context(socket.create_connection(("127.0.0.1", arena.port))) for _ in range(64)]
    with pytest.raises(InvalidStatus) as refused:
        join(arena.url)
    assert refused.value.response.status_code == 503
    with pytest.raises(HTTPError) as refused:
        arena.get("/api/games")
    with refused.value as answer:
        assert "at most 64 connections" in json.load(answer)["error"]
    assert ada.play_out()["reason"] == "finished"

    for connection in crowd:
        connection.shutdown(socket.SHUT_WR)
        assert connection.recv(1) == b""
    assert join(arena.url).receive("setup")


@pytest.mark.skipif(not shutil.which("bwrap"), reason="it needs bubblewrap, to make a small disk")
def test_on_a_full_disk_only_what_is_stored_is_announced(start, join, tmp_path):
    small_disk = ["bwrap", "--die-with-parent", "--dev-bind", "/", "/", "--size", MIB // 2, "--tmpfs", tmp_path]
    if subprocess.run([*map(str, small_disk), "true"], capture_output=True).returncode != 0:
        pytest.skip("bubblewrap cannot make a small disk here")
    arena = Arena(lambda *command: start(*small_disk, *command), tmp_path / "arena.db", ["--game", "ttt"])
    ada = join(arena.url, opponent="random")
    results = [ada.play_out() for _ in range(40)]
    finished = [result["game_id"] for result in results if result["reason"] == "finished"]
    assert 0 < len(finished) < len(results)
    assert [game["id"] for game in arena.games()] == finished
    assert (results[-1]["winner"], results[-1]["reason"]) == (None, "aborted")
    arena.process.expect("cannot be stored: database or disk is full")
