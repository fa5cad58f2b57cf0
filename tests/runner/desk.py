"""A folder in which a test writes agents and runs `arena`, as a student would."""

import json
import os
import shlex
import signal
import subprocess
import sys
import textwrap
import time
from contextlib import suppress
from pathlib import Path

from processes import BIN, PATIENCE

PYTHON = shlex.quote(sys.executable)
TTT = ["--game", "ttt"]

# Far above what a move takes on a busy machine, for tests in which only one agent may run out of time.
SHORT = "2s"


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "it never came to pass"
        time.sleep(0.02)


class Run:
    """A running `arena`, whose two streams go to files."""

    def __init__(self, command, folder, number, env):
        self._files = [folder / f"run-{number}.{stream}" for stream in ("out", "err")]
        with self._files[0].open("w") as out, self._files[1].open("w") as err:
            self.popen = subprocess.Popen(
                [str(word) for word in command], cwd=folder, env=env, stdin=subprocess.DEVNULL, stdout=out, stderr=err
            )

    @property
    def out(self):
        return self._files[0].read_text(encoding="utf-8")

    @property
    def err(self):
        return self._files[1].read_text(encoding="utf-8")

    def finish(self, status=0):
        assert self.popen.wait(PATIENCE) == status, self.out + self.err
        return self

    def end_with(self, number):
        self.popen.send_signal(number)
        return self.finish(-number if number in (signal.SIGKILL, signal.SIGHUP) else 1)

    def json(self):
        def refuse(constant):
            raise AssertionError(f"{constant} is not JSON")

        return json.loads(self.out, parse_constant=refuse)


class Desk:
    def __init__(self, folder):
        self.folder, self.runs = folder.resolve(), []
        self.env = {key: value for key, value in os.environ.items() if key not in ("ARENA_DB", "SERVER_URI")}
        self.env["PYTHONPATH"] = str(Path(__file__).parent)
        self.env["PATH"] = os.pathsep.join([str(BIN), str(Path(sys.executable).parent), os.environ["PATH"]])

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text), encoding="utf-8")
        return path

    def lines(self, name):
        path = self.folder / name
        return path.read_text(encoding="utf-8").splitlines() if path.exists() else []

    def agent(self, name, source="", wire="stdio", after=""):
        """Writes a scripted agent, and gives the argument that names it. `after` runs once it is disconnected."""
        self.write(f"{name}.py", f"from scripted import *\n{textwrap.dedent(source)}\nover_{wire}(globals())\n{after}")
        return f"{'stdio:' if wire == 'stdio' else ''}{PYTHON} {shlex.quote(name)}.py"

    def launch(self, *command):
        self.runs.append(Run(command, self.folder, len(self.runs), self.env))
        return self.runs[-1]

    def start(self, *arguments):
        return self.launch(BIN / "arena", *arguments)

    def run(self, *arguments, status=0):
        return self.start(*arguments).finish(status)

    def shell(self, line, status=0):
        return self.launch("sh", "-c", line).finish(status)

    def match(self, *arguments):
        return self.run("match", "--json", *arguments).json()

    def games(self, event="last", db="arena.db"):
        """An event's records, in the order of its schedule."""
        records = map(json.loads, self.run("export", "--event", event, "--db", db).out.splitlines())
        return sorted(records, key=lambda game: (game["pair"], game["players"]))

    def play(self, event="last", db="arena.db"):
        """What a seed must repeat."""
        return [(game["pair"], game["players"], game["moves"], game["winner"]) for game in self.games(event, db)]

    def running(self):
        """The ids of the processes that work in this folder, where /proc tells them."""
        found = []
        for link in Path("/proc").glob("[0-9]*/cwd"):
            with suppress(OSError):
                if link.readlink().is_relative_to(self.folder):
                    found.append(int(link.parent.name))
        return found

    def clear(self):
        for run in self.runs:
            run.popen.kill()
            run.popen.wait()
        try:
            until(lambda: not self.running())
        finally:
            for pid in self.running():
                os.kill(pid, signal.SIGKILL)
