"""docs/running-a-class.md as it is printed: from a zip of 40 submissions to grades and a final."""

import csv
import re
import shutil
from pathlib import Path

import pytest
from downloads import PYTHON, forty_teams, moodle
from processes import ROOT
from sandboxes import needs_sandbox

import board_arena

GUIDE = (ROOT / "docs/running-a-class.md").read_text(encoding="utf-8")
NEW, COLLECT, CHECK, PLAY, GRADE, DISPUTE, RESUBMIT, FINAL = re.findall(r"```sh\n(.*?)```", GUIDE, re.DOTALL)
COLLECTED, CHECKED = re.findall(r"```text\n(.*?)```", GUIDE, re.DOTALL)


def edit(course, name, old, new):
    text = course.read(name)
    assert old in text
    course.write(name, text.replace(old, new))


def grades(course):
    return {row["name"]: row for row in csv.DictReader(course.read("report/grades.csv").splitlines())}


def test_a_new_class_has_every_limit_and_its_own_seeds_and_keeps_a_roster(course):
    course.write("go/teams.csv", "name\nada\n")
    course.run("new", "class", "go", "--game", "go", "--option", "size=9")
    course.run("new", "class")
    names = ("go/class.toml", "go/final.toml", "class.toml")
    files = [dict(re.findall(r"^(\w+) = (.*)", course.read(name), re.MULTILINE)) for name in names]
    assert len({file["seed"] for file in files}) == 3
    assert all(int(file["seed"].split()[0]) >= 10**12 for file in files), "a smaller seed gets a warning"
    assert [file.get("options") for file in files] == ["{ size = 9 }", "{ size = 9 }", None]
    assert {"sandbox", "cpus", "ponder", "memory", "total_memory", "processes", "disk"} < set(files[0])
    assert course.read("go/teams.csv") == "name\nada\n"
    assert "class.toml" in course.run("new", "class", status=1).err


@pytest.mark.skipif(not all(map(shutil.which, ["cc", "javac", "node"])), reason="it needs C, Java and Node")
@needs_sandbox
def test_from_the_zip_to_grades_and_a_final(course):
    def run(commands, status=0):
        return course.launch("sh", "-ec", commands).finish(status)

    teams = forty_teams()
    (course.folder / "moodle.zip").write_bytes(moodle(teams))
    run(NEW)
    edit(course, "class.toml", "games = 20", "games = 2")
    # A developer's copy of the library is installed with `pip install -e`.
    for file in ("class.toml", "final.toml"):
        edit(course, file, "[defaults]", f"[defaults]\nexpose = ['{Path(board_arena.__file__).parent.parent}']")

    assert run(COLLECT).out == COLLECTED
    edit(course, "teams.csv", "submissions/Ben Okafor,", "submissions/Ben Okafor,stdio:python first.py")

    failed = re.findall(r"^(.*?) +FAIL", run(CHECK, status=1).out, re.MULTILINE)
    assert failed == re.findall(r"^(.*?) +FAIL", CHECKED, re.MULTILINE)

    run(PLAY + GRADE)
    marks = grades(course)
    assert set(marks) == set(teams)
    assert {name for name, mark in marks.items() if mark["problem"] or int(mark["forfeits"])} == set(failed)
    assert {float(marks[name]["score_percent"]) for name in failed} == {0}
    assert {marks[name]["games"] for name in teams if name not in failed} == {"4"}
    assert len(list(course.folder.glob("report/teams/*.html"))) >= len(teams)
    assert run(DISPUTE).out.count("illegal") == 4

    fixed = {"agent.py": PYTHON}
    (course.folder / "late.zip").write_bytes(moodle(teams | {"Hana Sato": fixed, "Ivo Late": fixed}))
    run(RESUBMIT)
    after = grades(course)
    assert {name for name in after if after[name]["version"] != marks.get(name, {}).get("version")} == {
        "Hana Sato",
        "Ivo Late",
    }
    assert {(after[name]["games"], after[name]["forfeits"]) for name in ("Hana Sato", "Ivo Late")} == {("4", "0")}

    final = run(FINAL.replace("300ms", "0 --port 0 --viewer-port 0 --json")).json()
    assert [len(ties) for ties in final["bracket"]] == [4, 2, 1]
    assert not after[final["bracket"][-1][0]["winner"]]["problem"]
