"""Asking a Python agent about one position, and debugging it. tests/gym asks about native games."""

import asyncio
import copy
import json
import pickle
import pstats
import re
import shlex
import signal
import sys

import pytest
from processes import BIN, ROOT

from board_arena import RESIGN, ArenaError, BaseAgent, argument_parser

AGENT = """
    import asyncio, sys, threading, time
    from board_arena import RESIGN, BaseAgent

    class Agent(BaseAgent):
        def deliberate(self, board, valid_actions):
            {}
            return RESIGN

    Agent().main()
"""
ONE_GAME = ["--opponent", "random", "--games", 1, "--seat", 1]


class Keeper(BaseAgent):
    def deliberate(self, board, valid_actions):
        self.given = valid_actions
        return RESIGN


def write(tmp_path, line):
    path = tmp_path / "my_agent.py"
    path.write_text(AGENT.format(line).replace("\n    ", "\n"), encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("game", "moves", "seat"),
    [("breakthrough", "a2-a3", 2), ("hex", "a1 b2", 1), ("kalah", "3", 1), (ROOT / "examples/games/noughts.py", "", 1)],
)
def test_ask_gives_the_state_of_a_real_game(serve, game, moves, seat):
    real, asked = Keeper(serve("--game", game, "--move-time", "10s", "--clock", "1m+0s").url), Keeper()
    asyncio.run(real.run(opponent="random", games=1, seat=seat, opening=moves))
    assert asked.ask(moves, game=str(game)) == (RESIGN, {})
    assert asked.state | {"turn_id": 0} == real.state | {"turn_id": 0}
    assert (asked.player_id, asked.position.valid_actions()) == (seat, real.given)


def test_ask_returns_the_action_and_the_report_inside_and_outside_a_loop():
    class Agent(BaseAgent):
        GAME = "battleship"

        async def deliberate(self, board, valid_actions):
            self.report(depth=2, clock=self.state.get("clock_ms"))
            return tuple(valid_actions[3])

    async def in_a_notebook():
        return Agent().ask(clock_ms=None)

    answer = (agent := Agent()).ask()
    assert (answer.action, answer.report) == (agent.state["valid_actions"][3], {"depth": 2, "clock": 60_000})
    assert asyncio.run(in_a_notebook()) == (answer.action, {"depth": 2})


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"moves": "a1 a1", "game": "hex"}, "move 2"),
        ({"moves": "a1 a2 b1 b2 c1", "game": str(ROOT / "examples/games/noughts.py")}, "over"),
        ({"moves": "call", "game": "leduc-poker"}, "secrets"),
        ({"game": "hex", "options": {"colour": 1}}, "colour"),
        ({"game": "kalah"}, "'z9'"),
        ({"game": "go"}, "board-arena-gym"),
    ],
)
def test_ask_names_what_is_wrong(monkeypatch, arguments, cause):
    monkeypatch.setitem(sys.modules, "board_arena_gym", None)
    with pytest.raises(ArenaError, match=cause):
        type("Agent", (BaseAgent,), {"deliberate": lambda *_: "z9"})().ask(**arguments)


def test_position_prints_the_answer_even_if_the_agent_has_its_own_ask(script):
    source = AGENT.format("self.report(note=self.state['moves']); return 'c3'")
    output = script(source.replace("(BaseAgent):", "(BaseAgent):\n        ask = 1"), "--game=hex", "--position=a1 b2")
    assert output.finish().endswith('action: c3\nreport: {"note": "a1 b2"}\n')


def test_an_agents_own_flags_and_their_abbreviations_win():
    parser = argument_parser()
    parser.add_argument("--opening", type=int)
    parser.add_argument("--power")
    given = {name: value for name, value in vars(parser.parse_args(["--opening=3", "--po", "9"])).items() if value}
    assert given == {"opening": 3, "power": "9"}


def test_an_action_is_a_list_that_equals_its_tuple(arena):
    asyncio.run((agent := Keeper(arena.url)).run(opponent="random", games=1, seat=1))
    for actions in agent.given, copy.deepcopy(agent.given), pickle.loads(pickle.dumps(agent.given)):
        assert (3, 2) in actions and [3, 2] in actions and (2, 2) not in actions and actions.index((2, 3)) == 1
        assert [action for action in actions if action != (3, 2)] == [[2, 3], [5, 4], [4, 5]]
        assert json.dumps(actions) == repr(actions) == "[[3, 2], [2, 3], [5, 4], [4, 5]]"


def test_the_profiler_sees_a_plain_deliberate_that_runs_a_loop(arena, start, tmp_path):
    agent, profile = write(tmp_path, "asyncio.run(asyncio.sleep(0))"), tmp_path / "profile"
    flags = ["--url", arena.url, "--opening", "f5 d6", *ONE_GAME]
    start(sys.executable, "-m", "cProfile", "-o", profile, agent, *flags).finish()
    assert pstats.Stats(str(profile)).get_stats_profile().func_profiles["deliberate"].ncalls == "1"
    assert [(game["moves"], game["reason"]) for game in arena.games()] == [("f5 d6", "resign")]


def test_the_debugger_stops_in_a_plain_deliberate_and_after_its_exception(arena, start, tmp_path):
    agent = write(tmp_path, "count = len(valid_actions); 1 / 0")
    debugger = start(sys.executable, "-m", "pdb", agent, "--url", arena.url, *ONE_GAME)
    debugger.type(b"break 7\ncontinue\np 'rows', len(board)\ncontinue\np 'count', count\n")
    debugger.expect(r"\('rows', 8\)")
    debugger.expect(r"\('count', 4\)")


def test_a_breakpoint_in_a_launched_agent_gives_flags_that_reach_it(start, tmp_path):
    agent = write(tmp_path, "if self.state['moves']: breakpoint()")
    command = shlex.join([sys.executable, str(agent)])
    output = start(BIN / "arena", "check", command, "--game", "hex", "--position", "a1 b2", cwd=tmp_path).finish(1)
    flags = shlex.split(" ".join(re.findall(r"\| +(--.*)", output)))
    assert "--position" in flags, output
    debugger = start(sys.executable, agent, *flags)
    debugger.type(b"p self.state['moves']\ncontinue\n")
    assert "'a1 b2'" in debugger.finish()


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_signal_ends_an_agent_that_catches_everything(arena, script, join, stop, status):
    thought = "try: print('thinking'); time.sleep(600)\n            except: pass"
    agent, opponent = script(AGENT.format(thought), "--url", arena.url, "--seat", 1), join(arena.url, seat=2)
    agent.expect("thinking\n")
    agent.popen.send_signal(stop)
    agent.finish(status)
    assert opponent.receive("opponent_left")["held_ms"] is None


def test_a_thread_that_deliberate_starts_does_not_keep_the_agent_running(arena, script):
    source = AGENT.format("threading.Thread(target=time.sleep, args=[600]).start()")
    script(source, "--url", arena.url, *ONE_GAME).finish()


def test_a_plain_deliberate_goes_with_an_async_on_game_over(arena, script):
    ending = (
        "    async def on_game_over(self, result):\n            await asyncio.sleep(0); sys.exit(7)\n\n    Agent()."
    )
    script(AGENT.format("pass").replace("Agent().", ending), "--url", arena.url, *ONE_GAME).finish(7)
