"""What is shown is what counts: in the standings, the listings, the API and the leaderboard."""

import json
import sys

import pytest
from course import built_in, built_ins, by_name, fetch

RESIGNS = "choose = lambda state: {'action': 'resign'}"


@pytest.fixture
def served(course, start):
    server = start("arena", "serve", "--port", 0, "--viewer-port", 0, "--pace", 0, env=course.env, cwd=course.folder)
    port = int(server.expect(r"ws://localhost:(\d+)\D")[1])
    yield port
    server.kill()


@pytest.fixture
def ask(served):
    return lambda path: fetch(served, f"/api/{path}")


def replay_a(course):
    course.enter(course.team("a", RESIGNS), *built_ins("bc"), games=4)
    course.tournament()
    course.team("a")
    return course.tournament("--replay", "a")


def lower_games(course):
    for games in (8, 4):
        course.enter(built_in("a"), *built_ins("bc"), games=games)
        result = course.tournament()
    return result


@pytest.mark.parametrize(
    ("change", "why", "number"), [(replay_a, "old_version", 8), (lower_games, "not_scheduled", 12)]
)
def test_every_listing_tells_the_games_that_count_from_the_others(course, ask, change, why, number):
    assert change(course)["games"] == 12
    listed = course.run("games", "--json").json()
    assert sorted(game.get("set_aside", "") for game in listed) == [""] * 12 + [why] * number
    assert all(game["counts"] == ("set_aside" not in game) for game in listed)
    assert ask("games?event=last")["games"] == listed
    assert course.run("games").out.count("does not count") == number

    for counts in (True, False):
        wanted, pages = [game for game in listed if game["counts"] == counts], [{"next": 10**9}]
        while pages[-1]["next"]:
            pages.append(ask(f"games?event=last&limit=5&counts={json.dumps(counts)}&before={pages[-1]['next']}"))
        assert [game for page in pages[1:] for game in page["games"]] == wanted
        assert ask(f"games/{wanted[0]['id']}")["counts"] == counts
        assert course.run("games", wanted[0]["id"], "--json").json()["counts"] == counts
        assert ("does not count" in course.run("games", wanted[0]["id"]).out) != counts
    assert len(ask("games?event=last&player=a&opponent=b&counts=true")["games"]) == 4


def test_finished_games_stand_when_an_entrys_setup_fails_later(course):
    setup = [sys.executable, "-c", f"import os; assert not os.path.exists({str(course.folder / 'outage')!r})"]
    entries = [course.team("a", setup=setup), *built_ins("bc")]
    course.enter(*entries)
    before = course.tournament()
    course.write("outage", "")
    course.enter(*entries, built_in("late"))
    result = course.tournament()
    assert by_name(result) == {"a": 4, "b": 6, "c": 6, "late": 4}
    assert by_name(result, "points")["a"] == by_name(before, "points")["a"]
    assert [(entry["name"], entry["games"]) for entry in result["left_out"]] == [("a", 4)]
    assert result["games"] == result["scheduled"] == 10
    row = course.report()["a"]
    assert (row["games"], bool(row["rank"]), "setup" in row["problem"]) == ("4", True, True)

    course.enter(*entries)
    assert course.tournament() == before
    (course.folder / "outage").unlink()
    course.enter(*entries, built_in("late"))
    result = course.tournament()
    assert (set(by_name(result).values()), result["left_out"]) == ({6}, [])


def test_two_classes_with_one_file_name_get_a_warning_and_an_id_keeps_them_apart(course):
    def run(day, names, **settings):
        course.enter(*built_ins(names), **settings)
        course.write(f"{day}/class.toml", course.read("class.toml"))
        return course.run("tournament", f"{day}/class.toml", "--json")

    monday = run("mon", ["ada", "bo"])
    assert "warning" not in monday.err
    mixed = run("tue", ["cy", "di"])
    assert all(word in mixed.err for word in ["warning", "ada, bo", "`id`"])
    assert "leaves out 2 stored games" in course.run("report", monday.json()["event"]).err

    tuesday = run("tue", ["cy", "di"], id="tuesday")
    assert ("warning" in tuesday.err, tuesday.json()["event"] == monday.json()["event"]) == (False, False)
    assert run("mon", ["ada", "bo"]).json() == monday.json()
    for name, result in [(monday.json()["event"], monday), ("tuesday", tuesday)]:
        assert course.run("report", name, "--json").json()["standings"] == result.json()["standings"]


@pytest.mark.parametrize("value", ["", "last", ["a"]], ids=str)
def test_an_id_that_cannot_name_the_event_is_refused_with_its_line(course, value):
    course.enter(*built_ins("ab"), id=value)
    assert "line 3: id" in course.refusal()


def test_an_entry_with_no_dir_is_named_when_its_games_are_taken_to_stand(course):
    course.team("a")
    course.enter({"name": "loose", "command": "stdio:python teams/a/agent.py"}, course.team("kept"))
    assert "warning" not in course.begin().finish().err
    warning = next(line for line in course.begin().finish().err.splitlines() if "`dir`" in line)
    assert warning.endswith(": loose")


@pytest.mark.parametrize("files", [["early", "late"], ["late", "early"]], ids=str)
def test_of_a_game_that_was_played_twice_the_first_counts_in_any_order_of_importing(course, ask, files):
    course.enter(*built_ins("ab"), games=4)
    played = course.tournament("--db", "shard.db")
    early = course.games(db="shard.db")
    later = {"started_at": "2100-01-01T00:00:00Z"}
    resigned = {"moves": "", "board": [[0] * 3] * 3, "reason": "resign", "opening_plies": 0, "times_ms": [], "info": []}
    late = [game | resigned | later | {"winner": 2 if game["winner"] == 1 else 1} for game in early[:3]]
    for name, games in [("early", early), ("late", [*late, early[3] | later])]:
        course.write(f"{name}.jsonl", "\n".join(map(json.dumps, games)))

    course.run("import", f"{files[0]}.jsonl")
    course.run("analyze", "--event", "last", "--effort", 0.01)
    assert ask("events/last")["games"] == ask("leaderboard?game=ttt")["games"] == 4
    result = course.run("import", f"{files[1]}.jsonl", "--json").json()
    assert [result[key] for key in ("imported", "duplicates", "conflicts", "refused")] == [0, 4, 3, 0]
    assert all(game["id"] in warning["message"] for game, warning in zip(late, result["warnings"], strict=True))
    assert course.games() == early
    assert ask("events/last")["standings"] == played["standings"]
    assert by_name(ask("leaderboard?game=ttt"), "points") == by_name(played, "points")
    course.run("report", "last")


def test_the_leaderboard_ranks_only_agents_that_games_connect(course, ask):
    course.enter(*map(built_in, ["agent-mcts", "agent-best", "agent-7k2q"], ["greedy", "mcts", "minimax"]))
    course.tournament()
    course.match("max", "random:random=50", "--game", "ttt", "-n", 2)
    board = ask("leaderboard?game=ttt")
    assert (set(by_name(board)), board["games"]) == ({"agent-mcts", "agent-best", "agent-7k2q"}, 6)
    assert not any("ladder_elo" in row for row in board["standings"])
    assert [(group["group"], group["total"]) for group in board["groups"]] == [(1, 3), (2, 2)]
    assert set(by_name(ask("leaderboard?game=ttt&group=2"))) == {"max", "random:random=50"}


def test_the_levels_put_agents_that_never_met_on_one_scale(course, ask):
    course.match("easy", "random:random=50", "--name-b", "weak", "-n", 6, "--seed", 1)
    alone = ask("leaderboard")["standings"]
    assert alone[0]["elo"] == -alone[1]["elo"]
    course.match("level4", "minimax:depth=3", "--name-b", "fair", "-n", 6, "--seed", 1)
    board = ask("leaderboard")
    on_ladder = by_name(board, "ladder_elo")
    assert (on_ladder["easy"], on_ladder["level4"]) == (274, 912)
    assert on_ladder["fair"] > on_ladder["weak"]
    for field in ("elo", "ladder_elo"):
        assert list(by_name(board, field).values()) == sorted(by_name(board, field).values(), reverse=True)
    assert sum(by_name(board, "elo").values()) == pytest.approx(0, abs=0.3)


def test_the_leaderboard_keeps_board_sizes_apart(course, ask):
    for size, games in [(5, 4), (9, 2)]:
        course.match("random", "weakest-group", "--game", "go", "--option", f"size={size}", "-n", games)
    boards = [ask(f"leaderboard?game=go&group={group}") for group in (1, 2)]
    assert [(board["options"]["size"], by_name(board)["random"]) for board in boards] == [(5, 4), (9, 2)]
    assert ["ladder_elo" in board["standings"][0] for board in boards] == [False, True]


def test_the_leaderboard_keeps_versions_and_visitors_apart(course, served, ask, join):
    replay_a(course)
    for name in ["a", "level3", "agent-best", ""]:
        join(f"ws://127.0.0.1:{served}", name=name, game="ttt", opponent="level1", games=1).play_out()
    rows = {row["name"]: row for row in ask("leaderboard?game=ttt")["standings"]}
    old = next(row for row in rows.values() if row["name"].startswith("a (version"))
    assert (rows["a"]["games"], old["games"], old["losses"], rows["a (visitor)"]["games"]) == (8, 8, 8, 1)
    assert rows["a"]["losses"] == by_name(ask("events/last"), "losses")["a"]
    assert (rows["level1"]["source"], rows["level1"]["ladder_elo"]) == ("built_in", 120)
    assert rows["level3"]["source"] == "visitor"
    assert rows["level3"]["ladder_elo_high"] > rows["level3"]["ladder_elo_low"], "its strength is not known"
    assert {row["player"] for row in rows.values()} == {"a", "b", "c", "level1", "level3", "agent-best"}


def test_a_name_that_is_saved_again_in_another_normal_form_is_pointed_out(course):
    for name in ("Zo\u00eb", "Zoe\u0308"):
        course.enter(*built_ins([name, "bo"]))
        warnings = course.begin().finish().err
    assert "normal form" in warnings


def test_a_no_break_space_in_the_file_is_named(course):
    course.write("class.toml", "seed = 1\ngames\u00a0= 2\n")
    assert all(part in course.refusal() for part in ["line 2", "no-break space"])
