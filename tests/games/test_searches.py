"""The built-in agents know only what their seat knows, and play for the score where that counts."""

import pytest
from hosted import Hosted
from rulebook import coin

from board_arena import ArenaError

TREE = """
from board_arena import Game

class Tree(Game):
    seats, ranked_by, hidden = {seats}, {ranked_by!r}, {hidden}
    ENDS = {ends}

    def __init__(self):
        self.path, self.current_turn = "", 1

    def valid_actions(self):
        return sorted({{end[len(self.path)] for end in self.ENDS if end.startswith(self.path)}})

    def apply(self, action):
        self.path += action
        self.current_turn = self.current_turn % self.seats + 1

    def payoffs(self):
        return self.ENDS.get(self.path)

    def forfeit_score(self, seat):
        return -1e15

    def view(self, seat):
        return {{"own": self.path[seat - 1 :: 2]}} if seat else {{}}

    @classmethod
    def from_view(cls, view, seat, random):
        game = cls()
        if seat == 2:
            game.apply(random.choice(game.valid_actions()))
        return game
"""


def tree(ends, ranked_by="score", hidden=False, more=""):
    """The seats take turns to spell one of the `ends`. In a hidden game, they do not see each other's letters."""
    seats = len(next(iter(ends.values())))
    return Hosted(TREE.format(seats=seats, ranked_by=ranked_by, hidden=hidden, ends=ends) + more)


def test_the_same_view_gives_the_same_search_whatever_the_secret_is():
    game, seeds = Hosted(coin()), range(12)
    sides = [game.step("peek", seed)["seat_views"][0]["side"] for seed in seeds]
    assert set(sides) == {"heads", "tails"}
    blind = [game.search("wait", seed) for seed in seeds]
    assert blind == [blind[0]] * len(seeds)
    assert [game.search("peek", seed)["action"] for seed in seeds] == sides


def test_it_cannot_call_a_hidden_coin():
    game = Hosted(coin())
    calls = {seed: game.search("wait", seed, search_seed=seed, playouts=20)["action"] for seed in range(200)}
    wins = sum(game.step(f"wait {call}", seed)["payoffs"] == [100] for seed, call in calls.items())
    assert 75 <= wins <= 125


def test_it_cannot_see_the_chance_to_come():
    tossed_late = """
        def apply(self, action):
            super().apply(action)
            self.secret = {"side": self.random.choice(["heads", "tails"])}
    """
    game = Hosted(coin(tossed_late))
    found = [game.search("wait", seed) for seed in range(12)]
    assert found == [found[0]] * 12
    assert abs(found[0]["eval"]) < 30


@pytest.mark.parametrize(("price", "best"), [(10, "peek"), (90, "leave")])
def test_it_knows_what_it_will_know_later_and_no_more(price, best):
    """A search that played each guess as an open game would wait for nothing, and then call the coin for 100."""
    found = Hosted(coin(), price=price).search(playouts=3000)
    assert found["action"] == best
    assert found["values"]["wait"] < found["values"]["leave"] == 30


def test_the_opponent_in_the_search_does_not_see_a_secret_move():
    """Seat 1 hides in a or b, and loses if seat 2 looks there. Staying in c is safe, but gives less."""
    ends = {"aa": (-1, 1), "ab": (9, -9), "ba": (9, -9), "bb": (-1, 1), "ca": (1, -1), "cb": (1, -1)}
    assert tree(ends).search(playouts=2000)["action"] == "c"
    assert tree(ends, hidden=True).search(playouts=2000)["action"] in "ab"


def test_each_guess_gets_a_view_of_its_own():
    in_place = "def apply(self, action):\n    self.done.append(action)"
    assert Hosted(coin(in_place)).search() == Hosted(coin()).search()


def test_in_a_hidden_game_evaluate_replaces_the_playouts():
    endless = """
        def payoffs(self):
            assert len(self.done) < 30
        def evaluate(self, seat):
            return self.done.count("wait")
    """
    assert Hosted(coin(endless)).search(playouts=100)["action"] == "wait"


def test_a_win_counts_for_more_than_any_evaluation():
    ends = {"a": (1, 0), "baaaaaaaaaaaaaaaaaaaaaaaaaaaaaa": (0, 1)}
    lead = "    def evaluate(self, seat):\n        return 5000 if seat == 1 else -5000"
    assert tree(ends, "wins", hidden=True, more=lead).search(playouts=20)["action"] == "a"


def test_only_mcts_searches_a_hidden_game():
    with pytest.raises(ArenaError, match="only mcts"):
        Hosted(coin()).search(algorithm="minimax")


def test_a_failure_in_a_guess_is_reported_with_its_line():
    found = Hosted(coin("def apply(self, action):\n    1 / 0")).search()
    assert "ZeroDivisionError" in found["error"]
    assert "1 / 0" in found["traceback"]


@pytest.mark.parametrize("algorithm", ["mcts", "minimax"])
@pytest.mark.parametrize(("unit", "offset"), [(1, 0), (0.001, 0), (1e13, 0), (1, -5000)])
def test_a_solo_search_finds_the_best_score_of_any_size(algorithm, unit, offset):
    scores = {"aa": 5, "ab": 6, "ba": 0, "bba": 9, "bbb": 1, "c": 4}
    game = tree({end: [offset + unit * score] for end, score in scores.items()})
    found = game.search(algorithm=algorithm, playouts=3000)
    assert (found["action"], found["outcome"]) == ("b", 0)
    assert found["values"]["c"] == pytest.approx(offset + unit * 4, abs=0.01)


@pytest.mark.parametrize("offset", [1000, -1000])
def test_greedy_guesses_the_score_without_evaluate(offset):
    game = tree({"a": [offset], "bbb": [offset + 1], "ccc": [offset - 1]})
    assert game.search(algorithm="minimax", depth=1)["values"] == {"a": offset, "b": offset + 1, "c": offset - 1}


def test_evaluate_is_a_guess_at_the_final_score():
    game = tree({"a": [7], "bb": [0]}, more="    def evaluate(self, seat):\n        return 8")
    assert [game.search(algorithm="minimax", depth=depth)["action"] for depth in (1, 2)] == ["b", "a"]


@pytest.mark.parametrize("algorithm", ["mcts", "minimax"])
def test_two_seats_play_for_their_own_scores_only_where_the_game_says_so(algorithm):
    ends = {"aa": (1, 0), "ba": (5, 8), "bb": (6, 7)}
    assert tree(ends, "wins").search(algorithm=algorithm)["action"] == "a"
    assert tree(ends).search(algorithm=algorithm)["action"] == "b"
    assert tree(ends).search("b", algorithm=algorithm)["action"] == "a"


def test_mcts_expects_the_opponent_to_seek_its_own_score():
    assert tree({"aa": (5, 0), "ba": (9, 9), "bb": (0, 1)}).search(playouts=2000)["action"] == "b"
