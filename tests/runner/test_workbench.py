"""Round-robins, saved positions, tuning, the list of events and the report of several."""

import json
import re
import shlex
import signal
from pathlib import Path

import pytest
from desk import PYTHON, TTT, until

TUNABLE = f"stdio:{PYTHON} -S {shlex.quote(str(Path(__file__).with_name('tunable.py')))} {{a}} {{b}}"
QUICK_TUNING = ["tune", "mcts:playouts={n}", "--param", "n=1..60", "--start", "n=1", *TTT, "--seed", 1, "--json"]


def saved(desk, *positions):
    lines = (json.dumps({"game": "ttt", **position}) + "\n" for position in positions)
    return desk.write("saved.jsonl", "".join(lines))


def test_check_gives_a_clock_and_shows_the_report_and_all_the_output(desk):
    source = """
        def choose(state):
            print(*range(40), sep="\\n", file=sys.stderr, flush=True)
            x, y = first(state)
            return {"action": "move", "x": x, "y": y, "info": {"had": state["clock_ms"] > 50_000}}
    """
    out = desk.run("check", desk.agent("bot", source), "--position", "f5", "--clock", "1m+1s").out
    assert 'Its report: {"had":true}' in out
    assert re.findall(r"\| (\d+)", out) == [str(number) for number in range(40)]


def test_the_command_that_tries_a_forfeit_again_has_the_clock(desk):
    agent = desk.agent("bot", "choose = lambda state: state['clock_ms'] and [9, 9]")
    out = desk.run("match", agent, "random", *TTT, "-n", 2, "--clock", "1m").out
    again = desk.shell(re.search("Try it again: (.*)", out)[1] + " --json", status=1).json()
    assert again["checks"][0]["reason"] == "illegal_move"


def test_three_agents_play_a_round_robin_named_by_what_differs_which_can_be_made_longer(desk):
    agents = [f"{desk.agent('bot')} --depth {depth} --quiet" for depth in (1, 2)]
    desk.match(*agents, "max", *TTT, "-n", 2)
    standings = desk.match("--resume", "last", "-n", 4)["standings"]
    assert {row["name"]: row["games"] for row in standings} == {"bot:depth=1": 8, "bot:depth=2": 8, "max": 8}
    assert "4 or more" in desk.run("match", "--resume", "last", "-n", 2, status=2).err


def test_an_agent_gets_all_its_saved_positions_wrong_and_a_perfect_one_none(desk):
    agent = desk.agent("bot")
    desk.match(agent, "max", *TTT, "-n", 10, "--seed", 1)
    saving = ["analyze", "--event", "last", "--player", "bot", "--save-positions", "saved.jsonl"]
    blunders = desk.run(*saving, "--json").json()["agents"][0]["blunders"]
    lines = desk.lines("saved.jsonl")
    assert 3 < len(lines) <= blunders
    assert "0 of them new" in desk.run(*saving).out
    assert desk.lines("saved.jsonl") == lines
    assert "--save-positions" in desk.run("analyze", desk.games()[0]["id"], *saving[-2:], status=2).err

    found = desk.run("check", agent, "--positions", "saved.jsonl", "--json", status=1).json()
    assert (found["right"], found["total"]) == (0, len(lines))
    assert (
        f"gets {len(lines)} of {len(lines)} positions right"
        in desk.run("check", "max", "--positions", "saved.jsonl").out
    )


def test_an_equally_good_move_is_right_and_the_check_goes_on_after_a_forfeit(desk):
    # After the centre, a corner draws and an edge loses.
    saved(desk, {"position": "a1 a2 b1"}, {"position": "b2", "best": "c3"}, {"position": "a1"})
    agent = desk.agent("bot", "choose = lambda state: first(state) if len(state['valid_actions']) > 6 else sys.exit(3)")
    found = desk.run("check", agent, "--positions", "saved.jsonl", "--json", status=1).json()
    crashed, corner, edge = found["positions"]
    assert "status 3" in crashed["forfeit"]
    assert (corner["ok"], corner["best"], corner["move"] != "c3") == (True, "c3", True)
    assert (edge["ok"], edge["best"]) == (False, "b2")


def test_positions_of_a_python_game_are_judged_by_its_rules(desk):
    desk.match("random", "mcts:playouts=200", "--game", "hex", "--option", "size=5", "-n", 2, "--seed", 1)
    desk.run("analyze", "--event", "last", "--player", "random", "--effort", 0.1, "--save-positions", "all.jsonl")
    first = json.loads(desk.lines("all.jsonl")[0])
    agent = desk.agent("bot", f"choose = lambda state: {first['wrong'][0]!r}")
    desk.write(
        "two.jsonl",
        json.dumps(first)
        + "\n"
        + json.dumps({"game": "hex", "options": first.get("options", {}), "position": "", "effort": 0.01}),
    )
    found = desk.run("check", agent, "--positions", "two.jsonl", "--json", status=1).json()
    assert [position["move"] for position in found["positions"]] == first["wrong"][:1] * 2
    assert not found["positions"][0]["ok"]
    assert found["positions"][1]["best"]


@pytest.mark.parametrize(
    ("position", "cause"),
    [
        ({"position": "b2 b2"}, "b2 b2"),
        ({"position": "b2", "game": "othello"}, "line 2"),
        ({"moves": "b2"}, "missing field `position`"),
        ({"position": "b2", "effort": 1e9}, "effort"),
    ],
)
def test_a_faulty_saved_position_is_named(desk, position, cause):
    saved(desk, {"position": "a1"}, position)
    assert cause in desk.run("check", "random", "--positions", "saved.jsonl", status=1).err


def test_saving_positions_never_replaces_another_file(desk):
    desk.match("random", "max", *TTT, "-n", 2)
    desk.write("agent.py", "import random")
    desk.run("analyze", "--event", "last", "--player", "random", "--save-positions", "agent.py", status=1)
    assert desk.lines("agent.py") == ["import random"]


def test_tuning_finds_the_best_values_of_a_scripted_agent(desk):
    ranges = ["--param", "a=0..20", "--param", "b=0..100"]
    found = desk.run("tune", TUNABLE, *ranges, "-n", 160, "--test-games", 40, "--seed", 1, "--json").json()
    assert abs(found["tuned"]["a"] - 5) <= 2
    assert abs(found["tuned"]["b"] - 80) <= 15
    assert found["verdict"] == "better"
    assert "are better" in desk.run("events", "--json").json()[0]["verdict"]
    assert "<svg" in desk.lines("tuning/parameter-a.svg")[0]


def test_a_tuning_that_is_killed_and_resumed_ends_as_one_that_was_not(desk):
    whole = desk.run(*QUICK_TUNING, "-n", 60, "-j", 1, "--db", "whole.db").json()
    run = desk.start(*QUICK_TUNING, "-n", 40, "--pace", "20ms", "-j", 3)
    until(lambda: "/40 games" in run.err)
    run.end_with(signal.SIGKILL)
    resumed = desk.run("tune", "--resume", "last", "-n", 60, "--json").json()
    assert (resumed["tuned"], resumed["test"]["wins"]) == (whole["tuned"], whole["test"]["wins"])
    assert desk.play() == desk.play(db="whole.db")


def test_a_forfeit_in_a_tuning_can_be_tried_again_with_its_values(desk):
    agent = desk.agent("bot", "choose = lambda state: first(state) if int(sys.argv[1]) < 5 else [9, 9]")
    out = desk.run("tune", f"{agent} {{n}}", "--param", "n=0..9", *TTT, "-n", 2, "--test-games", 10, "--out", "t").out
    assert desk.shell(re.search("Try it again: (.*)", out)[1] + " --json", status=1).json()["checks"][0]["reason"]
    assert re.search("More games: .* --out t ", out)


def test_a_tuning_whose_agent_cannot_start_says_so_in_its_code(desk):
    error = desk.run("tune", "./nowhere {n}", "--param", "n=0..9", "--json", status=1).json()
    assert (error["code"], "--param" in error["error"]) == ("start_failed", True)


def test_tuning_a_number_that_changes_nothing_claims_nothing(desk):
    found = desk.run("tune", "minimax:depth={d}", "--param", "d=9..30", *TTT, "-n", 20, "--json").json()
    assert found["verdict"] in (None, "undecided")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["bot {a}", "--param", "b=0..1"], "has no {b}"),
        (["bot {a} {b}", "--param", "a=0..1"], "--param b=LOW..HIGH"),
        (["bot {a}", "--param", "a=5..1"], "LOW must be less"),
        (["bot {a}", "--param", "a=0..9", "--start", "a=0.5"], "a whole number from 0 to 9"),
    ],
)
def test_a_wrong_tuning_is_refused_with_its_cause(desk, arguments, cause):
    assert cause in desk.run("tune", *arguments, status=2).err


def test_events_are_listed_and_reported_together_with_their_commands_and_limits(desk):
    game = ["--game", "connect4", "-n", 12, "--seed", 1, "--move-time", "7s"]
    ratings = [desk.run("rate", f"minimax:depth={depth}", *game, "--json").json() for depth in (1, 4)]
    events = desk.run("events", "--json").json()[::-1]
    for event, rating in zip(events, ratings, strict=True):
        assert (event["id"], event["games"], event["agents"][0]["command"]) == (rating["event"], 12, rating["agent"])
        assert rating["verdict"] in event["verdict"]

    desk.run("report", ratings[0]["event"], "last")
    plot = "".join(desk.lines("report/progress.svg"))
    assert re.findall(r"\d\. minimax:depth=\d", plot) == ["1. minimax:depth=1", "2. minimax:depth=4"]
    own = "".join(desk.lines(f"report/{ratings[0]['event']}/report.md"))
    assert "7s a move" in own
    assert "(levels.svg)" in own

    desk.match("random", "random", *TTT, "-n", 2)
    assert "of one game" in desk.run("report", ratings[0]["event"], "last", status=1).err
