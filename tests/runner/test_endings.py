"""However a run ends, its finished games are kept and nothing is left running, which `desk` checks of every test."""

import os
import re
import signal
import subprocess

import pytest
from desk import PYTHON, TTT, until
from processes import BIN

# Hangs in its fourth game, while a file says so.
TIRING = """
    games = []
    on_game_over = games.append
    def choose(state):
        if len(games) == 3 and lines("tire"):
            hang()
        return first(state)
    """


def stubborn(desk, agent):
    """Wraps an agent in a script whose other child ignores both the end of its input and SIGTERM."""
    child = "import scripted, signal; signal.signal(signal.SIGTERM, signal.SIG_IGN); scripted.hang()"
    desk.write("wrapper.sh", f"{PYTHON} -c '{child}' &\n{agent}\n")
    return "sh wrapper.sh"


def test_a_wrappers_stubborn_child_is_gone_after_the_end(desk):
    agent = stubborn(desk, desk.agent("inner", "wait_for('hanging')", "socket"))
    assert desk.match(agent, "random", *TTT, "-n", 2, "-j", 1)["forfeits"]["a"] == {}
    until(lambda: not desk.running())


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL], ids=lambda s: s.name)
def test_a_wrappers_stubborn_child_is_gone_after_a_signal_in_mid_move(desk, ending):
    agent = stubborn(desk, desk.agent("inner", "choose = lambda state: hang()", "socket"))
    run = desk.start("match", agent, "random", *TTT, "-j", 1, "--move-time", "10m")
    until(lambda: len(desk.lines("hanging")) == 2)
    run.end_with(ending)
    until(lambda: not desk.running())


def test_ctrl_c_while_agents_start_leaves_none(desk):
    run = desk.start("match", desk.agent("slow", "hang()"), "random", "-j", 2, "--start-time", "10m", "--json")
    until(lambda: len(desk.lines("hanging")) == 2)
    result = run.end_with(signal.SIGINT).json()
    assert [result[key] for key in ("games", "elo", "elo_low", "verdict")] == [0, None, None, "undecided"]


def test_ctrl_c_does_not_wait_for_a_built_in_agents_move(desk):
    run = desk.start(
        "match", "minimax:depth=30", desk.agent("seen", "on_setup = lambda setup: note('seated')"), "-j", 1
    )
    until(lambda: len(desk.lines("seated")) == 2)
    assert "0 finished games" in run.end_with(signal.SIGINT).err


@pytest.mark.parametrize("wire", ["socket", "stdio"])
def test_an_agent_is_given_time_after_its_connection_closes(desk, wire):
    desk.match(desk.agent("plotter", "", wire, after="time.sleep(2); note('plot')"), "random", *TTT, "-n", 2, "-j", 1)
    assert desk.lines("plot")


def test_an_agent_that_will_not_exit_is_killed_and_loses_nothing(desk):
    assert desk.match(desk.agent("clingy", after="hang()"), "random", *TTT, "-n", 2, "-j", 1)["forfeits"]["a"] == {}


def test_ctrl_c_keeps_finished_games_and_says_how_to_resume(desk):
    desk.write("tire", "\n")
    run = desk.start("match", desk.agent("tiring", TIRING), "random", *TTT, "-n", 6, "-j", 1, "--move-time", "10m")
    until(lambda: desk.lines("hanging"))
    err = run.end_with(signal.SIGINT).err
    assert "in 3 games" in run.out
    assert [game["reason"] for game in desk.games()] == ["finished"] * 3

    desk.write("tire", "")
    assert desk.shell(re.search(r"To continue: (.*)", err)[1] + " --json").json()["games"] == 6


def test_a_match_that_is_killed_three_times_in_mid_pair_has_the_games_of_an_unbroken_one(desk):
    match = [desk.agent("tiring", TIRING), "random", *TTT, "-n", 24, "--seed", 7, "-j", 2]
    desk.match(*match, "--db", "unbroken.db")
    desk.write("tire", "\n")
    for kills, arguments in enumerate([match, ["--resume", "last", "-j", 2], ["--resume", "last", "-j", 2]], 1):
        run = desk.start("match", *arguments)
        until(lambda kills=kills: len(desk.lines("hanging")) == 2 * kills)
        run.end_with(signal.SIGKILL)
    desk.write("tire", "")
    assert desk.match("--resume", "last")["games"] == 24
    assert desk.play() == desk.play(db="unbroken.db")


def test_ten_million_games_start_at_once_with_two_agents_for_each_job(desk):
    agent = desk.agent("counted", "note('starts')\non_game_over = lambda message: note('results')")
    run = desk.start("match", agent, agent, *TTT, "-n", 10_000_000, "-j", 2, "--json")
    until(lambda: len(desk.lines("results")) >= 40 and len(desk.lines("starts")) >= 4)
    assert run.end_with(signal.SIGINT).json()["games"] == len(desk.games()) >= 20
    assert len(desk.lines("starts")) == 4


def test_a_match_that_cannot_start_leaves_the_last_one_to_be_resumed(desk):
    event = desk.match("random", "greedy", *TTT, "-n", 4)["event"]
    desk.run("match", f"{PYTHON} typo.py", "random", status=1)
    desk.run("rate", f"{PYTHON} typo.py", status=1)
    assert "already has 4" in desk.run("match", "--resume", "last", "-n", 2, status=2).err
    assert desk.match("--resume", "last")["event"] == event


@pytest.mark.parametrize(
    ("command", "status"), [(["check", f"{PYTHON} typo.py"], 1), (["match", "random", "random", "-n", "2"], 0)]
)
def test_the_exit_status_is_the_same_where_nobody_reads(desk, command, status):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as nobody:
        assert subprocess.call([BIN / "arena", *command], cwd=desk.folder, stdout=nobody, stderr=nobody) == status
