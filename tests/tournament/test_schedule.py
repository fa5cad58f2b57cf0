"""Who plays whom, from which openings, on what clock and in which order."""

import itertools
import json
import re
import signal
from collections import Counter

from course import built_in, built_ins, by_name, fetch
from desk import until


def test_a_round_robin_gives_every_pairing_the_same_openings_from_both_seats(course):
    course.enter(*built_ins("abcd"), game="connect-four", games=6)
    result, games = course.tournament(), course.games()
    assert result["games"] == result["scheduled"] == 36
    expected = [(pair, list(seats)) for pair in range(3) for seats in itertools.permutations("abcd", 2)]
    assert [(game["pair"], game["players"]) for game in games] == expected
    openings = {(game["pair"], *game["moves"].split()[: game["opening_plies"]]) for game in games}
    assert len(openings) == len({opening[1:] for opening in openings}) == 3


def test_openings_may_come_from_a_file_or_be_off(course):
    course.write("book.txt", "a1 b2\nc3\n")
    course.enter(*built_ins("ab"), openings="book.txt", games=4)
    course.tournament()
    assert {" ".join(game["moves"].split()[: game["opening_plies"]]) for game in course.games()} == {"a1 b2", "c3"}
    course.enter(*built_ins("ab"), openings="none")
    course.tournament()
    assert [game["opening_plies"] for game in course.games()] == [0, 0]


def test_a_panel_mark_does_not_depend_on_classmates(course):
    staff = [built_in("weak", panel=True), built_in("strong", "minimax:depth=2", panel=True)]
    course.enter(built_in("a"), *staff, format="panel", games=20)
    alone = by_name(course.tournament("--db", "alone.db"), "points")["a"]
    course.enter(built_in("ace", "minimax:depth=6"), *staff, built_in("a"), format="panel", games=20)
    result = course.tournament()
    assert by_name(result, "points")["a"] == alone
    assert list(by_name(result, "panel").items()) == [("ace", False), ("a", False), ("strong", True), ("weak", True)]
    assert {len({"weak", "strong"} & set(game["players"])) for game in course.games()} == {1}


def test_each_agent_has_its_own_clock(course):
    tells = "def choose(state):\n    note(HERE / '{}', state['time_left_ms'])\n    return first(state)"
    course.enter(
        course.team("usual", tells.format("usual")),
        course.team("clocked", tells.format("clocked"), move_time="none", clock="100m"),
        course.team("hurried", "choose = lambda state: hang()", move_time="100ms"),
        defaults={"move_time": "10m"},
    )
    assert by_name(course.tournament(), "forfeits") == {"usual": 0, "clocked": 0, "hurried": 4}
    assert {round(int(left) / 600_000) for left in course.lines("usual")} == {1}
    assert {round(int(left) / 600_000) for left in course.lines("clocked")} == {10}


def test_the_schedule_goes_pair_by_pair_across_all_pairings(course):
    course.enter(course.team("a"), *built_ins("bcd"), games=6)
    course.tournament("-j", 1)
    stored = [json.loads(line)["pair"] for line in course.run("export").out.splitlines()]
    assert stored == [0] * 12 + [1] * 12 + [2] * 12


def test_the_seed_decides_the_games_and_neither_the_order_of_entries_nor_the_jobs_do(course):
    course.enter(*built_ins("abcd"), games=8)
    first = course.tournament("-j", 1)
    course.enter(*built_ins("cadb"), games=8)
    assert course.tournament("-j", 5, "--db", "other.db") == first
    assert course.play(db="other.db") == course.play()
    course.enter(*built_ins("abcd"), games=8, seed=2)
    assert course.tournament("--db", "other.db")["event"] != first["event"]
    assert course.play(db="other.db") != course.play()


def test_30_agents_with_4_games_at_once_have_at_most_8_playing(course):
    counts = """
        def is_alive(pid):
            try:
                os.kill(int(pid), 0)
            except ProcessLookupError:
                return False
            return True

        note(HERE / "pids", os.getpid())
        note(HERE / "alive", sum(map(is_alive, (HERE / "pids").read_text().split())))
        """
    team = course.team("all", counts)
    course.enter(*[team | {"name": f"team-{number}"} for number in range(30)])
    run = course.begin("-j", 4, "--idle-memory", 0)
    until(lambda: len(course.lines("alive")) >= 30)
    run.end_with(signal.SIGINT)
    assert 2 < max(map(int, course.lines("alive"))) <= 8


def test_ten_million_scheduled_games_start_at_once(course):
    team = course.team("a", "on_game_over = lambda message: note(HERE / 'results')")
    course.enter(team, *built_ins("bcde"), games=1_000_000)
    run = course.begin("--json", "-j", 1)
    until(lambda: len(course.lines("results")) >= 18)
    result = run.end_with(signal.SIGINT).json()
    assert result["scheduled"] == 10_000_000
    met = Counter(frozenset(game["players"]) for game in course.games())
    assert len(met) == 10
    assert max(met.values()) - min(met.values()) <= 2


def test_watch_shows_the_live_boards_and_the_standings_so_far(course):
    course.enter(*built_ins("abc"), games=1000)
    run = course.begin("--watch", "--viewer-port", 0, "--pace", "10ms", "-j", 2)
    until(lambda: "to play" in run.err)
    port = re.search(r"Watch at http://\S+:(\d+)", run.err)[1]
    event = f"/api/events/{fetch(port, '/api/server')['event']}"
    until(lambda: len(fetch(port, event)["standings"]) == 3)
    assert fetch(port, event)["scheduled"] == 3000
    assert {room["room"] for room in fetch(port, "/api/rooms")["rooms"]} == {"board-1", "board-2"}


def test_two_agents_that_both_crash_on_setup_gain_nothing_by_their_seats(course):
    course.enter(*[course.team(name, "on_setup = lambda setup: 1 / 0") for name in "ab"])
    result = course.tournament()
    assert by_name(result, "wins") == {"a": 0, "b": 0}
    assert by_name(result, "forfeits") == {"a": 2, "b": 2}
    assert by_name(result, "rank") == {"a": 1, "b": 1}
