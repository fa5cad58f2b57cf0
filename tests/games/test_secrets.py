"""Nothing private reaches the other seat, a spectator, the API or the log while it matters."""

import json
import re
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest
from course import built_in, built_ins
from desk import until
from secret_games import LOTTERY, marked

MARKER = r"mark\d-[0-9a-f]{16}"
SEED = r"[0-9a-f]{16}-[0-9a-f]{16}"


def answer(port, path, method="GET"):
    """The status and the bytes of any answer."""
    try:
        url = f"http://127.0.0.1:{port}/api/{path}"
        with build_opener(ProxyHandler({})).open(url, b"" if method == "POST" else None) as response:
            return response.status, response.read().decode()
    except HTTPError as error:
        with error:
            return error.code, error.read().decode()


def whole_api(port, game):
    """What every route says, of every room, game and event that the lists lead to."""

    def listed(kind):
        return json.loads(answer(port, kind)[1])[kind]

    paths = ["server", "rooms", "games", "players", "events", f"leaderboard?game={game}", f"preview?game={game}"]
    paths += [f"events/{event['id']}" for event in listed("events")]
    paths += [f"rooms/{room['room']}/game{query}" for room in listed("rooms") for query in ("", "?from=1")]
    ids = {room["game_id"] for room in listed("rooms")} | {stored["id"] for stored in listed("games")}
    parts = ["", "?from=1", "/record", "/record?format=csv", "/analysis"]
    paths += [f"games/{one}{part}" for one in ids for part in parts]
    posted = [answer(port, f"games/{one}/analysis", "POST")[1] for one in ids]
    return "".join([answer(port, path)[1] for path in paths] + posted)


def update_after(spectator, plies):
    while (update := spectator.receive("update"))["arena"]["plies"] != plies or update["status"] == "waiting":
        pass
    return update


@pytest.mark.parametrize("human", [False, True])
def test_a_seats_marker_reaches_nobody_else_until_the_game_is_over(desk, serve, join, human):
    arena = serve("--game", marked(desk, seats=2))
    spectator = join(arena.url, "frontend", room="r")
    first = join(arena.url, room="r", name="ada", human=human, games=1, protocol=1)
    first.receive("setup")
    seats = [first, join(arena.url, room="r", name="bo", human=human, games=1, protocol=1)]
    public = []
    for ply in range(4):
        mover, waiting = seats[ply % 2], seats[1 - ply % 2]
        state, off_turn = mover.receive("state"), waiting.receive("state")
        assert (off_turn["valid_actions"], off_turn["arena"]["plies"]) == ([], ply)
        assert ("picture" in state["arena"]) == human
        mover.play(state["own"])
        assert state["own"] in mover.receive("error")["message"]
        mover.receive("state")
        if ply == 2:
            seats[1] = join(arena.url, protocol=1, resume_key=waiting.setup["resume_key"])
            seats[1].received += waiting.received
            assert seats[1].receive("state")["own"] == off_turn["own"]
        late = join(arena.url, "frontend", room="r")
        update = update_after(late, ply)
        assert (update["played"], update["arena"]["picture"][0]["text"]) == (ply, "public-picture")
        update_after(spectator, ply)
        public += [json.dumps(late.received), whole_api(arena.port, "marked")]
        if ply < 3:
            mover.send(action="telemetry", data={"note": state["own"]})
            mover.play(state["valid_actions"][0], **({"info": {"note": state["own"]}} if ply else {}))

    seen = [set(re.findall(MARKER, json.dumps(seat.received))) for seat in seats]
    assert [len(markers) for markers in seen] == [1, 1]
    assert seen[0] != seen[1]
    public = "".join([*public, json.dumps(spectator.received), arena.process.output])
    assert re.findall(f"{MARKER}|{SEED}", public) == []
    assert re.findall(SEED, json.dumps([seat.received for seat in seats])) == []

    seats[1].play(state["valid_actions"][0])
    seats[1].receive("game_over")
    while (update := spectator.receive("update"))["status"] != "over":
        pass
    [replay], markers = arena.games(), [seen[0].pop(), seen[1].pop()]
    for position in [update, *replay["positions"]]:
        assert [view["own"] for view in position["arena"]["seat_views"]] == markers
        assert [picture[0]["text"] for picture in position["arena"]["seat_pictures"]] == markers
    assert update["moves"] == replay["moves"] == " ".join(f"{marker}/1" for marker in markers * 2)
    assert replay["info"] == [*({"note": marker} for marker in [*markers, markers[0]]), None]
    assert re.fullmatch(SEED, replay["seed"])


def test_a_hidden_game_has_no_openings_take_backs_or_searches_that_would_see_everything(desk, serve, join):
    arena = serve("--game", marked(desk, seats=2))
    assert join(arena.url, opening="x").receive("error")["code"] == "bad_opening"
    for opponent in "mcts", "minimax", "hard":
        assert join(arena.url, opponent=opponent).receive("error")["code"] == "unknown_opponent"
    game = arena.get("/api/server")["games"][-1]
    assert (game["hidden"], game["levels"], game["algorithms"]) == (True, [], ["random"])
    person = join(arena.url, opponent="random", human=True)
    person.play(person.turn()["valid_actions"][0])
    person.turn()
    person.send(action="take_back")
    assert person.receive("error")["code"] == "not_allowed"


def test_no_two_games_of_a_hidden_tournament_share_any_chance(desk):
    marked(desk, seats=2)
    desk.enter(*built_ins("abc"), game="marked.py", games=4)
    desk.tournament()
    games = desk.games()
    assert len({part for game in games for part in game["seed"].split("-")}) == 2 * len(games) == 24
    assert {game["opening_plies"] for game in games} == {0}


SLOW_IN_ITS_SECOND_GAME = """
def choose(state):
    if lines(HERE / "ended") and state["played"] == 2:
        note(HERE / "waiting")
        wait_for(HERE / "go")
    return {"action": "move", "move": first(state), "info": {"note": state["own"]}}

def on_game_over(result):
    note(HERE / "ended")
"""


@pytest.mark.parametrize("command", ["tournament", "match", "rate"])
def test_a_solo_event_keeps_even_its_finished_games_secret_until_it_is_over(desk, start, join, command):
    marked(desk, seats=1)
    wrong = desk.team("wrong", "def choose(state):\n    return state['own']")
    slow = desk.team("slow", SLOW_IN_ITS_SECOND_GAME)
    desk.enter(wrong, slow, game="marked.py")
    agents = [f"{' '.join(team['command'][:-1])} teams/{team['name']}/agent.py" for team in (wrong, slow)]
    flags = ["--game", "marked.py", "-n"]
    arguments = {"tournament": ["class.toml"], "match": [*agents, *flags, 4], "rate": [agents[1], *flags, 2]}
    run = desk.start(command, *arguments[command], "-j", 1, "--keep-serving", "--viewer-port", 0)
    until(lambda: "Watch at" in run.err)
    port = re.search(r"Watch at http://\S+:(\d+)", run.err)[1]
    spectator = join(f"ws://127.0.0.1:{port}", "frontend")
    until(lambda: desk.lines("waiting"))
    update_after(spectator, 2)

    ports = [port]
    if command != "rate":
        other = start(run.popen.args[0], "serve", "--port", 0, "--viewer-port", 0, cwd=desk.folder)
        ports.append(other.expect(r"ws://localhost:(\d+)\D")[1])
    stored = json.loads(answer(port, "games")[1])["games"]
    assert [game["reason"] for game in stored] == ["finished", *["illegal_move"] * 2 * (command != "rate")]
    public = json.dumps(spectator.received) + "".join(whole_api(port, "marked") for port in ports)
    assert re.findall(f"{MARKER}|{SEED}", public) == []
    replay = json.loads(answer(ports[-1], f"games/{stored[0]['id']}")[1])
    assert (replay["secret"], replay["positions"][-1]["played"]) == (True, 4)
    assert ("picture" in replay["positions"][0]["arena"]) == (command != "tournament")
    assert answer(port, f"games/{stored[0]['id']}/record")[0] == 403

    desk.write("go", "now")
    until(lambda: "Still serving" in run.err)
    for port in ports:
        assert re.search(SEED, answer(port, f"games/{stored[0]['id']}")[1])
        assert re.search(MARKER, answer(port, f"games/{stored[0]['id']}/record")[1])


def test_an_unfinished_solo_tournament_of_an_open_game_shows_only_the_score(desk, start):
    desk.write("lottery.py", LOTTERY)
    desk.enter(built_in("a"), built_in("b"), game="lottery.py")
    run = desk.begin("--shard", "0/2").finish()
    port = start(run.popen.args[0], "serve", "--port", 0, "--viewer-port", 0, cwd=desk.folder)
    port = port.expect(r"ws://localhost:(\d+)\D")[1]
    game = desk.games()[0]
    end = json.loads(answer(port, f"games/{game['id']}")[1])["positions"][-1]
    assert (end["score"], "prize" in end, "board" in end) == (game["payoffs"][0], False, False)


def test_the_server_of_a_solo_tournament_does_not_show_the_start(desk, join):
    desk.write("lottery.py", LOTTERY)
    desk.enter(built_in("a"), desk.team("b", "def choose(state):\n    hang()"), game="lottery.py")
    run = desk.begin("-j", 1, "--watch", "--viewer-port", 0)
    until(lambda: "Watch at" in run.err)
    port = re.search(r"Watch at http://\S+:(\d+)", run.err)[1]
    lost = join(f"ws://127.0.0.1:{port}", "frontend", room="nowhere")
    for shown in (answer(port, "server")[1], json.dumps(lost.receive("update"))):
        assert ('"lottery"' in shown, '"prize"' in shown) == (True, False)


def test_an_entry_that_is_sent_in_again_gets_other_deals(desk):
    desk.enter(desk.team("a"), built_in("b"), game="leduc-poker", games=2, seed=2**50)
    desk.tournament()
    desk.team("a", "VERSION = 2")
    desk.begin("--replay", "a").finish()
    assert len({game["seed"] for game in desk.games()}) == 4


def test_the_check_of_a_solo_tournament_does_not_use_its_seeds(desk):
    marked(desk, seats=1)
    team = desk.team("a", "def choose(state):\n    note(HERE / 'seen', state['own'])\n    return first(state)")
    desk.enter(team, built_in("b"), game="marked.py", seed=2**50)
    desk.begin("--check").finish()
    checked = set(desk.lines("seen"))
    desk.tournament()
    assert (len(checked), len(set(desk.lines("seen")))) == (2, 4)


def test_check_game_warns_of_a_hidden_game_that_shows_everyone_the_same_and_finds_that_quitting_pays(desk):
    path = marked(desk, seats=2)
    rules = path.read_text(encoding="utf-8")

    def check(old, new, status=0):
        path.write_text(rules.replace(old, new), encoding="utf-8")
        return desk.run("check-game", path, "-n", 3, "--json", status=status).json()

    assert not any("`seat`" in warning for warning in check("", "")["warnings"])
    assert any("`seat`" in warning for warning in check("seat and self.markers[seat - 1]", "0")["warnings"])
    assert "forfeit_score(1)" in check("-10 - seat", "999", status=1)["problem"]
