"""This version still reads what each earlier one stored, and says what it said. See docs/compatibility.md."""

import json
import resource
import shutil
import signal
import sqlite3
import subprocess
from contextlib import closing

import pytest
from processes import BIN, PATIENCE
from releases import RELEASES, assert_covers, read_lines
from websockets.sync.client import connect

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)

# Later releases store what an upgrade of this one must work out.
FIRST = RELEASES[0]

# Made up or measured, so only their type is pinned. An error's wording is free to change too.
UNPINNED = {"room", "game_id", "resume_key", "turn_id", "thinking_ms", "last_time_ms"}


def run(store, *arguments):
    return subprocess.check_output([BIN / "arena", *arguments, "--db", store], cwd=store.parent, encoding="utf-8")


@each_release
def test_its_store_opens_whole(release, serve, tmp_path):
    store = shutil.copy(release / "store.sqlite", tmp_path / "0.db")
    records = read_lines((release / "export.jsonl").read_text(encoding="utf-8"))
    assert_covers(read_lines(run(store, "export")), records)

    arena = serve()
    events = arena.get("/api/events")["events"]
    assert [event["kind"] for event in events[:3]] == ["match", "rating", "tournament"]
    for event in events:
        assert json.loads(run(store, "report", event["id"], "--json"))["games"] == 2
    for record in (record for record in records if record["event"] == events[0]["id"]):
        analysis = arena.get(f"/api/games/{record['id']}/analysis")
        assert [move["move"] for move in analysis["moves"]] == record["moves"].split()
    assert json.loads(run(store, "match", "--resume", events[0]["id"], "-n", "4", "--json"))["games"] == 4


@pytest.mark.parametrize(
    ("reason", "detail", "cause"),
    [
        ("crash", "it exited with status 0", "normal_exit"),
        ("crash", "it exited with status 1", None),
        (
            "illegal_move",
            "it sent {}: c5 [2,4] is illegal ([4,2] is legal: are x and y swapped?)",
            "swapped_coordinates",
        ),
        ("illegal_move", "it sent {}: choose the game with --game go, or name the game in the hello", "other_game"),
        ("illegal_move", "it sent hello: the message is not JSON in UTF-8: expected value", "not_json"),
        ("illegal_move", 'it was cut off, since it answered `play` with "? no"', "gtp_failure"),
        ("illegal_move", 'it sent "exited with status 0": a message must be a JSON object', None),
    ],
)
def test_its_forfeits_keep_their_causes(tmp_path, reason, detail, cause):
    store = shutil.copy(FIRST / "store.sqlite", tmp_path / "0.db")
    with closing(sqlite3.connect(store)) as database, database:
        database.execute("UPDATE games SET reason = ?, detail = ?", (reason, detail))
    assert {record.get("cause") for record in read_lines(run(store, "export"))} == {cause}


def test_its_games_say_who_moved_once_the_store_is_upgraded(tmp_path):
    store = shutil.copy(FIRST / "store.sqlite", tmp_path / "0.db")
    games = [
        ("othello", "{}", "d3 c3 b3 b2 f5 a3 a1 c1 e3", "121212122"),
        ("go", '{"handicap": 2}', "E5 pass D4", "212"),
        ("nim", "{}", "3 1 2", ""),
        ("othello", "damaged", "f5", ""),
    ]
    with closing(sqlite3.connect(store)) as database, database:
        for number, game in enumerate(games, 1):
            database.execute("UPDATE games SET game = ?, options = ?, moves = ? WHERE seq = ?", (*game[:3], number))
    run(store, "games", "--limit", "1")
    with closing(sqlite3.connect(store)) as database:
        movers = [letters for (letters,) in database.execute("SELECT movers FROM games ORDER BY seq")]
    assert movers[: len(games)] == [game[3] for game in games]
    assert None not in movers


def dump(store):
    with closing(sqlite3.connect(store)) as database:
        return database.execute("PRAGMA user_version").fetchall() + list(database.iterdump())


@each_release
def test_an_upgrade_that_is_killed_halfway_loses_nothing(release, tmp_path):
    original = shutil.copy(release / "store.sqlite", tmp_path / "original.db")
    upgraded = shutil.copy(original, tmp_path / "upgraded.db")
    export = run(upgraded, "export")
    if dump(upgraded) == dump(original):
        pytest.skip("this release's store needs no upgrade")

    def limit_files():
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    # The kernel kills a program that writes past the limit, so each run dies a little later, in the middle of a page.
    was_committed = set()
    for limit in range(33_000, 1_000_000, 5_000):
        folder = tmp_path / str(limit)
        folder.mkdir()
        store = shutil.copy(original, folder / "0.db")
        killed = subprocess.run([BIN / "arena", "games", "--db", store], preexec_fn=limit_files, capture_output=True)
        if killed.returncode == 0:
            break
        assert killed.returncode == -signal.SIGXFSZ, killed.stderr
        # Reading would repair the files, and that is the arena's job.
        left = dump(shutil.copytree(folder, tmp_path / f"{limit}-copy") / "0.db")
        assert left in (dump(original), dump(upgraded))
        was_committed.add(left == dump(upgraded))
        assert run(store, "export") == export
        assert dump(store) == dump(upgraded)
    assert was_committed == {False, True}, "some runs must die before the commit, and some after it"


@each_release
def test_a_game_that_it_adds_to_an_upgraded_store_has_movers(release, serve, tmp_path):
    store = shutil.copy(release / "store.sqlite", tmp_path / "0.db")
    arena = serve()
    path = f"/api/games/{read_lines(run(store, 'export'))[-1]['id']}"
    movers = arena.get(path)["movers"]
    with closing(sqlite3.connect(store)) as database, database:
        database.execute("UPDATE games SET movers = NULL")
    assert arena.get(path)["movers"] == movers != []


@each_release
def test_its_tournament_is_known_to_be_finished(release, tmp_path):
    store = shutil.copy(release / "store.sqlite", tmp_path / "0.db")
    before = run(store, "export")
    assert json.loads(run(store, "tournament", release / "class.toml", "--json"))["games"] == 2
    assert run(store, "export") == before


@each_release
def test_its_export_comes_back_whole(release, tmp_path):
    run(tmp_path / "new.db", "import", release / "export.jsonl")
    records = read_lines((release / "export.jsonl").read_text(encoding="utf-8"))
    assert_covers(read_lines(run(tmp_path / "new.db", "export")), records)


@pytest.mark.parametrize(
    "conversation",
    [file for release in RELEASES for file in sorted(release.glob("*.jsonl")) if file.stem != "export"],
    ids=lambda file: f"{file.parent.name}-{file.stem}",
)
def test_its_clients_get_the_same_answers(conversation, serve, cleanup):
    game = conversation.with_suffix(".py")
    arena = serve("--game", game) if game.exists() else serve()
    lines = read_lines(conversation.read_text(encoding="utf-8"))
    known_types = {line["received"]["type"] for line in lines if "received" in line}
    clients = {}
    for line in lines:
        if line["client"] not in clients:
            clients[line["client"]] = cleanup.enter_context(connect(arena.url, proxy=None))
        client = clients[line["client"]]
        if "sent" in line:
            client.send(json.dumps(line["sent"]))
            continue
        while (message := json.loads(client.recv(PATIENCE)))["type"] not in known_types:
            pass
        assert_covers(message, line["received"], UNPINNED | ({"message"} if message["type"] == "error" else set()))
