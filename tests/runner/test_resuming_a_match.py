"""One match has one result, and says what weakens it."""

import re
import shlex
import signal
import sqlite3
from contextlib import closing

from desk import TTT, until

WAITS_IN_ITS_THIRD_GAME = """
    def on_game_over(message):
        note("games")

    def choose(state):
        if lines("games") >= 2:
            note("waiting")
            wait_for("go on")
        return first(state)
"""


def held_match(desk, games=4):
    run = desk.start("match", desk.agent("a", WAITS_IN_ITS_THIRD_GAME), "random", *TTT, "-n", games, "-j", 1, "--json")
    until(lambda: desk.lines("waiting"))
    return run


def test_a_second_run_of_a_running_match_is_refused_and_changes_nothing(desk):
    first = held_match(desk)
    assert "another command is playing" in desk.run("match", "--resume", "last", "-n", 100, status=1).err
    assert desk.match("random", "greedy", *TTT, "-n", 2)["games"] == 2
    desk.write("go on", "\n")
    result = first.finish().json()
    assert desk.match("--resume", result["event"]) == result
    assert sorted(path.name for path in desk.folder.glob("arena.db-run*")) == []


def test_a_match_whose_store_is_deleted_stops_and_gives_no_verdict(desk):
    run = held_match(desk)
    for path in desk.folder.glob("arena.db*"):
        path.unlink()
    desk.write("go on", "\n")
    assert (list(run.finish(1).json()), "deleted" in run.err) == (["code", "error"], True)
    assert "--resume" not in run.err


def test_a_match_warns_of_a_locked_store_and_a_second_ctrl_c_ends_it(desk):
    run = held_match(desk)
    with closing(sqlite3.connect(desk.folder / "arena.db")) as store:
        store.execute("BEGIN IMMEDIATE")
        desk.write("go on", "\n")
        until(lambda: "locked" in run.err)
        until(lambda: run.popen.send_signal(signal.SIGINT) or run.popen.poll() is not None)
    assert "interrupted again" in run.finish(1).err
    assert desk.match("--resume", "last")["games"] == 4


def test_an_agent_that_changes_is_named_in_every_later_verdict(desk):
    assert desk.match(desk.agent("a"), desk.agent("b"), *TTT, "-n", 2)["changed"] == []
    assert desk.match("--resume", "last", "-n", 4)["changed"] == []
    desk.agent("b", "choose = lambda state: state['valid_actions'][-1]")
    assert desk.match("--resume", "last")["changed"] == [], "it has played no game yet"

    run = desk.run("match", "--resume", "last", "-n", 6, "--json")
    assert (run.json()["changed"], "warning: the files of b" in run.err) == (["b"], True)
    desk.agent("b")
    assert desk.match("--resume", "last", "-n", 8)["changed"] == ["b"]
    assert desk.run("report", "last", "--json").json()["changed"] == ["b"]
    assert any("files of b changed" in line for line in desk.lines("report/report.md"))


def test_each_look_at_a_verdict_is_counted_and_the_hint_is_a_sequential_test(desk):
    assert desk.match("random", "random", "--game", "connect4", "-n", 4, "--seed", 1)["looks"] == 1
    assert desk.match("--resume", "last", "-n", 20)["looks"] == 1, "four games gave no verdict"
    assert desk.match("--resume", "last")["looks"] == 1
    assert desk.match("--resume", "last", "-n", 30)["looks"] == 2
    out = desk.run("match", "--resume", "last", "-n", 50).out
    assert "verdict number 3" in out

    test = desk.match(*shlex.split(re.search(r"arena match (.*--sprt.*)", out)[1]))
    assert (test["looks"], test["game"], test["sprt"]["decision"] is not None) == (1, "connect-four", True)
