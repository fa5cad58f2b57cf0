import copy
import json
import pickle
import random
from types import MappingProxyType

import numpy as np
import pytest
from playing import IDS, STARTS, actions, decoded, stages

from board_arena_gym import GAMES, PASS, Position

every_start = pytest.mark.parametrize(("game", "options"), STARTS, ids=IDS)


def after(game, moves, **options):
    return Position.from_state({"game": game, "options": options, "moves": moves})


def facts(position):
    names = ["game", "options", "first_player", "current_turn", "is_over", "winner", "board", "score", "moves"]
    return [getattr(position, name) for name in names] + [actions(position), str(position)]


@every_start
def test_it_follows_the_referee_in_both_seats(arena, join, game, options):
    agent, rng = join(arena.url, game=game, options=options, opponent="random"), random.Random(1)
    for first_player in (1, 2):
        while (message := agent.receive("state", "game_over"))["type"] == "state":
            position = Position.from_state(message)
            assert position.to_state().items() <= message.items()
            assert position.first_player == message["first_player"] == first_player
            assert (position.board, position.current_turn) == (message["board"], message["current_turn"])
            assert (position.valid_actions(), position.moves) == (message["valid_actions"], message["moves"])
            assert (position.score, position.can_pass) == (message.get("score"), message.get("can_pass", False))
            if position.current_turn == agent.setup["player_id"]:
                agent.play(rng.choice(actions(position)))
        # The result does not tell the last move, but one of those that were open must lead to it.
        ends = [end for end in map(position.play, actions(position)) if end.is_over]
        result = (message["board"], message["winner"], message.get("score"))
        assert result in [(end.board, end.winner, end.score) for end in ends]


@pytest.mark.parametrize("game", ["othello", "connect-four", "tic-tac-toe", "ultimate-tic-tac-toe"])
@pytest.mark.parametrize("first_player", [1, 2])
def test_the_fields_of_an_si2_state_are_enough(game, first_player):
    start = Position.from_state({"game": game, "moves": "", "first_player": first_player})
    for position in stages(start):
        fields = ["board", "current_turn", "valid_actions", "macro_board", "active_macro"]
        bare = Position.from_state({key: value for key, value in position.to_state().items() if key in fields})
        assert (bare, hash(bare), bare.winner, bare.moves) == (position, hash(position), position.winner, "")
        assert [bare.play(action) for action in actions(bare)] == list(map(position.play, actions(position)))


def test_a_board_may_be_any_array_of_whole_numbers():
    start = Position("connect-four")
    for board in [np.zeros((6, 7)), np.zeros((6, 7), np.int8), [(0.0,) * 7] * 6, list(np.zeros((6, 7), int))]:
        assert Position.from_state(MappingProxyType({"board": board, "current_turn": np.int64(1)})) == start


def test_a_mover_who_must_pass_is_passed_for():
    before = next(p for seed in range(50) for p in stages(Position("othello"), seed) if "skipped" in p.to_state())
    assert Position.from_state({"board": before.board, "current_turn": 3 - before.current_turn}) == before


@pytest.mark.parametrize("history", [{"moves": ""}, {}])
def test_komi_stays_with_the_real_white(history):
    state = {"game": "go", "board": [[0] * 5] * 5, "current_turn": 2, "first_player": 2, "komi": 3.5, **history}
    end = Position.from_state(state).play(PASS).play(PASS)
    assert (end.score, end.winner, end.options["size"]) == ([3.5, 0], 1, 5)
    assert str(end).endswith("Player 1 (X) has won")


def test_a_ko_needs_the_moves():
    ko = after("go", "B5 C5 A4 D4 B3 C3 C4 B4", size=5)
    with pytest.raises(ValueError, match=r"\[2, 1\] is illegal: it retakes the ko"):
        ko.play([2, 1])
    state = ko.to_state()
    del state["moves"]
    with pytest.raises(ValueError, match="does a ko need the moves"):
        Position.from_state(state)


EMPTY = [[0] * 3] * 3
CYCLE = []
CYCLE.append(CYCLE)


@pytest.mark.parametrize(
    ("state", "cause"),
    [
        ({}, "which game"),
        ({"board": [[0] * 9] * 9, "current_turn": 1}, "which game"),
        ({"game": "chess", "moves": ""}, "the games are othello"),
        ({"board": EMPTY}, "needs board and current_turn"),
        ({"board": EMPTY, "current_turn": 0}, "current_turn cannot be read: a seat is 1 or 2"),
        ({"board": EMPTY, "current_turn": "1"}, "current_turn cannot be read"),
        ({"board": [[0], []], "current_turn": 1}, "rows of equal length"),
        ({"board": [[-1] * 3] * 3, "current_turn": 1}, "board cannot be read"),
        ({"board": CYCLE, "current_turn": 1}, "Circular"),
        ({"board": EMPTY, "current_turn": 1, "game": "othello"}, "8 rows of 8, not 3 rows of 3"),
        ({"board": [[0] * 300] * 300, "current_turn": 1, "game": "go"}, "option size"),
        ({"board": [[0] * 8] * 8, "current_turn": 1}, "d4 is empty"),
        ({"board": [[1] + [0] * 6] + [[0] * 7] * 5, "current_turn": 2}, r"board\[0\]\[0\] floats"),
        ({"board": EMPTY, "current_turn": 1, "first_player": 2}, "moves first"),
        ({"board": EMPTY, "current_turn": 1, "moves": "b2"}, "the board is not the one"),
        ({"game": "ttt", "current_turn": 1, "first_player": 1, "moves": "b2"}, "current_turn is not the one"),
        ({"game": "ttt", "moves": "b2 b2"}, r"move 2 \(b2\) is illegal"),
        ({"game": "uttt", "board": [[0] * 9] * 9, "current_turn": 1}, "needs active_macro"),
    ],
)
def test_a_bad_state_is_refused_with_its_cause(state, cause):
    with pytest.raises(ValueError, match=cause):
        Position.from_state(state)


@pytest.mark.parametrize(
    ("game", "action", "cause"),
    [
        ("othello", [0, 0], r"\[0, 0\] is illegal: it flips no disc"),
        ("othello", (3, 3), "already a piece"),
        ("othello", PASS, "a player who can move may not pass"),
        ("othello", 19, r"19 is not an action in othello, .* is \[x, y\]"),
        ("othello", "f5 f5", "move 2.*already a piece"),
        ("othello", "f5 zz", "zz"),
        ("othello", [], "not an action"),
        ("go", [-1, 0], "off the board"),
        ("go", [256, 10**30], "off the board"),
        ("go", None, "None is not an action"),
        ("connect-four", 7, "off the board"),
        ("connect-four", [3, 0], "is a column"),
        ("connect-four", True, "not an action"),
        ("connect-four", 2.5, "not an action"),
        ("connect-four", "x", "x"),
        ("connect-four", PASS, "no passing"),
    ],
)
def test_an_illegal_action_says_why(game, action, cause):
    with pytest.raises(ValueError, match=cause):
        Position(game).play(action)


@pytest.mark.parametrize(("game", "options"), STARTS, ids=IDS)
def test_play_takes_text_notation(game, options):
    positions = list(stages(Position(game, **options)))
    assert all(positions[0].play(position.moves) == position for position in positions)
    action = positions[1].valid_actions()[0]
    assert positions[1].play(positions[1].notation(action)) == positions[1].play(action)


def test_an_action_equals_its_tuple():
    listed = Position("othello").valid_actions()
    assert (3, 2) in listed and (3, 2) in set(listed) and (2, 2) not in listed
    assert [action for action in listed if action != (3, 2)] == [[2, 3], [5, 4], [4, 5]]


def test_an_action_may_have_any_form_that_an_agent_may_return():
    for action in [(5, 4), [5.0, 4], np.array([5, 4]), (np.int8(5), np.uint64(4))]:
        assert Position("othello").play(action).moves == Position("othello").notation(action) == "f5"
    for action in [3, 3.0, np.int64(3), [3]]:
        assert Position("connect-four").play(action).moves == "4"


@pytest.mark.parametrize("game", GAMES)
def test_no_value_causes_a_panic(game):
    deep = []
    for _ in range(500):
        deep = [deep]
    odd = [None, True, -1, 255, 2**64, 1e308, float("nan"), "", "\ud800", "é" * 999, b"a", object(), CYCLE, deep]
    odd += [[], [[]], {}, {1: 2}, [255, 255], [0, 0, 0], [1] * 9, np.zeros((2, 2)), [[3] * 9] * 9, [[1] * 9] * 9]
    *_, position, end = stages(Position(game))
    state = position.to_state()
    bare = {key: value for key, value in state.items() if key not in ("moves", "valid_actions")}
    calls = [Position, Position.from_state, lambda value: Position(game, size=value, komi=value)]
    methods = ["play", "notation", "index_of", "action_at", "observation"]
    calls += [getattr(stage, name) for stage in (position, end) for name in methods]
    calls += [lambda value, s=s, key=key: Position.from_state({**s, key: value}) for s in (state, bare) for key in s]
    refusals = []
    for call in calls:
        for value in odd:
            try:
                str(call(value))
            except (ValueError, TypeError) as error:
                refusals.append(str(error))
    assert max(map(len, refusals)) < 400


def test_options_are_checked_and_filled_in():
    assert Position("GO", size=np.int64(13)).options == {"size": 13, "komi": 6.5, "ko": "positional"}
    with pytest.raises(ValueError, match="size must be from 5 to 19"):
        Position("go", size=4)
    with pytest.raises(ValueError, match='othello has no option "size"'):
        Position("othello", size=8)


def test_it_never_changes():
    position = Position("othello")
    position.board[0][0] = 1
    position.valid_actions().clear()
    with pytest.raises(TypeError, match="cannot be changed"):
        position.valid_actions()[0][0] = 7
    position.play([5, 4])
    assert facts(position) == facts(Position("othello"))
    with pytest.raises(AttributeError):
        position.current_turn = 2


def test_an_action_is_a_list_that_can_be_a_key():
    action = Position("othello").valid_actions()[0]
    assert (action, repr(action), json.dumps(action), np.array(action).tolist()) == ([3, 2], "[3, 2]", "[3, 2]", [3, 2])
    assert pickle.loads(pickle.dumps({action: 1}))[copy.deepcopy(action)] == 1


def test_positions_are_equal_by_value():
    assert len({after("c4", "1 2 3"), after("c4", "3 2 1"), Position("c4").play(0).play(1).play(2)}) == 1
    different = [
        *map(Position, GAMES),
        Position("go", komi=7.5),
        Position("go", first=2),
        Position("go").play(PASS),
        Position("go").play(PASS).play(PASS),
        Position.from_state({"game": "go", "moves": "pass", "first_player": 2}),
        after("uttt", "e5 d4 b2 e4 e2 f5"),
        Position.from_state({**after("uttt", "e5").to_state(), "moves": None, "valid_actions": []}),
        Position.from_state({"board": after("uttt", "e5").board, "current_turn": 2, "active_macro": None}),
    ]
    assert [different.count(position) for position in different] == [1] * len(different)
    assert Position("othello") != "othello"


def test_tic_tac_toe_has_its_known_number_of_positions():
    seen, frontier = set(), {Position("tic-tac-toe")}
    while frontier:
        seen |= frontier
        frontier = {position.play(action) for position in frontier for action in position.valid_actions()}
    assert len(seen) == len(set(map(hash, seen))) == 5478


@every_start
def test_it_survives_pickling(game, options):
    start = Position.from_state({"game": game, "options": options, "moves": "", "first_player": 2})
    early = list(stages(start))[3].to_state()
    for first in [start, Position.from_state({**early, "moves": None})]:
        for position in list(stages(first))[::-7]:
            for again in [pickle.loads(pickle.dumps(position)), copy.deepcopy(position)]:
                assert (again, facts(again)) == (position, facts(position))


def test_it_prints_as_a_board_with_the_messages_ids():
    position = Position.from_state({"game": "ttt", "moves": "b2 a1 c1", "first_player": 2})
    assert str(position) == "    a b c\n  1 X + O\n  2 + O +\n  3 + + +\nPlayer 1 (X) to move"
    assert repr(position) == "<Position: tic-tac-toe after b2 a1 c1>"


@every_start
@pytest.mark.parametrize("first_player", [1, 2])
def test_arrays_decode_back_after_every_move(game, options, first_player):
    start = Position.from_state({"game": game, "options": options, "moves": "", "first_player": first_player})
    for position in stages(start):
        for player in (1, 2):
            observation = position.observation(player)
            assert decoded(observation, player) == position.board
            assert (observation[..., 2:] == [player == first_player, position.moves.endswith("pass")]).all()
        assert (position.observation() == position.observation(position.current_turn)).all()
        indices = np.flatnonzero(position.action_mask()).tolist()
        assert list(map(position.action_at, indices)) == actions(position)
        assert list(map(position.index_of, actions(position))) == indices
