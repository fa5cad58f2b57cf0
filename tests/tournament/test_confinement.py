"""`setup`, `env`, `memory` and `wrapper`, and the private copy in which they apply."""

import json
import signal
import stat
import sys

import pytest
from course import built_in, built_ins, by_name, left_out
from desk import until

TELLS_ITS_ENVIRONMENT = "(HERE / 'environment').write_text(json.dumps(dict(os.environ)))"


def test_setup_runs_once_on_no_clock_in_a_private_copy(course):
    setup = ["sh", "-c", f"echo built > model; echo >> '{course.folder}/setups'"]
    team = course.team("a", "assert Path('model').read_text() == 'built\\n'\nnote('notes')", setup=setup, restart=True)
    course.enter(team, built_in("b"), games=4)
    assert by_name(course.tournament("-j", 2), "forfeits") == {"a": 0, "b": 0}
    assert course.tournament()["games"] == 4
    assert len(course.lines("setups")) == 1
    assert sorted(path.name for path in (course.folder / "teams/a").iterdir()) == ["agent.py", "scripted.py"]
    assert not list(course.scratch.iterdir())


def test_a_program_that_setup_builds_is_found(course):
    team = course.team("a", command="stdio:./bot", setup="install -m 755 bot.sh bot")
    course.write("teams/a/bot.sh", f"#!/bin/sh\nexec '{sys.executable}' -S agent.py\n")
    course.enter(team, built_in("b"))
    assert course.tournament()["games"] == 2


def test_a_setup_that_fails_or_hangs_leaves_its_entry_out(course):
    course.enter(
        course.team("fails", setup=["sh", "-c", "echo no such package; exit 3"]),
        course.team("hangs", setup="sleep 600", setup_time="200ms"),
        course.team("missing", setup="no-such-program"),
        *built_ins("ab"),
    )
    run = course.begin("--json").finish()
    assert by_name(run.json()) == {"a": 2, "b": 2}
    problems = left_out(run.json())
    assert "setup" in problems["fails"] and "status 3" in problems["fails"]
    assert "setup_time" in problems["hangs"]
    assert "no-such-program" in problems["missing"]
    assert "no such package" in run.err


def test_ctrl_c_during_a_setup_ends_it_and_removes_the_copies(course):
    course.enter(course.team("a", setup=["sh", "-c", f"echo > '{course.folder}/begun'; sleep 600"]), built_in("b"))
    run = course.begin()
    until(lambda: course.lines("begun"))
    assert "run the same command" in run.end_with(signal.SIGINT).err
    assert not list(course.scratch.iterdir())


def test_other_users_cannot_read_the_copies(course):
    course.enter(course.team("a", "note(HERE / 'begun'); hang()", start_time="10m"), built_in("b"))
    course.limited("umask 022")
    until(lambda: course.lines("begun"))
    assert [stat.S_IMODE(path.stat().st_mode) for path in course.scratch.iterdir()] == [0o700]


def test_a_file_that_is_named_like_the_store_is_still_copied(course):
    course.enter(course.team("a"), built_in("b"))
    assert course.tournament("--db", "team")["games"] == 2


def test_an_agent_gets_only_the_allowed_environment_with_one_thread(course):
    course.env |= {"GRADEBOOK_KEY": "hush", "https_proxy": "http://hush.invalid", "OMP_NUM_THREADS": "8", "TZ": "UTC"}
    team = course.team("a", TELLS_ITS_ENVIRONMENT, env={"DEPTH": 6, "MKL_NUM_THREADS": "2"})
    course.enter(team, built_in("b"), defaults={"env": {"DEPTH": "1", "TERM_NAME": "spring"}})
    course.tournament()
    assert "hush" not in course.read("environment")
    environment = json.loads(course.read("environment"))
    expected = {"DEPTH": "6", "TERM_NAME": "spring", "TZ": "UTC", "PATH": course.env["PATH"]}
    threads = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "2"}
    assert environment.items() >= (expected | threads).items()
    assert course.env["PYTHONPATH"] not in environment["PYTHONPATH"]


def test_a_setup_gets_the_proxy_but_no_secrets(course):
    course.env |= {"GRADEBOOK_KEY": "hush", "https_proxy": "http://proxy.invalid"}
    setup = ["sh", "-c", f"env > '{course.folder}/environment'"]
    course.enter(course.team("a", setup=setup, env="DEPTH=6 WORDS='a b'"), built_in("b"))
    course.tournament()
    assert {"https_proxy=http://proxy.invalid", "DEPTH=6", "WORDS=a b"} <= set(course.lines("environment"))
    assert "hush" not in course.read("environment")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_an_agent_that_eats_memory_forfeits_unless_its_limit_is_lifted(course):
    eats = "choose = lambda state: bytes(512 << 20) and first(state)"
    course.enter(course.team("held", eats), course.team("free", eats, memory="none"), defaults={"memory": "128MiB"})
    assert by_name(course.tournament(), "forfeits") == {"free": 0, "held": 2}
    assert "MemoryError" in course.output("held")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_a_limit_above_the_arenas_own_is_lowered_to_it(course):
    tells = "import resource; note(HERE / 'limit', resource.getrlimit(resource.RLIMIT_DATA))"
    course.enter(course.team("a", tells, memory="8GiB"), built_in("b"))
    course.limited(f"ulimit -d {2 << 20}", "-j", 1).finish()
    assert course.lines("limit") == [str((2 << 30, 2 << 30))]


def test_the_wrapper_is_the_teachers_file_and_goes_before_the_setup_and_the_agent(course):
    course.write("wrap.sh", f'echo "$1" >> "{course.folder}/wrapped"\nexec "$@"\n')
    team = course.team("a", setup="true", wrapper=["sh", "wrap.sh"])
    course.write("teams/a/wrap.sh", "exit 1\n")
    course.enter(team, built_in("b"))
    assert course.tournament("-j", 1)["games"] == 2
    assert course.lines("wrapped") == ["true", sys.executable]
