"""`arena collect`, and the setups that it writes."""

import csv
import io
import os

import pytest
from course import built_in, by_name, left_out
from downloads import JAVA, LIBRARY, PYTHON, VENV, C, Link, from_a_mac, moodle, tarred, within, zipped

AGENT = {"agent.py": PYTHON}
PIP = "pip install -r requirements.txt --target ."


def collect(course, download, *flags):
    """Takes a zip, or the files of a folder."""
    source = course.folder / ("download" if isinstance(download, dict) else "download.zip")
    for name, content in download.items() if isinstance(download, dict) else [("", download)]:
        path = source / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Link):
            path.symlink_to(content)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return {team["name"]: team for team in course.run("collect", source, "--json", *flags).json()["teams"]}


def files(course, name):
    folder = course.folder / "submissions" / name
    return {str(path.relative_to(folder)) for path in folder.rglob("*")}


def roster(course, delimiter=","):
    return list(csv.reader(io.StringIO(course.read("teams.csv")), delimiter=delimiter))


@pytest.mark.parametrize(
    "download",
    [
        moodle({"Zoë M": {"a.zip": from_a_mac(AGENT | VENV)}, "bo": {"a.tgz": tarred(within("./a", AGENT | VENV))}}),
        zipped({"Zoë M_1_assignsubmission_file_agent.py": PYTHON, "bo_2_assignsubmission_file/a.zip": zipped(AGENT)}),
        zipped({"Zoë M_LATE_101_901_agent-2.py": PYTHON, "bo_102_902_a-1.zip": zipped({"b.zip": zipped(AGENT)})}),
        zipped({"all/Zoë M.zip": zipped({"top\\agent.py": PYTHON}), "all/bo/agent.py": PYTHON, "__MACOSX/._all": ""}),
        {"Zoë M.ZIP": from_a_mac(AGENT), "bo.tar.gz": tarred(AGENT), "grades.xlsx": ""},
        within("Zoë M", AGENT | VENV | {".git/HEAD": ""}) | within("bo", AGENT | {"pyvenv.cfg": "", "bin/pip": ""}),
    ],
    ids=["moodle", "flat moodle", "canvas", "zipped by hand", "archives", "clones"],
)
def test_every_layout_gives_the_same_folders_and_roster(course, download):
    collect(course, download)
    assert roster(course) == [
        ["name", "dir", "command", "setup"],
        *([name, f"submissions/{name}", "stdio:python agent.py", ""] for name in ("Zoë M", "bo")),
    ]
    assert files(course, "Zoë M") == files(course, "bo") == {"agent.py"}


def test_the_command_is_found_only_where_there_is_one_candidate(course):
    main = "if __name__ == '__main__':\n    pass\n"
    cases = {
        "library": ({"my bot.py": LIBRARY, "train.py": main, "test_it.py": PYTHON}, "python 'my bot.py'", ""),
        "pip": (AGENT | {"requirements.txt": "numpy", "search.py": ""}, "stdio:python agent.py", PIP),
        "package": ({"bot/__init__.py": "", "bot/a.py": "from . import b\n" + LIBRARY}, "python -m bot.a", ""),
        "c": ({"a.c": C, "b.c": "int f();"}, "stdio:./agent", "cc -O2 -o agent a.c b.c -lm"),
        "java": (
            {"src/ai/RandomAgent.java": "package ai;\n" + JAVA, "README.md": ""},
            "stdio:java -cp build ai.RandomAgent",
            "javac -encoding UTF-8 -cp build -d build src/ai/RandomAgent.java",
        ),
        "node": ({"a.js": "require('./b')", "b.js": ""}, "stdio:node a.js", ""),
        "own": (AGENT | {"arena.toml": "command = './go'\nsetup = ['make', 'a b']"}, "./go", "make 'a b'"),
        "formula": ({"arena.toml": "command = '-a'"}, "", ""),
        "operator": ({"arena.toml": "command = ['a', '&&']"}, "", ""),
        "two": ({"a.py": PYTHON, "b.c": C}, "", ""),
        "limits": ({"arena.toml": "command = 'a'\nsandbox = false"}, "", ""),
    }
    teams = collect(course, moodle({name: case[0] for name, case in cases.items()}))
    assert {name: (team["command"], team["setup"]) for name, team in teams.items()} == {
        name: case[1:] for name, case in cases.items()
    }
    problems = {name: team["problem"] for name, team in teams.items() if team["problem"]}
    assert set(problems) == {"two", "limits"}
    assert "a.py, b.c" in problems["two"]
    assert problems["limits"].startswith("arena.toml, line 2")


def test_a_bad_archive_is_refused_alone(course):
    outside, half = str(course.folder / "escaped"), "0" * 600_000
    causes = {"nested": "larger", "cut": "damaged", "rar": "not a zip", "outer": "outside"}
    teams = {
        "good": AGENT,
        "nested": {"a.zip": zipped({"b.zip": zipped({"b": half}), "a": half})},
        "cut": {"a.zip": zipped(AGENT)[:-30]},
        "rar": {"a.zip": "Rar!"},
        "outer": AGENT | {"../../../escaped": ""},
    }
    for pack in (zipped, tarred):
        for number, (cause, content) in enumerate(
            [
                ("outside", {"../../../escaped": ""}),
                ("outside", {"..\\..\\..\\escaped": ""}),
                ("outside", {outside: ""}),
                ("link", {"here": Link(course.folder), "here/escaped": ""}),
                ("larger", {"a": half, "b": half}),
                ("path of more", {"a/" * 100 + "a": ""}),
            ]
        ):
            name = f"{pack.__name__} {number}"
            teams[name], causes[name] = {"a.zip": pack(AGENT | content)}, cause
    result = collect(course, moodle(teams), "--max-size", "1MiB")
    assert result.pop("good")["status"] == "new"
    assert {name: (team["status"], causes[name] in team["problem"]) for name, team in result.items()} == dict.fromkeys(
        causes, ("refused", True)
    )
    assert not list(course.folder.rglob("escaped"))
    assert not any(files(course, name) for name in causes)


def test_a_link_in_a_clone_is_not_followed(course):
    teams = collect(course, {"ada/agent.py": Link(course.write("secret.py", PYTHON)), "bo": Link(course.folder)})
    assert [team["status"] for team in teams.values()] == ["refused", "refused"]


def test_teams_with_one_name_stay_apart_and_no_name_is_a_formula(course):
    names = ["Ada_2_assignsubmission_file", "ada_3_assignsubmission_file", "=SUM(A1)", 'a"b:c']
    course.write("teams.csv", "name,builtin\nstaff,easy\n")
    teams = collect(course, zipped({f"{name}/agent.py": PYTHON for name in [*names, "staff"]}))
    assert set(teams) == {"Ada", "ada-3", "SUM(A1)", "a b c", "staff-2"}


def test_a_zip_may_have_only_one_team(course):
    assert list(collect(course, zipped({"ada/agent.zip": zipped(AGENT), "ada/report.pdf": ""}))) == ["ada"]


def test_a_second_run_adds_late_work_and_keeps_the_teachers_edits(course):
    teams = dict.fromkeys(["ada", "bo", "cy", "di", "ed"], AGENT)
    collect(course, moodle(teams))
    course.write("submissions/cy/agent.py", "fixed")
    edited = """Class of 2027
Name;Dir;Command;Número
Ada's team;submissions\\ada;mine;007
bo;submissions/bo;stdio:python agent.py;008
cy;submissions/cy;stdio:python agent.py;009
ed;submissions/ed;stdio:python agent.py;010
Late;;;011
"""
    (course.folder / "teams.csv").write_text(edited, encoding="cp1252", newline="\r\n")
    assert "--roster-encoding" in course.run("collect", "download.zip", status=1).err

    teams |= {"ada": {"new.py": PYTHON}, "bo": {"new.py": PYTHON}, "ed": {"a.zip": "?"}, "late": {"a.c": C}}
    result = collect(course, moodle(teams), "--roster-encoding", "windows-1252")
    statuses = {name: team["status"] for name, team in result.items()}
    assert statuses == {"Ada's team": "changed", "bo": "changed", "cy": "unchanged", "ed": "refused", "Late": "new"}
    assert roster(course, ";") == [
        ["Class of 2027"],
        ["Name", "Dir", "Command", "Número", "setup"],
        ["Ada's team", "submissions\\ada", "mine", "007", ""],
        ["bo", "submissions/bo", "stdio:python new.py", "008", ""],
        ["cy", "submissions/cy", "stdio:python agent.py", "009", ""],
        ["ed", "submissions/ed", "stdio:python agent.py", "010", ""],
        ["Late", "submissions/late", "stdio:./agent", "011", "cc -O2 -o agent a.c -lm"],
    ]
    assert [files(course, name) for name in ("bo", "ed")] == [{"new.py"}, {"agent.py"}]
    assert course.read("submissions/cy/agent.py") == "fixed"
    assert course.read("replaced/bo/1/agent.py") == PYTHON


def test_one_pip_setup_serves_every_team(course):
    pip = course.write("bin/pip", f"#!/bin/sh\ngrep . requirements.txt >> {course.folder}/installed\n")
    pip.chmod(0o755)
    course.env["PATH"] = f"{pip.parent}{os.pathsep}{course.env['PATH']}"
    editable = "# Editable install with no version control (board-arena==0.1.0)\n-e /home/bo/python\n"
    requirements = {
        "frozen": "board-arena @ file:///C:/ada/python\r\nnumpy==2.0\r\nboard_arena_gym==0.1.0\r\n".encode("utf-16"),
        "editable": editable.encode(),
        "lifted": b"torch",
    }
    teams = [course.team(name, **({"setup": "None"} if name == "lifted" else {})) for name in [*requirements, "bare"]]
    for name, content in requirements.items():
        (course.folder / f"teams/{name}/requirements.txt").write_bytes(content)
    course.enter(*teams, defaults={"setup": PIP})
    assert course.tournament("--check")["ok"]
    assert course.lines("installed") == ["numpy==2.0"]
    assert (course.folder / "teams/frozen/requirements.txt").read_bytes() == requirements["frozen"]


def test_a_team_with_no_command_is_left_out_alone(course):
    collect(course, moodle({"ada": {"a.rar": ""}, "bo": {"report.pdf": ""}}))
    course.enter(built_in("one"), built_in("two"), roster="teams.csv")
    result = course.tournament()
    assert by_name(result)["one"] == 2
    assert "empty" in left_out(result)["ada"]
    assert "no command" in left_out(result)["bo"]
