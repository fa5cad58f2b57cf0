"""A Java virtual machine under `memory`, and what it prints as it dies."""

import shutil
import subprocess
import sys

import pytest
from course import built_in, by_name, left_out
from processes import ROOT

pytestmark = pytest.mark.skipif(
    not shutil.which("javac") or sys.platform != "linux", reason="it needs a JDK, and Linux to enforce the limit"
)

# Does its deed once it has read a line, and then plays as the example does.
AGENT = """
    public class Agent {
        static byte[] garbage;

        public static void main(String[] words) throws Exception {
            System.in.mark(1);
            System.in.read();
            System.in.reset();
            System.err.println("heap " + (Runtime.getRuntime().maxMemory() >> 20));
            var kept = new java.util.ArrayList<byte[]>();
            for (int count = 0; count < 10_000; count++) {
                garbage = new byte[100_000];
                if (words.length > 0) kept.add(garbage);
            }
            RandomAgent.main(words);
        }
    }
    """


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("classes")
    (folder / "Agent.java").write_text(AGENT)
    subprocess.run(["javac", "-d", folder, folder / "Agent.java", ROOT / "agents/java/RandomAgent.java"], check=True)
    return folder


def play(course, classes, words, **settings):
    java = {"name": "java", "command": f"stdio:java -cp {classes} {words}", "memory": "512MiB", **settings}
    course.enter(java, built_in("b"))
    return course.tournament("-j", 1)


@pytest.mark.parametrize(("env", "most"), [({}, 256), ({"JAVA_TOOL_OPTIONS": "-Xmx64m"}, 64)])
def test_the_heap_fits_the_limit_on_a_machine_of_any_size(course, classes, env, most):
    result = play(course, classes, "-XX:ActiveProcessorCount=64 -XX:MaxRAM=256g Agent", env=env)
    assert by_name(result, "forfeits") == {"java": 0, "b": 0}
    assert most * 0.8 < int(course.output("java").partition("heap ")[2].split()[0]) <= most


@pytest.mark.parametrize(
    ("flags", "cause"), [("", "OutOfMemoryError"), ("-Xms16m -Xmx4g", "insufficient memory")], ids=["heap", "machine"]
)
def test_running_out_of_memory_is_a_crash_with_its_cause(course, classes, flags, cause):
    play(course, classes, f"{flags} Agent hoard")
    assert [game["reason"] for game in course.games()] == ["crash"] * 2
    assert course.output("java").count(cause) == 2


def test_a_machine_that_cannot_start_says_why(course, classes):
    java = {"name": "java", "command": f"stdio:java -cp {classes} -Xms2g -Xmx2g Agent", "memory": "512MiB"}
    course.enter(java, built_in("b"), built_in("c"))
    run = course.begin("--json").finish()
    assert list(left_out(run.json())) == ["java"]
    assert "insufficient memory" in run.err


def test_a_line_of_its_log_is_no_move(course):
    logs = "choose = lambda state: print('[0.5s][warning][os,thread] Failed to start thread') or first(state)"
    course.enter(course.team("a", logs), built_in("b"))
    assert by_name(course.tournament(), "forfeits") == {"a": 0, "b": 0}
    assert "Failed to start thread" in course.output("a")
