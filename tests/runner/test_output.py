"""What an agent prints is stored with the game that it is about."""

import pytest
from desk import PYTHON, TTT

GAMES = [*TTT, "-n", 4, "-j", 1, "--seed", 1]

ON_THE_LIBRARY = """
    import asyncio, sys, threading
    from board_arena import BaseAgent

    class Agent(BaseAgent):
        def deliberate(self, board, valid_actions):
            print("thinking")
            return valid_actions[0]

        {kind} on_game_over(self, result):
            {wait}
            print("over", result["game_id"])
            print("over", result["game_id"], file=sys.stderr)

    Agent().main()
    """

# As the course's agents are written.
ON_ASYNCIO = """
    import asyncio, json, logging, os, websockets

    async def play():
        async with websockets.connect(os.environ["SERVER_URI"]) as socket:
            await socket.send(json.dumps({"client": "agent"}))
            async for text in socket:
                message = json.loads(text)
                if message["type"] == "setup":
                    me = message["player_id"]
                elif message["type"] == "game_over":
                    logging.warning("over %s", message["game_id"])
                elif message["type"] == "state" and message["current_turn"] == me:
                    x, y = message["valid_actions"][0]
                    await socket.send(json.dumps({"action": "move", "x": x, "y": y}))

    asyncio.run(play())
    """


def outputs(desk):
    """By game id."""
    return {game["id"]: game.get("output", ["", ""])[game["players"].index("agent")] for game in desk.games()}


def assert_each_has_its_own_result(desk):
    for game_id, output in outputs(desk).items():
        assert {line[-16:] for line in output.splitlines() if "over " in line} == {game_id}


@pytest.mark.parametrize("flags", [[], ["--restart"]], ids=["kept", "restarted"])
@pytest.mark.parametrize(
    ("kind", "wait"), [("def", "threading.Event().wait(0.1)"), ("async def", "await asyncio.sleep(0.1)")]
)
def test_the_library_marks_the_end_however_long_it_takes(desk, kind, wait, flags):
    desk.write("agent.py", ON_THE_LIBRARY.format(kind=kind, wait=wait))
    desk.match(f"{PYTHON} agent.py", "random", *GAMES, *flags)
    assert_each_has_its_own_result(desk)
    for game_id, output in outputs(desk).items():
        assert [output.count(game_id), "thinking" in output] == [3, True]


def test_a_course_agent_is_waited_for(desk):
    desk.write("agent.py", ON_ASYNCIO)
    desk.match(f"{PYTHON} agent.py", "random", *GAMES)
    assert_each_has_its_own_result(desk)


@pytest.mark.parametrize("wire", ["stdio", "socket"])
def test_any_agent_is_waited_for_while_it_works(desk, wire):
    source = """
        on_setup = lambda setup: setup["opponent"] and print("new game", file=sys.stderr)
        def on_game_over(result):
            sum(range(500_000))
            print("over", result["game_id"], file=sys.stderr)
        """
    desk.match(desk.agent("agent", source, wire), "random", *GAMES)
    assert_each_has_its_own_result(desk)
    assert all(output.startswith("new game") for output in outputs(desk).values())


def test_what_it_prints_as_it_exits_goes_with_its_last_game(desk):
    desk.match(desk.agent("agent", after="time.sleep(0.1); print('saved', file=sys.stderr)"), "random", *GAMES)
    assert sorted(outputs(desk).values()) == ["", "", "", "saved\n"]


def test_an_agent_that_never_rests_plays_on(desk):
    source = "import threading; threading.Thread(target=lambda: all(iter(lambda: 1, 0)), daemon=True).start()"
    assert desk.match(desk.agent("agent", source), "random", *GAMES)["forfeits"]["a"] == {}


@pytest.mark.parametrize("wire", ["stdio", "socket"])
def test_a_crash_after_a_game_is_shown_with_the_forfeit_that_follows(desk, wire):
    agent = desk.agent("agent", "on_game_over = lambda result: 1 / 0", wire)
    assert "division by zero" in desk.run("match", agent, "random", *TTT, "-n", 2, "-j", 1).out
