"""The sample agents as real processes. The Rust ones and the Python ones must behave alike."""

import re
import signal

import pytest
from processes import GAMES, python, rust


@pytest.fixture(params=[rust, python])
def language(request):
    return request.param


@pytest.fixture
def sample(start, language):
    return lambda name, url, *flags: start(*language(name), "--url", url, *flags)


def results(output):
    return re.findall(r"^(Won|Lost|Drew) game (\w+): ", output, re.MULTILINE)


def infos(game, seat):
    return [info for info, mover in zip(game["info"], game["movers"], strict=True) if mover == seat]


@pytest.mark.parametrize("game", GAMES)
def test_the_random_agents_play_each_other_in_a_room(arena, start, game):
    flags = ["--url", arena.url, "--game", game, "--room", "Duel", "--games", 2]
    first = start(*rust("random"), *flags, "--name", "Ádá")
    first.expect(f"Ádá plays {game} in room duel, waiting for an opponent")
    second = start(*python("random"), *flags, "--name", "bo")

    outputs = first.finish(), second.finish()
    games = arena.games()
    assert [game["players"] for game in games] == [["Ádá", "bo"], ["bo", "Ádá"]]
    assert {(stored["game"], stored["reason"]) for stored in games} == {(game, "finished")}
    for name, output in zip(["Ádá", "bo"], outputs, strict=True):
        verdicts = [{None: "Drew", g["players"].index(name) + 1: "Won"}.get(g["winner"], "Lost") for g in games]
        assert results(output) == [(verdict, g["id"]) for verdict, g in zip(verdicts, games, strict=True)]
        assert "referee says" not in output


def test_opponent_options_seat_and_the_address_from_the_environment(arena, start, language):
    flags = ["--game", "go", "--option", "size=5", "--option", "ko=simple", "--seat", 2, "--games", 2]
    start(*language("random"), "--opponent", "random", *flags, env={"SERVER_URI": f"{arena.url}/?name=ada"}).finish()
    games = arena.games()
    assert [game["players"] for game in games] == [["random", "ada"]] * 2
    assert (games[0]["options"]["size"], games[0]["options"]["ko"]) == (5, "simple")


@pytest.mark.parametrize(
    ("flags", "status", "cause"),
    [
        (["--games", "0"], 2, "--games"),
        (["--seat", "3"], 2, "--seat"),
        (["--option", "size"], 2, "NAME=VALUE"),
        (["--opponent", "minmax"], 1, "minmax"),
        (["--game", "go", "--option", "size=99"], 1, "size"),
    ],
)
def test_a_bad_flag_is_named(arena, sample, flags, status, cause):
    output = sample("random", arena.url, *flags).finish(status)
    assert cause in output.partition("error: ")[2]
    assert "Traceback" not in output


def test_an_address_that_is_no_websockets_is_refused(arena, sample):
    assert "write ws://HOST:PORT" in sample("random", f"127.0.0.1:{arena.port}").finish(1)


def test_it_waits_for_the_server_and_keeps_its_secret(arena, sample, relay):
    agent = sample("random", f"{relay.url}/?note=hush", "--opponent", "random", "--game", "ttt", "--games", 1)
    agent.expect("Waiting for the arena")
    relay.point_at(arena.port)
    assert "hush" not in agent.finish()
    assert len(arena.games()) == 1


def test_it_resumes_after_each_cut(arena, sample, relay, join):
    relay.point_at(arena.port)
    opponent = join(arena.url, room="r")
    opponent.receive("setup")
    agent = sample("random", relay.url, "--room", "r", "--games", 2)
    agent.expect("against")
    for _ in range(2):
        state = opponent.turn()
        relay.cut()
        agent.expect("connecting again")
        opponent.play(state["valid_actions"][0])
        assert opponent.play_out()["reason"] == "finished"

    assert [game_id for _, game_id in results(agent.finish())] == [game["id"] for game in arena.games()]
    assert len(arena.games()) == 2


def test_it_joins_afresh_where_its_seat_is_gone(serve, sample, relay, join):
    old, new = serve(), serve()
    relay.point_at(old.port)
    agent = sample("random", relay.url, "--room", "r", "--game", "ttt", "--games", 1)
    agent.expect("waiting for an opponent")
    relay.point_at(new.port)
    relay.cut()
    assert join(new.url, room="r", game="ttt").play_out()["reason"] == "finished"
    assert len(results(agent.finish())) == 1


def test_it_ends_quietly_when_the_server_stops(arena, sample):
    agent = sample("random", arena.url)
    agent.expect("waiting for an opponent")
    arena.process.popen.terminate()
    assert "Leaving: " in agent.finish()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize(("name", "flags"), [("minimax", ["--depth", 60]), ("manual", [])])
def test_a_signal_gives_the_seat_up_in_mid_thought(arena, sample, language, join, stop, name, flags):
    agent = sample(name, arena.url, "--room", "r", *flags)
    agent.expect("waiting for an opponent")
    opponent = join(arena.url, room="r")
    opponent.receive("state")
    agent.expect("Your move" if name == "manual" else "against")
    agent.popen.send_signal(stop)

    assert "Traceback" not in agent.finish(130 if language is rust else 128 + stop)
    assert opponent.receive("opponent_left")["held_ms"] is None


def test_manual_asks_again_after_typos_and_leaves_at_the_end_of_input(arena, sample, join):
    agent = sample("manual", arena.url, "--room", "r")
    agent.expect("waiting for an opponent")
    opponent = join(arena.url, room="r")
    agent.expect(r"a b c d e f g h\n(.*\n){4}  5 \. \. \. X O \+ \. \.\n")
    for typo in [b"f55\n", b"\n", b"a1\n", b"\xff\xfe\n", b"9 9\n", b"pass\n"]:
        agent.expect("Your move")
        agent.type(typo)
    agent.type(b" F5 \r\n")
    assert opponent.turn()["moves"] == "f5"
    opponent.play([3, 5])
    agent.type(b"2, 2\n")
    assert opponent.turn()["moves"] == "f5 d6 c3"
    opponent.play([3, 2])
    agent.popen.stdin.close()

    assert "referee says" not in agent.finish()
    assert opponent.receive("opponent_left")["held_ms"] is None


@pytest.mark.parametrize(
    ("game", "typed"), [("connect-four", "7"), ("ttt", "c1"), ("uttt", "i9"), ("go", "J1"), ("go", "pass")]
)
def test_manual_plays_every_game_and_goes_on_after_resigning(arena, sample, game, typed):
    agent = sample("manual", arena.url, "--game", game, "--opponent", "random", "--seat", 1, "--games", 2)
    agent.type(f"{typed}\nresign\nresign\n".encode())
    agent.finish()
    first, second = arena.games()
    assert (first["moves"].split()[0], second["reason"]) == (typed, "resign")


@pytest.mark.parametrize("limit", [["--move-time", "4s"], ["--clock", "10s+0s"]])
def test_minimax_answers_inside_its_clock(serve, sample, join, limit):
    arena = serve(*limit)
    sample("minimax", arena.url, "--room", "r", "--time", 600).expect("waiting for an opponent")
    assert join(arena.url, room="r").turn()["type"] == "state"


@pytest.mark.parametrize(
    ("language", "game"), [(rust, game) for game in GAMES] + [(python, game) for game in GAMES[:3]]
)
def test_minimax_reports_its_search(arena, sample, game):
    small = ["--option", "size=5"] if game == "go" else []
    flags = ["--game", game, *small, "--opponent", "random", "--seat", 1, "--games", 1, "--depth", 2]
    assert "referee says" not in sample("minimax", arena.url, *flags).finish()
    (stored,) = arena.games()
    assert stored["reason"] == "finished"
    assert infos(stored, 1)[0]["depth"] == 2
    for move, info, mover in zip(stored["moves"].split(), stored["info"], stored["movers"], strict=True):
        if mover == 1 and move != "pass":
            assert info["eval"] == info["values"][move] == max(info["values"].values())
            assert info["nodes"] >= len(info["values"])


@pytest.mark.parametrize(
    ("game", "opening", "best"),
    [
        ("connect-four", "1 7 1 7 1 7", "1"),
        ("connect-four", "1 7 1 7 1", "1"),
        ("tic-tac-toe", "a1 a3 c3", "b2"),
        ("othello", "d3 c3 b3 d2 e1 d6 d7 e3", "f4"),
    ],
)
def test_minimax_wins_in_one_and_blocks(arena, sample, join, game, opening, best):
    seat = len(opening.split()) % 2 + 1
    opponent = join(arena.url, room="r", game=game, opening=opening, seat=3 - seat)
    opponent.receive("setup")
    sample("minimax", arena.url, "--room", "r", "--depth", 4)
    answer = opponent.turn()
    moves = answer["moves"] if answer["type"] == "state" else arena.games()[0]["moves"]
    assert moves == f"{opening} {best}"


def test_python_minimax_says_which_games_it_plays(arena, start):
    agent = start(*python("minimax"), "--url", arena.url, "--game", "go", "--opponent", "random")
    assert "plays othello, connect-four, tic-tac-toe, not go" in agent.finish(1)


@pytest.mark.parametrize("game", GAMES)
def test_mcts_plays_every_game(arena, start, game):
    flags = ["--game", game, "--opponent", "random", "--seat", 1, "--games", 1, "--playouts", 20, "--seed", 1]
    start(*rust("mcts"), "--url", arena.url, *flags).finish()
    (stored,) = arena.games()
    assert (stored["reason"], stored["players"][0]) == ("finished", "mcts-agent")
    assert infos(stored, 1)[0]["values"]
