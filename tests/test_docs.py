"""The code in the README, in the guide and in the Python reference runs as it is printed."""

import re
import shlex
import sys

import pytest
from processes import BIN, ROOT

import board_arena
from board_arena._arguments import YIELDING_FLAGS

PAGE_NAMES = ["writing-an-agent.md", "python.md", "../README.md"]
PAGES = {name: (ROOT / "docs" / name).read_text(encoding="utf-8") for name in PAGE_NAMES}
# tests/gym checks the rest of this page, where the gym is installed.
PAGES["python.md"] = PAGES["python.md"].partition("## Searching and training")[0]


def blocks(language):
    return [block for page in PAGES.values() for block in re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)]


@pytest.mark.parametrize("source", blocks("python"), ids=range(len(blocks("python"))))
def test_a_python_block_plays_two_games(arena, script, source):
    output = script(source, "--opponent", "random", "--games", 2, env={"SERVER_URI": arena.url}).finish()
    assert [game["reason"] in ("finished", "resign") for game in arena.games()] == [True, True]
    assert "illegal" not in output


@pytest.mark.parametrize("line", re.findall(r"^(?:python|node) .*", "".join(blocks("sh")), re.MULTILINE))
def test_a_command_plays(arena, start, tmp_path, line):
    (tmp_path / "my_agent.py").write_text(blocks("python")[0], encoding="utf-8")
    (tmp_path / "agents").symlink_to(ROOT / "agents")
    program, *words = shlex.split(line.replace("ws://localhost:8765", arena.url), comments=True)
    start(
        sys.executable if program == "python" else program, *words, env={"SERVER_URI": arena.url}, cwd=tmp_path
    ).finish()
    assert {game["reason"] for game in arena.games()} == {"finished"}


@pytest.mark.parametrize(
    "line", re.findall(r"^\w+-agent --.*", (ROOT / "docs/built-in-agents.md").read_text(encoding="utf-8"), re.MULTILINE)
)
def test_a_sample_binary_plays(arena, start, line):
    program, *words = line.split()
    start(BIN / program, *words, "--games", 1, env={"SERVER_URI": arena.url}).finish()
    assert [game["reason"] for game in arena.games()] == ["finished"]


def test_the_first_agent_plays_a_person_in_a_room(arena, script, join):
    person = join(arena.url, room="k3x9qm", game="connect-four", human=True)
    person.receive("setup")
    script(blocks("python")[0], "--room", "K3X9QM", env={"SERVER_URI": arena.url})
    assert person.play_out()["reason"] == "finished"
    assert person.setup["opponent"] == "MyAgent"


def test_the_reference_names_all_that_is_public():
    flags = re.findall(r"--\w+", board_arena.argument_parser().format_usage()) + list(YIELDING_FLAGS)
    members = [name for name in vars(board_arena.BaseAgent) if not name.startswith("_")]
    assert [name for name in board_arena.__all__ + members + flags if name not in PAGES["python.md"]] == []
