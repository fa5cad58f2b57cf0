"""The grade book, and what settles a dispute."""

import csv
import re

import pytest
from course import built_in, built_ins, by_name
from processes import ROOT, Arena

MANUAL = (ROOT / "docs/grading.md").read_text(encoding="utf-8")


def sheet(course, name):
    return list(csv.DictReader(course.read(f"report/{name}.csv").splitlines(keepends=True)))


def test_the_grade_book_carries_the_roster_and_gives_a_broken_entry_0(course):
    roster = (
        'name,Members,number,rank,builtin,command\nada,"Silva, Ana; =Bo",007,x,max,\nbo,"1 2\n3",,,,no-such-program\n'
    )
    course.write("teams.csv", roster)
    course.enter(built_in("staff", panel=True), built_in("cy", members=["Cy, Jr."]), roster="teams.csv")
    course.tournament()
    standings = course.report()
    cy, ada, bo = sheet(course, "grades")
    assert (ada["number"], ada["roster_rank"], ada["members"]) == ("007", "x", "Silva, Ana;' =Bo")
    assert all(ada[column] == standings["ada"][column] for column in standings["ada"] if column != "panel")
    games = [game for game in course.games() if "ada" in game["players"]]
    assert ada["version"] == games[0]["digests"][games[0]["players"].index("ada")]
    assert ada["graded_at"] == max(game["started_at"][:19] for game in games) + "Z"
    assert (bo["score_percent"], bo["points"], standings["bo"]["score_percent"], cy["number"]) == ("0", "0", "", "")
    assert "no-such-program" in bo["problem"]
    students = [(row["member"], row["name"], row["score_percent"]) for row in sheet(course, "students")]
    assert students == [
        ("Cy, Jr.", "cy", cy["score_percent"]),
        ("Silva, Ana", "ada", ada["score_percent"]),
        ("'=Bo", "ada", ada["score_percent"]),
        ("1 2", "bo", "0"),
        ("3", "bo", "0"),
    ]
    assert "Silva" not in course.read("report/teams/ada.md") + course.read("report/report.md")


@pytest.mark.parametrize(
    ("cell", "members", "is_doubtful"),
    [
        ("101, 102", ["101", "102"], False),
        ("a@x.edu b@x.edu", ["a@x.edu", "b@x.edu"], False),
        ("Ana Silva, Bo Li", ["Ana Silva", "Bo Li"], False),
        ("Silva, Ana;", ["Silva, Ana"], False),
        ("Silva, Ana Maria", ["Silva", "Ana Maria"], True),
    ],
)
def test_members_are_read_as_people_write_them(course, cell, members, is_doubtful):
    course.write("teams.csv", f'name,builtin,members\na,random,"{cell}"\nb,random,\n')
    course.enter(roster="teams.csv")
    assert ("teams.csv, line 2" in course.begin().finish().err) == is_doubtful
    course.report()
    assert [row["member"] for row in sheet(course, "students")] == [*members, ""]


def test_a_broken_entry_is_not_ahead_where_all_means_are_below_0(course):
    course.enter(built_in("a"), {"name": "b", "command": "no-such-program"}, game="wumpus", seed=2**50)
    course.tournament()
    course.report()
    a, b = sheet(course, "grades")
    assert float(b["mean"]) == float(a["mean"]) < 0


def test_the_manual_checks_one_entry_and_voids_games_which_are_played_again(course):
    course.write("teams.csv", re.search(r"```csv\n(.*?)```", MANUAL, re.DOTALL)[1])
    course.enter(built_in("z"), roster="teams.csv")
    course.tournament()
    before = course.games()
    game = next(game["id"] for game in before if "owls" not in game["players"])
    lines = "".join(re.findall(r"```sh\n(.*?)```", MANUAL, re.DOTALL)).replace("GAME_ID", game).splitlines()
    check, one, entry, again = (course.shell(line) for line in lines)
    assert ("owls" in check.out, "foxes" in check.out) == (True, False)
    assert ("Voided 1 game" in one.out, "Voided 4 games" in entry.out, "5 games to play" in again.err) == (True,) * 3
    assert by_name(course.tournament()) == {"z": 4, "owls": 4, "foxes": 4}
    games = course.games()
    assert (len({game["id"] for game in games}), sum(game.get("void", False) for game in games)) == (11, 5)
    assert "voided" in course.run("games", game).out


def test_a_game_can_be_voided_twice_and_an_export_carries_the_decisions(course, start):
    course.enter(*built_ins("ab"))
    course.tournament()
    course.shell("arena export > before.jsonl; arena import before.jsonl --db other.db")
    for _ in range(2):
        assert len(course.tournament("--void-entry", "a")["voided"]) == 2
        assert course.tournament("--void-entry", "a")["voided"] == []
        result = course.tournament()
    course.shell("arena export | arena import - --db other.db; arena import before.jsonl --db other.db")
    assert course.games(db="other.db") == course.games()
    assert "0 games to play" in course.begin("--db", "other.db").finish().err
    assert course.tournament("--db", "other.db") == result
    assert (result["games"], len(course.games())) == (2, 6)
    board = Arena(start, course.folder / "arena.db", []).get(f"/api/leaderboard?game={course.games()[0]['game']}")
    assert board["games"] == 2


def test_nothing_is_voided_if_one_id_is_not_of_this_tournament(course):
    course.match("random", "random", "-n", 2)
    other = course.games()[0]["id"]
    course.enter(*built_ins("ab"))
    course.tournament()
    assert other in course.refusal("--void-entry", "a", "--void", other)
    assert '"c"' in course.refusal("--void-entry", "c", status=2)
    for flags in (["--void-entry", "b"], ["--replay-changed"]):
        assert "--only" in course.refusal("--only", "a", *flags, status=2)
    assert "void" not in course.run("export").out


def test_all_changed_entries_are_replayed_with_one_flag(course):
    course.enter(*built_ins("abc"))
    course.tournament()
    course.enter(built_in("a", "max"), built_in("b", "max"), built_in("c"))
    assert "--replay-changed" in course.refusal()
    assert by_name(course.tournament("--replay-changed")) == {"a": 4, "b": 4, "c": 4}
    assert len(course.games()) == 12
