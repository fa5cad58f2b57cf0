"""What `match` plays and says, between agents that behave."""

import json
import re
from urllib.request import ProxyHandler, build_opener

import pytest
from desk import TTT, until


def test_the_json_has_its_shape_and_agrees_with_the_store(desk):
    result = desk.match("random", "random", "-n", 19, "--seed", 1, "--name-a", "v2", "--name-b", "v1")
    assert set(result) == {
        *["event", "game", "a", "b", "seed", "games", "distinct_games", "wins", "draws", "losses", "by_seat"],
        *["pairs", "counted_pairs", "elo", "elo_low", "elo_high", "verdict", "games_needed", "sprt"],
        *["looks", "changed"],
        *["forfeits", "mean_move_ms"],
    }
    assert [result[key] for key in ("game", "a", "b", "games", "sprt")] == ["othello", "v2", "v1", 20, None]
    assert result["forfeits"] == {"a": {}, "b": {}}
    assert result["elo_low"] < result["elo"] < result["elo_high"]

    games = desk.games(result["event"])
    halves = [1 if not game["winner"] else 2 * (game["players"][game["winner"] - 1] == "v2") for game in games]
    assert [result[key] for key in ("losses", "draws", "wins")] == [halves.count(half) for half in range(3)]
    pairs = [one + other for one, other in zip(halves[::2], halves[1::2], strict=True)]
    assert result["pairs"] == [pairs.count(points) for points in range(5)]
    assert result["by_seat"][0]["wins"] == halves[1::2].count(2)


def test_the_sentence_names_b_where_b_is_stronger(desk):
    run = desk.run("match", "random", "minimax:depth=2", "--game", "connect4", "-n", 40, "--seed", 1)
    assert re.search(r"^minimax:depth=2 is stronger than random, by (at least )?\+\d+ Elo", run.out, re.MULTILINE)
    assert "40/40 games" in run.err
    assert "\x1b" not in run.out + run.err


def test_an_undecided_match_offers_a_command_that_plays_more(desk):
    out = desk.run("match", "random", "random", "-n", 12, "--seed", 1, "--db", "my games.db").out
    assert "not yet clear" in out
    command, games = re.search(r"More games: +(arena .* -n (\d+).*)", out).groups()
    assert desk.shell(f"{command} --json").json()["games"] == int(games) > 12


def test_six_to_nothing_has_no_nan_and_no_verdict(desk):
    quitter = desk.agent("quitter", "choose = lambda state: {'action': 'resign'}")
    result = desk.match("random", quitter, "-n", 6)
    assert [result[key] for key in ("wins", "elo", "elo_high", "verdict")] == [6, None, None, "undecided"]
    assert result["elo_low"] is not None
    assert result["forfeits"]["b"] == {}


def test_all_draws_give_an_interval_with_a_width(desk):
    result = desk.match("minimax:depth=9", "minimax:depth=9", *TTT, "-n", 20)
    assert result["draws"] == 20
    assert result["elo_low"] < result["elo"] == 0 < result["elo_high"]


def test_deterministic_agents_without_openings_get_no_verdict(desk):
    agents = [desk.agent("first"), desk.agent("last", "choose = lambda state: state['valid_actions'][-1]")]
    out = desk.run("match", *agents, *TTT, "-n", 20, "--openings", "none").out
    assert "Only 2 of the 20 games differ" in out
    assert "--openings" in out
    result = desk.match("--resume", "last")
    assert [result["distinct_games"], sum(result["counted_pairs"]), result["verdict"]] == [2, 1, "undecided"]
    assert {game["opening_plies"] for game in desk.games()} == {0}


@pytest.mark.parametrize("game", ["othello", "connect4", "ttt", "uttt", "go"])
def test_each_pair_has_an_opening_of_its_own_and_swaps_seats(desk, game):
    assert desk.match("random", "random", "--game", game, "-n", 10)["distinct_games"] == 10
    games = desk.games()
    openings = [tuple(game["moves"].split()[: game["opening_plies"]]) for game in games]
    assert openings[::2] == openings[1::2]
    assert len(set(openings)) == 5
    assert [game["players"] for game in games] == [["random-a", "random-b"], ["random-b", "random-a"]] * 5


@pytest.mark.parametrize("text", ["f5 d6\nf5 f6 e6\n", "\ufeffF5D6\r\n\r\nf5f6e6"])
def test_a_file_of_openings_is_played_in_order_and_comes_round(desk, text):
    desk.write("book.txt", text)
    desk.match("random", "random", "-n", 4, "--openings", "book.txt")
    (desk.folder / "book.txt").unlink()
    desk.match("--resume", "last", "-n", 6)
    openings = [" ".join(game["moves"].split()[: game["opening_plies"]]) for game in desk.games()]
    assert openings[::2] == ["f5 d6", "f5 f6 e6", "f5 d6"]


@pytest.mark.parametrize(
    ("text", "cause"), [("b2\nb2 b2\n", "line 2"), ("", "no openings"), ("a1 b1 a2 b2 a3", "the game is over")]
)
def test_a_bad_file_of_openings_is_refused_with_its_cause(desk, text, cause):
    desk.write("book.txt", text)
    assert cause in desk.run("match", "random", "random", *TTT, "--openings", "book.txt", status=1).err


@pytest.mark.parametrize("is_launched", [False, True])
def test_a_seed_repeats_a_run_at_any_number_of_jobs(desk, is_launched):
    opponent = desk.agent("first") if is_launched else "mcts:playouts=20"

    def play(seed, jobs):
        desk.match("random", opponent, "--game", "connect4", "-n", 12, "--seed", seed, "-j", jobs)
        return desk.play()

    assert play(5, 1) == play(5, 3) != play(6, 1)


def test_resuming_to_play_more_gives_the_games_of_a_longer_run(desk):
    short = desk.match("random", "greedy", "-n", 4, "--seed", 3)
    assert desk.match("--resume", short["event"]) == short
    assert desk.match("--resume", "last", "-n", 10)["games"] == 10
    desk.match("random", "greedy", "-n", 10, "--seed", 3)
    assert desk.play(short["event"]) == desk.play()


@pytest.mark.parametrize("change", [["--seed", 4], ["--game", "go"], ["--move-time", "1s"], ["greedy", "random"]])
def test_a_resumed_match_keeps_its_terms(desk, change):
    desk.match("random", "greedy", "-n", 2, "--seed", 3)
    assert "cannot change" in desk.run("match", "--resume", "last", *change, status=2).err


@pytest.mark.parametrize(("agents", "decision"), [(["minimax:depth=2", "random"], "h1"), (["random", "greedy"], "h0")])
def test_sprt_stops_early_and_alike_at_any_number_of_jobs(desk, agents, decision):
    one, many = (desk.match(*agents, "--sprt", "0,100", "--seed", 1, "-j", jobs) for jobs in (1, 4))
    assert one["sprt"] == many["sprt"]
    assert one["sprt"]["decision"] == decision
    assert abs(one["sprt"]["llr"]) > 2.94
    assert one["games"] == 2 * sum(one["pairs"]) < 200
    assert desk.match("--resume", "last") == many


def test_sprt_stops_undecided_at_the_number_of_games(desk):
    result = desk.match("random", "random", *TTT, "--sprt", "-1,1", "-n", 20)
    assert [result["games"], result["sprt"]["decision"]] == [20, None]


def test_sprt_gives_up_on_agents_that_repeat_themselves(desk):
    out = desk.run("match", desk.agent("one"), desk.agent("two"), *TTT, "--sprt", "0,5", "--openings", "none").out
    assert "100 pairs" in out


def test_watch_serves_the_viewer_and_the_game_in_play(desk):
    agent = desk.agent("held", "def choose(state): note('asked'); wait_for('go'); return first(state)")
    run = desk.start("match", agent, "random", *TTT, "-n", 2, "-j", 1, "--watch")
    until(lambda: desk.lines("asked"))
    url = re.search(r"Watch at (\S+)", run.err)[1]
    with build_opener(ProxyHandler({})).open(url) as page:
        assert b"<html" in page.read()
    with build_opener(ProxyHandler({})).open(f"{url}/api/rooms") as rooms:
        assert "held" in json.dumps(json.load(rooms))
    assert url not in desk.run("match", "random", "random", *TTT, "-n", 2, "--watch").err.split()
    desk.write("go", "\n")
    run.finish()


def test_watching_changes_no_game(desk):
    for flags in ([], ["--watch"]):
        desk.match("random", "greedy", *TTT, "-n", 6, "--seed", 1, "--db", f"{len(flags)}.db", *flags)
    assert desk.play(db="0.db") == desk.play(db="1.db")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["random"], "<B>"),
        (["minmax", "random"], "did you mean minimax"),
        (["minimax:deep=3", "random"], "deep"),
        (["", "random"], "empty"),
        (["python 'a.py", "random"], "quote"),
        (["gtp:gnugo", "random", *TTT], "Go or Othello"),
        (["random", "random", "-n", 0], "--games"),
        (["random", "random", "-j", 0], "--jobs"),
        (["random", "random", "--sprt", "5,0"], "below"),
        (["random", "random", "--sprt", "nan,5"], "two Elo"),
        (["random", "random", "--move-time", 0], "--move-time"),
        (["random", "random", "--game", "chess"], "chess"),
        (["random", "random", "--option", "size=9"], "size"),
        (["random", "random", "--dir-a", "nowhere"], "nowhere"),
        (["random", "random", "--name-a", "x", "--name-b", "x"], "different names"),
    ],
)
def test_wrong_usage_exits_with_2_and_stores_nothing(desk, arguments, cause):
    run = desk.run("match", *arguments, status=2)
    assert cause in run.err
    assert not run.out
    assert not (desk.folder / "arena.db").exists()


def test_resuming_an_unknown_event_fails(desk):
    desk.match("random", "random", *TTT, "-n", 2)
    assert "nothing" in desk.run("match", "--resume", "nothing", status=1).err


def test_resuming_another_kind_of_event_names_it(desk):
    desk.run("rate", "random", *TTT, "-n", 2)
    assert 'rating "random against the ladder"' in desk.run("match", "--resume", "last", status=1).err


@pytest.mark.parametrize(
    ("line", "has_tip"),
    [
        ("match python my_agent.py medium", True),
        ("check python my_agent.py", True),
        ("rate python -m my_agent", True),
        ("match easy medium --gams 2", False),
        ("games last extra", False),
    ],
)
def test_a_command_without_quotes_gets_a_tip(desk, line, has_tip):
    assert ("in quotes" in desk.run(*line.split(), status=2).err) == has_tip


def test_an_agent_that_asks_for_another_game_gets_no_advice_on_connecting(desk):
    source = """
        from board_arena import BaseOthelloAgent
        class Agent(BaseOthelloAgent):
            def deliberate(self, board, valid_actions): return valid_actions[0]
        Agent().main()
    """
    desk.write("othello.py", source)
    err = desk.run("match", "python othello.py", "random", *TTT, status=1).err
    assert "it asks to play othello" in err
    assert "SERVER_URI" not in err


def test_two_matches_share_a_store(desk):
    runs = [desk.start("match", "random", "random", *TTT, "-n", 200, "--json") for _ in range(2)]
    assert [len(desk.games(run.finish().json()["event"])) for run in runs] == [200, 200]
