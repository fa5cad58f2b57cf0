"""Agents that misbehave lose, with a cause; the runner's own trouble is nobody's loss."""

import errno
import os
import re
import signal
import time

import pytest
from desk import PYTHON, SHORT, TTT, until

PAIR = [*TTT, "-n", 2, "-j", 1, "--openings", "none"]
RAISES = """
    def choose(state):
        return 1 / 0 if len(state["moves"].split()) >= 2 else first(state)
    """


@pytest.mark.parametrize("wire", ["socket", "stdio"])
def test_start_up_has_its_own_limit(desk, wire):
    agent = desk.agent("sleepy", "time.sleep(3)", wire)
    assert desk.match(agent, "random", *PAIR, "--move-time", SHORT)["forfeits"]["a"] == {}


def test_an_exception_that_is_logged_shows_the_output_and_the_position(desk):
    out = desk.run("match", desk.agent("buggy", RAISES, "socket"), "random", *PAIR).out
    games = desk.games()
    assert [(game["reason"], game["cause"]) for game in games] == [("crash", "normal_exit")] * 2
    for words in ("exited with status 0", "Connection lost: division by zero", f"after {games[0]['moves']}"):
        assert words in out
    assert "buggy forfeited 2 games: 2 by crash" in out
    assert "division by zero" in desk.shell(re.search(r"Try it again: (.*)", out)[1], status=1).out
    assert re.search(r"Output of buggy:\n.*division by zero", desk.run("games", games[0]["id"]).out)


def test_a_process_is_replaced_after_a_forfeit(desk):
    agent = desk.agent(
        "flaky", "note('starts')\ndef choose(state): return [9, 9] if lines('starts') == 1 else first(state)"
    )
    assert desk.match(agent, "random", *PAIR)["forfeits"]["a"] == {"illegal_move": 1}
    assert len(desk.lines("starts")) == 2


@pytest.mark.parametrize(
    ("choose", "reason", "cause"),
    [
        ("os.kill(os.getpid(), 9)", "crash", "SIGKILL"),
        ("os._exit(3)", "crash", "status 3"),
        ("print('thinking...')", "illegal_move", "standard error"),
        ("print('x' * 100_000)", "illegal_move", "64 KiB"),
        ("os.write(1, b'\\xff\\xfe\\n') and None", "illegal_move", "JSON"),
        ("{'action': 'move', 'x': '1', 'y': 1}", "illegal_move", "x"),
    ],
)
def test_a_stdio_agents_fault_is_named(desk, choose, reason, cause):
    out = desk.run("match", desk.agent("bad", f"choose = lambda state: {choose}"), "random", *PAIR).out
    assert f"bad forfeited 2 games: 2 by {reason}" in out
    assert cause in out


@pytest.mark.parametrize("limit", ["--move-time", "--clock"])
def test_a_stuck_agent_loses_on_time_and_its_opponent_does_not(desk, limit):
    agent = desk.agent("stuck", "choose = lambda state: hang()")
    result = desk.match(agent, "random", *TTT, "-n", 2, "-j", 2, limit, SHORT)
    assert result["forfeits"] == {"a": {"timeout": 2}, "b": {}}


def test_the_command_that_tries_a_timeout_again_keeps_the_limit(desk):
    agent = desk.agent("slow", "def choose(state): time.sleep(1); return first(state)")
    out = desk.run("match", agent, "random", *TTT, "-n", 2, "--move-time", "300ms").out
    assert "too slow" in desk.shell(re.search(r"Try it again: (arena check \S+.*slow.*)", out)[1], status=1).out


@pytest.mark.parametrize("wire", ["socket", "stdio"])
def test_an_agent_that_plays_one_game_and_exits_is_told_of_restart(desk, wire):
    agent = desk.agent("once", "on_game_over = lambda message: sys.exit()", wire)
    assert "--restart" in desk.run("match", agent, "random", *PAIR).out
    assert desk.match(agent, "random", *PAIR, "--restart")["forfeits"]["a"] == {}


@pytest.mark.parametrize("wire", ["socket", "stdio"])
def test_an_agent_that_cannot_start_stops_the_match(desk, wire):
    run = desk.run("match", "random", desk.agent("broken", "import no_such_module", wire), status=1)
    for words in ("broken cannot start", f"{PYTHON} broken.py", str(desk.folder), "No module named 'no_such_module'"):
        assert words in run.err
    assert desk.run("export").out == ""


@pytest.mark.parametrize("prefix", ["", "stdio:", "gtp:"])
def test_an_agent_that_never_arrives_is_given_up(desk, prefix):
    assert "--start-time" in desk.run("match", f"{prefix}sleep 600", "random", "--start-time", "200ms", status=1).err


def test_a_flood_of_output_is_capped_and_survives_export(desk):
    source = "def choose(state): os.write(1, b'\\xff\\x1b' * 2**18); os.write(2, b'x' * 2**19); return first(state)"
    assert desk.match(desk.agent("loud", source, "socket"), "random", *PAIR)["forfeits"]["a"] == {}
    games = desk.games()
    for game in games:
        output = game["output"][game["players"].index("loud")]
        assert "bytes are left out" in output
        assert 16 * 1024 <= len(output) < 17 * 1024
        assert "\x1b" not in output
    desk.shell("arena export > all.jsonl && arena import all.jsonl --db copy.db")
    assert desk.games(games[0]["event"], "copy.db") == games


@pytest.mark.parametrize("wire", ["socket", "stdio"])
def test_where_both_crash_on_setup_neither_gains_by_its_seat(desk, wire):
    agents = [desk.agent(name, "on_setup = lambda setup: os._exit(1)", wire) for name in ("one", "two")]
    result = desk.match(*agents, *TTT, "-n", 4, "-j", 1)
    assert [result["wins"], result["losses"], result["forfeits"]] == [0, 0, {"a": {"crash": 4}, "b": {"crash": 4}}]
    desk.shell("arena export > all.jsonl && arena import all.jsonl --db copy.db")
    assert desk.games(result["event"], "copy.db") == desk.games()


def test_games_that_a_sleeping_laptop_cuts_are_played_again(desk):
    source = """
        import signal
        def choose(state):
            if not lines("hanging"):
                os.kill(os.getppid(), signal.SIGSTOP)
                hang()
            return first(state)
        """
    run = desk.start("match", desk.agent("fine", source), "random", *PAIR, "--move-time", SHORT, "--json")
    until(lambda: desk.lines("hanging"))
    time.sleep(2.5)  # past the deadline
    run.popen.send_signal(signal.SIGCONT)
    result = run.finish().json()
    assert [result["games"], result["forfeits"]] == [2, {"a": {}, "b": {}}]


def test_built_in_agents_lose_no_time_while_the_arena_is_stopped(desk):
    run = desk.start("match", "max:time=20ms", "max:time=20ms", "-n", 4, "-j", 1, "--move-time", SHORT, "--json")
    until(lambda: "1/4" in run.err)
    run.popen.send_signal(signal.SIGSTOP)
    time.sleep(2.5)  # past the deadline
    run.popen.send_signal(signal.SIGCONT)
    assert run.finish().json()["forfeits"] == {"a": {}, "b": {}}


@pytest.mark.parametrize("wire", ["socket", "stdio"])
@pytest.mark.parametrize("descriptors", [24, 30, 36])
def test_running_out_of_file_descriptors_is_the_runners_error(desk, wire, descriptors):
    agent = desk.agent("fine", "", wire)
    line = f'ulimit -n {descriptors}; exec arena match "{agent}" "{agent}" --game ttt -n 16 -j 8'
    err = desk.shell(line, status=1).err
    assert os.strerror(errno.EMFILE) in err
    assert "forfeited" not in err


def test_a_full_disk_is_the_runners_error(desk):
    # A limit on the size of files fails a write as a full disk does.
    line = f'trap "" XFSZ; ulimit -f 400; exec arena match "{desk.agent("fine")}" random --game ttt -n 100000 -j 2'
    assert "cannot be stored" in desk.shell(line, status=1).err
    assert {game["reason"] for game in desk.games()} == {"finished"}
