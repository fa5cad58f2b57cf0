"""Engines that speak the Go Text Protocol."""

import shutil

import pytest
from desk import PYTHON, SHORT

NO_FORFEITS = {"a": {}, "b": {}}
GNU_GO = shutil.which("gnugo") or shutil.which("gnugo", path="/usr/games")
GO = ["--game", "go", "--option", "size=5", "--openings", "none", "-n", 2, "-j", 1, "--seed", 1]
RESIGNS = "def genmove(): return '= resign'"

# Plays two points that it has not been told of, which on an open Go board is legal, and then passes.
MAIN_LOOP = """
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
    print(globals().get(command, lambda: None)() or answer, end="\\r\\n\\r\\n", flush=True)
"""


def engine(desk, source=""):
    """A function that is named after a command is called for it, and may give the response."""
    desk.write("engine.py", f"from scripted import *\n{source}{MAIN_LOOP}")
    return f"gtp:{PYTHON} engine.py"


def outputs(desk):
    return [game["output"][game["players"].index("engine")] for game in desk.games()]


def test_an_engine_is_told_the_board_and_each_move_once(desk):
    passer = desk.agent("passer", "def choose(state): return {'action': 'pass'} if state['moves'] else [0, 0]")
    assert desk.match(engine(desk), passer, *GO, "--option", "komi=2.5")["forfeits"] == NO_FORFEITS
    new_game = ["boardsize 5", "clear_board", "komi 2.5"]
    assert [command for command in desk.lines("commands") if not command.startswith("time")] == [
        *["protocol_version", *new_game, "genmove black", "play white pass", "genmove black", "play white pass"],
        *["genmove black", *new_game, "play black A5", "genmove white", "play black pass", "genmove white"],
        *["play black pass", "genmove white", "quit"],
    ]


@pytest.mark.parametrize(
    ("command", "response", "reason", "cause"),
    [
        ("genmove", "= resign", "resign", ""),
        ("genmove", "= banana", "illegal_move", "banana"),
        ("genmove", "= C3", "illegal_move", "C3"),
        ("boardsize", "? unacceptable size", "illegal_move", "boardsize 5"),
    ],
)
def test_a_bad_answer_is_quoted(desk, command, response, reason, cause):
    assert desk.match(engine(desk, f"{command} = lambda: {response!r}"), "random", *GO)["losses"] == 2
    assert [(game["reason"], cause in game.get("detail", "")) for game in desk.games()] == [(reason, True)] * 2


def test_setting_a_game_up_is_on_no_clock(desk):
    loads = engine(desk, "def boardsize(): time.sleep(3 if lines('commands') == 2 else 0)")
    assert desk.match(loads, "random", *GO, "--move-time", SHORT)["forfeits"] == NO_FORFEITS
    assert max(time for game in desk.games() for time in game["times_ms"]) < 2000


def test_a_set_up_that_never_ends_is_a_failure_to_start(desk):
    stuck = engine(desk, "def boardsize(): print('loading', end='', flush=True); hang()")
    err = desk.run("match", stuck, "random", *GO, "--start-time", "4s", status=1).err
    assert "--start-time" in err
    assert "| loading" in err


def test_dying_in_the_set_up_is_a_crash(desk):
    desk.match(engine(desk, "def boardsize(): print('no network for this size'); sys.exit(3)"), "random", *GO)
    assert [game["reason"] for game in desk.games()] == ["crash"] * 2
    assert outputs(desk) == ["no network for this size\n"] * 2


@pytest.mark.parametrize(
    ("limits", "settings", "left"),
    [
        ("--move-time 5s", "0 5 1", "5 1"),
        ("--move-time 5500ms", "0 5 1", "5 1"),
        ("--move-time 500ms", "0 1 1", "1 1"),
        ("--clock 1m", "60 0 0", "60 0"),
        ("--clock 1m+2s", "58 2 1", "58 0"),
        ("--clock 5s+10s", "0 5 1", "5 1"),
        ("--clock 1m+100ms", "60 0 0", "60 0"),
        ("--clock 1m --move-time 1s", "0 1 1", "1 1"),
        ("--clock 1m --move-time 30s", "0 30 6", "30 6"),
        ("--clock 10s --move-time 30s", "10 0 0", "10 0"),
    ],
)
def test_an_engine_is_told_the_deadline_that_is_enforced(desk, limits, settings, left):
    desk.run("match", engine(desk, RESIGNS), "random", *GO, *limits.split())
    told = [command for command in desk.lines("commands") if command.startswith("time")]
    assert told[:2] == [f"time_settings {settings}", f"time_left black {left}"]


def test_the_clock_that_an_engine_is_told_runs_down(desk):
    desk.match(engine(desk, "def genmove(): time.sleep(lines('commands') < 8)"), "easy", *GO, "--clock", "10m")
    first, second, *_ = [int(line.split()[2]) for line in desk.lines("commands") if line.startswith("time_left")]
    assert first == 600 > second


@pytest.mark.parametrize("command", ["check", "tournament --check", "tournament", "rate", "match"])
def test_every_command_warns_of_a_limit_that_gtp_cannot_express(desk, command):
    agent, limit = engine(desk, RESIGNS), ["--game", "go", "--option", "size=5", "--move-time", "5500ms"]
    desk.write(
        "class.toml",
        f"""
        game = "go"
        games = 2
        options = {{ size = 5 }}
        agents = [{{ name = "engine", command = "{agent}" }}, {{ name = "b", builtin = "random" }}]
        defaults = {{ move_time = "5500ms", env = {{ PYTHONPATH = "{desk.env["PYTHONPATH"]}" }} }}
        """,
    )
    arguments = {
        "check": [agent, *limit],
        "rate": [agent, *limit, "-n", 2],
        "match": [agent, "random", *limit, "-n", 2],
    }
    assert desk.run(*command.split(), *arguments.get(command, ["class.toml"])).err.count("warning: engine: GTP") == 1


def test_an_engine_need_not_know_of_time(desk):
    timeless = engine(desk, "time_settings = time_left = lambda: '? unknown command'")
    assert desk.match(timeless, "random", *GO)["forfeits"] == NO_FORFEITS
    assert all("`time_settings`" in output for output in outputs(desk))


def test_all_that_is_no_response_is_output(desk):
    source = """
print("=== Engine 1.0 ===")
def boardsize(): return "= \\n? a second line"
def genmove():
    print("=>A1 is best\\n\\n?? or not\\n=1 A1\\n")
    return "=\\tresign\\nas it is lost"
"""
    desk.match(engine(desk, source), "random", *GO)
    assert [game["reason"] for game in desk.games()] == ["resign"] * 2
    each_game = "? a second line\n=>A1 is best\n\n?? or not\n=1 A1\n\nas it is lost\n"
    assert [output.replace("\r", "") for output in outputs(desk)] == [f"=== Engine 1.0 ===\n{each_game}", each_game]


def test_a_very_long_line_is_output_too(desk):
    assert desk.match(engine(desk, "def komi(): print('= ' * 100_000)"), "random", *GO)["forfeits"] == NO_FORFEITS
    assert all("bytes are left out" in output for output in outputs(desk))


@pytest.mark.parametrize("words", ["cannot open weights.gz", "= 2"])
def test_an_engine_that_cannot_start_is_heard(desk, words):
    broken = engine(desk, f"input(); print({words!r}); sys.exit(1)")
    assert f"| {words}" in desk.run("match", broken, "random", *GO, status=1).err


@pytest.mark.parametrize(
    ("known", "placing"),
    [
        ("= true", ["set_free_handicap G7 C3"]),
        *[(no, ["play black G7", "play black C3"]) for no in ("= false", "? no")],
    ],
)
def test_handicap_stones_are_set_where_the_engine_knows_how(desk, known, placing):
    agent = engine(desk, f"{RESIGNS}\nknown_command = lambda: {known!r}")
    desk.match(agent, "random", "--game", "go", "--option", "handicap=2", "--openings", "none", "-n", 2, "-j", 1)
    commands = desk.lines("commands")
    assert commands[5 : commands.index("time_settings 0 60 1")] == placing


@pytest.mark.skipif(not GNU_GO, reason="GNU Go is not installed")
@pytest.mark.parametrize("flags", ["size=5", "size=7 --option handicap=2 --clock 5m+1s --move-time 30s"])
def test_gnu_go_beats_random(desk, flags):
    gnu_go = f"gtp:{GNU_GO} --mode gtp --level 0 --chinese-rules --positional-superko --capture-all-dead --seed 1"
    result = desk.match(gnu_go, "random", "--game", "go", "--option", *flags.split(), "-n", 2, "-j", 2, "--seed", 1)
    assert [result["wins"], result["forfeits"]] == [2, NO_FORFEITS]
