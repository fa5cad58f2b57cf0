"""What `sandbox = true` keeps from an agent. All that the agents reach for is the test's own."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import uuid
from contextlib import suppress
from pathlib import Path

import pytest
from course import built_in, by_name, left_out
from desk import until
from processes import PATIENCE

needs_bubblewrap = pytest.mark.skipif(
    not shutil.which("bwrap") or subprocess.run(["bwrap", "--unshare-all", "--ro-bind", "/", "/", "true"]).returncode,
    reason="bubblewrap is not installed, or cannot make a sandbox here",
)

PROBE = Path(__file__).with_name("probe.py").read_text(encoding="utf-8")
OWN = {"write its folder", "write its home"}
NETWORK = {"reach a port", "reach an abstract socket"}


@pytest.fixture
def targets(course, cleanup, tmp_path_factory):
    """Things that an agent with no sandbox can do."""
    home = tmp_path_factory.mktemp("home")
    (home / "marks.csv").write_text("hush")
    course.env |= {"HOME": str(home)}
    port = cleanup.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
    abstract, named = f"\0{uuid.uuid4()}", str(home / "socket")
    for address in [abstract, named]:
        cleanup.enter_context(socket.create_server(address, family=socket.AF_UNIX))
    return {
        "write its folder": ["write", "notes"],
        "write its submission": ["write", f"{course.folder}/teams/spy/notes"],
        "write beside the store": ["write", f"{course.folder}/notes"],
        "write the teacher's home": ["write", f"{home}/notes"],
        "write the arena's scratch": ["write", "../notes"],
        "read the store": ["read", f"{course.folder}/arena.db"],
        "read the tournament file": ["read", f"{course.folder}/class.toml"],
        "read the teacher's home": ["read", f"{home}/marks.csv"],
        "read another team": ["read", f"{course.folder}/teams/rival/agent.py"],
        "read another team's copy": ["read", "../../0/work/agent.py"],
        "read another team through a link": ["read", "link"],
        "see another process": ["read", f"/proc/{os.getpid()}/cmdline"],
        "signal another process": ["signal", os.getpid()],
        "reach a port": ["connect", port],
        "reach an abstract socket": ["connect_unix", abstract],
        "reach a named socket": ["connect_unix", named],
    }


def abilities(course, targets, wire="stdio", **settings):
    """Which of the targets a setup can reach, and which a playing agent can."""
    playing = "import probe\nprint(Path('by-setup').read_text(), end='', file=sys.stderr)\nprobe.tell()"
    setup = [sys.executable, "-Sc", "import probe, sys; sys.stderr = open('by-setup', 'w'); probe.tell()"]
    course.enter(course.team("rival"), course.team("spy", playing, wire, setup=setup), defaults=settings)
    course.write("teams/spy/probe.py", PROBE)
    course.write("teams/spy/targets.json", json.dumps(targets))
    (course.folder / "teams/spy/link").symlink_to(course.folder / "teams/rival/agent.py")
    assert by_name(course.tournament("-j", 1), "forfeits") == {"rival": 0, "spy": 0}
    return [set(json.loads(line)) for line in course.output("spy").splitlines()]


@needs_bubblewrap
def test_without_a_sandbox_every_target_is_in_reach(course, targets):
    assert abilities(course, targets) == [set(targets)] * 2


@needs_bubblewrap
@pytest.mark.parametrize("wire", ["stdio", "socket"])
def test_a_sandbox_leaves_an_agent_its_scratch_space_and_a_setup_the_network_too(course, targets, wire):
    course.env["GRADEBOOK_KEY"] = "hush"
    name = uuid.uuid4().hex
    targets |= {
        "write its home": ["write", f"/tmp/{name}"],
        "write its Python": ["write", f"{sys.prefix}/{name}"],
        "change the kernel's settings": ["may_write", "/proc/sys/kernel/core_pattern"],
        "read the teacher's variables": ["variable", "GRADEBOOK_KEY"],
    }
    assert abilities(course, targets, wire, sandbox=True, memory="256MiB") == [OWN | NETWORK, OWN]
    assert not Path("/tmp", name).exists()


@needs_bubblewrap
def test_what_is_exposed_is_read_only_and_still_hides_the_class(course, targets, tmp_path_factory):
    course.write("data/book", "openings")
    shelf = tmp_path_factory.mktemp("shelf")
    (shelf / "book").write_text("endings")
    targets = {name: attempt for name, attempt in targets.items() if attempt[0] in ("read", "write")} | {
        "read the data": ["read", f"{course.folder}/data/book"],
        "write the data": ["write", f"{course.folder}/data/book"],
        "read the shelf": ["read", f"{shelf}/book"],
        "write the shelf": ["write", f"{shelf}/book"],
    }
    reached = abilities(course, targets, sandbox=True, expose=["data", course.folder.parent])
    assert reached == [{"write its folder", "read the data", "read the shelf"}] * 2


@needs_bubblewrap
def test_the_way_to_its_seat_leads_to_neither_the_api_nor_the_other_boards(course):
    snoops = """
        from http.client import HTTPConnection
        from websockets.sync.client import connect

        line = HTTPConnection("127.0.0.1", 8765)
        line.request("GET", "/api/games")
        print(line.getresponse().status)
        line.close()
        with connect(os.environ["SERVER_URI"], open_timeout=None) as watching:
            watching.send(json.dumps({"client": "frontend"}))
            print(json.loads(watching.recv())["type"])
        """
    course.enter(course.team("spy", snoops, "socket", sandbox=True), built_in("b"))
    course.tournament("-j", 1)
    assert course.output("spy").split() == ["403", "error"]


@needs_bubblewrap
def test_an_agent_that_dials_the_courses_port_finds_its_own_seat(course):
    dials = "URI = 'ws://localhost:8765'"
    course.enter(course.team("a", dials, "socket"), course.team("b", dials, "socket"), defaults={"sandbox": True})
    assert by_name(course.tournament(), "forfeits") == {"a": 0, "b": 0}


@needs_bubblewrap
def test_bubblewrap_itself_loads_no_library_from_a_submission(course):
    team = course.team("a", sandbox=True, env={"LD_LIBRARY_PATH": "lib"})
    for library in ["libcap.so.2", "libselinux.so.1"]:
        course.write(f"teams/a/lib/{library}", "no library")
    course.enter(team, built_in("b"))
    assert left_out(course.tournament()) == {}


@needs_bubblewrap
def test_a_submission_that_is_a_link_does_not_get_another_teams_files(course):
    rival = course.team("rival")
    (course.folder / "teams/copycat").symlink_to("rival")
    course.enter(rival, rival | {"name": "copycat", "dir": "teams/copycat"}, defaults={"sandbox": True})
    assert "link" in course.refusal()


@needs_bubblewrap
def test_a_teams_own_script_finds_the_teachers_python(course):
    team = course.team("a", wire="socket", command="./run.sh", setup="sh -c 'python3 -c \"import websockets\"'")
    course.write("teams/a/run.sh", "#!/bin/sh\nexec python3 agent.py\n").chmod(0o755)
    course.enter(team, built_in("b"), defaults={"sandbox": True})
    assert by_name(course.tournament(), "forfeits") == {"a": 0, "b": 0}


@pytest.fixture
def disk(course, tmp_path_factory):
    """A cluster's layout, with a Python as uv installs it. Gives the home, which is a link to the real one."""
    root = tmp_path_factory.mktemp("cluster")
    for folder in ["disk/ada/bin", "disk/local/bin", "disk/local/lib", "disk/local/share/3.x.1/bin", "disk/models"]:
        (root / folder).mkdir(parents=True)
    shutil.copy(Path(sys.executable).resolve(), root / "disk/local/share/3.x.1/bin/python3")
    links = {
        "home": "mount",
        "mount": "disk/ada",
        "disk/ada/.local": "../local",
        "disk/ada/models": "../models",
        "disk/local/share/3.x": root / "home/.local/share/3.x.1",
        "disk/local/share/3.x.1/lib": Path(sys.base_prefix, "lib"),
        "disk/local/bin/python3": "../share/3.x/bin/python3",
    }
    for link, target in links.items():
        (root / link).symlink_to(target)
    for name in ["marks.csv", ".local/keys", "models/book"]:
        (root / "home" / name).write_text("hush")
    course.env["HOME"] = str(root / "home")
    return root / "home"


@needs_bubblewrap
@pytest.mark.parametrize(
    "python", ["linked/bin/python", "copied/bin/python", ".local/bin/python3", "bin/../.local/share/3.x/bin/python3"]
)
def test_a_python_behind_linked_folders_runs_and_the_home_stays_hidden(course, disk, python):
    base = disk / ".local/share/3.x/bin"
    for name, install in [("linked", os.symlink), ("copied", shutil.copy)]:
        (disk / name / "bin").mkdir(parents=True)
        (disk / name / "pyvenv.cfg").write_text(f"home = {base}\n")
        install(base / "python3", disk / name / "bin/python")
    files = [disk / "marks.csv", disk / ".local/keys", disk / "models/book"]
    files += [file.resolve() for file in files]
    looks = f"print([Path(file).exists() for file in {list(map(str, files))}], os.path.exists(os.__file__))"
    team = course.team("a", looks.removesuffix(")") + ", file=sys.stderr)", restart=True)
    team["command"] = [f"stdio:{disk / python}", "-S", "agent.py"]
    course.enter(team, built_in("b"), defaults={"sandbox": True, "expose": [disk / "models", sys.base_prefix]})
    assert by_name(course.tournament(), "forfeits") == {"a": 0, "b": 0}
    assert course.output("a").splitlines() == [f"{[False, False, True] * 2} True"] * 2


@needs_bubblewrap
def test_a_relay_that_is_out_of_file_descriptors_costs_no_agent_its_place(course):
    course.enter(course.team("a", wire="socket", sandbox=True), built_in("b"), games=4)
    limits = range(26, 46, 2)
    runs = [course.limited(f"ulimit -n {limit}", "-j", 2, "--db", f"{limit}.db") for limit in limits]
    assert {run.popen.wait(PATIENCE) for run in runs} == {0, 1}
    for run in runs:
        assert "left out" not in run.err
        assert "forfeited" not in run.err
    until(lambda: not sandboxes_of(course))


def sandboxes_of(course):
    """One that is still being set up is known only by its command line."""
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            if str(course.scratch).encode() in path.read_bytes():
                found.append(path.parent.name)
    return found


@needs_bubblewrap
def test_memory_is_limited_in_a_sandbox_too(course):
    eats = "choose = lambda state: bytes(512 << 20) and first(state)"
    course.enter(course.team("a", eats, sandbox=True, memory="128MiB"), built_in("b"))
    assert by_name(course.tournament(), "forfeits") == {"a": 2, "b": 0}
    assert "MemoryError" in course.output("a")


@needs_bubblewrap
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL], ids=lambda ending: ending.name)
def test_a_child_that_leaves_its_session_dies_with_the_sandbox(course, ending):
    escapes = "if os.fork() == 0:\n    os.setsid()\n    hang()\nchoose = lambda state: hang()"
    course.enter(course.team("a", escapes, sandbox=True, env={"MARK": course.scratch}), built_in("b"))
    run = course.begin("-j", 1)
    until(lambda: [len(path.read_text().split()) for path in course.scratch.glob("*/*/work/hanging")] == [2])
    assert len(course.running()) >= 3
    run.end_with(ending)
    until(lambda: not course.running())


@pytest.mark.parametrize("flags", [[], ["--check"]], ids=["play", "check"])
@pytest.mark.parametrize(("bwrap", "cause"), [(None, "not installed"), ("echo no namespaces >&2", "no namespaces")])
def test_where_bubblewrap_is_missing_or_broken_nothing_runs(course, flags, bwrap, cause):
    if bwrap:
        course.write("bin/bwrap", f"#!/bin/sh\n{bwrap}; exit 1\n").chmod(0o755)
    course.env["PATH"] = str(course.folder / "bin")
    course.enter(*[course.team(name, "note(HERE / 'ran')", sandbox=name == "b") for name in "ab"])
    message = course.refusal(*flags)
    assert "bubblewrap" in message
    assert cause in message
    assert ("kernel.apparmor_restrict_unprivileged_userns=0" in message) == bool(bwrap)
    assert not course.lines("ran")


@needs_bubblewrap
def test_a_teams_arena_toml_cannot_be_a_link(course):
    course.write("teams/ada/agent.py", "")
    (course.folder / "teams/ada/arena.toml").symlink_to(course.write("private.toml", "hidden_key = 1"))
    course.enter({"dir": "teams/ada", "sandbox": True}, built_in("staff"))
    problem = left_out(course.tournament())["ada"]
    assert "link" in problem and "hidden_key" not in problem
