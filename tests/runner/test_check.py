"""`check` passes a sound agent, and says what is wrong with each usual mistake."""

import pytest
from desk import PYTHON, TTT


@pytest.mark.parametrize("game", ["othello", "connect4", "ttt", "uttt", "go"])
def test_a_sound_agent_passes_and_nothing_is_stored(desk, game):
    result = desk.run("check", desk.agent("sound"), "--game", game, "--json").json()
    assert [result["ok"], result["starts"], result["problem"]] == [True, True, None]
    assert all(len(check["moves"]) >= 1 for check in result["checks"])
    assert not list(desk.folder.glob("*.db"))


def test_othello_is_tried_in_each_awkward_position_by_one_process(desk):
    out = desk.run("check", desk.agent("sound", "note('starts')", "socket")).out
    for words in (
        "other seat",
        "opponent's turn is skipped",
        "own turn is skipped",
        "single legal move",
        "last empty square",
    ):
        assert words in out
    assert "ready for a match" in out
    assert len(desk.lines("starts")) == 1


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        ("choose = lambda state: first(state)[::-1]", "swapped"),
        ("choose = lambda state: {'action': 'move', 'column': 3}", "--game"),
        ("HELLO = {'game': 'connect-four'}", "--game"),
        ("choose = lambda state: {}['depth']", "Connection lost: 'depth'"),
        ("choose = lambda state: state['valid_actions'][1]", "list index out of range"),
        ("choose = lambda state: first(state) if state['first_player'] == 1 else 1 / 0", "FAIL  plays a second game"),
        ("choose = lambda state: 1 / 0 if 'skipped' in state else first(state)", "FAIL  plays two moves in a row"),
        ("import no_such_module", "No module named 'no_such_module'"),
    ],
)
def test_a_mistake_is_recognised(desk, source, advice):
    assert advice in desk.run("check", desk.agent("faulty", source, "socket"), status=1).out


def test_an_agent_that_returns_none_is_told_so(desk):
    out = desk.run("check", desk.agent("mute", "choose = lambda state: None"), "--move-time", "200ms", status=1).out
    assert "None" in out
    assert "its answer came" not in out


def test_a_slow_agent_is_told_how_late_it_was(desk):
    agent = desk.agent("slow", "def choose(state): time.sleep(1); return first(state)")
    result = desk.run("check", agent, "--move-time", "200ms", "--json", status=1).json()
    assert result["checks"][0]["reason"] == "timeout"
    assert "too slow" in result["problem"]
    assert "never answers" not in result["problem"]


@pytest.mark.parametrize(
    ("source", "is_about_connecting", "shown"),
    [
        ("def deliberate(self)\n    pass\n", False, "SyntaxError"),
        ("from board_arena import BaseAgent\n\nclass MyAgent(BaseAgent):\n    pass\n", False, ".main()"),
        ("raise ConnectionRefusedError(111, 'Connect call failed')\n", True, "websockets 15"),
        ("input()\n", True, "stdio:"),
    ],
)
def test_advice_on_connecting_is_for_agents_that_tried_the_wrong_way(desk, source, is_about_connecting, shown):
    desk.write("agent.py", source)
    problem = desk.run("check", f"{PYTHON} agent.py", "--json", status=1).json()["problem"]
    assert shown in problem
    assert ("SERVER_URI" in problem) == is_about_connecting


def test_an_othello_agent_at_connect_four_is_told_of_the_game(desk):
    agent = desk.agent("othello", "choose = lambda state: [first(state)[0], first(state)[1]]", "socket")
    assert "--game" in desk.run("check", agent, "--game", "connect4", status=1).out


def test_one_position_is_replayed_with_the_agents_output(desk):
    agent = desk.agent("talker", "def choose(state): print('saw', state['moves']); return first(state)", "socket")
    out = desk.run("check", agent, *TTT, "--position", "a1 b2").out
    assert "the given position: b1 in" in out
    assert "saw a1 b2" in out


@pytest.mark.parametrize(("position", "cause"), [("a1 a1", "a1"), ("a1 b1 a2 b2 a3", "over")])
def test_a_bad_position_is_wrong_usage(desk, position, cause):
    assert cause in desk.run("check", "random", *TTT, "--position", position, status=2).err
