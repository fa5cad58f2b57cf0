"""The stored games of a loaded game need neither its file nor Python."""

import json

import pytest
from course import built_ins
from processes import Arena
from rulebook import nim


def test_its_games_list_replay_export_import_and_report_without_the_rules(desk, start, monkeypatch):
    nim(desk, "title, sides = 'Stones', ('Early', 'Late')")
    desk.match("random", "greedy", "--game", "nim.py", "-n", 4)
    match = desk.games()[0]
    desk.enter(*built_ins("ab"), game="nim.py")
    desk.run("tournament", "class.toml")
    (desk.folder / "nim.py").unlink()
    desk.env["PATH"] = ""
    monkeypatch.setenv("PATH", "")

    exported = desk.write("games.jsonl", desk.run("export", "--game", "nim").out).read_text(encoding="utf-8")
    assert desk.run("import", "games.jsonl", "--db", "copy.db", "--json").json()["imported"] == 6
    assert desk.run("import", "games.jsonl", "--json").json()["duplicates"] == 6
    for db in "arena.db", "copy.db":
        assert desk.run("export", "--db", db).out == exported
        assert len(desk.run("games", "--game", "nim.py", "--json", "--db", db).json()) == 6
        assert len(desk.run("export", "--format", "csv", "--db", db).out.splitlines()) == 7
        assert "stones: 0" in desk.run("games", match["id"], "--db", db).out
        desk.run("report", "last", "--out", f"{db}-class", "--db", db)
        desk.run("report", match["event"], "--out", f"{db}-match", "--db", db)
        assert "games of Stones" in desk.read(f"{db}-match/report.md")
        assert "as Early" in desk.read(f"{db}-match/report.md")
    assert "nim" in desk.run("games", "--game", "nin", status=2).err

    arena = Arena(start, desk.folder / "copy.db", [])
    assert [game["title"] for game in arena.get("/api/server")["stored_games"]] == ["Stones"]
    assert len(arena.get("/api/games?game=nim")["games"]) == 6
    replay = arena.get(f"/api/games/{match['id']}")
    assert [position["stones"] for position in replay["positions"]] == [
        scene["view"]["stones"] for scene in match["scenes"]
    ]
    assert replay["movers"] == [1 + ply % 2 for ply in range(len(match["times_ms"]))]


def test_the_leaderboard_keeps_different_rules_of_one_name_apart(desk, start):
    for changes, games in ("pass", 2), ("title = 'Changed'", 4):
        nim(desk, changes)
        desk.match("random", "greedy", "--game", "nim.py", "-n", games)
    groups = Arena(start, desk.folder / "arena.db", []).get("/api/leaderboard?game=nim")["groups"]
    assert [(group["games"], sorted(group["names"])) for group in groups] == [
        (4, ["greedy", "random"]),
        (2, ["greedy", "random"]),
    ]
    assert groups[0]["digest"] != groups[1]["digest"]


LABEL = {"digest": "d", "title": "Nim", "sides": ["A", "B"]}
SCENE = {"current_turn": 1, "view": {"stones": 1}}
RECORD = {
    **{"format": 2, "id": "g", "event": None, "game": "nim", "options": {}, "rules": LABEL, "seed": "1"},
    **{"players": ["a", "b"], "moves": "1", "opening_plies": 0, "winner": 1, "reason": "finished", "payoffs": [1, 0]},
    **{"score": None, "board": None, "started_at": None, "times_ms": [1], "info": [None], "scenes": [SCENE, SCENE]},
}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"rules": None}, "needs rules"),
        ({"format": 3}, "newer version"),
        ({"format": 1}, "no game called"),
        ({"game": "othello"}, "native game"),
        ({"game": "stdio:touch ran"}, "the game's name"),
        ({"game": "../nim.py"}, "the game's name"),
        ({"rules": LABEL | {"title": "\x1b[2J"}}, "control character"),
        ({"options": {"a": "\x1b[2J"}}, "control character"),
        ({"moves": "\x1b"}, "an action's name"),
        ({"moves": "1 1"}, "scenes has 2 entries"),
        ({"moves": "1 " * 5001}, "5000 moves"),
        ({"payoffs": [0, 1]}, "winner is 1"),
        ({"payoffs": None}, "not over"),
        ({"payoffs": [1]}, "payoffs"),
        ({"score": [1, 0]}, "score"),
        ({"scenes": [SCENE, {"current_turn": 3}]}, "scenes[1]"),
        ({"scenes": [SCENE, SCENE | {"view": {"players": 1}}]}, "the protocol uses that name"),
        ({"scenes": [SCENE, SCENE | {"drawing": {"picture": ["<script>"]}}]}, "scenes[1]"),
    ],
    ids=range(18),
)
def test_a_record_that_does_not_hold_together_is_refused(desk, changes, cause):
    desk.write("games.jsonl", f"{json.dumps(RECORD)}\n{json.dumps(RECORD | {'id': 'h'} | changes)}\n")
    report = desk.run("import", "games.jsonl", "--json", status=1).json()
    assert (report["imported"], report["refused"]) == (1, 1)
    assert cause in report["errors"][0]["message"]
