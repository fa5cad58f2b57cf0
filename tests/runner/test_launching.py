"""Each way to name an agent, and how it finds its seat."""

import shutil
import socket
import subprocess

import pytest
from desk import PYTHON, TTT
from processes import ROOT

NO_FORFEITS = {"a": {}, "b": {}}
GNU_GO = shutil.which("gnugo") or shutil.which("gnugo", path="/usr/games")

# Plays the first point that it has not been told of, which on an open Go board is legal, and then passes.
GTP_ENGINE = """
    import sys
    from scripted import note

    answers = dict(word.split("=") for word in sys.argv[1:])
    print("A banner, which is no answer")
    for line in sys.stdin:
        note("commands", line.strip())
        command, *words = line.split()
        answer = "= "
        if command == "clear_board":
            free = ["C3", "D4"]
        elif command == "play" and words[1] in free:
            free.remove(words[1])
        elif command == "genmove":
            answer += free.pop() if free else "PASS"
        elif command.startswith("time"):
            answer = "? unknown command"
        print(answers.get(command, answer).replace(":", "= "), end="\\r\\n\\r\\n", flush=True)
    """
GO = ["--game", "go", "--option", "size=5", "--openings", "none", "-n", 2, "-j", 1, "--seed", 1]


@pytest.fixture
def dead_address():
    """Stands for ws://localhost:8765, but is certain to reach nobody."""
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield f"ws://127.0.0.1:{unused.getsockname()[1]}"


@pytest.mark.parametrize("no_proxy", ["", "localhost,127.0.0.1,::1", "*"])
def test_agents_with_a_hard_coded_address_play_two_games_at_once(desk, dead_address, no_proxy):
    desk.env |= {"no_proxy": no_proxy, "NO_PROXY": no_proxy}
    source = f"""
        URI = {dead_address!r}
        def choose(state):
            if not hasattr(choose, "has_met"):
                choose.has_met = note("thinking")
                wait_for("thinking", 2)
            print("I am", sys.argv[0])
            return first(state)
        """
    agents = [desk.agent(name, source, "socket") for name in ("v2", "v1")]
    assert desk.match(*agents, *TTT, "-n", 4, "-j", 2)["forfeits"] == NO_FORFEITS
    for game in desk.games():
        assert [set(output.splitlines()) for output in game["output"]] == [{f"I am {p}.py"} for p in game["players"]]


def test_an_agent_that_ignores_the_proxy_is_told_of_its_address(desk, dead_address):
    agent = desk.agent("old", f"URI, DIAL = {dead_address!r}, {{'proxy': None}}", "socket")
    err = desk.run("match", agent, "random", status=1).err
    assert all(words in err for words in ("SERVER_URI", "{uri}", "Connection lost"))


@pytest.mark.parametrize(("uri", "argument"), [("None", ""), ("sys.argv[1].removeprefix('--at=')", " --at={uri}")])
def test_an_agent_finds_its_address_in_server_uri_or_its_command(desk, uri, argument):
    agent = desk.agent("direct", f"URI, DIAL = {uri}, {{'proxy': None}}", "socket")
    assert desk.match(agent + argument, "random", *TTT, "-n", 2, "-j", 1)["forfeits"] == NO_FORFEITS


def test_the_python_librarys_sample_plays(desk):
    result = desk.match(f"{PYTHON} -m board_arena.samples.random_agent", "random", "-n", 2, "-j", 1)
    assert [result["a"], result["forfeits"]] == ["random_agent", NO_FORFEITS]


def test_an_agent_imports_from_its_own_folder(desk):
    desk.write("team/agents/base.py", "")
    desk.agent("team/agents/mine", "import agents.base")
    result = desk.match(f"stdio:{PYTHON} agents/mine.py", "random", "--dir-a", "team", *TTT, "-n", 2)
    assert result["forfeits"] == NO_FORFEITS


def test_a_path_with_spaces_runs(desk):
    assert desk.match(desk.agent("my bots/a b"), "random", *TTT, "-n", 2)["a"] == "a b"


def test_a_bare_program_in_this_folder_runs_once_it_is_executable(desk):
    command = desk.agent("inner").removeprefix("stdio:")
    bot = desk.write("bot", f"#!/bin/sh\nexec {command}\n")
    assert "bot is not executable" in desk.run("match", "stdio:bot", "random", status=1).err
    bot.chmod(0o755)
    assert desk.match("stdio:bot", "random", *TTT, "-n", 2)["forfeits"] == NO_FORFEITS


def test_a_command_goes_through_no_shell(desk):
    agent = desk.agent("echo", "note('argv', sys.argv[1:])")
    desk.match(f"{agent} $HOME ; * '>' x", "random", *TTT, "-n", 2, "-j", 1)
    assert desk.lines("argv") == [str(["$HOME", ";", "*", ">", "x"])]


@pytest.mark.parametrize(("flags", "processes"), [([], 1), (["--restart"], 4)])
def test_a_process_serves_game_after_game_unless_it_is_restarted(desk, flags, processes):
    result = desk.match(desk.agent("counted", "note('starts')"), "random", *TTT, "-n", 4, "-j", 1, *flags)
    assert [len(desk.lines("starts")), result["forfeits"]] == [processes, NO_FORFEITS]


def test_a_gtp_engine_is_told_the_board_and_each_move_once(desk):
    desk.write("engine.py", GTP_ENGINE)
    passer = desk.agent("passer", "def choose(state): return {'action': 'pass'} if state['moves'] else [0, 0]")
    assert desk.match(f"gtp:{PYTHON} engine.py", passer, *GO, "--option", "komi=2.5")["forfeits"] == NO_FORFEITS
    new_game = ["boardsize 5", "clear_board", "komi 2.5"]
    assert [command for command in desk.lines("commands") if not command.startswith("time")] == [
        *["protocol_version", *new_game, "genmove black", "play white pass", "genmove black", "play white pass"],
        *["genmove black", *new_game, "play black A5", "genmove white", "play black pass", "genmove white"],
        *["play black pass", "genmove white", "quit"],
    ]


@pytest.mark.parametrize(
    ("answer", "reason", "cause"),
    [
        ("genmove=:resign", "resign", ""),
        ("genmove=:banana", "illegal_move", "banana"),
        ("genmove=:C3", "illegal_move", "C3"),
        ("boardsize=?unacceptable", "illegal_move", "boardsize 5"),
    ],
)
def test_a_gtp_engines_bad_answer_is_quoted(desk, answer, reason, cause):
    desk.write("engine.py", GTP_ENGINE)
    assert desk.match(f"gtp:{PYTHON} engine.py {answer}", "random", *GO)["losses"] == 2
    assert [(game["reason"], cause in game.get("detail", "")) for game in desk.games()] == [(reason, True)] * 2


@pytest.mark.skipif(not GNU_GO, reason="GNU Go is not installed")
def test_gnu_go_beats_random(desk):
    engine = f"gtp:{GNU_GO} --mode gtp --level 0 --chinese-rules --positional-superko --capture-all-dead --seed 1"
    result = desk.match(engine, "random", "--game", "go", "--option", "size=5", "-n", 2, "-j", 2, "--seed", 1)
    assert [result["wins"], result["forfeits"]] == [2, NO_FORFEITS]


@pytest.mark.skipif(not shutil.which("cc"), reason="there is no C compiler")
def test_the_c_example_plays_every_game(desk):
    flags = ["-std=c99", "-Wall", "-Wextra", "-Werror", "-o", desk.folder / "bot"]
    subprocess.run(["cc", *flags, ROOT / "agents/c/random_agent.c"], check=True)
    for game in (["othello"], ["connect4"], ["ttt"], ["uttt"], ["go", "--option", "size=5"]):
        assert desk.match("stdio:./bot", "random", "-n", 2, "--game", *game)["forfeits"] == NO_FORFEITS
    desk.run("check", "stdio:./bot", "--game", "go", "--option", "size=19")
