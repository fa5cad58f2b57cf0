import json
import re
import signal
from collections import Counter

import pytest
from desk import TTT, until
from processes import Arena

C4 = ["--game", "connect4"]
RESIGNER = "choose = lambda state: {'action': 'resign'}"


def rate(desk, *arguments):
    return desk.run("rate", "--json", *arguments).json()


def test_a_rating_ends_with_its_verdict_and_is_an_event_like_any_other(desk, start):
    *lines, verdict = desk.run("rate", "level2", *C4, "-n", 39, "--seed", 1).out.splitlines()
    pattern = r"After 40 games of Connect Four, level2-a is (between level . and level .), at about .* \(95% interval"
    assert (place := re.match(pattern, verdict)), verdict

    result = desk.run("report", "last", "--json").json()
    assert result["verdict"] == place[1]
    assert result["level_low"] <= 2 <= result["level_high"] < 5
    assert result["elo_low"] < result["elo"] < result["elo_high"]
    met = Counter(name for game in desk.games() for name in game["players"] if name != "level2-a")
    assert {f"level{row['level']}": row["games"] for row in result["levels"]} == met
    assert {line.split()[0]: int(line.split()[3]) for line in lines if line.startswith("level")} == met
    assert len(desk.lines("report/games.csv")) == 41
    assert desk.run("games", "--event", "last", "--limit", 100).out.count("level2-a wins") == result["wins"]

    event = Arena(start, desk.folder / "arena.db", []).get("/api/events/last")
    assert (event["kind"], event["title"], event["scheduled"]) == ("rating", "level2-a against the ladder", 40)
    assert {row["name"] for row in event["standings"]} == {"level2-a", *met}


def test_the_reports_command_plays_the_same_games_at_any_number_of_jobs(desk):
    desk.run("rate", "greedy", *TTT, "-n", 30, "-j", 1, "--name", "my bot")
    desk.run("report", "last")
    (command,) = (line for line in desk.lines("report/report.md") if line.startswith("arena rate"))
    desk.shell(f"{command} -j 7 --db other.db")
    assert len(desk.play()) == 30
    assert desk.play() == desk.play(db="other.db")


def test_an_imported_rating_is_reported_as_one(desk):
    result = rate(desk, "greedy", *C4, "-n", 20, "--seed", 1)
    desk.shell("arena export | arena import - --db other.db")
    imported = desk.run("report", "last", "--json", "--db", "other.db").json()
    assert imported == result | {"seed": None, "files": ["levels.svg", "report.md", "games.csv", "moves.csv"]}


@pytest.mark.parametrize("wire", ["socket", "stdio"])
def test_a_process_is_kept_from_level_to_level_and_while_it_waits_for_results(desk, wire):
    agent = desk.agent("steady", "note('starts')", wire)
    result = rate(desk, agent, *TTT, "-n", 20, "-j", 3, "--seed", 1)
    assert (result["games"], result["forfeits"]) == (20, {})
    assert len(result["levels"]) > 1
    assert len(desk.lines("starts")) == 3


def test_only_the_agent_is_on_the_clock(desk):
    for limit in ["10ms", "1m"]:
        desk.run("rate", "random", *C4, "-n", 4, "--seed", 1, "--move-time", limit, "--db", f"{limit}.db")
    for hurried, calm in zip(desk.games(db="10ms.db"), desk.games(db="1m.db"), strict=True):
        assert calm["moves"].startswith(hurried["moves"])


def test_an_agent_that_loses_every_game_is_below_the_ladder(desk):
    agent = desk.agent("meek", RESIGNER)
    assert "below level 1" in desk.run("rate", agent, "-n", 20, "-j", 1).out.splitlines()[-1]
    result = desk.run("report", "last", "--json").json()
    assert [result[key] for key in ("level", "level_high", "elo", "elo_low")] == [1, 1, None, None]


def test_an_agent_that_wins_every_game_is_above_the_ladder(desk):
    desk.run("rate", "random", *TTT, "-n", 20, "--seed", 1)
    games = desk.games()
    for game in games:
        seat = game["players"].index("random")
        game["players"][1 - seat] = f"level{7 + game['pair'] % 2}"
        game |= {"winner": seat + 1, "reason": "timeout", "board": [[0] * 3] * 3}
        game |= {"moves": "", "opening_plies": 0, "times_ms": [], "info": []}
    desk.write("won.jsonl", "\n".join(map(json.dumps, games)))
    desk.run("import", "won.jsonl", "--db", "won.db")
    result = desk.run("report", "last", "--json", "--db", "won.db").json()
    assert [result[key] for key in ("verdict", "level", "elo", "elo_high")] == ["above level 8", 8, None, None]


def test_forfeits_are_explained_and_counted(desk):
    out = desk.run("rate", desk.agent("broken", "choose = lambda state: 1 / 0"), *C4, "-n", 4, "-j", 1).out
    assert "ZeroDivisionError" in out
    assert re.search(r"arena check .*broken\.py.* --game connect-four", out)
    assert "4 by crash" in out and "too early" in out


def test_ctrl_c_gives_the_result_so_far(desk):
    source = "on_setup = lambda setup: hang() if lines('games') == 13 else note('games')"
    run = desk.start("rate", desk.agent("tiring", source), *TTT, "-j", 1, "--json", "--seed", 1)
    until(lambda: desk.lines("hanging"))
    result = run.end_with(signal.SIGINT).json()
    assert result["games"] == len(desk.games()) >= 12
    assert result["level_low"] <= result["level"] <= result["level_high"]
    assert f"based on {result['games']} finished games of 100" in run.err
    assert '"code":"interrupted"' in run.err


def test_an_agent_that_cannot_start_stops_the_rating(desk):
    assert "nowhere cannot start" in desk.run("rate", "./nowhere --fast", status=1).err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["levle3"], "did you mean level3"),
        (["greedy", "--name", "level4"], "one of its opponents"),
        (["greedy", "-n", 0], "--games"),
        (["greedy", "--dir", "nowhere"], "no folder"),
    ],
)
def test_wrong_usage_is_named_and_stores_nothing(desk, arguments, cause):
    assert cause in desk.run("rate", *arguments, status=2).err
    assert not (desk.folder / "arena.db").exists()
