"""Each way to name an agent, and how it finds its seat."""

import shlex
import shutil
import socket
import subprocess
import sys

import pytest
from desk import PYTHON, TTT
from processes import ROOT

NO_FORFEITS = {"a": {}, "b": {}}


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
    assert "not executable" in desk.run("match", "stdio:bot", "random", status=1).err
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


@pytest.mark.skipif(sys.platform != "linux", reason="it looks in /proc")
def test_the_arena_passes_none_of_its_own_state_on(desk):
    """The agent is a shell, since Python would change its signals before it could look."""
    look = "grep -E 'Sig(Blk|Ign)' /proc/self/status > $0; nice >> $0; umask >> $0; ls /proc/self/fd >> $0"
    desk.write("look.sh", f'sh -c {shlex.quote(look)} $1\nshift\nexec "$@"\n')
    agent = desk.agent("inner", wire="socket")
    desk.shell("sh look.sh by-hand true")
    desk.match(f"sh look.sh launched {agent}", "random", *TTT, "-n", 2, "-j", 1)

    def seen(name):
        # The C library keeps the signals above 31 for itself.
        return [int(line.split()[1], 16) % 2**31 if "Sig" in line else line for line in desk.lines(name)]

    assert seen("launched") == seen("by-hand")


@pytest.mark.skipif(not shutil.which("cc"), reason="there is no C compiler")
def test_the_c_example_plays_every_game(desk):
    flags = ["-std=c99", "-Wall", "-Wextra", "-Werror", "-o", desk.folder / "bot"]
    subprocess.run(["cc", *flags, ROOT / "agents/c/random_agent.c"], check=True)
    for game in (["othello"], ["connect4"], ["ttt"], ["uttt"], ["go", "--option", "size=5"]):
        assert desk.match("stdio:./bot", "random", "-n", 2, "--game", *game)["forfeits"] == NO_FORFEITS
    desk.run("check", "stdio:./bot", "--game", "go", "--option", "size=19")
