"""The `board_arena` package, as the writer of an agent meets it."""

import asyncio
import json
import math
import queue
import signal
import socket
import threading

import numpy as np
import pytest
from processes import GAMES, PATIENCE
from sockets import copy
from websockets.sync.server import serve as serve_websocket

from board_arena import PASS, RESIGN, ArenaError, BaseAgent, BaseOthelloAgent, diagram, notation


def play(arena, deliberate, **wishes):
    """Plays one game from seat 1, and returns its record."""
    agent = type("Agent", (BaseAgent,), {"deliberate": deliberate})(arena.url)
    asyncio.run(agent.run(**{"opponent": "random", "seat": 1, "games": 1} | wishes))
    return arena.games()[-1]


def first_then_resign(first):
    return lambda self, board, valid_actions: RESIGN if self.state["moves"] else first(self)


def test_the_habits_of_si2_agents(serve, script):
    arena = serve("--game", "go")
    source = f"""
        import asyncio, logging
        from board_arena import BaseOthelloAgent

        class Agent(BaseOthelloAgent):
            def __init__(self, depth):
                super().__init__(server_uri="{arena.url}/?opponent=random&games=2")
                self.name, self.game, self.info, self.depth = 1, 2, 3, depth

            async def deliberate(self, board, valid_actions):
                await asyncio.sleep(0)
                logging.info("thinking as %d on %d rows", self.player_id, len(board))
                return tuple(valid_actions[0])

        asyncio.run(Agent(3).run())
    """
    output = script(source, "--a-flag-of-its-own").finish()
    assert "thinking as 1 on 8 rows" in output and "thinking as 2" not in output
    assert [game["players"] for game in arena.games()] == [["Agent", "random"], ["random", "Agent"]]


def test_async_runs_on_the_callers_loop_and_def_leaves_it_free(arena):
    async def both():
        loop, threads = asyncio.get_running_loop(), []

        class Plain(BaseAgent):
            def deliberate(self, board, valid_actions):
                return asyncio.run_coroutine_threadsafe(asyncio.sleep(0, valid_actions[0]), loop).result(PATIENCE)

        class Async(BaseAgent):
            async def deliberate(self, board, valid_actions):
                threads.append((threading.current_thread(), asyncio.get_running_loop()))
                return valid_actions[0]

        await asyncio.gather(*(kind(arena.url).run(game="ttt", games=1) for kind in (Plain, Async)))
        assert set(threads) == {(threading.main_thread(), loop)}

    asyncio.run(both())
    assert arena.games()[0]["reason"] == "finished"


def test_a_blocked_agent_answers_pings_and_plays_a_game_that_it_has_never_heard_of(cleanup):
    thinking, answered, heard = threading.Event(), threading.Event(), []

    def referee(agent):
        agent.recv()
        setup = {"player_id": 1, "room": "r", "name": "a", "opponent": "b", "action_fields": ["x", "y", "z"]}
        state = {"current_turn": 1, "board": [[0]], "valid_actions": [[0, 0, 2]], "turn_id": 7}
        for message in [{"type": "setup", **setup}, {"type": "novelty"}, {"type": "state", **state}]:
            agent.send(json.dumps({**message, "game": "a-new-game"}))
        thinking.wait(PATIENCE)
        for _ in range(40):
            agent.send(json.dumps({"type": "chat", "name": "b", "text": "well?"}))
            heard.append(agent.ping().wait(PATIENCE))
        answered.set()
        heard.append(json.loads(agent.recv()))

    class Blocker(BaseAgent):
        async def deliberate(self, board, valid_actions):
            thinking.set()
            answered.wait(PATIENCE)
            return valid_actions[0]

    server = cleanup.enter_context(serve_websocket(referee, "127.0.0.1", 0))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    asyncio.run(Blocker(f"ws://127.0.0.1:{server.socket.getsockname()[1]}").run())
    assert heard == [True] * 40 + [{"action": "move", "x": 0, "y": 0, "z": 2, "turn_id": 7}]


@pytest.mark.parametrize(
    ("game", "actions", "written"),
    [
        ("othello", [[5, 4], (5, 4), np.array([5, 4]), (np.int64(5), np.uint8(4)), (5.0, np.float32(4))], "f5"),
        ("connect-four", [0, np.int32(0), np.argmax([1, 0]), np.array(0), (0,)], "1"),
        ("go", [PASS], "pass"),
    ],
)
def test_actions_in_any_usual_form(arena, game, actions, written):
    for action in actions:
        stored = play(arena, first_then_resign(lambda _, action=action: action), game=game)
        assert stored["moves"].split()[0] == written


def test_what_is_not_an_action_is_named(arena):
    for action in [None, "f5", 3, (1, 2, 3), (True, False), (2.5, 1), (math.nan, 1), {5, 4}, (0.5, [5, 4])]:
        with pytest.raises(ArenaError, match=r"not an action in othello.*\(x, y\), such as \[3, 2\]") as error:
            play(arena, lambda *_, action=action: action)
        assert str(error.value).startswith("deliberate returned ")
        assert ("`return` missing" in str(error.value)) == (action is None)


def test_an_illegal_move_is_explained_and_asked_for_again(arena, caplog):
    tries = iter([(0, 0), (5, 4), RESIGN])
    assert play(arena, lambda *_: next(tries))["moves"].startswith("f5")
    assert "a1 [0,0]" in caplog.text and "no disc" in caplog.text


@pytest.mark.parametrize("game", GAMES)
def test_notation_is_the_referees(arena, game):
    written = []

    def deliberate(self, board, valid_actions):
        assert (self.state["board"], self.state["game"]) == (board, game)
        written.append(notation(self.state, action := valid_actions[len(valid_actions) // 3]))
        return action if len(written) < 3 else RESIGN

    assert play(arena, deliberate, game=game)["moves"].split()[::2] == written[:2]


def test_diagrams():
    go = {"game": "go", "board": [[0] * 9, [1, 2] + [0] * 7], "valid_actions": [[8, 0]]}
    assert diagram(go) == "    A B C D E F G H J\n  2 . . . . . . . . +\n  1 X O . . . . . . ."
    drop = {"game": "connect-four", "board": [[0, 0, 0], [0, 2, 1]], "valid_actions": [0, 1, 2]}
    assert diagram(drop) == "    1 2 3\n    . . .\n    . O X"
    assert diagram({**drop, "valid_actions": []}) == diagram(drop)


def nested(depth):
    return [nested(depth - 1)] if depth else 0


def test_no_report_costs_the_move(arena):
    cycle = []
    cycle += [cycle, cycle]
    too_deep = {"note": "The report was not sent: it is nested more than 32 levels deep"}
    for info, stored in [
        ({"eval": np.float32(0.5), "nodes": np.int64(9), "ok": np.True_}, {"eval": 0.5, "nodes": 9, "ok": True}),
        ({"eval": math.inf, "depth": 10**400, "line": np.array([1, np.nan])}, {"line": [1, None]}),
        ({"values": {(np.int8(5), 4): 1, "d3": 2, (2, 3): -math.inf}}, {"values": {"f5": 1, "d3": 2}}),
        ({"note": "é\ud800", "seen": {(1, 2): {3}}}, {"note": "é?", "seen": {"(1, 2)": "{3}"}}),
        ({"note": "é" * 8186 + "x"}, {"note": "é" * 8186 + "x"}),
        ({"note": "é" * 8187}, {"note": "The report was not sent: it has 16385 bytes, and the limit is 16384"}),
        ({"tree": nested(31)}, {"tree": nested(31)}),
        ({"tree": nested(32)}, too_deep),
        ({"tree": cycle}, too_deep),
    ]:
        game = play(arena, first_then_resign(lambda self, info=info: self.report(**info) or (5, 4)))
        assert game["info"][:1] == [stored]


def test_reports_add_up_within_a_turn_and_end_with_it(arena):
    def deliberate(self, board, valid_actions):
        if not self.state["moves"]:
            self.report(depth=1, note="opening")
            self.report(depth=2)
        return valid_actions[0]

    assert play(arena, deliberate, game="ttt")["info"][:3] == [{"depth": 2, "note": "opening"}, None, None]


def test_games_that_end_in_mid_thought_are_each_told_once(arena, join):
    opponent, results = join(arena.url, room="r", seat=2), []

    class Late(BaseAgent):
        def deliberate(self, board, valid_actions):
            while not any(message["type"] == "opponent_left" for message in opponent.received):
                if opponent.receive("state", "opponent_left")["type"] == "state":
                    opponent.send(action="resign")
            return valid_actions[0]

        async def on_game_over(self, result):
            results.append(result["game_id"])

    asyncio.run(Late(arena.url).run(room="r", games=3))
    assert len(results) == 3 and results == [game["id"] for game in arena.games()]


def test_a_late_resignation_spares_the_next_game(arena, join):
    opponent, turns = join(arena.url, room="r", seat=2), []

    class Late(BaseAgent):
        def deliberate(self, board, valid_actions):
            turns.append(opponent.receive("state")["turn_id"])
            opponent.send(action="resign")
            opponent.receive("game_over")
            if len(turns) == 1:
                opponent.receive("setup")
            return RESIGN

    asyncio.run(Late(arena.url).run(room="r", games=2))
    assert [game["winner"] for game in arena.games()] == [1, 1]


@pytest.mark.parametrize("kind", ["def", "async def"])
@pytest.mark.parametrize("ending", ["Agent().main()", "asyncio.run(Agent().run())"])
def test_an_exception_shows_the_traceback_and_the_position(arena, script, join, kind, ending):
    opponent = join(arena.url)
    opponent.receive("setup")
    source = f"""
        import asyncio
        from board_arena import BaseOthelloAgent

        class Agent(BaseOthelloAgent):
            {kind} deliberate(self, board, valid_actions):
                board.clear()
                return next(iter(board))

        {ending}
    """
    agent = script(source, env={"SERVER_URI": arena.url})
    opponent.turn()
    opponent.play([5, 4])

    output = agent.finish(1)
    for part in ["Traceback", "return next(iter(board))", "StopIteration", "moves: f5", "  5 . . . X X X . ."]:
        assert part in output
    assert opponent.receive("opponent_left")["held_ms"] is None


def test_main_keeps_the_traceback_to_the_agents_code(arena, script):
    source = """
        from board_arena import BaseAgent

        class Agent(BaseAgent):
            async def deliberate(self, board, valid_actions):
                return 1 / 0

        Agent().main()
    """
    output = script(source, "--url", arena.url, "--opponent", "random").finish(1)
    assert output.count('  File "') == 1 and output.endswith("ZeroDivisionError: division by zero\n")


@pytest.mark.parametrize("thought", ["time.sleep(600)", "await asyncio.sleep(600)"])
@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 7), (signal.SIGTERM, 143)])
def test_a_signal_under_asyncio_run_gives_the_seat_up(arena, script, join, thought, stop, status):
    source = f"""
        import asyncio, sys, time
        from board_arena import BaseAgent

        class Agent(BaseAgent):
            async def deliberate(self, board, valid_actions):
                print("thinking")
                {thought}

        try:
            asyncio.run(Agent().run(seat=1))
        except KeyboardInterrupt:
            sys.exit(7)
    """
    agent, opponent = script(source, env={"SERVER_URI": arena.url}), join(arena.url, seat=2)
    agent.expect("thinking\n")
    agent.popen.send_signal(stop)
    assert agent.finish(status).endswith("thinking\n")
    assert opponent.receive("opponent_left")["held_ms"] is None


def test_an_exception_is_the_reason_for_closing(cleanup):
    def referee(websocket):
        websocket.recv()
        setup = dict.fromkeys(["name", "room", "opponent", "game"], "x") | {"player_id": 1, "action_fields": []}
        websocket.send(json.dumps({"type": "setup", **setup}))
        websocket.send(json.dumps({"type": "game_over", "game_id": "g", "winner": 1, "message": ""}))
        list(websocket)
        closings.put((websocket.close_code, websocket.close_reason))

    class Agent(BaseAgent):
        def on_game_over(self, result):
            raise ValueError("é" * 100)

    closings, server = queue.Queue(), cleanup.enter_context(serve_websocket(referee, "127.0.0.1", 0))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with pytest.raises(ValueError, match="é"):
        asyncio.run(Agent(f"ws://127.0.0.1:{server.socket.getsockname()[1]}").run())
    assert closings.get(timeout=PATIENCE) == (1000, "ValueError: " + "é" * 55)


def test_mistakes_in_the_class_are_named(arena):
    with pytest.raises(ArenaError, match="BaseAgent needs a method deliberate"):
        asyncio.run(BaseAgent(arena.url).run(opponent="random"))
    with pytest.raises(ArenaError, match="plays only 'othello'"):
        asyncio.run(BaseOthelloAgent(arena.url).run(game="go"))


def test_a_result_can_be_drawn_and_a_name_in_the_address_counts(arena):
    class Drawer(BaseOthelloAgent):
        def deliberate(self, board, valid_actions):
            return RESIGN

        def on_game_over(self, result):
            self.drawn = diagram(result)

    agent = Drawer(f"{arena.url}/?agent_name=ada")
    asyncio.run(agent.run(opponent="random", game="Othello", games=1, seat=1))
    assert agent.drawn.splitlines()[4] == "  4 . . . O X . . ."
    assert arena.get("/api/games")["games"][0]["players"][0] == "ada"


@pytest.mark.parametrize("variable", ["http_proxy", "https_proxy", "ws_proxy"])
def test_a_proxy_does_not_come_between_an_agent_and_its_own_address(arena, relay, monkeypatch, variable):
    monkeypatch.setenv(variable, relay.url.replace("ws:", "http:"))
    monkeypatch.setenv("no_proxy", "")
    if variable == "ws_proxy":
        monkeypatch.setenv("SERVER_URI", arena.url)
    assert play(arena, lambda *_: RESIGN)["reason"] == "resign"


def test_a_launchers_proxy_redirects_an_address_in_the_code(arena, relay, cleanup, monkeypatch):
    def redirect():
        near, _ = listener.accept()
        with near, near.makefile("rb") as request, socket.create_connection(("127.0.0.1", arena.port)) as far:
            while request.readline().strip():
                pass
            near.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            threading.Thread(target=copy, args=(far, near), daemon=True).start()
            copy(near, far)

    listener = cleanup.enter_context(socket.create_server(("127.0.0.1", 0)))
    threading.Thread(target=redirect, daemon=True).start()
    monkeypatch.setenv("ws_proxy", f"http://secret:x@127.0.0.1:{listener.getsockname()[1]}")
    agent = type("Agent", (BaseAgent,), {"deliberate": lambda *_: RESIGN})(server_uri=relay.url)
    asyncio.run(agent.run(opponent="random", games=1))
    assert arena.games()[0]["reason"] == "resign"
