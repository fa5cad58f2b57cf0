"""Entries whose folders say how to start them."""

import re

from course import built_in, by_name, keys, left_out
from sandboxes import needs_sandbox


def own(course, name, source="", **settings):
    """Writes a submission with an arena.toml, and gives an entry with only its folder."""
    team = course.team(name, source)
    course.write(f"teams/{name}/arena.toml", keys({"command": team["command"], **settings}))
    return {"dir": team["dir"]}


def marks(course, name):
    return ["sh", "-c", f"mkdir -p build; echo {name} | tee build/made >> {course.folder}/setups"]


def test_a_folder_is_enough_and_the_tournaments_keys_win(course):
    ada, bo, cy = (own(course, name, setup=marks(course, name)) for name in ("ada", "bo", "cy"))
    course.write("teams.csv", f"name,dir\n,{own(course, 'di')['dir']}\n")
    course.enter(ada, {**bo, "name": "Bo", "setup": marks(course, "teacher")}, {**cy, "setup": ""}, roster="teams.csv")
    assert by_name(course.tournament()) == {"ada": 6, "Bo": 6, "cy": 6, "di": 6}
    assert sorted(course.lines("setups")) == ["ada", "teacher"]
    assert not (course.folder / "teams/ada/build").exists()


def test_with_a_command_the_folders_file_is_not_read(course):
    team = course.team("ada")
    course.write("teams/ada/arena.toml", keys({"command": "false", "setup": "false"}))
    course.enter({"name": "ada", "dir": team["dir"]}, built_in("staff"), defaults={"command": team["command"]})
    assert by_name(course.tournament(), "forfeits") == {"ada": 0, "staff": 0}


def test_a_mistake_in_a_teams_file_leaves_only_that_team_out(course):
    course.enter(own(course, "ada"), own(course, "bo", move_time="1h"), built_in("staff"))
    result = course.tournament()
    assert by_name(result)["ada"] == 2
    assert list(left_out(result)) == ["bo"]
    assert re.search("line 2.*move_time", left_out(result)["bo"])
    own(course, "bo")
    assert set(by_name(course.tournament()).values()) == {4}


def test_repeating_a_forfeit_sets_the_folder_up_and_does_not_change_the_entry(course):
    source = "open('build/made')\ndef choose(state):\n    return [9, 9]"
    course.enter(own(course, "ada", source, setup=marks(course, "ada")), built_in("staff"))
    course.tournament()
    course.run("report", "last", "--out", "report")
    again = re.search(r"arena check [^`\n]*", (course.folder / "report/teams/ada.md").read_text(encoding="utf-8"))[0]
    assert "illegal" in course.shell(f"cd teams/ada && {again}", status=1).out
    assert (course.folder / "teams/ada/build/made").exists()
    assert by_name(course.tournament())["ada"] == 2
    course.write("teams/ada/book.txt", "b2")
    assert "--replay ada" in course.refusal()


@needs_sandbox
def test_a_team_cannot_name_a_classmates_program_as_its_own(course):
    theirs = course.folder / "submissions/ada/bin/agent"
    course.write("handed-in/bo/arena.toml", f'command = "stdio:{theirs}"')
    course.write("handed-in/cy/arena.toml", f'command = "stdio:./agent"\nsetup = "{theirs}"')
    course.run("collect", "handed-in")
    course.write("submissions/ada/bin/agent", "#!/bin/sh\necho stolen >&2")
    theirs.chmod(0o755)
    course.enter(built_in("staff"), roster="teams.csv", defaults={"sandbox": True})
    problems = left_out(course.tournament())
    assert {name: "installed program" in problem for name, problem in problems.items()} == {"bo": True, "cy": True}
