"""The example class runs as its README says, through to the grades."""

import csv
import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from processes import BIN, ROOT
from sandboxes import needs_sandbox

import board_arena

GUIDE, REFERENCE, CLUSTERS = (
    (ROOT / name).read_text(encoding="utf-8")
    for name in ("examples/class/README.md", "docs/tournaments.md", "docs/clusters.md")
)


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", GUIDE + REFERENCE + CLUSTERS, re.DOTALL)


CHECK, PLAY, GRADE, RESUBMIT, SHARDS = blocks("sh")
CHECKED, PLAYED = blocks("text")


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(ROOT / "examples/class", tmp_path / "class", ignore=shutil.ignore_patterns("*.db*"))


@pytest.fixture
def shell(start, folder):
    path = os.pathsep.join([str(BIN), str(Path(sys.executable).parent), os.environ["PATH"]])
    env = {"PATH": path, "ARENA_DB": "arena.db"}
    return lambda script, status=0: start("sh", "-ec", script, cwd=folder, env=env).finish(status)


def assert_shows(printed, shown):
    def plain(text):
        return re.sub(r" +", " ", re.sub(r"\d+ ms", "ms", text))

    for line in shown.splitlines():
        assert plain(line) in plain(printed)


def grades(report):
    with (report / "standings.csv").open(encoding="utf-8-sig", newline="") as sheet:
        return {row["name"]: row for row in csv.DictReader(sheet)}


def test_from_the_submissions_to_the_grades(shell, folder):
    assert_shows(shell(CHECK, status=1), CHECKED)
    assert_shows(shell(PLAY), PLAYED)

    shell(GRADE)
    marks = grades(folder / "report")
    assert [float(marks[f"team-{number}"]["score_percent"]) for number in range(1, 5)] == [45, 55, 75, 10]
    assert [column for column in marks["team-1"] if f"`{column}`" not in REFERENCE] == []
    assert "ValueError" in (folder / "report/teams/team-4.md").read_text(encoding="utf-8")

    assert "with 20 games to play" in shell(RESUBMIT)
    shell(GRADE)
    marks = grades(folder / "report")
    assert {(mark["games"], mark["forfeits"]) for mark in marks.values()} == {("20", "0")}


def test_merged_shards_give_the_same_standings(shell):
    merge = shell(SHARDS).partition("Imported 60 games")[2]
    assert "with 0 games to play" in merge
    assert_shows(merge, PLAYED)


@needs_sandbox
def test_the_entries_play_in_the_sandbox_too(shell, folder):
    # A developer's copy of the library is installed with `pip install -e`.
    library = Path(board_arena.__file__).parent.parent
    file = folder / "class.toml"
    text = file.read_text(encoding="utf-8").replace("sandbox = false", f"sandbox = true\nexpose = ['{library}']")
    file.write_text(text, encoding="utf-8")
    printed = shell(CHECK, status=1)
    assert_shows(printed, CHECKED)
    assert 'File "/agent/stacker.py"' in printed


def test_the_reference_names_every_flag_and_key(shell, folder):
    flags = set(re.findall(r"--[a-z-]+", shell("arena tournament --help"))) - {"--help"}
    assert {flag for flag in flags if f"`{flag}" not in REFERENCE} == set()

    def keys_offered_for(text):
        (folder / "wrong.toml").write_text(text, encoding="utf-8")
        listed = re.search(r"(?:expected one of|the keys are) (.*)", shell("arena tournament wrong.toml", status=1))
        return re.findall(r"\w+", listed[1])

    keys = keys_offered_for("unheard_of = 1") + keys_offered_for("[defaults]\nunheard_of = 1")
    assert [key for key in keys if not re.search(rf"`\[*{key}\]*`", REFERENCE)] == []
