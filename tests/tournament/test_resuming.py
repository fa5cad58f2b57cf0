"""However a run ends and the class changes, the same command plays what is missing, and each game once."""

import os
import re
import shutil
import signal

import pytest
from course import built_in, built_ins, by_name
from desk import until

# Hangs in the second game of a pair, while a file says so.
TIRING = """
    games = []
    on_game_over = games.append
    def choose(state):
        if games and lines(HERE / "tire"):
            note(HERE / "hanging")
            hang()
        return first(state)
    """


def assert_as_if_unbroken(course):
    assert course.tournament() == course.tournament("--db", "unbroken.db")
    assert course.play() == course.play(db="unbroken.db")


def test_a_finished_tournament_starts_nothing_and_prints_its_standings(course):
    course.enter(course.team("a", "note(HERE / 'starts')"), built_in("b"))
    assert course.begin("-j", 1).finish().out == course.begin().finish().out
    assert len(course.lines("starts")) == 1


def test_ctrl_c_during_a_long_move_keeps_finished_games_and_says_how_to_resume(course):
    course.enter(course.team("a", TIRING, move_time="10m"), *built_ins("bc"))
    course.write("tire", "\n")
    run = course.begin("-j", 1)
    until(lambda: course.lines("hanging"))
    run.end_with(signal.SIGINT)
    assert "1 of the tournament's 6 games" in run.out
    assert "run the same command" in run.err
    assert [game["reason"] for game in course.games()] == ["finished"]
    course.write("tire", "")
    assert_as_if_unbroken(course)


def test_four_agents_killed_three_times_in_mid_pair_play_the_games_of_an_unbroken_run(course):
    course.enter(*built_ins("ab"), course.team("c", TIRING), course.team("d", TIRING), games=4, seed=7)
    course.write("tire", "\n")
    stored = []
    for kills in [1, 2, 3]:
        run = course.begin("-j", 1)
        until(lambda kills=kills: len(course.lines("hanging")) >= kills)
        run.end_with(signal.SIGKILL)
        until(lambda: not course.running())
        stored.append(len(course.games()))
    assert 0 < stored[0] < stored[1] < stored[2] < 24
    course.write("tire", "")
    assert_as_if_unbroken(course)
    assert not list(course.scratch.iterdir())


@pytest.mark.parametrize("has_program", [False, True])
def test_a_store_that_cannot_grow_is_the_runners_error_and_never_a_loss(course, has_program):
    course.enter(course.team("a") if has_program else built_in("a"), built_in("b"), games=40 if has_program else 800)
    message = course.limited("trap '' XFSZ; ulimit -f 300").finish(1).err
    assert "cannot be stored" in message
    assert "run the same command" in message
    assert_as_if_unbroken(course)


@pytest.mark.parametrize("wire", ["stdio", "socket"])
def test_running_out_of_file_descriptors_is_the_runners_error_and_never_a_loss(course, wire):
    course.enter(course.team("a", wire=wire), built_in("b"), games=16)
    run = course.limited("ulimit -n 36", "-j", 8).finish(1)
    assert "Too many open files" in run.err
    assert "left out" not in run.err
    assert by_name(course.tournament(), "forfeits") == {"a": 0, "b": 0}


def test_two_runs_at_once_store_each_game_once(course):
    course.enter(*built_ins("abc"), games=100)
    for run in [course.begin(), course.begin()]:
        run.finish()
    assert_as_if_unbroken(course)


@pytest.mark.parametrize(("names", "games", "more"), [("zabc", 4, 12), ("abc", 10, 18)], ids=["late", "longer"])
def test_a_late_entry_or_more_games_play_only_what_is_missing(course, names, games, more):
    course.enter(*built_ins("abc"), games=4)
    course.tournament()
    before = course.games()
    course.enter(*built_ins(names), games=games)
    assert f"with {more} games to play" in course.begin().finish().err
    assert [game for game in course.games() if game in before] == before
    assert_as_if_unbroken(course)


def test_a_withdrawn_entry_and_surplus_games_leave_the_standings_but_not_the_store(course):
    course.enter(*built_ins("abc"), games=4)
    course.tournament()
    course.enter(*built_ins("ab"), games=2)
    assert by_name(course.tournament()) == {"a": 2, "b": 2}
    assert len(course.games()) == 12


def test_a_changed_submission_stops_the_run_until_its_games_are_replayed(course):
    course.enter(course.team("team a"), *built_ins("bc"))
    course.tournament()
    course.team("team a", "choose = lambda state: {'action': 'resign'}")
    assert "--replay 'team a'" in course.refusal()
    assert len(course.games()) == 6

    result = course.tournament("--replay", "team a")
    assert (result["games"], by_name(result, "losses")["team a"]) == (6, 4)
    assert len(course.games()) == 10
    assert course.tournament() == result == course.tournament("--replay", "team a")
    assert course.report()["team a"]["games"] == "4"
    assert len(course.lines("report/games.csv")) == 1 + 6


@pytest.mark.parametrize("change", [{"move_time": "9s"}, {"env": {"DEPTH": "9"}}, {"setup": "true"}], ids=str)
def test_a_changed_setting_is_noticed(course, change):
    course.enter(course.team("a"), built_in("b"))
    course.tournament()
    course.enter(course.team("a", **change), built_in("b"))
    assert re.findall(r"--replay (\w+)", course.refusal()) == ["a"]


def test_with_no_dir_the_files_that_the_command_names_are_watched(course):
    course.enter({"name": "a", "command": "stdio:python teams/a/agent.py"}, built_in("b"))
    course.team("a")
    course.tournament()
    course.write("notes.txt", "no part of it")
    assert course.tournament()["games"] == 2
    course.team("a", "# mended")
    assert "--replay a" in course.refusal()


def test_a_moved_folder_new_dates_and_litter_are_no_change(course):
    team = course.team("a")
    course.enter(team, built_in("b"))
    before = course.tournament()
    shutil.move(course.folder / "teams/a", course.folder / "moved")
    os.utime(course.folder / "moved/agent.py", (0, 0))
    course.write("moved/__pycache__/agent.pyc", "")
    course.write("moved/.DS_Store", "")
    course.enter(team | {"dir": "moved"}, built_in("b"))
    assert course.tournament() == before


def test_a_late_entry_does_not_change_an_agent_whose_folder_holds_the_tournament(course):
    staff = course.team("a", dir=".")
    for names in ["b", "bc"]:
        course.enter(staff, *built_ins(names))
        run = course.shell("cd teams/a && cp ../../class.toml . && arena tournament class.toml --json")
    assert run.json()["games"] == 6


def test_replay_says_where_there_is_nothing_to_replay(course):
    course.enter(*built_ins("ab"))
    course.tournament()
    assert '"z"' in course.refusal("--replay", "z", status=2)
    assert "not changed" in course.begin("--replay", "a").finish().err
