import signal
import threading
from functools import cache

import pytest
from playing import actions, stages

from board_arena_gym import GAMES, RESIGN, BuiltIn, Position, play_match, solve

# Each of these would run for hours.
ENDLESS = {
    "choose": lambda **limit: BuiltIn("othello", "minimax:depth=60").choose(Position("othello"), **limit),
    "max": lambda **limit: BuiltIn("othello", "max:time=1h").choose(Position("othello").play([5, 4]), **limit),
    "solve": lambda **limit: solve(Position("othello"), **limit),
}


def first_action(position):
    return position.valid_actions()[0]


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("name", ["random", "greedy", "minimax:depth=1", "mcts:playouts=20", "level1", "max:nodes=50"])
def test_a_built_in_chooses_legal_moves_that_follow_from_its_seed(game, name):
    positions = list(stages(Position(game)))[:-1][::9]
    chosen, again = (list(map(BuiltIn(game, name, seed=1).choose, positions)) for _ in range(2))
    assert chosen == again
    assert all(action in actions(position) for action, position in zip(chosen, positions, strict=True))


@pytest.mark.parametrize("name", ["greedy", "minimax", "mcts", "max:nodes=5000", "minimax:random=100"])
def test_evaluate_is_for_the_mover(name):
    engine, wins = BuiltIn("ttt", name, seed=1), Position("ttt").play("a1 b1 b2 c3 a2 c1")
    assert engine.evaluate(wins) > 0.5
    assert name == "greedy" or engine.evaluate(Position("ttt").play("a1 b1 b2 c3 a2")) < -0.5


@pytest.mark.parametrize("game", GAMES)
def test_a_level_evaluates_every_position_and_keeps_its_moves(game):
    positions = list(stages(Position(game)))[-2::-9]
    asked, fresh = (BuiltIn(game, "level1", seed=1) for _ in range(2))
    assert all(abs(asked.evaluate(position)) <= 100 for position in positions)
    assert list(map(asked.choose, positions)) == list(map(fresh.choose, positions))


def test_a_match_of_two_functions():
    match = play_match(lambda _: "1", lambda _: 1, "connect-four", games=2, openings=False)
    assert match.results == (1, -1)
    assert [position.moves for position in match.positions] == ["1 2 1 2 1 2 1", "2 1 2 1 2 1 2"]
    assert play_match(first_action, lambda _: RESIGN, games=2).results == (1, 1)


def test_a_built_in_plays_for_the_mover_whatever_the_ids():
    for first_player in (1, 2):
        position = Position.from_state({"game": "c4", "moves": "414141", "first_player": first_player})
        assert BuiltIn("c4", "minimax:depth=2").choose(position) == 3


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: BuiltIn("othello", "minmax"), "no built-in agent .minmax.; it has"),
        (lambda: BuiltIn("othello", "random", seed=-1), "seed must be a whole number"),
        (lambda: BuiltIn("othello", "random").choose(Position("go")), "plays othello, not go"),
        (lambda: BuiltIn("ttt", "random").choose(list(stages(Position("ttt")))[-1]), "the game is over"),
        (lambda: BuiltIn("go", "random").choose(Position("go"), seconds=float("nan")), "seconds must be above 0"),
        (lambda: solve(Position("go")), "go is too large to solve"),
        (lambda: solve(Position("c4"), threads=0), "threads must be a whole number from 1"),
        (lambda: play_match(first_action, "random", games=0), "games must be a whole number"),
        (lambda: play_match(lambda _: [0, 0], "random", openings=False), r"flips no disc, in <Position: othello>\n"),
        (lambda: play_match(lambda _: None, "random"), "None is not an action"),
        (lambda: play_match(first_action, lambda _: "", openings=False), "opponent.*'' is not an action"),
        (lambda: play_match(lambda _: "f5 d6", "random", openings=False), "agent.*not an action"),
        (lambda: BuiltIn("othello", "random").evaluate(Position("othello")), "no value"),
    ],
)
def test_a_bad_call_says_why(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


@cache
def plain_score(position):
    """The mover's, by trying everything."""
    player = position.current_turn
    if not position.is_over:
        return max(score_for(player, position.play(action), plain_score) for action in position.valid_actions())
    if position.winner is None:
        return 0
    pieces = [cell for row in position.board for cell in row]
    won, lost = pieces.count(position.winner), pieces.count(3 - position.winner)
    return (64 - 2 * lost if position.game == "othello" else 22 - won) * (1 if position.winner == player else -1)


def score_for(player, position, score):
    return score(position) * (1 if position.current_turn == player else -1)


@pytest.mark.parametrize(("game", "empty"), [("othello", 6), ("connect-four", 10)])
def test_solve_agrees_with_a_plain_search(game, empty):
    start = Position.from_state({"game": game, "moves": "", "first_player": 2})
    seeds = range(4 if game == "othello" else 60)
    late = [p for seed in seeds for p in stages(start, seed) if sum(row.count(0) for row in p.board) <= empty]
    assert len(late) > 10
    for position in late:
        score, best, _ = solve(position)
        assert (score, best is None) == (plain_score(position), position.is_over)
        assert position.is_over or score_for(position.current_turn, position.play(best), plain_score) == score


def test_time_ends_a_search():
    assert ENDLESS["choose"](seconds=0.02) in Position("othello").valid_actions()
    with pytest.raises(TimeoutError):
        ENDLESS["solve"](seconds=0.02)


@pytest.mark.parametrize("search", ENDLESS.values(), ids=ENDLESS)
def test_other_threads_run_during_a_search_and_ctrl_c_stops_it(cleanup, search):
    # The timer can send the signal only if the search lets go of the GIL.
    timer = threading.Timer(0.3, signal.raise_signal, [signal.SIGINT])
    cleanup.callback(timer.cancel)
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        search()
    assert solve(list(stages(Position("othello")))[-3]).best is not None


@pytest.mark.parametrize("game", GAMES)
def test_a_match_plays_each_opening_from_both_seats(game):
    seen = []

    def resign(position):
        seen.append(position)
        return RESIGN

    match = play_match(resign, "random", game, games=3, seed=1)
    assert (match.wins, match.draws, match.losses, match.score, match.positions) == (0, 0, 4, 0, tuple(seen))
    assert [position.current_turn for position in seen] == [1, 2, 1, 2]
    pairs = [sorted(position.moves for position in pair) for pair in (seen[:2], seen[2:])]
    assert all(opening and replied.startswith(opening) for opening, replied in pairs)
    assert pairs[0][0] != pairs[1][0]


def test_a_match_is_counted_for_the_function_and_follows_from_its_seed():
    def match(seed):
        return play_match(BuiltIn("go", "mcts:playouts=100", seed=1).choose, "random", "go", games=4, seed=seed, size=5)

    played = match(1)
    assert [position.winner for position in played.positions] == [1, 2, 1, 2]
    assert repr(played) == "<Match: won 4, drew 0, lost 0 (100.0%)>"
    assert played == match(1) != match(2)
