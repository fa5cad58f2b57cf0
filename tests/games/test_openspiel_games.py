"""OpenSpiel's games as `Game` classes. scripts/try-openspiel plays all of them through the referee."""

import copy
import json
import pickle
import random
import runpy
import subprocess
import sys

import pyspiel
import pytest
from processes import BIN, ROOT

from board_arena import ArenaError, Game, openspiel
from board_arena._host.rules import Playing, Rules
from board_arena._host.scenes import describe
from board_arena.openspiel import _position, game
from board_arena.openspiel._names import named

SCRIPT = ROOT / "scripts/try-openspiel"

# The agent is walled in on the left. On the right, an orange turns by chance whenever it meets the edge.
CAVE = "6|3|40|1\n00|19|01|01|01|01\n19|19|01|43|01|01\n07|19|01|01|01|01"


def played(position, moves):
    for move in moves.split():
        position.apply(move)
    return position


def positions(position, most=60):
    """Plays at random, and gives the same object after each move."""
    choices = random.Random(0)
    for _ in range(most):
        yield position
        if position.is_over:
            return
        position.apply(choices.choice(position.valid_actions()))


def refereed(name, seed, **options):
    return Playing(game(name), options, seed).game


def about(name, **options):
    return Rules.load({"openspiel": name, "options": options}).about


def test_the_referee_plays_each_kind_of_game_and_openspiel_agrees(desk):
    names = ["chess", "pig", "kuhn_poker", "goofspiel", "negotiation", "2048", "morpion_solitaire"]
    run = desk.launch(sys.executable, SCRIPT, "--arena", BIN / "arena", "-n", 2, "--jobs", 2, *names, "hearts").finish()
    results = [line.split()[:2] for line in run.out.splitlines()[:-1]]
    assert results == [*(["ok", name] for name in names), ["refused", "hearts"]]


def test_the_script_notices_a_record_that_differs(desk):
    script = runpy.run_path(str(SCRIPT))
    desk.run("match", "random", "random", "--game", "openspiel:leduc_poker", "-n", 2)
    record = desk.games()[0]
    script["replay"]("leduc_poker", record)
    for change in {"payoffs": [99, -99]}, {"moves": f"Fold {record['moves']}"}, {"moves": ""}, {"winner": 3}:
        with pytest.raises(script["Fault"]):
            script["replay"]("leduc_poker", record | change)


def test_an_agent_has_the_position_and_mcts_plays_moves_made_at_the_same_time(desk):
    source = """
        from board_arena import BaseAgent, argument_parser
        from board_arena.openspiel import game

        class Highest(BaseAgent):
            GAME = game("goofspiel")

            def deliberate(self, board, valid_actions):
                assert self.position.valid_actions() == valid_actions
                return valid_actions[-1]

        Highest().main(argument_parser().parse_args())
    """
    desk.write("highest.py", source)
    options = ["--game", "openspiel:goofspiel", "--option", "num_cards=4"]
    desk.run("match", "python highest.py", "mcts:playouts=20", *options, "-n", 2)
    assert [(record["reason"], len(record["moves"].split())) for record in desk.games()] == [("finished", 6)] * 2


@pytest.mark.parametrize(
    ("name", "traits"),
    [
        ("chess", (2, False, False, "wins", False)),
        ("chess(chess960=true)", (2, False, True, "wins", True)),
        ("backgammon", (2, False, True, "wins", True)),
        ("matrix_rps", (2, True, False, "wins", True)),
        ("goofspiel(imp_info=true)", (2, True, True, "wins", False)),
        ("leduc_poker", (2, True, True, "score", False)),
        ("pathfinding", (1, False, True, "score", True)),
        ("coop_to_1p", (1, True, True, "score", False)),
        ("misere(game=tic_tac_toe())", (2, False, False, "wins", False)),
    ],
)
def test_the_arena_is_told_what_kind_of_game_it_is(name, traits):
    told = about(name)
    assert tuple(told[key] for key in ("seats", "hidden", "chance", "ranked_by", "from_view")) == traits


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("bridge", "4 players"),
        ("kuhn_poker(players=3)", "3 players"),
        ("crazy_eights", r"crazy_eights\(players=2\)"),
        ("tic-tac-toe", "tic_tac_toe"),
        ("chess-chess960-True", "brackets"),
        ("crossword", "legal actions"),
        ("mfg_garnet", "mean-field"),
        ("misere", "needs parameters"),
        ("go(size=9)", "board_size"),
        ("go(", "bracket"),
        ("negotiation(rng_seed=1)", "--seed"),
        ("misere(game=negotiation())", "no seed"),
    ],
)
def test_a_game_is_refused_with_the_reason_and_nothing_else(name, cause, capfd):
    with pytest.raises(ArenaError, match=cause):
        game(name)
    assert capfd.readouterr() == ("", "")


def test_without_openspiel_the_error_names_the_extra(monkeypatch):
    monkeypatch.setattr(openspiel, "find_spec", lambda name: None)
    with pytest.raises(ArenaError, match="pip install open-spiel"):
        game("chess")


def test_parameters_are_options_that_visitors_cannot_set():
    told = about("hex", board_size=3, swap="true")
    assert (told["name"], told["choices"], told["options"]["swap"]) == ("openspiel-hex", {}, True)
    assert len(game("hex")(**told["options"]).valid_actions()) == 9


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("go", {"board_size": 50}, "up to 19"),
        ("kuhn_poker", {"players": 3}, "3 players"),
        ("goofspiel", {"imp_info": True}, r"openspiel:goofspiel\(imp_info=True\)"),
        ("chess", {"chess960": True}, r"openspiel:chess\(chess960=True\)"),
        ("pig", {"diceoutcomes": 0}, "no legal actions"),
        ("coin_game", {"rows": -1}, "rows=-1"),
    ],
)
def test_options_that_do_not_work_are_refused(name, options, cause):
    with pytest.raises(ValueError, match=cause):
        game(name)(**options)


def test_a_class_is_made_once_and_its_digest_covers_its_parameters():
    kind = game("nim(is_misere=false)")
    assert kind is game("nim(is_misere=False)") is pickle.loads(pickle.dumps(kind))
    assert issubclass(kind, Game)
    assert len({about(name)["digest"] for name in ("nim", "nim(is_misere=false)", "chess")}) == 3


def test_a_position_can_be_unpickled_in_another_process():
    position = played(game("chess")(), "e2-e4 c7-c5")
    source = "import pickle, sys; print(pickle.load(sys.stdin.buffer).state)"
    output = subprocess.check_output([sys.executable, "-c", source], input=pickle.dumps(position))
    assert output.decode().strip() == str(position.state)


@pytest.mark.parametrize("name", ["backgammon", "goofspiel", "negotiation", "stones_and_gems", "hanabi"])
def test_copies_are_equal_and_share_nothing(name):
    for position in positions(game(name)(), most=8):
        before = describe(position)
        for twin in position.copy(), copy.deepcopy(position), pickle.loads(pickle.dumps(position)):
            assert describe(twin) == before
            list(positions(twin, most=3))
        assert describe(position) == before


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("pig", {}),
        ("negotiation", {}),
        ("stones_and_gems", {"grid": CAVE}),
    ],
)
def test_chance_follows_from_the_seed_and_searches_do_not_disturb_it(name, options):
    def scenes(seed, searching=False):
        seen = []
        for position in positions(refereed(name, seed, **options)):
            seen.append(describe(position))
            if searching:
                list(positions(position.copy(), most=3))
        return json.dumps([scene.get("seat_views", [scene["view"]])[0] for scene in seen[:-1]])

    assert scenes("a") == scenes("a", searching=True) != scenes("b")


def test_the_seed_deals_the_cards_in_bridge():
    hands = [refereed("bridge_uncontested_bidding", seed).view(1) for seed in "aab"]
    assert hands[0] == hands[1] != hands[2]


def test_bridge_solves_one_deal_unless_it_is_told_to_solve_more():
    positions = [game("bridge_uncontested_bidding")(num_redeals=count) for count in (None, 10)]
    assert [position.state.get_game().get_parameters()["num_redeals"] for position in positions] == [1, 10]


def test_a_copy_does_not_know_the_chance_of_a_game_that_draws_its_own():
    position = refereed("stones_and_gems", "a", grid=CAVE)
    assert len({str(played(position.copy(), "none " * 8).state) for _ in range(20)}) > 1


@pytest.mark.parametrize("name", ["goofspiel", "matrix_rps", "oshi_zumo", "markov_soccer", "coop_box_pushing"])
def test_a_move_made_at_the_same_time_is_hidden_from_the_other_seat_and_from_spectators(name):
    for position in positions(game(name)(), most=6):
        if position.current_turn == 1 and not position.is_over:
            after = map(position.play, position.valid_actions())
            assert len({json.dumps([one.view(2), one.view(None), one.valid_actions()]) for one in after}) == 1


def test_a_guess_has_any_move_for_the_seat_that_has_moved_unseen():
    kind = game("matrix_rps")
    view = played(kind(), "Rock").view(2) | {"options": {}}
    assert {kind.from_view(view, 2, random.Random(seed)).play("Paper").winner for seed in range(30)} == {1, 2, None}


def test_a_seat_sees_its_own_card_and_spectators_see_none_until_the_end():
    deals = {tuple(one.state.history()): one for one in (refereed("kuhn_poker", str(seed)) for seed in range(60))}
    assert len(deals) == 6
    for seat in 1, 2:
        assert len({(cards[seat - 1], json.dumps(one.view(seat))) for cards, one in deals.items()}) == 3
        assert len({json.dumps(one.view(seat)) for one in deals.values()}) == 3
    assert len({json.dumps(one.view(None)) for one in deals.values()}) == 1
    assert played(deals[2, 0], "Bet Bet").view(None)["_history"] == "2 0 1 1"


@pytest.mark.parametrize("name", ["catch", "blackjack"])
def test_spectators_of_a_solo_game_never_get_its_history(name):
    for position in positions(game(name)()):
        assert "_history" not in position.view(None)
    assert position.view(1)["_history"].split() == [str(number) for number in position.state.history()]


@pytest.mark.parametrize("name", ["backgammon", "2048", "stones_and_gems"])
def test_an_open_game_with_chance_is_rebuilt_from_a_state(name):
    for position in positions(game(name)(), most=10):
        seat = position.current_turn
        rebuilt = game(name).from_state(position.view(seat) | {"options": {}, "current_turn": seat})
        assert describe(rebuilt) == describe(position)


def test_a_forfeit_gets_the_lowest_score():
    assert game("leduc_poker")().forfeit_score(1) == pyspiel.load_game("leduc_poker").min_utility() == -13


def test_a_game_that_reaches_the_arenas_limit_is_drawn():
    position = game("cursor_go")(max_cursor_moves=9999)
    played(position, "Up Down " * 2499 + "Up")
    assert position.payoffs() is None
    assert (position.play("Down").payoffs(), position.play("Down").valid_actions()) == ([0, 0], [])


def test_texts_that_grow_are_limited(monkeypatch):
    monkeypatch.setattr(_position, "LONGEST_RECALL", 100)
    monkeypatch.setattr(_position, "LONGEST_HISTORY", 10)
    *_, position = positions(game("kriegspiel")())
    assert position.view(1)["seen_so_far"] == "…" + position.state.information_state_string(0).strip()[-100:]
    *_, position = positions(game("backgammon")(), most=10)
    with pytest.raises(ArenaError, match="too long"):
        position.from_view(position.view(1) | {"options": {}}, 1, random)


def test_any_text_becomes_a_valid_name():
    texts = ["Bid: 3, pass;", "a\tb\n", "a b", "resign", "", "x" * 70, "a_b#1", "7 - 8/3"]
    assert list(named(range(8), texts)) == [
        "Bid:3,pass",
        "a_b#1",
        "a_b#2",
        "resign#3",
        "#4",
        "x" * 62 + "#5",
        "a_b#1#6",
        "8/3",
    ]


def test_a_text_has_no_codes_for_a_terminal():
    position = game("twixt")()
    assert "\x1b" in str(position.state)
    assert "\x1b" not in position.view(None)["observation"]


def test_a_name_in_dark_chess_does_not_tell_where_the_king_is():
    position = game("dark_chess")(fen="4k3/8/8/8/8/8/8/R3K3 w - - 0 1")
    assert "Ra8" in position.valid_actions()
    assert [name for name in position.valid_actions() if name[-1] in "+#"] == []


def test_chess_has_a_board_and_moves_that_name_their_cells():
    position = played(game("chess")(), "e2-e4 d7-d5 e4-d5 c7-c6 d5-c6 a7-a6 g1-f3 a6-a5 f1-e2 a5-a4 e1-g1 a4-a3 c6-b7")
    assert (position.current_turn, position.evaluate(1)) == (2, 3)
    assert position.board[7] == ["R", "N", "B", "Q", 0, "R", "K", 0]
    position.apply("h7-h6")
    assert {"b7-a8=Q", "b7-a8=R", "b7-a8=B", "b7-a8=N"} < set(position.valid_actions())
    assert position.play("b7-a8=N").board[0][0] == "N"
    assert played(game("chess")(), "f2-f3 e7-e5 g2-g4 d8-h4").winner == 2
