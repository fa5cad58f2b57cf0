"""Real programs, and what they print."""

import codecs
import json
import os
import re
import subprocess
import sys
import threading
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

ROOT = Path(__file__).parent.parent
BIN = Path(os.environ.get("ARENA_BIN_DIR", ROOT / "target" / "debug")).resolve()
GAMES = ["othello", "connect-four", "tic-tac-toe", "ultimate-tic-tac-toe", "go"]

# Only a failing test waits this long.
PATIENCE = 120


def rust(sample):
    return [BIN / f"{sample}-agent"]


def python(sample):
    return [sys.executable, "-m", f"board_arena.samples.{sample}_agent"]


class Process:
    """A running program, with its standard output and error in one text."""

    def __init__(self, command, env=None, cwd=None):
        inherited = {key: value for key, value in os.environ.items() if key != "SERVER_URI"}
        # The arena loads a Python game with the first `python3` there.
        inherited["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        self.popen = subprocess.Popen(
            [str(word) for word in command],
            env=inherited | {"PYTHONUNBUFFERED": "1"} | (env or {}),
            cwd=cwd,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        self.output, self._ended, self._seen = "", False, 0
        self._changed = threading.Condition()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        while not self._ended:
            chunk = self.popen.stdout.read1()
            with self._changed:
                self.output, self._ended = self.output + decoder.decode(chunk), not chunk
                self._changed.notify_all()

    def expect(self, pattern):
        """Waits for output that matches, after that of the last call."""
        regex = re.compile(pattern)
        with self._changed:
            self._changed.wait_for(lambda: self._ended or regex.search(self.output, self._seen), PATIENCE)
            match = regex.search(self.output, self._seen)
        assert match, f"no {pattern!r} in:\n{self.output}"
        self._seen = match.end()
        return match

    def type(self, keys):
        self.popen.stdin.write(keys)
        self.popen.stdin.flush()

    def finish(self, status=0):
        """Waits for the program to exit with this status, and returns all its output."""
        self._reader.join(PATIENCE)
        assert self._ended, f"still running, after:\n{self.output}"
        assert self.popen.wait(PATIENCE) == status, self.output
        return self.output

    def kill(self):
        self.popen.kill()
        self.popen.wait()
        self._reader.join(PATIENCE)
        self.popen.stdin.close()
        self.popen.stdout.close()


class Arena:
    """A server at full speed, with a store of its own."""

    def __init__(self, start, db, flags):
        usual = ["--port", 0, "--viewer-port", 0, "--pace", 0, "--pause", 0, "--db", db]
        self.process = start(BIN / "arena", "serve", *usual, *flags)
        self.port = int(self.process.expect(r"ws://localhost:(\d+)\D")[1])
        self.url = f"ws://127.0.0.1:{self.port}"

    def get(self, path):
        with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{self.port}{path}") as response:
            return json.load(response)

    def games(self):
        """The stored games' replays, oldest first."""
        return [self.get(f"/api/games/{game['id']}") for game in reversed(self.get("/api/games")["games"])]
