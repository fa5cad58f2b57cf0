"""`arena new agent`. tests/gym has Python's kits for the native games.

With ARENA_ALL_KITS=1, it follows the README for every language and every kind of game, which takes many minutes.
"""

import json
import os
import shutil
from importlib.util import find_spec

import pytest
from kits import blocks, follow, new_kit, run
from processes import GAMES, ROOT

TOOLS = {"python": "sh", "javascript": "node", "java": "javac", "c": "cc", "rust": "cargo"}
NIM = f"stdio:node {ROOT / 'agents/javascript/nim-rules.mjs'}"
SHIPPED = ["amazons", "battleship", "breakthrough", "hex", "kalah", "leduc-poker", "maze", "wumpus"]
OPENSPIEL = ["openspiel:tic_tac_toe", "openspiel:kuhn_poker", "openspiel:pig", "openspiel:catch"]

# Its actions and its view have all that could mislead a small JSON reader. It gives no `from_view`.
AWKWARD = r"""
from board_arena import Game

class Awkward(Game):
    hidden, current_turn, left = True, 1, 6

    def valid_actions(self):
        return ["7", "a:b"]

    def apply(self, action):
        self.left, self.current_turn = self.left - 1, 3 - self.current_turn

    def payoffs(self):
        return None if self.left else (1, 0)

    def view(self, seat):
        return {"Zoë": ['"],}\\', [], {}], "_old": {"type": "setup", "current_turn": 9, "valid_actions": ["no"]}}
"""


def need(language, game=""):
    if not shutil.which(TOOLS[language]):
        pytest.skip(f"it needs {TOOLS[language]}")
    if game.startswith("openspiel:") and not find_spec("pyspiel"):
        pytest.skip("it needs OpenSpiel")
    if language == "python" and game in GAMES and not find_spec("board_arena_gym"):
        pytest.skip("it needs the gym")


def readmes():
    if os.environ.get("ARENA_ALL_KITS"):
        return [(language, game) for language in TOOLS for game in [*GAMES, *SHIPPED, *OPENSPIEL, NIM]]
    return [("python", "leduc-poker"), ("c", "connect-four")]


@pytest.mark.parametrize(("language", "game"), readmes())
def test_the_commands_of_the_readme_work(tmp_path, language, game):
    need(language, game)
    kit = new_kit(tmp_path, "--lang", language, "--game", game)
    five, comparison, *_ = blocks(kit)
    assert len(five) == 5
    follow(kit, five + comparison)


def test_the_readme_shows_how_to_watch_and_to_connect(tmp_path, serve):
    kit = new_kit(tmp_path, "--game", "maze", "--option", "size=7")
    *_, [watch], [server, connect] = blocks(kit)
    follow(kit, [[*watch[:-1], 0, "--viewer-port", 0]])
    arena = serve(*server[2:])
    run(kit, *connect, "--url", arena.url, "--games", 1)
    [game] = arena.games()
    assert (game["players"], game["reason"], game["options"]["size"]) == (["my_agent"], "finished", 7)


@pytest.mark.parametrize("language", ["javascript", "java", "c", "rust"])
def test_a_stdio_kit_plays_every_form_of_action(tmp_path, language):
    need(language)
    (tmp_path / "awkward.py").write_text(AWKWARD, encoding="utf-8")
    kit = new_kit(tmp_path, "--lang", language, "--game", "awkward.py")
    run(kit, "arena", "check", ".", "--game", "awkward.py")
    # It has been compiled now, which is most of this test's time.
    toml = kit / "arena.toml"
    toml.write_text(toml.read_text().replace("\nsetup", "\n# setup"))
    for game in ["battleship", "maze"]:
        run(kit, "arena", "check", ".", "--game", game)
    for game, centre in [("connect4", "4"), ("go", "E5")]:
        found = json.loads(
            run(kit, "arena", "check", ". --centre 9", "--game", game, "--position", "", "--json").stdout
        )
        assert found["checks"][0]["moves"] == [centre]


@pytest.mark.parametrize(("game", "flags"), [("battleship", "--samples 1"), (OPENSPIEL[1], "")])
def test_pythons_kit_passes_the_check(tmp_path, game, flags):
    need("python", game)
    new_kit(tmp_path, "--game", game)
    run(tmp_path, "arena", "check", f"my_agent {flags}", "--game", game)


@pytest.mark.skipif(find_spec("board_arena_gym"), reason="the gym is installed")
def test_without_the_gym_pythons_kit_says_what_to_install(tmp_path):
    new_kit(tmp_path)
    assert "pip install ./agents/gym" in run(tmp_path, "arena", "check", "my_agent", status=1).stdout


@pytest.mark.parametrize("name", ["ataxx.py", "awkward.py"])
def test_a_kit_has_its_games_file_and_works_wherever_it_is_moved(tmp_path, name):
    run(tmp_path, "arena", "new", "game", "ataxx")
    (tmp_path / "awkward.py").write_text(AWKWARD, encoding="utf-8")
    kit = new_kit(tmp_path, "--game", name).rename(tmp_path / "other place")
    assert (kit / name).read_bytes() == (tmp_path / name).read_bytes()
    (tmp_path / name).unlink()
    for words in blocks(kit)[0][:3]:
        run(kit, *words)


@pytest.mark.parametrize("obstacle", ["README.md", "src", "src/json.rs"])
def test_nothing_is_written_if_a_file_is_in_the_way(tmp_path, obstacle):
    path = tmp_path / "my_agent" / obstacle
    path.parent.mkdir(parents=True)
    path.write_text("mine")
    before = sorted(tmp_path.rglob("*"))
    assert obstacle in run(tmp_path, "arena", "new", "agent", "--lang", "rust", status=1).stderr
    assert (sorted(tmp_path.rglob("*")), path.read_text()) == (before, "mine")


def test_a_kit_can_join_its_game_in_one_folder_but_not_take_its_name(tmp_path):
    run(tmp_path, "arena", "new", "game", "agent")
    assert "agent.py" in run(tmp_path, "arena", "new", "agent", "--game", "agent.py", status=2).stderr
    assert "nothing" in run(tmp_path, "arena", "new", "agent", "--game", "nothing", status=2).stderr
    assert not (tmp_path / "my_agent").exists()
    (tmp_path / "agent.py").rename(tmp_path / "mine.py")
    run(tmp_path, "arena", "new", "agent", ".", "--game", "mine.py")
    assert (tmp_path / "arena.toml").exists()
