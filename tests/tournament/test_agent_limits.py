"""Each limit holds a small agent, whether the teacher is root or an ordinary user."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from textwrap import dedent

import pytest
from course import Course, built_in, by_name, left_out
from processes import BIN
from test_sandbox import needs_bubblewrap

# An ordinary user may be unable to read the tests' own Python.
PYTHON = shutil.which("python3", path="/usr/bin") or sys.executable
ORDINARY = 54321
CORES = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 0
LIMITS = {"sandbox": True, "cpus": 1, "processes": 8, "disk": "4MiB", "total_memory": "64MiB"}

pytestmark = needs_bubblewrap
needs_two_cores = pytest.mark.skipif(CORES < 2, reason="it needs two cores")

TRIES = """
import ctypes, errno, json, os, sys, threading

def error_of(attempt):
    try:
        attempt()
    except OSError as error:
        return errno.errorcode[error.errno]

def threads():
    done, count = threading.Event(), 1
    try:
        while count < 20:
            threading.Thread(target=done.wait).start()
            count += 1
    except RuntimeError:
        pass
    done.set()
    return count

def fill(path, mib):
    with open(path, "wb") as file:
        file.write(bytes(mib << 20))

def tell(**facts):
    print(json.dumps(facts), file=sys.stderr)

makes_user_namespace = ctypes.CDLL(None).unshare(0x10000000) == 0
"""


class OrdinaryCourse(Course):
    def start(self, *arguments):
        subprocess.run(["chown", "-R", f"{ORDINARY}:{ORDINARY}", self.folder, self.scratch], check=True)
        user = ["setpriv", f"--reuid={ORDINARY}", f"--regid={ORDINARY}", "--clear-groups"]
        return self.launch(*user, self.folder.parent / "arena", *arguments)


@pytest.fixture(params=["this user", "an ordinary user"])
def teacher(request, course):
    if request.param == "this user":
        yield course
        return
    if os.getuid() != 0 or not PYTHON.startswith("/usr/bin") or not shutil.which("setpriv"):
        pytest.skip("it needs root, setpriv and the system's Python")
    with tempfile.TemporaryDirectory() as name:
        top = Path(name)
        top.chmod(0o755)
        shutil.copy(BIN / "arena", top)
        for folder in ("course", "t"):
            (top / folder).mkdir()
        ordinary = OrdinaryCourse(top / "course", top / "t")
        ordinary.env |= {"HOME": str(ordinary.folder), "PATH": "/usr/bin:/bin"}
        yield ordinary
        ordinary.clear()


def team(course, name, source="", **settings):
    entry = course.team(name, f"from tries import *\n{source}", **settings)
    course.write(f"teams/{name}/tries.py", TRIES)
    return entry | {"command": [f"stdio:{PYTHON}", "-SB", "agent.py"]}


def told(course, name):
    return [json.loads(line) for line in course.output(name).splitlines()]


def test_an_agent_cannot_go_beyond_its_cores_processes_and_disk(teacher):
    source = """
tell(
    widening=error_of(lambda: os.sched_setaffinity(0, range(os.cpu_count()))),
    cores=len(os.sched_getaffinity(0)),
    threads=threads(),
    writing=[error_of(lambda: fill(path, 1)) for path in ("a", "/tmp/b", "/dev/shm/c")],
    writing_more=error_of(lambda: fill("/tmp/d", 2)),
    unnamed_memory=error_of(lambda: os.memfd_create("e")),
    user_namespace=makes_user_namespace,
    user=os.getuid(),
    capabilities=[int(line.split()[1], 16) for line in open("/proc/self/status") if line.startswith("CapPrm")],
    libraries=os.environ["LD_LIBRARY_PATH"],
)"""
    greedy = team(teacher, "greedy", source, env={"LD_LIBRARY_PATH": "/agent/lib"})
    teacher.enter(greedy, built_in("staff"), defaults=LIMITS)
    assert by_name(teacher.tournament(), "forfeits") == {"greedy": 0, "staff": 0}
    assert told(teacher, "greedy") == [
        {
            "widening": "EPERM",
            "cores": 1,
            "threads": 8,
            "writing": [None] * 3,
            "writing_more": "ENOSPC",
            "unnamed_memory": "ENOSYS",
            "user_namespace": False,
            "user": 65534,
            "capabilities": [0],
            "libraries": "/agent/lib",
        }
    ]


def test_total_memory_adds_up_processes_shared_memory_and_files(teacher):
    hogs = {
        "processes": "os.fork(); os.fork(); kept = b'x' * (20 << 20)",
        "shared": "import mmap; kept = mmap.mmap(-1, 80 << 20)\nfor _ in range(80): kept.write(bytes(1 << 20))",
        "files": "for number in range(80): fill(f'/dev/shm/{number}', 1)",
    }
    entries = [team(teacher, name, f"{source}\nhang()") for name, source in hogs.items()]
    # Its four processes share their pages, which count once.
    forks = "kept = b'x' * (30 << 20)\nfor _ in range(3): os.fork() or hang()\ntime.sleep(0.3)"
    limits = {"sandbox": True, "total_memory": "64MiB"}
    teacher.enter(*entries, team(teacher, "modest", forks), built_in("staff"), defaults=limits)
    run = teacher.begin("--json").finish()
    assert set(left_out(run.json())) == set(hogs)
    assert run.err.count("total_memory of 64 MiB") == len(hogs)
    assert by_name(run.json(), "forfeits")["modest"] == 0


def test_workers_that_come_and_go_do_not_count_a_shared_table_again(teacher):
    source = """
        table = b"x" * (35 << 20)
        def choose(state):
            for _ in range(30):
                workers = [os.fork() or os._exit(0) for _ in range(4)]
                for worker in workers:
                    os.waitpid(worker, 0)
            return first(state)
    """
    teacher.enter(
        team(teacher, "a", dedent(source)), built_in("b"), defaults={"sandbox": True, "total_memory": "64MiB"}
    )
    assert by_name(teacher.tournament(), "forfeits")["a"] == 0


@pytest.mark.parametrize(
    ("limit", "growth"),
    [
        ({"memory": "100MiB"}, "kept.append(bytes(20 << 20))"),
        ({"total_memory": "100MiB"}, "kept.append(b'x' * (20 << 20)); time.sleep(0.15)"),
        ({"disk": "5MiB"}, "kept.append(1); fill(f'log{len(kept)}', 1)"),
    ],
    ids=["memory", "total_memory", "disk"],
)
def test_an_agent_that_grows_is_not_reused_until_it_passes_its_limit(teacher, limit, growth):
    source = f"kept = []\ndef on_setup(message):\n    {growth}"
    entries = team(teacher, "grows", source, sandbox=True, **limit), *(built_in(name, panel=True) for name in "abcd")
    teacher.enter(*entries, team(teacher, "other", ""), format="panel", games=4)
    assert by_name(teacher.tournament("-j", 1), "forfeits")["grows"] == 0


def test_games_share_what_the_setup_wrote_and_no_other_files_unless_that_is_allowed(teacher):
    source = "note('notes'); note('/tmp/notes'); tell(seen=[lines('notes'), lines('/tmp/notes')])"
    setup = ["sh", "-c", "echo > notes; echo > /tmp/notes"]
    entries = team(teacher, "apart", source), team(teacher, "together", source, share_files=True)
    teacher.enter(*entries, defaults={"sandbox": True, "processes": 8, "restart": True, "setup": setup})
    teacher.tournament()
    assert told(teacher, "apart") == [{"seen": [2, 2]}] * 2
    assert sorted(facts["seen"] for facts in told(teacher, "together")) == [[2, 2], [3, 3]]


def test_a_setup_has_wider_limits_of_its_own(teacher):
    facts = "tell(threads=threads(), disk=error_of(lambda: fill('big', 8)), user_namespace=makes_user_namespace, "
    facts += "most=resource.getrlimit(resource.RLIMIT_NPROC), user=os.getuid())"
    setup = [PYTHON, "-Sc", f"import resource; from tries import *; sys.stderr = open('facts', 'w'); {facts}"]
    entry = team(teacher, "builder", "tell(**json.load(open('facts')))", setup=setup)
    teacher.enter(entry, built_in("staff"), defaults=LIMITS)
    teacher.tournament()
    assert told(teacher, "builder") == [
        {"threads": 20, "disk": None, "user_namespace": False, "most": [512, 512], "user": 65534}
    ]


@needs_two_cores
@pytest.mark.parametrize("ponder", [True, False])
def test_opponents_share_a_core_only_if_neither_ponders(teacher, ponder):
    source = "def choose(state):\n    tell(cores=sorted(os.sched_getaffinity(0)))\n    return first(state)"
    teacher.enter(*(team(teacher, name, source) for name in "abc"), defaults=LIMITS | {"ponder": ponder}, games=4)
    teacher.tournament("-j", 1 if ponder else 2)
    used = set()
    for game in teacher.games():
        (one,), (other,) = ({tuple(json.loads(line)["cores"]) for line in text.splitlines()} for text in game["output"])
        assert (one == other) != ponder
        used |= {one, other}
    assert [len(cores) for cores in used] == [1, 1]


def test_a_limited_agent_can_connect_to_its_seat(course):
    course.enter(course.team("caller", wire="socket"), built_in("staff"), defaults=LIMITS)
    assert by_name(course.tournament(), "forfeits") == {"caller": 0, "staff": 0}


@pytest.mark.parametrize(
    ("settings", "flags", "cause"),
    [
        ({"sandbox": False}, [], "sandbox = true"),
        ({"share_files": True}, [], "share_files"),
        ({"cpus": CORES + 1}, [], f"needs {CORES + 1} cores"),
        ({}, ["-j", CORES + 1], f"Use -j {CORES}"),
        ({"disk": 256}, [], "unit"),
        ({"processes": 0}, [], "from 1 to"),
    ],
)
def test_a_limit_that_cannot_be_enforced_is_refused(course, settings, flags, cause):
    course.enter(team(course, "one"), built_in("staff"), defaults=LIMITS | settings)
    assert cause in course.refusal(*flags)


def test_no_agent_runs_on_a_machine_that_has_only_the_sandbox(course):
    script = f'#!/bin/sh\n[ "$1" = --dev-bind ] && echo no mounts >&2 && exit 1\nexec {shutil.which("bwrap")} "$@"'
    course.write("bin/bwrap", script).chmod(0o755)
    course.env["PATH"] = f"{course.folder}/bin:{course.env['PATH']}"
    course.enter(team(course, "one"), built_in("staff"), defaults=LIMITS)
    assert "no mounts" in course.refusal()
    assert course.games() == []


def test_the_supervisor_stops_a_setup_whose_files_grow_too_large(course):
    """A real setup may write more than a test should."""
    limits = json.dumps({"disk": 1 << 20, "share_files": True})
    writer = [
        "bwrap",
        "--dev-bind",
        "/",
        "/",
        "--die-with-parent",
        "sh",
        "-c",
        "head -c 2M /dev/zero >a; exec sleep 60",
    ]
    assert "1 MiB of disk" in course.run("supervise", limits, ".", "--", *writer, status=1).err


def test_a_changed_limit_changes_the_entry(course):
    course.enter(team(course, "one"), built_in("staff"), defaults=LIMITS)
    course.tournament()
    course.enter(team(course, "one"), built_in("staff"), defaults=LIMITS | {"processes": 9})
    assert "--replay one" in course.refusal()


@pytest.mark.parametrize("command", [["match", "teams/one", "random"], ["rate", "teams/one"]])
def test_match_and_rate_have_the_same_limits(course, command):
    secret = course.write("secret", "")
    source = f"tell(threads=threads(), built=os.path.exists('built'), sees=os.path.exists({str(secret)!r}))"
    team(course, "one", source)
    course.write("teams/one/arena.toml", f'command = "stdio:{PYTHON} -S agent.py"\nsetup = "touch built"')
    course.run(*command, "--game=ttt", "-n", 2, "-j", 1, "--processes=5", status=2)
    course.run(*command, "--game=ttt", "-n", 2, "-j", 1, "--processes=5", "--sandbox", "--cpus=1", "--disk=1MiB")
    if command[0] == "match":
        course.run("match", "--resume", "last", "--sandbox", "--processes=6", status=2)
        course.run("match", "--resume", "last", "-n", 4, "-j", 1)
    facts = told(course, "one")
    assert facts == [{"threads": 5, "built": True, "sees": False}] * (2 if command[0] == "match" else 1)
    assert not (course.folder / "teams/one/built").exists()
