"""The processes that an agent starts get none of the library's state."""

import json
import multiprocessing
import os
import signal

import pytest

METHODS = multiprocessing.get_all_start_methods()

POOL = """
    import multiprocessing
    from board_arena import BaseAgent

    def value(action):
        return sum(action)

    class Agent(BaseAgent):
        {kind} deliberate(self, board, valid_actions):
            with multiprocessing.get_context("{method}").Pool({workers}) as pool:
                values = pool.map(value, valid_actions)
            return valid_actions[values.index(max(values))]

    Agent().main()
"""

LOOKS = """
    import json, logging, multiprocessing, os, signal, socket, threading
    from board_arena import RESIGN, BaseAgent

    def has_tcp():
        for number in range(3, 100):
            try:
                with socket.socket(fileno=os.dup(number)) as copy:
                    if copy.family != socket.AF_UNIX:
                        return True
            except OSError:
                pass
        return False

    def look():
        return json.dumps({{
            "handlers": [str(signal.getsignal(number)) for number in (signal.SIGINT, signal.SIGTERM)],
            "blocked": list(signal.pthread_sigmask(signal.SIG_BLOCK, [])),
            "wakeup": signal.set_wakeup_fd(-1),
            "logging": [len(logging.root.handlers), logging.root.level],
            "daemon": threading.Thread().daemon,
            "tcp": has_tcp(),
        }})

    def show():
        with multiprocessing.get_context("{method}").Pool(1) as pool:
            print("child", pool.apply(look))

    class Agent(BaseAgent):
        {kind} deliberate(self, board, valid_actions):
            show()
            return RESIGN

    if __name__ == "__main__":
        print("before", look())
        Agent().main()
"""


def play(arena, script, source, games=1):
    flags = ["--opponent", "random", "--game", "ttt", "--seat", 1, "--games", games]
    return script(source, *flags, env={"SERVER_URI": arena.url}).finish()


@pytest.mark.parametrize("kind", ["def", "async def"])
@pytest.mark.parametrize("method", METHODS)
def test_a_child_is_as_the_program_was_before_it_played(arena, script, method, kind):
    lines = play(arena, script, LOOKS.format(method=method, kind=kind)).splitlines()
    before, child = [json.loads(line.partition(" ")[2]) for line in lines if line.startswith(("before", "child"))]
    assert child == before


@pytest.mark.skipif("fork" not in METHODS, reason="it needs fork")
@pytest.mark.parametrize("kind", ["def", "async def"])
def test_a_pool_for_each_move_always_ends(arena, script, kind):
    play(arena, script, POOL.format(method="fork", kind=kind, workers=4), games=10)
    assert [game["reason"] for game in arena.games()] == ["finished"] * 10


def test_a_worker_that_runs_the_whole_script_again_does_not_play(arena, script):
    output = play(arena, script, POOL.format(method="spawn", kind="def", workers=1))
    assert [game["reason"] for game in arena.games()] == ["finished"]
    assert "__main__" in output


@pytest.mark.skipif("fork" not in METHODS, reason="it needs fork")
def test_a_child_does_not_keep_a_dead_agents_seat(arena, script, join, cleanup):
    source = """
        import os, time
        from board_arena import BaseAgent

        class Agent(BaseAgent):
            def deliberate(self, board, valid_actions):
                if os.fork() == 0:
                    print("child", os.getpid())
                time.sleep(600)

        Agent().main()
    """
    agent, opponent = script(source, "--seat", 1, env={"SERVER_URI": arena.url}), join(arena.url, seat=2)
    cleanup.callback(os.kill, int(agent.expect(r"child (\d+)\n")[1]), signal.SIGKILL)
    agent.popen.kill()
    assert opponent.receive("opponent_left")["name"] == "Agent"
