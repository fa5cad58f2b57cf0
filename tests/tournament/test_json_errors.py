"""With `--json`, a nightly job can tell why a command failed without reading English."""

import json
import re
import signal

import pytest
from course import built_in, built_ins
from desk import until
from processes import ROOT


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("match random", "usage"),
        ("games --no-such-flag", "usage"),
        ("no-such-command", "usage"),
        ("perft 1 --game no-such-game", "usage"),
        ("report monday", "not_found"),
        ("games k3x9", "not_found"),
        ("export", "not_found"),
        ("events --db broken.txt", "database"),
        ("tournament broken.txt", "bad_file"),
        ("tournament missing.toml", "bad_file"),
        ("solve --file missing.txt", "io"),
        ("match false random", "start_failed"),
    ],
)
def test_an_error_is_the_one_json_value(course, line, code):
    course.write("broken.txt", "neither a database nor a tournament")
    run = course.run(*line.split(), "--json", status=2 if code == "usage" else 1)
    assert run.json()["code"] == code
    assert run.json()["error"] in run.err
    assert course.run(*line.split(), status=run.popen.returncode).out == ""


@pytest.mark.parametrize(
    ("line", "field", "value", "code"),
    [("check false", "ok", False, "check_failed"), ("import missing.jsonl", "refused", 1, "not_imported")],
)
def test_after_a_result_the_error_goes_to_standard_error(course, line, field, value, code):
    run = course.run(*line.split(), "--json", status=1)
    assert run.json()[field] == value
    assert json.loads(run.err.splitlines()[-1])["code"] == code


def test_a_changed_entry_and_an_interruption_have_codes(course):
    course.enter(*built_ins("ab"))
    course.tournament()
    course.enter(built_in("a"), built_in("b", "greedy"))
    assert course.begin("--json").finish(1).json()["code"] == "changed"
    course.enter(*built_ins("ab"), course.team("c", "def choose(state):\n    note(HERE / 'asked')\n    hang()"))
    run = course.begin("--json")
    until(lambda: course.lines("asked"))
    assert run.end_with(signal.SIGINT).json()["scheduled"] == 6
    assert json.loads(run.err.splitlines()[-1])["code"] == "interrupted"


def test_help_is_no_error(course):
    assert "Usage:" in course.run("games", "--json", "--help").out


def test_every_command_prints_where_its_errors_can_tell():
    sources = [(file.name, file.read_text(encoding="utf-8")) for file in (ROOT / "server/src/cli").rglob("*.rs")]
    assert [name for name, text in sources if re.search(r"\bio::(\{[^}]*)?stdout\b", text)] == ["stdout.rs"]
