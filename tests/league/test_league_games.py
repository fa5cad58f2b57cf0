"""What a league plays, in every kind of game, and how it goes on when something fails."""

import pytest
from course import built_in
from desk import until
from leagues import eventually
from rulebook import NIM
from secret_games import LOTTERY, MARKED, STAKES
from uploads import agent


def test_a_new_version_meets_the_staff_first_and_then_the_league_rests(league):
    staff = [built_in("weak", panel=True), built_in("strong", "hard", panel=True)]
    ada, bo = league.open("ada", "bo", staff=staff, league={"max_games": 10})
    assert league.rest() == {}
    for name, team, version in [("ada", ada, 1), ("bo", bo, 1), ("ada", ada, 2)]:
        team.submit(agent())
        row = league.rest()[name]
        assert (row["version"], row["settled"], row["forfeits"]) == (version, True, 0)
        assert row["elo_low"] < row["elo"] < row["elo_high"]
        games = league.played(f"player={name}&version={version}")
        assert len(games) == row["games"] >= 10
        assert games[0]["players"] == games[1]["players"][::-1]
        assert set(games[0]["versions"]) == {version, None}
    assert any(set(game["players"]) == {"ada", "bo"} for game in league.played())
    page = league.public.get("league")
    assert page["games"] == len(league.played())
    assert {row["name"]: row["elo"] for row in page["staff"]}["strong"] == 0

    worst = eventually(lambda: ada.get("league/versions/2")["worst"])
    assert worst[0]["game_id"] in {game["id"] for game in league.played("player=ada&version=2&result=lost")}
    league.public.get(f"games/{worst[0]['game_id']}/analysis")

    first = league.public.get("games?player=ada&version=1&limit=3")
    rest = league.public.get(f"games?player=ada&version=1&before={first['next']}")
    assert (first["games"] + rest["games"])[::-1] == league.played("player=ada&version=1")


@pytest.mark.parametrize(
    ("rules", "seats"),
    [(LOTTERY, 1), (STAKES, 2), (MARKED.replace("SEATS", "2"), 2)],
    ids=["solo", "score", "hidden"],
)
def test_a_game_that_is_ranked_by_score_has_a_mean(league, rules, seats):
    league.write("rules.py", rules)
    staff = [built_in("house", panel=True)] * (seats - 1)
    (ada,) = league.open("ada", game="rules.py", staff=staff, league={"max_games": 4})
    ada.submit(agent())
    row, games = league.rest()["ada"], league.played("player=ada")
    page = league.public.get("league")
    assert (page["seats"], page["ranked_by"]) == (seats, "score")
    assert row["games"] == len(games) == 4
    assert row["mean"] == pytest.approx(sum(game["payoffs"][game["players"].index("ada")] for game in games) / 4)
    assert "elo" not in row
    assert ada.get(f"games/{games[0]['id']}")["versions"] == games[0]["versions"]
    assert ada.get("league/versions/1")["forfeits"] == []
    assert ada.ask("GET", "league/kit").status == 200


def test_rules_that_fail_stop_the_games_and_not_the_league(league):
    failing = f"""
    def apply(self, action):
        if Path({str(league.gates / "broken")!r}).exists():
            raise RuntimeError("a slip in the rules")
        super().apply(action)
    """
    league.write("nim.py", NIM + failing)
    ada, bo = league.open("ada", "bo", game="nim.py")
    league.pause()
    ada.submit(agent())
    league.open_gate("broken")
    upload = bo.send(agent())
    league.pause(False)
    until(
        lambda: ["a slip in the rules" in text for text in league.staff.get("league/staff")["problems"]] == [True] * 2
    )
    page = eventually(lambda: (now := league.public.get("league"))["state"] == "stuck" and now)
    assert (page["games"], page["queue"]) == (0, 1)

    (league.gates / "broken").unlink()
    assert bo.verdict(upload)["version"] == 1
    assert all(row["games"] >= 2 and row["forfeits"] == 0 and "elo" in row for row in league.rest().values())
    assert league.staff.get("league/staff")["problems"] == []


def test_an_agent_that_can_no_longer_start_is_shown_and_holds_nobody_up(league):
    ada, bo = league.open("ada", "bo")
    league.pause()
    ada.submit(agent(f"assert not Path({str(league.gates / 'gone')!r}).exists(), 'my book is gone'"))
    bo.submit(agent())
    league.open_gate("gone")
    league.pause(False)
    problem = eventually(lambda: ada.page()["versions"][0]["problem"])
    assert "my book is gone" in problem
    assert league.staff.get("league/staff")["teams"][0]["active"]["problem"] == problem
    assert {name: row["games"] for name, row in league.rest().items()} == {"ada": 0, "bo": 2}

    ada.submit(agent())
    assert league.rest()["ada"]["games"] == 2
