"""Solo games, and other games that are ranked by score, in every command."""

import csv
import json
import re
import shutil
from statistics import mean

import pytest
from course import built_in, by_name, left_out, remote
from processes import ROOT
from secret_games import LOTTERY, STAKES, always

SOLO = ["--game", "lottery.py"]


@pytest.fixture(autouse=True)
def rules(desk):
    desk.write("lottery.py", LOTTERY)
    desk.write("stakes.py", STAKES)


def scores(games, name):
    return [game["payoffs"][game["players"].index(name)] for game in games if name in game["players"]]


def test_an_agent_that_connects_to_a_solo_game_starts_at_once(desk, serve, join):
    arena = serve("--game", desk.folder / "lottery.py")
    agent, other = join(arena.url, name="ada", games=2), join(arena.url, name="bo", games=1)
    prize = agent.turn()["prize"]
    agent.send(action="telemetry", data={"visited": "x" * 20_000})
    agent.play("all")
    last, result = agent.receive("state"), agent.receive("game_over")
    assert [message["type"] for message in agent.received] == ["setup", "setup", "reset", "state", "state", "game_over"]
    assert (last["current_turn"], last["valid_actions"], last["score"]) == (None, [], prize)
    assert (result["winner"], result["arena"]["payoffs"]) == (None, [prize])

    agent.turn()
    agent.send(action="resign")
    assert agent.receive("state", "game_over")["arena"]["payoffs"] == [-100]
    assert other.turn()["current_turn"] == 1
    assert other.setup["room"] != agent.setup["room"]
    games = arena.games()
    assert [(game["players"], game["payoffs"]) for game in games] == [(["ada"], [prize]), (["ada"], [-100])]
    assert "limit" in games[0]["info"][0]["note"]
    assert arena.get("/api/games?result=draw")["games"] == []
    assert arena.get("/api/players")["players"] == ["ada"]
    board = arena.get("/api/leaderboard")
    assert (board["ranked_by"], by_name(board, "mean")) == ("score", {"ada": (prize - 100) / 2})

    for hello, code in [({"opponent": "random"}, "unknown_opponent"), ({"seat": 2}, "seat_taken")]:
        assert join(arena.url, **hello).receive("error")["code"] == code
    assert join(arena.url, room=other.setup["room"]).receive("error")["code"] == "room_full"
    assert join(arena.url, "frontend", agents=["random", "mcts"]).receive("error")["code"] == "bad_message"
    shown = join(arena.url, "frontend", agents=["random"])
    while (update := shown.receive("update"))["status"] != "over":
        pass
    assert [player and player["name"] for player in update["players"]] == ["random", None]


def test_a_solo_match_plays_both_on_the_same_seeds_and_can_be_resumed_and_imported(desk):
    agents = [desk.agent("all", always("all")), desk.agent("half", always("half"), wire="socket")]
    desk.match(*agents, *SOLO, "-n", 6, "--seed", 2**50)
    result = desk.match("--resume", "last", "-n", 50)
    games = desk.games()
    assert [game["seed"] for game in games[::2]] == [game["seed"] for game in games[1::2]]
    assert len({game["seed"] for game in games}) == 25
    assert result["difference"] == pytest.approx(mean(scores(games, "half")))
    assert 0 < result["difference_low"] < result["difference"] < result["difference_high"]
    assert (result["verdict"], result["games"], result["better"], result["looks"]) == ("a", 50, 25, 1)

    desk.write("games.jsonl", desk.run("export").out)
    desk.run("import", "games.jsonl", "--db", "other.db")
    assert desk.games(db="other.db") == games
    report = desk.run("report", "last", "--db", "other.db", "--json").json()
    assert [report[key] for key in ("difference_low", "mean")] == [result[key] for key in ("difference_low", "mean")]
    assert "margin.svg" in report["files"]
    rows = list(csv.DictReader(desk.read("report/games.csv").splitlines()))
    assert sorted(int(row["score1"]) for row in rows) == sorted(game["payoffs"][0] for game in games)
    assert {(row["player2"], row["score2"]) for row in rows} == {("", "")}


def test_equal_agents_get_an_interval_around_zero_and_no_sprt_or_analysis(desk):
    agent = desk.agent("all", always("all"))
    result = desk.match(agent, agent, *SOLO, "-n", 20)
    assert (result["verdict"], result["difference"], result["equal"]) == ("undecided", 0, 10)
    assert result["difference_low"] < 0 < result["difference_high"]
    assert "--sprt" in desk.run("match", "random", "random", *SOLO, "--sprt", "0,20", status=2).err
    assert "chance" in desk.run("analyze", "--event", "last", status=1).err


def test_a_solo_rating_gives_the_mean_and_the_worst_games_and_quitting_never_pays(desk):
    quits = "def choose(state):\n    return 'all' if state['prize'] > 30 else sys.exit(3)"
    result = desk.run("rate", desk.agent("picky", quits), *SOLO, "-n", 15, "--seed", 1, "--json").json()
    games = desk.games()
    crashes = [game for game in games if game["reason"] == "crash"]
    assert {(game["payoffs"][0], game["winner"]) for game in crashes} == {(-100, None)}
    assert (result["games"], result["forfeits"]) == (15, {"crash": len(crashes)})
    assert result["mean_low"] < result["mean"] == pytest.approx(mean(scores(games, "picky")))
    assert [game["score"] for game in result["worst"]] == sorted(scores(games, "picky"))[:5]
    assert desk.run("report", "last", "--json").json()["worst"] == result["worst"]
    assert result["worst"][0]["game_id"] in desk.read("report/report.md")
    assert "-100" in desk.run("games", result["worst"][0]["game_id"]).out
    assert desk.run("check", desk.agent("all", always("all")), *SOLO, "--json").json()["ok"]


@pytest.mark.parametrize("sandbox", [False, True])
def test_a_solo_tournament_ranks_by_mean_score_in_shards_too(desk, sandbox):
    if sandbox and not shutil.which("bwrap"):
        pytest.skip("it needs bubblewrap")
    teams = [desk.team("half", always("half")), desk.team("all", always("all")), desk.team("wrong", always("no"))]
    broken = {"name": "broken", "command": "no-such-program"}
    desk.enter(*teams, broken, game="lottery.py", games=5, seed=2**50, defaults={"sandbox": sandbox})
    assert desk.tournament("--shard", "1/2", "--db", "shard.db")["games"] < 15
    desk.write("games.jsonl", desk.run("export", "--db", "shard.db").out)
    desk.tournament("--shard", "0/2")
    desk.run("import", "games.jsonl")
    result, games = desk.tournament(), desk.games()
    assert (result["games"], result["scheduled"], list(left_out(result))) == (15, 15, ["broken"])
    seeds = [[game["seed"] for game in games if game["players"] == [team["name"]]] for team in teams]
    assert seeds[0] == seeds[1] == seeds[2]
    assert len(set(seeds[0])) == 5
    best = mean(scores(games, "all"))
    assert list(by_name(result, "mean").items()) == [("all", best), ("half", best / 2), ("wrong", -100)]
    assert all(row["mean_low"] < row["mean_high"] and "elo" not in row for row in result["standings"])

    book = desk.report()
    assert [book["wrong"][key] for key in ("rank", "mean", "forfeits")] == ["3", "-100", "5"]
    assert (book["broken"]["games"], book["broken"]["mean"]) == ("0", "")
    assert games[0]["id"] in desk.read("report/teams/all.md")


def test_a_remote_entry_plays_a_solo_tournament(desk, join):
    desk.enter(built_in("a"), remote("far"), game="lottery.py", games=12)
    run = desk.host()
    agent = join(run.urls["far"])
    results = [agent.play_out()["arena"]["payoffs"][0] for _ in range(12)]
    run.finish()
    assert scores(desk.games(), "far") == results


def test_two_seats_are_compared_by_their_scores_and_the_opponent_gains_what_a_forfeit_costs(desk):
    high, low = desk.agent("high", always("9")), desk.agent("low", always("3"))
    result = desk.match(high, low, "--game", "stakes.py", "-n", 20, "--openings", "none")
    assert (result["difference"], result["mean"], result["verdict"]) == (12, {"a": 6, "b": -6}, "a")

    teams = [desk.team("high", always("9")), desk.team("low", always("1")), desk.team("wrong", always("no"))]
    desk.enter(*teams, game="stakes.py", openings="none")
    result = desk.tournament()
    assert by_name(result, "mean") == {"high": (16 + 43) / 4, "low": (-16 + 43) / 4, "wrong": -21.5}
    assert result["crosstable"][0][1] == {"wins": 2, "draws": 0, "losses": 0, "mean": 8}
    assert desk.report()["high"]["wins"] == "4"

    rating = desk.run("rate", high, "--game", "stakes.py", "-n", 6, "--json").json()
    assert [(row["name"], row["games"]) for row in rating["opponents"]] == [(f"level{n}", 2) for n in (3, 5, 7)]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"players": ["a", "b"]}, "players"),
        ({"payoffs": [1, 2]}, "payoffs"),
        ({"payoffs": [1e300]}, "payoffs"),
        ({"payoffs": None, "reason": "timeout"}, "payoffs"),
        ({"winner": 1, "reason": "timeout"}, "winner"),
    ],
)
def test_a_record_that_does_not_fit_a_solo_game_is_refused(desk, change, cause):
    desk.run("rate", "random", *SOLO, "-n", 1)
    desk.write("games.jsonl", json.dumps(desk.games()[0] | change))
    [error] = desk.run("import", "games.jsonl", "--db", "other.db", "--json", status=1).json()["errors"]
    assert cause in error["message"]


@pytest.mark.parametrize(("page", "file"), [("hidden-games.md", "high_card.py"), ("scores.md", "dice.py")])
def test_the_manuals_game_works_as_it_is_printed(desk, page, file):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    rules, commands = re.search(r"```python\n(.*?)```\s+```sh\n(.*?)```", text, re.DOTALL).groups()
    desk.write(file, rules)
    assert "warning" not in desk.shell(" && ".join(commands.splitlines())).out
    assert [game["reason"] for game in desk.games()] == ["finished"] * 20


def test_a_knockouts_points_are_total_scores_and_a_solo_game_has_no_knockout(desk):
    teams = [desk.team("low", always("1")), desk.team("high", always("9"))]
    desk.enter(*teams, game="stakes.py", openings="none", format="knockout")
    [[final]] = desk.tournament()["bracket"]
    assert (final["points"], final["winner"]) == ([-16, 16], "high")
    desk.enter(*teams, game="maze", format="knockout")
    assert "played alone" in desk.refusal()
