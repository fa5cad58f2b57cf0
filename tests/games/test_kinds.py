"""What the rules tell the arena of a solo, hidden or scored game, and what `check-game` finds in one."""

import pytest
from hosted import Hosted
from rulebook import NIM, OWN_PROTOCOL, coin

from board_arena import ArenaError
from board_arena._host.rules import Rules
from board_arena._loading import shipped_game

SHARES_A_SECRET = """
    def copy(self):
        return copy(self)
    def apply(self, action):
        super().apply(action)
        self.secret["moves"] = self.secret.get("moves", 0) + 1
    def payoffs(self):
        return super().payoffs() and [self.secret["moves"]]
"""

KEEPS_THE_REAL_GAME = "def __init__(self, price=1):\n    super().__init__(price)\n    Coin.real = self\n"


def guessing(statement):
    """The changes that run a statement at the end of `from_view`."""
    head = "@classmethod\ndef from_view(cls, view, seat, random):\n    game = super().from_view(view, seat, random)"
    return f"{head}\n    {statement}\n    return game"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (NIM + "    seats = True", "seats must be 1 or 2"),
        (NIM + "    hidden = 'yes'", "hidden must be True or False"),
        (NIM + "    ranked_by = 'points'", "'wins' or 'score', not 'points'"),
        (NIM + "    hidden, view = True, Game.view", "needs a method view"),
        (NIM + "    ranked_by = 'score'", "forfeit_score"),
        (NIM + "    seats, forfeit_score = 1, -5", "forfeit_score"),
        (NIM + "    def __init__(self): super().__init__(); self.seats = 1", "in the class: seats = 1"),
        (NIM + "    def __init__(self): super().__init__(); self.hidden = True", "in the class: hidden"),
        (NIM + "    def __init__(self): super().__init__(); self.ranked_by = 'score'", "in the class: ranked_by"),
        (NIM + "    def from_view(self, view, seat, random): pass", "@classmethod"),
        (NIM + "    def read_action(message): pass", "self and message"),
        (NIM + "    def write_actions(self, actions): return actions[1:]", "one item for each"),
        (NIM + "    def setup_fields(self): return [1]", "setup_fields must return a dict"),
        (coin("def payoffs(self):\n    return 5"), r"\[5\], not 5"),
    ],
    ids=range(14),
)
def test_a_wrong_class_is_refused_with_the_cause(source, cause):
    with pytest.raises(ArenaError, match=cause):
        Hosted(source).step()


def test_a_game_keeps_its_own_names():
    own = "def __init__(self):\n    super().__init__()\n    self.hidden = self.board = [[1]]\ndef _chance(self): pass"
    game = Hosted(coin(own))
    assert (game.rules.about["hidden"], game.rules.about["chance"]) == (True, True)
    views = {"view": {}, "seat_views": [{"done": [], "side": None}]}
    turn = {"current_turn": 1, "valid_actions": ["peek", "wait", "leave"], "forfeit_scores": [-110]}
    assert game.step() == turn | views


def test_a_board_that_only_a_seat_sees_is_drawn():
    game = Hosted(coin("board_style = 'lines'\ndef view(self, seat):\n    return {'board': [[0]] if seat else None}"))
    found = game.step()
    assert (found["view"], found["seat_views"], found["drawing"]) == ({}, [{"board": [[0]]}], {"board_style": "lines"})


def test_a_solo_game_is_ranked_by_score_and_has_no_winner():
    rules = Hosted(coin()).rules
    end = rules.kind().play("leave")
    assert (rules.about["seats"], rules.about["ranked_by"], end.is_over, end.winner) == (1, "score", True, None)


def test_a_shipped_game_is_named_with_hyphens():
    assert shipped_game("leduc-poker").__name__ == "LeducPoker"
    assert [shipped_game(name) for name in ("leduc_poker", "_maps", "-maps")] == [None] * 3


def test_a_position_from_a_state_leaves_the_state_as_it_is():
    kind = Hosted(coin("def apply(self, action):\n    self.done.append(action)")).rules.kind
    state = {"options": {"price": 1}, "current_turn": 1, "done": ["peek"], "side": "tails"}
    position = kind.from_state(state)
    position.apply("tails")
    assert (position.payoffs(), state["done"]) == ([99], ["peek"])


def test_a_hidden_game_without_from_view_has_no_position():
    rules = Hosted(NIM + "    hidden = True").rules
    assert "`random`" in rules.about["warnings"][0]
    with pytest.raises(ArenaError, match=r"is hidden.*from_view"):
        rules.kind.from_state({"options": {}, "moves": "", "current_turn": 1})


def test_a_folder_of_maps_needs_no_copy_and_its_litter_is_not_in_the_digest(tmp_path):
    def about_with(*names):
        for name in names:
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(name)
        return Rules.load({"shipped": "wumpus", "options": {"map": str(tmp_path)}}).about

    usual = about_with("a.json")
    assert usual["warnings"] == []
    assert about_with(".DS_Store", "Thumbs.db", "Desktop.ini", "a.json~", ".git/index")["digest"] == usual["digest"]
    assert about_with("b.json")["digest"] != usual["digest"]


def test_a_game_reads_its_own_messages():
    game = Hosted(coin(OWN_PROTOCOL))
    start = game.step()
    assert (start["setup"], start["written_actions"]) == ({"price": 10}, [["PEEK"], ["WAIT"], ["LEAVE"]])
    for message, cause in [({"action": "shout"}, "say something"), ({"action": "say"}, "'word'")]:
        assert cause in game.step(message=message)["bad_message"]
    for word in "a b", "", "x" * 65, "resign", "\0", 7, None:
        assert "names no action" in game.step(message={"action": "say", "word": word})["bad_message"]
    assert game.step(message={"action": "say", "word": "heads"}) == {"refused": True, "move": "heads"}
    for message in {"action": "say", "word": "peek"}, {"action": "move", "move": "peek"}:
        assert game.step(message=message) == game.step("peek") | {"move": "peek"}
    assert game.step("wait", message={"action": "say", "word": "heads"})["payoffs"] in ([100], [-100])


@pytest.mark.parametrize("changes", [OWN_PROTOCOL, "def copy(self):\n    return copy(self)", "evaluate = {1: 0}.get"])
def test_a_sound_game_passes_the_checks(changes):
    game = Hosted(coin(changes))
    game.check("peek heads")
    assert game.step("peek heads") == Hosted(coin(changes)).step("peek heads")


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        (guessing("game = None"), "must return a Coin"),
        (guessing("game.done = ['leave']"), "is over"),
        (guessing("game.current_turn = 2"), "current_turn"),
        (guessing("game.done = []"), "other valid actions"),
        (guessing("game.secret['side'] = 'edge'"), "side is 'edge'"),
        (guessing("del game.secret"), "position from from_view: AttributeError"),
        (guessing("module.random()"), "only from its argument"),
        (guessing("game.price = module.SystemRandom().random()"), "only from its argument"),
        (KEEPS_THE_REAL_GAME + guessing("cls.real.price += 1"), "the real game"),
        ("def write_actions(self, actions):\n    return [len(action) for action in actions]", "in the same way"),
        ("def read_action(self, message):\n    return message.get('x'), message.get('y')", "must return the name"),
        ("def read_action(self, message):\n    self.price += 1", "read_action changes"),
        ("def setup_fields(self):\n    return self.secret", "depends on chance"),
        ("def forfeit_score(self, seat):\n    return self.random.randint(-999, -200)", "twice"),
        ("def copy(self):\n    game = copy(self)\n    game.secret = {'side': 'edge'}\n    return game", "secret ones"),
        (SHARES_A_SECRET, "share state"),
    ],
    ids=range(16),
)
def test_a_fault_is_named(changes, fault):
    game = Hosted(coin(changes))
    with pytest.raises(ArenaError, match=fault):
        for seed in range(8):
            game.check("wait", seed)
        game.check("peek")


def test_equal_views_are_no_repetition_in_a_hidden_game():
    blind = NIM + "    hidden = True\n    def view(self, seat): return {}\n"
    Hosted(blind).check("1 1 1 1")
    with pytest.raises(ArenaError, match="for ever"):
        Hosted(blind + "    def apply(self, action): self.current_turn = 3 - self.current_turn").check("1 1")
