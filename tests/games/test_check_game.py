"""`arena check-game` finds what rules get wrong, and each limit is kept."""

import re

import pytest
from rulebook import PIG, nim, on_move, returning

BOARD = "[[0, 1], [2, 0]]"


def finding(desk, changes, *flags, games=40):
    nim(desk, changes)
    return desk.run("check-game", "nim.py", "--json", "-n", games, *flags, status=1).json()


def test_a_sound_game_gets_its_figures(desk):
    nim(desk, on_move(True, "print('noise'); os.write(1, b'{}\\n'); print('more', file=sys.stderr)"))
    found = desk.run("check-game", "nim.py", "-n", 200, "--option", "stones=4", "--json").json()
    assert (found["ok"], found["games"], found["draws"], sum(found["wins_by_seat"])) == (True, 200, 0, 200)
    assert (found["length"]["min"], found["length"]["max"], found["branching"]["max"]) == (2, 4, 3)
    # Random play wins two of every six games from four stones.
    assert found["wins_by_seat"][0] / 200 == pytest.approx(1 / 3, abs=0.1)
    assert found["playouts_per_second"] > 0


def test_chance_from_its_own_generator_is_no_fault(desk):
    desk.write("pig.py", PIG)
    found = desk.run("check-game", "--game", "pig.py", "-n", 20, "--json").json()
    assert (found["ok"], found["chance"]) == (True, True)
    assert "from_view" in found["warnings"][0]
    desk.write("pig.py", PIG + "    from_view = classmethod(lambda cls, view, seat, random: cls())")
    assert "from_view" in desk.run("check-game", "pig.py", "-n", 20, "--json", status=1).json()["problem"]


def test_a_position_may_begin_with_a_minus(desk):
    nim(desk, "valid_actions = lambda self: ['-1', '3']")
    assert desk.run("check-game", "nim.py", "--position", "-1 3", "--json").json()["ok"]
    assert desk.run("perft", 1, "--game", "nim.py", "--position", "-1 3").out == "2\n"


def test_a_generator_that_only_makes_a_table_is_no_chance(desk):
    nim(desk, "TABLE = [random.Random(1).random(), random.random()]\n" + on_move(True, "self.current_turn = 1"))
    found = desk.run("check-game", "nim.py", "-n", 5, "--json").json()
    assert found["chance"] is False
    assert "Seat 2 never moved" in found["warnings"][0]


def test_an_exception_comes_with_the_shortest_game_and_a_command_that_repeats_it(desk):
    found = finding(desk, on_move("self.stones <= 9", "print('so far', self.stones); 1 / 0"), games=200)
    assert found["position"] == "3 3"
    assert re.fullmatch(r"ZeroDivisionError: .* \(nim.py, line \d+\)", found["problem"])
    assert "1 / 0" in found["details"]
    assert "_host" not in found["details"]
    again = desk.shell(re.search(r"arena check-game .*", found["details"])[0], status=1)
    assert "ZeroDivisionError" in again.out
    assert "stones: 12" in again.out
    assert "so far 9" in again.err


@pytest.mark.parametrize(
    ("changes", "fault", "plies"),
    [
        (returning("valid_actions", "[]"), "valid_actions is empty", 2),
        (returning("valid_actions", "None"), "valid_actions is empty", 2),
        (returning("valid_actions", "['1', '2', '1']"), '"1" more than once', 2),
        (returning("valid_actions", "['take 1']"), "no spaces", 2),
        (returning("valid_actions", "['']"), "1 to 64", 2),
        (returning("valid_actions", "['x' * 65]"), "1 to 64", 2),
        (returning("valid_actions", "['resign']"), "resign", 2),
        (returning("valid_actions", "[1, 2]"), "valid_actions[0]", 2),
        (returning("valid_actions", "[(0, 1)]"), "valid_actions[0]", 2),
        (returning("valid_actions", "{'1'}"), "valid_actions is not JSON", 2),
        (returning("valid_actions", "list(map(str, range(20_001)))"), "the limit is 20000", 2),
        (returning("valid_actions", "[f'{n:064}' for n in range(15_000)]"), "640 KiB", 2),
        (returning("payoffs", "1"), "payoffs", 2),
        (returning("payoffs", "[1]"), "each of the two seats", 2),
        (returning("payoffs", "[float('nan'), 0]"), "payoffs[0] is not JSON", 2),
        (on_move("len(self.taken) == 2", "self.current_turn = 0"), "a seat is 1 or 2", 2),
        (on_move("len(self.taken) == 2", "sys.exit(3)"), "SystemExit", 2),
        (on_move("len(self.taken) == 2", "input()"), "EOFError", 2),
        (returning("view", "{'seen': {1, 2}}"), "view['seen'] is not JSON", 2),
        (returning("view", "[1]"), "must return a dict", 2),
        (returning("view", "{'winner': 1}"), "the protocol uses that name", 2),
        (returning("view", "{'score': 3}"), "score must be", 2),
        (returning("view", "{'text': 'x' * 270_000}"), "256 KiB", 2),
        (returning("view", "{'deep': eval('[' * 33 + ']' * 33)}"), "32 levels", 2),
        (returning("view", "{'board': [[0, 1], [2]]}"), "the same length", 2),
        (returning("view", "{'board': [[0, 'K']]}"), 'board[0][1] is "K"', 2),
        (returning("view", "{'board': [[0] * 27]}"), "26 columns", 2),
        (returning("view", "{'now': random.random()}"), "twice", 2),
        (on_move(True, "self.stones -= random.random() < 0.5"), "self.random", 1),
        (on_move(True, "self.stones -= random.randint(0, 9) + self.random.randint(0, 1)"), "self.random", 1),
        (on_move(True, "self.own = random.Random(42)"), "generator of its own", 1),
        (on_move(True, "self.board = [[0] * 3] * 3"), "the same list", 1),
        (on_move(True, "return self.copy()"), "must change self", 1),
        ("def copy(self):\n    return self", "share state", 0),
        ("def copy(self):\n    return Nim()", "copy returns a different position", 1),
        ("def copy(self):\n    pass", "copy must return", 0),
        ("def evaluate(self, seat):\n    pass", "evaluate must return", 0),
        ("def key(self):\n    return self.taken", "hashable", 0),
        ("def apply(self, action):\n    self.current_turn = 3 - self.current_turn", "for ever", 2),
    ],
)
def test_a_fault_is_named_with_the_shortest_game(desk, changes, fault, plies):
    found = finding(desk, changes)
    assert fault in found["problem"]
    assert len(found["position"].split()) == plies


def test_a_shallow_copy_of_a_board_is_found(desk):
    shallow = f"""
        def __init__(self):
            super().__init__()
            self.board = {BOARD}
        def apply(self, action):
            super().apply(action)
            self.board[0][0] = 1
        def copy(self):
            copy = super().copy()
            copy.board = self.board[:]
            return copy
    """
    assert "share state" in finding(desk, shallow)["problem"]


def test_an_apply_that_needs_valid_actions_first_is_found(desk):
    stored = """
        def valid_actions(self):
            self.after = {action: self.stones - int(action) for action in super().valid_actions()}
            return list(self.after)
        def apply(self, action):
            self.stones, self.current_turn = self.after[action], 3 - self.current_turn
    """
    assert "no other call between them" in finding(desk, stored)["problem"]


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ("def apply(self, action):\n    self.stones += 1", "not ended after 5000 moves"),
        ("def view(self, seat):\n    return {'text': 'x' * 250_000}", "16 MiB"),
        (on_move("len(self.taken) == 2", "os._exit(7)"), "exited with status 7"),
    ],
)
def test_a_game_that_is_too_long_or_that_kills_its_process(desk, changes, fault):
    assert fault in finding(desk, changes, "--option", "stones=999", games=1)["problem"]


def test_rules_that_hang_show_where(desk):
    found = finding(desk, on_move("len(self.taken) == 2", "time.sleep(600)  # the culprit"))
    assert "no answer within 10 s" in found["problem"]
    assert "the culprit" in found["details"]


def test_a_move_that_is_not_valid_is_the_users_mistake(desk):
    nim(desk)
    assert "move 2" in desk.run("check-game", "nim.py", "--position", "1 7", status=2).err
    assert desk.run("check-game", "nim.py", "--position", "3 3 3 3 1", "--json").json()["valid_actions"] == ["1", "2"]
