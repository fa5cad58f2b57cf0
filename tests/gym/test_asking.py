"""`BaseAgent.ask` in the native games, whose rules it takes from the gym."""

import asyncio
import doctest
import re
import shlex
import sys

import pytest
from processes import ROOT

from board_arena import PASS, RESIGN, ArenaError, BaseAgent

PAGE = (ROOT / "docs/python.md").read_text(encoding="utf-8")
FIRST_AGENT = re.search(r"```python\n(.*?)```", (ROOT / "docs/writing-an-agent.md").read_text("utf-8"), re.DOTALL)[1]


def playing(action):
    return type("Agent", (BaseAgent,), {"deliberate": lambda *_: action})()


def test_ask_gives_the_state_of_a_real_game(serve):
    url = serve("--move-time", "10s", "--clock", "1m+0s").url
    for game, options, moves, seat in [
        ("othello", {}, "f5 d6", 1),
        ("othello", {}, "d3 c3 b3 b2 f5 a3 a1 c1", 2),  # Black's turn is skipped
        ("c4", {}, "445", 2),
        ("tic-tac-toe", {}, "", 1),
        ("ultimate-tic-tac-toe", {}, "e5", 2),
        ("go", {"size": 5}, "A2 A1 B1 pass", 1),
    ]:
        real, asked = playing(RESIGN), playing(RESIGN)
        real.server_uri = url
        asyncio.run(real.run(game=game, options=options, opening=moves, seat=seat, opponent="random", games=1))
        asked.ask(moves, game=game, options=options)
        assert asked.state | {"turn_id": 0} == real.state | {"turn_id": 0}
        assert asked.player_id == real.player_id


def test_the_action_is_in_the_form_of_valid_actions():
    assert repr(playing((5, 4)).ask().action) == "[5, 4]"
    assert playing([3]).ask(game="c4").action == 3
    assert playing(PASS).ask(game="go").action == PASS


@pytest.mark.parametrize(("moves", "cause"), [("f5 f5", "move 2"), ("f5", "flips no disc")])
def test_an_illegal_move_is_named(moves, cause):
    with pytest.raises(ArenaError, match=cause):
        playing((0, 0)).ask(moves)


def test_the_references_example_and_commands_run(start, tmp_path):
    exec(FIRST_AGENT.partition("MyAgent().main")[0], names := {})
    example = doctest.DocTestParser().get_doctest(
        re.search(r"```pycon\n(.*?)```", PAGE, re.DOTALL)[1], names, "", "", 0
    )
    assert doctest.DocTestRunner().run(example) == (0, 2)
    (tmp_path / "my_agent.py").write_text(FIRST_AGENT, encoding="utf-8")
    for command in re.findall(r"\| `python (.*--position .*)` \|", PAGE):
        start(sys.executable, *shlex.split(command), cwd=tmp_path).expect(r"action: c\d")
