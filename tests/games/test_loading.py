"""Naming a game, its file and its options."""

import shlex
import subprocess
import sys

import pytest
from rulebook import NIM, nim

from board_arena import Game


def refusal(desk, game, *flags, status=1):
    return desk.run("perft", 1, "--game", game, *flags, status=status).err


def digest(desk, game="nim.py", *flags):
    desk.match("random", "random", "--game", game, "-n", 2, *flags)
    return desk.games()[0]["rules"]["digest"]


def test_a_new_game_works_and_is_never_overwritten(desk):
    assert "my_own_game.py" in desk.run("new", "game", "My own-game").out
    found = desk.run("check-game", "my_own_game.py", "-n", 20, "--json").json()
    assert (found["game"], found["ok"]) == ("my-own-game", True)
    desk.write("my_own_game.py", "mine")
    desk.run("new", "game", "my_own_game.py", status=1)
    assert desk.lines("my_own_game.py") == ["mine"]
    for name in "othello", "Tic-Tac-Toe", "random", "3d", "", "jogo-da-véia":
        desk.run("new", "game", name, status=2)


def test_a_missing_python_or_library_says_what_to_install(desk):
    nim(desk)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", desk.folder / "bare"], check=True)
    desk.env["PATH"] = str(desk.folder / "nowhere")
    assert "Install Python" in refusal(desk, "hex")
    desk.env["PATH"] = str(desk.folder / "bare/bin")
    assert f"{desk.folder}/bare/bin/python3 -m pip install ./agents/python" in refusal(desk, "nim.py")
    desk.env["ARENA_PYTHON"] = sys.executable
    assert desk.run("perft", 1, "--game", "nim.py").out == "3\n"


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("nim.py", "def broken(:", "SyntaxError"),
        ("nim.py", "", "but it has none"),
        ("nim.py", NIM + "    pass\nclass Other(Base): pass", "Nim and Other"),
        ("nim.py", "from board_arena import Game\nclass Nim(Game): pass", "needs a method valid_actions"),
        ("nim.py", "import helper\n" + NIM + "    pass", "one file"),
        ("nim.py", NIM + "    seats = 3", "seats must be 1 or 2"),
        ("nim.py", NIM + "    name = 'a b'", "the game's name"),
        ("nim.py", NIM + "    sides = 'ab'", "sides"),
        ("nim.py", NIM + "    board, board_style = [[0]], 'round'", "checkered"),
        ("nim.py", NIM + "    board, pieces = [[0]], {'K': {'color': 'red'}}", "`color`"),
        ("nim.py", NIM + "    def picture(self, seat): return [circle(0, 0, 'big')]", "picture[0]"),
        ("nim.py", NIM + "    def payoffs(self): return (0, 0)", "None at the start"),
        ("nim.py", NIM + "    def __init__(self, rows=[1]): pass", "rows"),
        ("nim.py", NIM + "    def __init__(self): self.stones = 1", "current_turn"),
        ("connect_four.py", NIM + "    pass", "native game connect-four"),
        ("random.py", NIM + "    pass", "Rename it"),
    ],
    ids=range(16),
)
def test_a_file_that_is_no_game_is_refused_with_the_cause(desk, name, text, cause):
    desk.write("helper.py", "")
    desk.write(name, text)
    assert cause in refusal(desk, name)


def test_a_wrong_name_is_a_mistake_in_the_command(desk):
    nim(desk)
    desk.write("huge.py", "#" * (5 << 20))
    for game, cause in ("nim", "nim.py"), ("chess", "kalah"), ("gone.py", "cannot read"), ("huge.py", "4 MiB"):
        assert cause in refusal(desk, game, status=2)
    assert "only native games" in desk.run("solve", "a1", "--game", "hex", status=2).err


def test_the_way_that_a_file_is_saved_does_not_change_the_rules(desk):
    text = nim(desk, "title = 'Nîm'").read_text(encoding="utf-8")
    usual = digest(desk)
    for saved in text.replace("\n", "\r\n").encode(), text.encode("utf-8-sig"), text.encode() + b"\n\n":
        (desk.folder / "nim.py").write_bytes(saved)
        assert digest(desk) == usual
    (desk.folder / "nim.py").write_bytes(text.encode("utf-16"))
    assert "UTF-8" in refusal(desk, "nim.py")
    nim(desk, "title = 'Other'")
    assert digest(desk) != usual


def test_options_are_read_by_their_types(desk):
    nim(desk, "def __init__(self, a=1, b=1.0, c='', d=False, e: Literal['x', '7'] = 'x'): super().__init__()")
    given = shlex.split("--option a=5.0 --option b=2 --option c=12 --option d=True --option e=7")
    desk.match("random", "random", "--game", "nim.py", "-n", 2, *given)
    assert desk.games()[0]["options"] == {"a": 5, "b": 2.0, "c": "12", "d": True, "e": "7"}
    for option in "a=1.5", "a=true", "b=x", "d=1", "e=y", "f=1":
        assert option[0] in refusal(desk, "nim.py", "--option", option, status=2)
    nim(desk)
    assert refusal(desk, "nim.py", "--option", "stones=0", status=2).endswith("that is no game\n")
    nim(desk, "def __init__(self):\n    a, b = 1, 2, 3")
    assert "(nim.py, line" in refusal(desk, "nim.py", status=2)


def test_a_path_is_shown_by_its_last_part_and_its_contents_are_in_the_digest(desk):
    nim(desk, "def __init__(self, heap: Path): super().__init__(int(heap.read_text()))")
    desk.write("secret/heap.txt", "7")
    first = digest(desk, "nim.py", "--option", "heap=secret/heap.txt")
    assert "secret" not in desk.run("export").out
    assert desk.games()[0]["scenes"][0]["view"] == {"stones": 7}
    desk.write("secret/heap.txt", "8")
    assert digest(desk, "nim.py", "--option", "heap=secret/heap.txt") != first
    assert "gone.txt" in refusal(desk, "nim.py", "--option", "heap=gone.txt", status=2)
    assert "needs a value" in refusal(desk, "nim.py", status=2)


class Own(Game):
    rows_from_bottom = True

    def __init__(self):
        self.board, self.current_turn = [[0] * 12 for _ in range(11)], 1
        self.winner, self.score, self.unpicklable = "mine", 3, lambda: None

    def valid_actions(self):
        return ["a1"]

    def apply(self, action):
        self.board[10][0] = 1

    def payoffs(self):
        return (2, 2) if self.board[10][0] else None


def test_the_base_class_leaves_a_game_its_own_names():
    game = Own()
    after = game.play("a1")
    assert (game.is_over, after.is_over, after.winner, after.score) == (False, True, "mine", 3)
    assert game.cells_of("a1-l11/b10=Q") == [(0, 10), (11, 0), (1, 1)]
    assert [game.cell_name(0, 10), game.cell_name(11, 0)] == ["a1", "l11"]
    for position, action in (game, "a2"), (after, "a1"):
        with pytest.raises(ValueError, match=action):
            position.play(action)
