"""Which Python the wheel's `arena` uses. scripts/try-wheels tries the real wheels."""

import shlex
import shutil
import sys

import pytest
from processes import BIN, ROOT
from rulebook import nim

AGENT = "-m board_arena.samples.random_agent"


def program(desk, name, code):
    desk.write(name, code).chmod(0o755)


def python(desk, folder):
    """A Python, and its pip, that note each of their runs."""
    note = f"#!/bin/sh\necho {folder} >> {shlex.quote(str(desk.folder / 'used'))}\n"
    program(desk, f"{folder}/pip", note)
    for name in "python", "python3":
        program(desk, f"{folder}/{name}", f'{note}exec {shlex.quote(sys.executable)} "$@"\n')
    return str(desk.folder / folder / "python")


@pytest.fixture(scope="module")
def binaries(tmp_path_factory):
    folder = tmp_path_factory.mktemp("binaries")
    for name in "arena", "random-agent":
        shutil.copy(BIN / name, folder)
    yield folder
    shutil.rmtree(folder)


@pytest.fixture
def used(desk, binaries):
    """Installs as pipx does, with another Python on the PATH. Runs the arena, and gives the Pythons that it used."""
    finder = f"""\
        #!{sys.executable}
        import runpy, sys
        sys.executable = {python(desk, "própria casa")!r}
        runpy.run_path({str(ROOT / "server/wheel/_board_arena_cli.py")!r})["print_python"]()
    """
    program(desk, "scripts/arena-python", finder)
    for binary in binaries.iterdir():
        (desk.folder / "scripts" / binary.name).hardlink_to(binary)
    python(desk, "path")
    (desk.folder / "path/arena").symlink_to(desk.folder / "scripts/arena")
    desk.env = {"PATH": str(desk.folder / "path"), "TMPDIR": desk.env["TMPDIR"]}
    nim(desk)

    def used(*arguments):
        desk.write("used", "")
        desk.launch("arena", *arguments).finish()
        return set(desk.lines("used"))

    return used


def of_game_and_agent(used):
    agents = [f"python {AGENT}", f"python3 {AGENT}"]
    return [*used("perft", 1, "--game", "nim.py"), *used("match", *agents, "--game", "ttt", "-n", 2, "-j", 1)]


@pytest.mark.parametrize(
    ("variables", "agents"),
    [
        ({}, "própria casa"),
        ({"CONDA_DEFAULT_ENV": "base"}, "própria casa"),
        ({"CONDA_DEFAULT_ENV": "course"}, "path"),
        ({"VIRTUAL_ENV": "course"}, "path"),
    ],
)
def test_games_get_its_own_python_and_so_do_agents_unless_an_environment_is_active(desk, used, variables, agents):
    desk.env |= variables
    assert of_game_and_agent(used) == ["própria casa", agents]


def test_arena_python_wins(desk, used):
    desk.env |= {"ARENA_PYTHON": python(desk, "chosen"), "VIRTUAL_ENV": "course"}
    assert of_game_and_agent(used) == ["chosen", "chosen"]


def test_an_arena_from_cargo_leaves_agents_to_the_path(desk, used):
    (desk.folder / "scripts/arena-python").unlink()
    assert of_game_and_agent(used) == ["path", "path"]
    desk.env["ARENA_PYTHON"] = python(desk, "chosen")
    assert of_game_and_agent(used) == ["chosen", "path"]


def test_the_path_serves_if_its_own_python_is_gone(desk, used):
    shutil.rmtree(desk.folder / "própria casa")
    assert of_game_and_agent(used) == ["path", "path"]


def test_an_entry_gets_its_pip_and_its_samples_unless_it_has_its_own_path(desk, used):
    desk.write("team/README", "")
    entry = '[[agents]]\nname = "{}"\ndir = "team"\ncommand = "{}"\nsetup = "pip install"\n'
    start = 'game = "ttt"\ngames = 2\n[[agents]]\nname = "random"\nbuiltin = "random"\n'
    desk.write("one.toml", start + entry.format("ada", "random-agent"))
    assert used("tournament", "one.toml") == {"própria casa"}
    own_path = f'env = {{ PATH = "{desk.env["PATH"]}" }}\n'
    desk.write("two.toml", start + entry.format("bob", f"python {AGENT}") + own_path)
    assert used("tournament", "two.toml") == {"path"}
