"""`ponder = false`, the CPU time of each move, and agents that are kept paused between their games."""

import csv
import json
import sys
from collections import Counter

import pytest
from course import built_in, built_ins, by_name
from test_sandbox import needs_bubblewrap

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells an agent's processes")

BURN = """
def burn(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end:
        sum(range(1000))
"""

# One worker is a child. The other has a session of its own, and has lost its parent.
WORKERS = """
def work(name):
    for _ in range(10_000):
        note(HERE / name)
        time.sleep(0.005)
    os._exit(0)

if not os.fork():
    work("child")
if not os.fork():
    os.setsid()
    os._exit(0) if os.fork() else work("orphan")
wait_for(HERE / "child")
wait_for(HERE / "orphan")
"""

WATCHER = """
def choose(state):
    time.sleep(0.05)
    before = [lines(HERE / name) for name in ("child", "orphan")]
    time.sleep(0.1)
    note(HERE / "seen", [lines(HERE / name) > count for name, count in zip(("child", "orphan"), before)])
    return first(state)
"""

# Timers of the kernel send it SIGCONT. One that repeats would end once a pause had discarded its signal.
WAKER = """
import ctypes, signal, struct, threading
signal.signal(signal.SIGCONT, lambda *_: None)
libc, timer = ctypes.CDLL("librt.so.1"), ctypes.c_void_p()
for step in range(1, 500):
    libc.timer_create(time.CLOCK_MONOTONIC, struct.pack("Pii48x", 0, signal.SIGCONT, 0), ctypes.byref(timer))
    libc.timer_settime(timer, 0, struct.pack("4l", 0, 0, *divmod(step * 20_000_000, 10**9)), None)
threading.Thread(target=burn, args=[5], daemon=True).start()
"""

COUNTED = 'note(HERE / "starts", Path.cwd())\n'


def own(game, name, field):
    """In these games the seats take turns."""
    return game[field][game["players"].index(name) :: 2]


def test_every_process_is_paused_off_turn_and_none_is_left_behind(course):
    course.enter(course.team("busy", WORKERS, ponder=False), course.team("watcher", WATCHER), openings="none")
    course.tournament()
    assert {game["reason"] for game in course.games()} == {"finished"}
    assert course.lines("seen") == ["[False, False]"] * 7


@pytest.mark.parametrize("sandbox", [False, pytest.param(True, marks=needs_bubblewrap)])
def test_an_agent_that_wakes_itself_forfeits(course, sandbox):
    waker = course.team("waker", BURN + WAKER, ponder=False, sandbox=sandbox)
    course.enter(waker, course.team("slow", "def choose(state): time.sleep(1); return first(state)"))
    assert by_name(course.tournament(), "forfeits") == {"slow": 0, "waker": 2}
    assert {(game["reason"], game["cause"]) for game in course.games()} == {("illegal_move", "ran_while_paused")}


def test_an_agent_that_only_tries_to_ponder_does_not_forfeit(course):
    eager = """
def choose(state):
    print(json.dumps({"action": "move", "column": first(state)}), flush=True)
    if not os.fork():
        burn(0.02)
        os._exit(0)
"""
    slow = "def choose(state): time.sleep(0.03); return first(state)"
    course.enter(course.team("eager", BURN + eager, ponder=False), course.team("slow", slow), game="connect-four")
    course.tournament()
    assert {game["reason"] for game in course.games()} == {"finished"}


def test_a_pause_of_a_minute_does_not_break_the_keepalive_of_websockets(course):
    """The agent has the library's defaults, as an SI2 agent has. `latency` is 0 until it has read a pong."""
    source = """
import asyncio, websockets

async def play():
    async with websockets.connect("ws://localhost:8765") as socket:
        await socket.send(json.dumps({"client": "agent"}))
        async for text in socket:
            message = json.loads(text)
            if message["type"] == "setup":
                me = message["player_id"]
            elif message["type"] == "state" and message["current_turn"] == me:
                x, y = first(message)
                await socket.send(json.dumps({"action": "move", "x": x, "y": y, "info": {"ping": socket.latency}}))

sys.exit(asyncio.run(play()))
"""
    sleeper = "naps = [60]\ndef choose(state): time.sleep(naps.pop() if naps else 0); return first(state)"
    teams = course.team("paused", source, "socket", ponder=False), course.team("sleeper", sleeper)
    course.enter(*teams, defaults={"move_time": "100s"}, openings="none")
    course.tournament()
    games = course.games()
    assert [game["reason"] for game in games] == ["finished"] * 2
    assert 0 < own(games[0], "paused", "info")[1]["ping"] < 20


def test_each_move_has_the_cpu_time_of_all_the_processes_of_its_agent(course):
    source = """
def choose(state):
    burn(0.03)
    if not os.fork():
        burn(0.05)
        os._exit(0)
    os.wait()
    time.sleep(0.2)
    return first(state)
"""
    course.enter(course.team("ada", BURN + source), built_in("random"), openings="none")
    course.tournament()
    games = course.games()
    for game in games:
        assert all(55 <= used < 180 for used in own(game, "ada", "cpu_ms")), game["cpu_ms"]
        assert set(own(game, "random", "cpu_ms")) == {None}
    course.report()
    rows = csv.DictReader(course.read("report/moves.csv").splitlines())
    assert Counter(row["cpu_ms"] for row in rows) == Counter(str(ms or "") for game in games for ms in game["cpu_ms"])

    course.write("games.jsonl", "".join(json.dumps(game) + "\n" for game in games))
    course.run("import", "games.jsonl", "--db", "other.db")
    assert course.games(db="other.db") == games


def test_a_timeout_says_whether_the_agent_had_the_cpu(course):
    share = BURN + "os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])\n"
    hog = share + "for _ in range(3):\n    if not os.fork():\n        burn(2)\n        os._exit(0)\n"
    victim = course.team("victim", share + "def choose(state): burn(2)", move_time="300ms")
    asleep = course.team("asleep", "def choose(state): time.sleep(60)", move_time="300ms")
    course.enter(victim, asleep, course.team("hog", hog, panel=True, restart=True), format="panel")
    course.tournament("-j", 1)
    causes = {(game["players"][2 - game["winner"]], game["reason"], game.get("cause")) for game in course.games()}
    assert causes == {("victim", "timeout", "waited_for_cpu"), ("asleep", "timeout", None)}


def test_in_a_round_robin_of_ten_each_entry_starts_at_most_once_for_each_job(course):
    farewell = "import atexit\natexit.register(print, 'saved', file=sys.stderr)\n"
    course.enter(*(course.team(f"t{number}", COUNTED + farewell) for number in range(10)), games=4)
    assert set(by_name(course.tournament("-j", 2)).values()) == {36}
    starts = Counter(course.lines("starts"))
    assert len(starts) == 10
    assert max(starts.values()) <= 2
    games = course.games()
    assert {game["reason"] for game in games} == {"finished"}
    assert "".join(text for game in games for text in game.get("output", [])).count("saved") == starts.total()


@pytest.mark.parametrize(("budget", "starts"), [("0", 4), ("32MiB", 4), ("1GiB", 3)])
def test_idle_agents_stay_within_their_budget(course, budget, starts):
    """At `-j 1` the pairings are a-b, a-c and b-c, so b is idle once."""
    course.enter(*(course.team(name, COUNTED + "held = b'x' * 40_000_000") for name in "abc"))
    course.tournament("-j", 1, "--idle-memory", budget)
    assert len(course.lines("starts")) == starts


@pytest.mark.parametrize("wire", ["stdio", "socket"])
def test_an_agent_that_does_not_survive_its_idle_time_is_started_again(course, wire):
    frail = (
        COUNTED + "import signal\nsignal.signal(signal.SIGCONT, lambda *_: (HERE / 'late').exists() and os._exit(3))"
    )
    marker = "def on_setup(setup):\n    if setup['opponent'] == 'a': note(HERE / 'late')\n"
    course.enter(built_in("a"), course.team("b", frail, wire), course.team("c", marker))
    assert set(by_name(course.tournament("-j", 1), "forfeits").values()) == {0}
    assert len(course.lines("starts")) == 2


def test_an_agent_that_has_changed_tables_resumes_at_its_new_one(course):
    """It drops its connection in every game, in place of its first answer."""
    source = """
from websockets.sync.client import connect

hello, has_dropped = {"client": "agent", "protocol": 1}, False
while True:
    with connect(os.environ["SERVER_URI"]) as socket:
        socket.send(json.dumps(hello))
        for message in map(json.loads, socket):
            if message["type"] == "setup":
                me, hello["resume_key"] = message["player_id"], message["resume_key"]
            elif message["type"] == "game_over":
                has_dropped = False
            elif message["type"] == "state" and message["current_turn"] == me:
                if not has_dropped:
                    has_dropped = True
                    socket.close(1001)
                    break
                socket.send(json.dumps({"action": "move", **dict(zip("xy", first(message)))}))
        else:
            sys.exit()
"""
    course.enter(course.team("ada", COUNTED + source, "socket", ponder=False), *built_ins("bc"), games=4)
    course.tournament("-j", 1)
    assert {game["reason"] for game in course.games()} == {"finished"}
    assert len(course.lines("starts")) == 1
