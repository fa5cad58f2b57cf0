"""Entries that dial in with a token, and what spectators see meanwhile."""

import itertools
import json
import signal
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest
from course import built_in, built_ins, by_name, fetch, remote
from desk import until
from processes import python


def token(url):
    return url.partition("token=")[2]


def play(client, games):
    return [client.play_out() for _ in range(games)]


def standings(run):
    return fetch(run.port, "/api/events/last")


def test_tokens_are_random_private_and_last_across_resumes(course):
    course.enter(remote("a"), remote("b"))

    def tokens(*flags):
        run = course.host(*flags).end_with(signal.SIGINT)
        return {token(url) for url in run.urls.values()}

    first, file = tokens(), course.folder / "arena.db.tokens"
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert len(first | tokens("--db", "other.db")) == 4
    assert min(map(len, first)) >= 20

    file.chmod(0o644)
    course.enter(remote("late"), remote("a"), remote("b"))
    assert first < tokens()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_a_token_is_in_no_log_store_export_report_or_answer(course, join):
    course.env["RUST_LOG"] = "debug"
    course.enter(remote("a"), built_in("b"))
    run = course.host()
    client = join(run.urls["a"], protocol=1)
    client.play_out()
    state = client.turn()
    spectator = join(f"ws://127.0.0.1:{run.port}", "frontend")
    paths = ["server", "rooms", "games", "events", "events/last", f"games/{course.games()[0]['id']}"]
    seen = [spectator.receive("update"), *(fetch(run.port, f"/api/{path}") for path in paths)]
    client.play(state["valid_actions"][0])
    client.play_out()
    run.finish()

    course.report()
    as_json = course.begin("--json", "--port", 0).finish()
    files = [path for path in course.folder.rglob("*") if path.suffix in (".db", ".db-wal", ".md", ".csv")]
    texts = [json.dumps(seen), run.err, as_json.out, as_json.err, course.run("export").out]
    for text in [*map(str.encode, texts), *(path.read_bytes() for path in files)]:
        assert token(run.urls["a"]).encode() not in text


@pytest.mark.parametrize(
    ("query", "hello"),
    [("", {}), ("/?token=wrong", {}), ("", {"room": "board-1"}), ("", {"opponent": "easy", "human": True})],
)
def test_nobody_is_seated_without_a_token(course, join, query, hello):
    course.enter(remote("a"), built_in("b"))
    stranger = join(f"ws://127.0.0.1:{course.host().port}{query}", name="a", **hello)
    assert stranger.receive("error", "setup")["type"] == "error"


def test_an_absent_teams_games_wait_while_the_others_go_on(course, join):
    course.enter(remote("late"), *built_ins("abc"), games=4)
    run = course.host()
    until(lambda: "Waiting for late" in run.err and standings(run)["games"] == 12)
    play(join(run.urls["late"], name="an alias"), 12)
    run.finish()
    assert by_name(course.tournament("--port", 0)) == dict.fromkeys(["late", *"abc"], 12)


def test_a_remote_entry_plays_one_game_at_a_time(course, join):
    course.enter(remote("far"), *built_ins("abc"), games=4)
    run = course.host("-j", 4)
    client = join(run.urls["far"], protocol=1)
    results = play(client, 12)
    run.finish()
    games = {game["id"]: game for game in course.games()}
    states = [message for message in client.received if message["type"] == "state"]
    seen = [games[result["game_id"]] for result in results]
    assert [game["reason"] for game in seen] == ["finished"] * 12
    # It was told of each game's moves in turn, with none of another game's between them.
    told = [sum(map(bool, itertools.chain(*state["board"]))) for state in states if state["valid_actions"]]
    assert told == [ply for game in seen for ply in range(game["opening_plies"], len(game["moves"].split()))]


def test_remote_entries_play_each_other(course, join):
    course.enter(*map(remote, "abc"), games=4)
    run = course.host("-j", 3)
    clients = [join(url, **hello) for url, hello in zip(run.urls.values(), [{}, {"protocol": 1}, {}], strict=True)]
    with ThreadPoolExecutor() as pool:
        assert [len(results) for results in pool.map(play, clients, [8] * 3)] == [8] * 3
    run.finish()
    assert [game["reason"] for game in course.games()] == ["finished"] * 12


def test_a_sample_agent_plays_from_its_address_and_ends_with_the_tournament(course, start):
    course.enter(remote("far"), course.team("near"), games=4)
    run = course.host()
    agent = start(*python("random"), env={"SERVER_URI": run.urls["far"]})
    run.finish()
    agent.finish()
    assert [game["reason"] for game in course.games()] == ["finished"] * 4


def test_a_drop_forfeits_only_that_game_and_the_rest_wait(course, join):
    course.enter(remote("far"), built_in("b"), games=4)
    run = course.host()
    client = join(run.urls["far"])
    client.turn()
    client.websocket.close()
    until(lambda: standings(run)["games"])
    play(join(run.urls["far"]), 3)
    run.finish()
    assert sorted(game["reason"] for game in course.games()) == ["disconnect"] + ["finished"] * 3


@pytest.mark.parametrize("has_key", [True, False])
def test_a_cut_line_resumes_its_game(course, join, relay, has_key):
    course.enter(remote("far"), built_in("b"))
    run = course.host()
    relay.point_at(run.port)
    client = join(f"{relay.url}/?token={token(run.urls['far'])}", protocol=1)
    before = client.turn()
    relay.cut()
    client = join(run.urls["far"], protocol=1, **({"resume_key": client.setup["resume_key"]} if has_key else {}))
    after = client.turn()
    assert (after["turn_id"], after["board"]) == (before["turn_id"], before["board"])
    client.play(after["valid_actions"][0])
    play(client, 2)
    run.finish()
    assert [game["reason"] for game in course.games()] == ["finished"] * 2


def test_a_second_connection_takes_the_place_of_one_that_waits(course, join):
    course.enter(remote("a"), remote("b"))
    run = course.host()
    stale = join(run.urls["a"])
    stale.receive("setup")
    fresh = join(run.urls["a"])
    fresh.receive("setup")
    with ThreadPoolExecutor() as pool:
        list(pool.map(play, [fresh, join(run.urls["b"])], [2, 2]))
    run.finish()
    assert [game["reason"] for game in course.games()] == ["finished"] * 2


def test_a_remote_entry_that_never_answers_does_not_hold_the_only_board(course, join):
    course.enter(remote("mute", move_time="100ms"), remote("keen"), built_in("b"))
    run = course.host("-j", 1)
    join(run.urls["mute"]).turn()
    assert [result["reason"] for result in play(join(run.urls["keen"]), 2)] == ["finished"] * 2


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL], ids=lambda ending: ending.name)
def test_a_game_that_a_signal_cuts_is_played_again_with_the_same_token(course, join, ending):
    course.enter(remote("far"), built_in("b"))
    run = course.host()
    client = join(run.urls["far"], protocol=1)
    client.play_out()
    client.turn()
    run.end_with(ending)
    again = course.host()
    url = f"ws://127.0.0.1:{again.port}/?token={token(run.urls['far'])}"
    join(url, protocol=1, resume_key=client.setup["resume_key"]).play_out()
    again.finish()
    assert [game["reason"] for game in course.games()] == ["finished"] * 2


def test_info_is_hidden_from_spectators_until_the_game_is_over(course, join):
    course.enter(remote("far"), built_in("b"), games=4, game="connect-four", openings="none")
    run = course.host("-j", 1)
    client = join(run.urls["far"], protocol=1)
    state = client.turn()
    spectator = join(f"ws://127.0.0.1:{run.port}", "frontend", room="board-1")
    client.play(state["valid_actions"][0], info={"note": "my plan"})
    state = client.turn()
    while spectator.receive("update")["board"] != state["board"]:
        pass
    live = [spectator.received, fetch(run.port, "/api/rooms"), fetch(run.port, "/api/rooms/board-1/game")]
    assert "my plan" not in json.dumps(live)
    client.send(action="resign")
    game = client.receive("game_over")["game_id"]
    assert {"note": "my plan"} in fetch(run.port, f"/api/games/{game}")["info"]


def test_one_late_answer_loses_one_game(course, join):
    course.enter(remote("far", move_time="3s"), built_in("b"), games=4)
    run = course.host()
    client = join(run.urls["far"], protocol=1)
    overdue = client.turn()
    assert client.receive("game_over")["reason"] == "timeout"
    while client.receive("setup")["opponent"]:  # until it is back among those who wait
        pass
    client.play(overdue["valid_actions"][0])
    play(client, 3)
    run.finish()
    assert sorted(game["reason"] for game in course.games()) == ["finished"] * 3 + ["timeout"]


def test_an_entry_that_asks_for_one_game_forfeits_no_second(course, join):
    course.enter(remote("far"), built_in("b"))
    run = course.host()
    for _ in range(2):
        client = join(run.urls["far"], games=1)
        client.play_out()
        client.websocket.close()
    run.finish()
    assert [game["reason"] for game in course.games()] == ["finished"] * 2
