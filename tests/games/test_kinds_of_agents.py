"""Students' agents, the samples and the built-in agents play solo, hidden and scored games through the arena."""

import json
import re

import pytest
from desk import PYTHON
from processes import ROOT, python
from rulebook import OWN_PROTOCOL, coin, nim

NODE = ["node", "--experimental-websocket", ROOT / "agents/javascript/random-agent.mjs"]


def test_an_agent_plays_alone_and_gets_a_guess_as_its_position(desk, serve, script):
    source = """
        from board_arena import BaseAgent

        class Peeker(BaseAgent):
            def deliberate(self, board, valid_actions):
                assert board is None and "moves" not in self.state
                return self.position.secret["side"] if self.position.done else "peek"

            def on_game_over(self, result):
                print("payoffs", result["arena"]["payoffs"])

        Peeker().main()
    """
    rules = desk.write("coin.py", coin())
    output = script(source, "--url", serve("--game", rules).url, "--game", rules, "--games", 3).finish()
    assert (output.count("Scored 90 in game"), output.count("payoffs [90]")) == (3, 3)
    assert "alone" in output
    assert "referee says" not in output


def test_an_agent_returns_a_written_action_in_any_form_or_its_name(serve, script):
    source = """
        from board_arena import BaseAgent, notation

        class Gunner(BaseAgent):
            shots = 0

            def deliberate(self, board, valid_actions):
                assert self.position.valid_actions() == self.state["arena"]["actions"]
                valid_actions.reverse()
                self.shots += 1
                action = [[2, 0], (3, 1), "e3", "resign"][self.shots - 1]
                self.report(values={(9, 9): 1}, note=notation(self.state, action))
                return action

        Gunner().main()
    """
    arena = serve("--game", "battleship")
    script(source, "--url", arena.url, "--opponent", "random", "--games", 1).finish()
    (game,) = arena.games()
    turns = zip(game["moves"].split(), game["movers"], game["info"], strict=True)
    own = [(move, info) for move, seat, info in turns if seat == 1]
    assert own == [(name, {"values": {"j10": 1}, "note": name}) for name in ("c1", "d2", "e3")]


def test_a_hidden_game_without_from_view_says_why_there_is_no_position(desk):
    nim(desk, "hidden = True")
    agent = f"{PYTHON} -m board_arena.samples.minimax_agent"
    output = desk.run("check", agent, "--game", "nim.py", status=1).out
    assert "from_view" in output
    assert "KeyError" not in output
    assert "from_view" in desk.run("check-game", "nim.py", "-n", 2, "--json").json()["warnings"][0]


@pytest.mark.parametrize("command", [python("random"), NODE], ids=["python", "javascript"])
def test_a_random_sample_plays_alone_with_written_actions(desk, serve, start, command):
    arena = serve("--game", desk.write("coin.py", coin(OWN_PROTOCOL)))
    start(*command, env={"SERVER_URI": f"{arena.url}/?games=3"}).finish()
    assert [stored["reason"] for stored in arena.games()] == ["finished"] * 3


def test_a_person_plays_alone_or_with_secrets_in_the_terminal(serve, start):
    for game, flags, typed, moves in (
        ("battleship", ["--opponent", "random"], "2 0", "c1"),
        ("wumpus", [], "n", "N"),
    ):
        arena = serve("--game", game)
        person = start(*python("manual"), "--url", arena.url, "--games", 1, *flags)
        person.expect(f"Your moves: .*{moves}")
        person.type(f"{typed}\nresign\n".encode())
        person.finish()
        assert arena.games()[0]["moves"].split()[0] == moves


def test_mcts_gets_the_state_that_an_agent_gets(desk, serve, join):
    telling = """
        def write_actions(self, actions):
            return [[action] for action in actions]
        @classmethod
        def from_view(cls, view, seat, random):
            import json
            with open(__file__ + ".state", "w") as file:
                json.dump(view, file)
            return super().from_view(view, seat, random)
        def payoffs(self):
            return [0] if self.done else None
    """
    rules = desk.write("coin.py", coin(telling))
    desk.match("mcts:playouts=1", "random", "--game", rules, "-n", 2, "-j", 1)
    state = join(serve("--game", rules).url, protocol=1).turn()
    given = json.loads(desk.lines("coin.py.state")[0])
    assert given == {name: value for name, value in state.items() if not re.fullmatch(r"turn_id|\w+_ms", name)}


def test_mcts_plays_for_the_score_in_the_arena(desk):
    desk.write("coin.py", coin())
    desk.match("mcts:playouts=300", "random", "--game", "coin.py", "-n", 6)
    assert [game["payoffs"] for game in desk.games() if game["players"] != ["random"]] == [[90]] * 3


def test_rules_in_another_language_are_searched_for_their_score(desk):
    rules = """
        import json, sys

        for request in map(json.loads, sys.stdin):
            moves = request.get("moves", "").split()
            turn = {"payoffs": [sum(map(int, moves))]} if len(moves) == 2 else {"valid_actions": ["1", "7", "3"]}
            answer = turn | {"current_turn": 1, "forfeit_scores": [0], "view": {}}
            print(json.dumps({"name": "sum", "seats": 1} if request["type"] == "load" else answer), flush=True)
    """
    desk.write("sum.py", rules)
    desk.match("minimax", "mcts:playouts=100", "--game", f"stdio:{PYTHON} sum.py", "-n", 2)
    assert [game["moves"] for game in desk.games()] == ["7 7"] * 2


def test_an_agent_finds_the_rules_of_an_openspiel_game(serve, script):
    pytest.importorskip("pyspiel")
    source = """
        import sys
        from board_arena import BaseAgent
        from board_arena.openspiel import game

        class Looker(BaseAgent):
            def deliberate(self, board, valid_actions):
                assert self.position.valid_actions() == valid_actions
                return valid_actions[0]

        class Chooser(Looker):
            GAME = game("tic_tac_toe")

        for kind, flags in (Looker, []), (Chooser, []), (Looker, ["--game", "openspiel:tic_tac_toe"]):
            sys.argv += flags
            kind().main()
    """
    arena = serve("--game", "openspiel:tic_tac_toe")
    assert "differ" not in script(source, "--url", arena.url, "--opponent", "random", "--games", 1).finish()
    assert [stored["reason"] for stored in arena.games()] == ["finished"] * 3
