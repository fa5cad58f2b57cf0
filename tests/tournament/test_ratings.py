"""Ratings of made-up results, as `/api/leaderboard` and `/api/events` give them."""

import itertools
import json
import math
import random
from urllib.error import HTTPError

import choix
import numpy
import pytest
from course import built_in, built_ins, by_name, fetch

ELO = 400 / math.log(10)
PRIOR = (ELO / 1000) ** 2
RESIGNED = {"moves": "", "board": [[0, 0, 0]] * 3, "reason": "resign"}
DRAWN = {"moves": "a1 b2 c3 b1 b3 a3 c1 c2 a2", "board": [[1, 2, 1], [1, 2, 2], [2, 1, 1]], "reason": "finished"}


@pytest.fixture
def ask(course, start):
    """Asks the API of a server on the course's store."""
    server = start("arena", "serve", "--port", 0, "--viewer-port", 0, env=course.env, cwd=course.folder)
    port = int(server.expect(r"ws://localhost:(\d+)\D")[1])
    yield lambda path: fetch(port, f"/api/{path}")
    server.kill()


@pytest.fixture
def rate(course, ask):
    """Stores games, each as its two players and the winning seat, and gives the leaderboard of the whole store."""
    numbers = itertools.count()

    def rate(games, query="", **fields):
        usual = {"format": 1, "game": "tic-tac-toe", "options": {}, "opening_plies": 0, "times_ms": [], "info": []}
        records = [
            usual
            | {"id": f"g{next(numbers)}", "players": players, "winner": winner}
            | (RESIGNED if winner else DRAWN)
            | fields
            for *players, winner in games
        ]
        course.write("games.jsonl", "\n".join(map(json.dumps, records)))
        course.run("import", "games.jsonl")
        return ask(f"leaderboard?game=tic-tac-toe{query}")

    return rate


def simulate(strengths, schedule, seed):
    chance = random.Random(seed)
    return [
        (a, b, 1 if chance.random() < 1 / (1 + 10 ** ((strengths[b] - strengths[a]) / 400)) else 2)
        for (a, b), games in schedule.items()
        for _ in range(games)
    ]


def test_ratings_agree_with_choix_and_intervals_with_the_centred_inverse_hessian(rate):
    chance, names = random.Random(1), list("abcdefgh")
    games = [(*chance.sample(names[1:], 2), chance.choice([1, 1, 2, None])) for _ in range(150)]
    games += [("a", "b", 1)] * 6
    # Every game counts twice, so that a draw is one win each way. That doubles the penalty, alpha·|x|², too.
    wins = []
    for *players, winner in games:
        one, two = map(names.index, players)
        wins += {1: [(one, two)] * 2, 2: [(two, one)] * 2, None: [(one, two), (two, one)]}[winner]
    strengths = choix.opt_pairwise(len(names), wins, alpha=PRIOR, tol=1e-10)

    hessian, centring = PRIOR * numpy.eye(len(names)), numpy.eye(len(names)) - 1 / len(names)
    for one, two in wins:
        lead = numpy.eye(len(names))[one] - numpy.eye(len(names))[two]
        hessian += numpy.outer(lead, lead) * numpy.prod(choix.probabilities([one, two], strengths)) / 2
    margins = 1.959964 * numpy.sqrt(numpy.diag(centring @ numpy.linalg.inv(hessian) @ centring))

    result = rate(games)
    for field, expected in [("elo", strengths), ("elo_low", strengths - margins), ("elo_high", strengths + margins)]:
        assert by_name(result, field) == pytest.approx(dict(zip(names, ELO * expected, strict=True)), abs=0.06)
    assert list(by_name(result)) == [names[index] for index in numpy.argsort(-strengths)]


@pytest.mark.parametrize(("games", "margin"), [(100, 34.0), (100_000, 1.1)])
def test_two_equal_agents_share_a_rank_and_their_interval_shrinks(rate, games, margin):
    result = rate([("a", "b", 1), ("b", "a", 1)] * (games // 2))
    figures = [[row[field] for field in ("rank", "elo", "elo_low", "elo_high")] for row in result["standings"]]
    assert figures == [[1, 0, -margin, margin]] * 2


@pytest.mark.parametrize("winner", [1, None], ids=["6-0", "all draws"])
def test_a_sweep_or_all_draws_has_a_finite_interval_of_some_width(rate, winner):
    for row in rate([("a", "b", winner)] * 6)["standings"]:
        assert -2000 < row["elo_low"] < row["elo"] < row["elo_high"] < 2000


def test_strengths_of_0_100_and_200_are_recovered_from_an_uneven_schedule(rate):
    schedule = {("weak", "fair"): 300, ("fair", "strong"): 3000, ("weak", "strong"): 60}
    standings = rate(simulate({"weak": 0, "fair": 100, "strong": 200}, schedule, seed=3))["standings"]
    assert [row["name"] for row in standings] == ["strong", "fair", "weak"]
    for row, truth in zip(standings, [100, 0, -100], strict=True):
        assert row["elo_low"] < truth < row["elo_high"] < row["elo_low"] + 60


def test_about_95_in_100_intervals_hold_the_truth(rate):
    strengths = {f"team-{number}": 4 * number - 198 for number in range(100)}
    schedule = dict.fromkeys(itertools.combinations(strengths, 2), 1)
    standings = rate(simulate(strengths, schedule, seed=4), "&limit=100")["standings"]
    assert 90 <= sum(row["elo_low"] < strengths[row["name"]] < row["elo_high"] for row in standings) <= 99


def test_the_order_of_the_games_makes_no_difference(rate):
    games = simulate(dict.fromkeys("abcde", 0), dict.fromkeys(itertools.permutations("abcde", 2), 3), seed=5)
    shuffled = [(a.upper(), b.upper(), winner) for a, b, winner in random.Random(6).sample(games, len(games))]
    rate(games)
    first, second = by_name(rate(shuffled), "elo"), by_name(rate([], "&group=2"), "elo")
    assert len(first) == 5
    assert first == {name.swapcase(): elo for name, elo in second.items()}


def test_the_leaderboard_leaves_out_people_self_play_and_games_with_no_result(rate, ask):
    empty = {"game": "tic-tac-toe", "games": 0, "total": 0, "standings": [], "groups": []}
    assert empty.items() <= ask("leaderboard?game=ttt").items()
    rate([("a", "b", 1), ("b", "c", 1), ("a", "a", 1)])
    rate([("a", "person", 2)], humans=[False, True])
    result = rate([("a", "d", None)], "&limit=1&offset=1", **RESIGNED | {"reason": "unknown"})
    assert (result["games"], result["total"], by_name(result, "rank")) == (2, 3, {"b": 2})
    assert ask("leaderboard?game=go")["total"] == 0


def test_an_event_is_the_tournaments_own_standings_and_follows_its_changes(course, ask):
    for entries in [built_ins("ab"), built_ins("abc"), [built_in("a", "greedy"), *built_ins("bc")]]:
        course.enter(*entries, course.team("broken", command="no-such-program"), games=6)
        result = course.tournament("--replay", "a")
        more = {"id": result["event"], "conclusion": [], "state": "finished"}
        answer = ask("events/last")
        assert answer == ask(f"events/{result['event']}") == answer | result | more

    names, games = list(by_name(result)), course.games()
    for (row, name), (column, opponent) in itertools.product(enumerate(names), repeat=2):
        cell, mirror = result["crosstable"][row][column], result["crosstable"][column][row]
        assert cell is None if name == opponent else (sum(cell.values()), cell["wins"]) == (6, mirror["losses"])
    met = [game for game in games if set(game["players"]) == {"b", "c"}]
    wins = sum(game["winner"] == game["players"].index("b") + 1 for game in met)
    assert result["crosstable"][names.index("b")][names.index("c")]["wins"] == wins
    behind_the_cell = ask(f"games?event={result['event']}&player=b&opponent=c")["games"]
    assert {game["id"] for game in behind_the_cell} == {game["id"] for game in met}


def test_events_are_listed_newest_first_in_pages(course, ask):
    course.enter(*built_ins("ab"))
    tournament, match = course.tournament()["event"], course.match("random", "greedy", "-n", 2)["event"]
    page = ask("events?limit=1")
    assert [(event["id"], event["kind"]) for event in page["events"]] == [(match, "match")]
    older = {"id": tournament, "kind": "tournament", "title": "class.toml", "game": "tic-tac-toe", "options": {}}
    older["started_at"] = ask(f"games?event={tournament}")["games"][-1]["started_at"]
    assert ask(f"events?limit=1&before={page['next']}") == {"events": [older], "next": None, "previous": None}
    assert [ask(f"events/{match}")[field] for field in ("format", "games", "scheduled")] == [None, 2, 2]


def test_a_bad_request_gets_its_cause(ask):
    for path, status, cause in [
        ("events/nothing", 404, "nothing"),
        ("events?limit=0", 400, "limit"),
        ("leaderboard?game=chess", 400, "chess"),
        ("leaderboard?offset=-1", 400, "offset"),
    ]:
        with pytest.raises(HTTPError) as refusal:
            ask(path)
        assert refusal.value.code == status
        assert cause in json.load(refusal.value)["error"]
