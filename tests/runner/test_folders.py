"""A folder with an arena.toml is an agent."""

import json
import re
import sys

import pytest
from desk import TTT

SETUP = """
import pathlib, shutil
print("ran", file=open("setups.log", "a"))
compile(pathlib.Path("source.py").read_text(), "source.py", "exec")
pathlib.Path("build").mkdir(exist_ok=True)
shutil.copy("source.py", "build/agent.py")
"""
ILLEGAL = "def choose(state):\n    return [9, 9]"


def folder(desk, name, source=""):
    """An agent that exists only once its setup has "compiled" it."""
    desk.agent(f"{name}/source", source)
    desk.write(f"{name}/make.py", SETUP)
    python = json.dumps(sys.executable)
    desk.write(f"{name}/arena.toml", f'command = ["stdio:", {python}, "build/agent.py"]\nsetup = [{python}, "make.py"]')
    return name


def test_its_setup_runs_once_in_a_run_and_it_has_its_folders_name(desk):
    folder(desk, "Zoë's bot", "import sys; print(sys.argv[1:], file=sys.stderr)")
    desk.match("Zoë's bot/", '"Zoë\'s bot" --depth 2', *TTT, "-n", 4, "-j", 2, "--restart", "--name-b", "deep")
    assert desk.lines("Zoë's bot/setups.log") == ["ran"]
    output = dict(zip(desk.games()[0]["players"], desk.games()[0]["output"], strict=True))
    assert output == {"Zoë's bot": "[]\n", "deep": "['--depth', '2']\n"}

    assert desk.run("check", ".", "--dir", "Zoë's bot", *TTT, "--json").json()["agent"] == "Zoë's bot"
    desk.run("rate", "Zoë's bot", *TTT, "-n", 2)
    assert desk.lines("Zoë's bot/setups.log") == ["ran"] * 3


def test_a_failed_setup_shows_its_output_and_checking_again_sees_the_fix(desk):
    folder(desk, "bot", "def (")
    found = desk.run("check", "bot", *TTT, "--json", status=1).json()
    assert not found["starts"] and "SyntaxError" in found["problem"]
    assert "SyntaxError" in desk.run("match", "bot", "random", *TTT, "-j", 2, status=1).err
    assert desk.lines("bot/setups.log") == ["ran"] * 2
    folder(desk, "bot")
    desk.run("check", "bot", *TTT)


def test_the_command_that_repeats_a_forfeit_works(desk):
    printed = desk.run("match", folder(desk, "my bot", ILLEGAL), "random", *TTT, "-n", 2).out
    again = re.search(r"arena check .*", printed)[0]
    assert "illegal" in desk.shell(again, status=1).out
    folder(desk, "my bot")
    desk.shell(again)


def test_resuming_notices_changed_code_but_not_what_was_built_or_logged(desk):
    desk.write(folder(desk, "bot") + "/lib/helper.py", "DEPTH = 1")
    desk.match("bot", "random", *TTT, "-n", 2, "--db", "bot/games.db")
    resume = ["match", "--resume", "last", "--db", "bot/games.db", "-n"]
    desk.write("bot/.venv/other.py", "")
    assert "changed" not in desk.run(*resume, 4).err
    desk.write("bot/lib/helper.py", "DEPTH = 2")
    assert "changed" in desk.run(*resume, 6).err


@pytest.mark.parametrize(("name", "status"), [("minimax", 0), ("false", 1)])
def test_a_built_in_agent_or_a_program_wins_over_a_folder(desk, name, status):
    folder(desk, name)
    assert f"./{name}" in desk.run("check", name, *TTT, status=status).err
    assert desk.lines(f"{name}/setups.log") == []
    assert desk.run("check", f"./{name}", *TTT).err == ""
    assert desk.lines(f"{name}/setups.log") == ["ran"]


def test_a_folder_without_the_file_is_told_so(desk):
    desk.write("bot/agent.py", "")
    assert "arena.toml" in desk.run("check", "bot", status=1).out


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_file_may_come_from_windows(desk, encoding):
    path = desk.folder / folder(desk, "bot") / "arena.toml"
    path.write_text("# Zoë\n" + path.read_text(), encoding=encoding, newline="\r\n")
    desk.run("check", "bot", *TTT)


@pytest.mark.parametrize(
    ("text", "causes"),
    [
        (b'command = "a"\n\nsandbox = false', ["line 3", "sandbox", "command, setup"]),
        (b'Comand = "a"', ["line 1", "did you mean command"]),
        (b'[agent]\ncommand = "a"', ["line 1", "agent"]),
        (b'setup = "make"', ["no command"]),
        (b'command = ""', ["line 1", "empty"]),
        (b"# mine\ncommand = python agent.py", ["line 2", "quote"]),
        ('command = "python\xa0a.py"'.encode(), ["line 1", "no-break space"]),
        ("command = “a”".encode(), ["line 1", "curly"]),
        (b'command = "C:\\Users\\a.exe"', ["line 1", "backslashes"]),
        (b'command = "a"\nsetup = "cd src && make"', ["line 2", "shell"]),
        (b'command = "a"\n# Zo\xeb', ["line 2", "UTF-8"]),
        (b'command = "a"\n#' + b"x" * 70_000, ["64 KiB"]),
    ],
    ids=lambda value: value[-1] if isinstance(value, list) else "",
)
def test_a_mistake_in_the_file_is_named_with_its_line(desk, text, causes):
    desk.write("bot/arena.toml", "").write_bytes(text)
    error = desk.run("check", "bot", status=2).err
    assert [cause for cause in ["arena.toml", *causes] if cause not in error] == []


def test_a_stdio_agent_connects_to_a_running_arena_and_plays_a_person(desk, arena, join):
    person = join(arena.url, room="mine", game="ttt", human=True)
    person.receive("setup")
    run = desk.start("connect", folder(desk, "bot"), "--url", arena.url, "--room", "mine", "--games", 1)
    result = person.play_out()
    assert (result["reason"], person.setup["opponent"]) == ("finished", "bot")
    assert result["game_id"] in run.finish().out


def test_connect_fails_with_the_cause(desk, arena):
    connect = ["--url", arena.url, "--opponent"]
    assert "nobody" in desk.run("connect", folder(desk, "bot"), *connect, "nobody", status=1).err
    crashing = desk.agent("crash", "def choose(state):\n    raise KeyError('oops')")
    assert "oops" in desk.run("connect", crashing, *connect, "random", status=1).err
    assert "--opponent" in desk.run("connect", "easy", status=2).err
    arena.process.kill()
    assert "arena serve" in desk.run("connect", "bot", "--url", arena.url, status=1).err
