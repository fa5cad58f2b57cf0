"""The wheel as it is installed, its examples and its docs."""

import json
import re
import runpy
import shlex
import sys
from importlib.metadata import distribution

import numpy as np
import pytest
from processes import BIN, ROOT

import board_arena
import board_arena_gym
from board_arena.games.kalah import Kalah

EXAMPLES = ROOT / "examples" / "gym"
REFERENCE = (ROOT / "docs" / "gym.md").read_text(encoding="utf-8")
GUIDE = (ROOT / "docs" / "python.md").read_text(encoding="utf-8").partition("## Searching and training")[2]


def blocks(page):
    return re.findall(r"```python\n(.*?)```", page, re.DOTALL)


@pytest.fixture
def wins(start, tmp_path):
    """An example's share of wins against `random` in the arena."""

    def wins(example, game, games):
        agent = shlex.join([sys.executable, str(EXAMPLES / example)])
        flags = ["--game", game, "--games", games, "--seed", 1, "--jobs", 1, "--json"]
        output = start(BIN / "arena", "match", agent, "random", *flags, cwd=tmp_path).finish()
        result = json.loads(re.search(r"^\{.*", output, re.MULTILINE)[0])
        assert result["forfeits"]["a"] == {}
        return result["wins"] / games

    return wins


def test_the_wheel_is_abi3_and_typed():
    wheel = distribution("board-arena-gym")
    assert "Tag: cp310-abi3-" in wheel.read_text("WHEEL")
    assert {"py.typed", "_native.pyi"} <= {file.name for file in wheel.files}
    assert (board_arena_gym.PASS, board_arena_gym.RESIGN) == (board_arena.PASS, board_arena.RESIGN)


def test_the_stubs_match_the_module(start, tmp_path):
    start(sys.executable, "-m", "mypy.stubtest", "board_arena_gym._native", cwd=tmp_path).finish()


def test_only_their_own_modules_need_the_extras(script):
    source = """
        import sys
        sys.modules["gymnasium"] = sys.modules["pettingzoo"] = None
        import board_arena_gym
        print(board_arena_gym.BatchEnv("go", 2).reset().done)
        import board_arena_gym.pettingzoo
    """
    output = script(source).finish(status=1)
    assert "[False False]" in output
    assert "pip install pettingzoo" in output


@pytest.mark.parametrize("game", ["connect-four", "othello"])
def test_the_search_beats_random(wins, game):
    assert wins("alpha_beta.py", game, 4) >= 0.75


def test_a_short_training_beats_random_in_the_arena(wins, start, tmp_path):
    example, one_thread = [sys.executable, EXAMPLES / "self_play.py"], {"OPENBLAS_NUM_THREADS": "1"}
    assert "run this with --train first" in start(*example, cwd=tmp_path).finish(status=2)
    assert "Against random" in start(*example, "--train", "--steps", 600, cwd=tmp_path, env=one_thread).finish()
    assert wins("self_play.py", "connect-four", 100) >= 0.75


def test_the_references_code_runs(start, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    start(BIN / "arena", "match", "level4", "random", "--games", 2, "--seed", 1).finish()
    export = start(BIN / "arena", *re.search(r"^arena (export .*) >", REFERENCE, re.MULTILINE)[1].split()).finish()
    (tmp_path / "games.jsonl").write_text(export, encoding="utf-8")
    names = {}
    for block in blocks(REFERENCE):
        exec(block, names)
    plies = sum(len(json.loads(line)["moves"].split()) for line in export.splitlines())
    assert names["observations"].shape == (plies, 8, 8, 4)
    assert np.sign(names["values"][-1]) == names["results"][-1] != 0


def test_the_guide_quotes_the_examples_as_they_are():
    def unindented(text):
        return re.sub(r"(?m)^ +", "", text)

    sources = unindented("".join(path.read_text(encoding="utf-8") for path in EXAMPLES.glob("*.py")))
    assert {unindented(block) in sources for block in blocks(GUIDE)} == {True}


def test_the_reference_names_all_that_is_public():
    classes = [value for name in board_arena_gym.__all__ if isinstance(value := getattr(board_arena_gym, name), type)]
    members = [name for kind in classes for name in vars(kind) if not name.startswith("_")]
    assert [name for name in board_arena_gym.__all__ + members if not re.search(rf"`{name}\b", REFERENCE)] == []


def test_the_search_of_the_example_runs_unchanged_on_a_game_in_a_file():
    value = runpy.run_path(str(EXAMPLES / "alpha_beta.py"))["value"]
    noughts = runpy.run_path(str(ROOT / "examples/games/noughts.py"))["Noughts"]().play("a1").play("b1").play("b2")
    assert value(noughts.play("c1"), 1, 4) > 1000
    # Sowing the third pit gives another turn, and so more seeds in two moves than any other.
    assert max(Kalah().valid_actions(), key=lambda action: value(Kalah().play(action), 1, 1)) == "3"
