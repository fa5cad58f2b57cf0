"""Runs a version of the arena, and compares what two versions say."""

import json
import re
import shlex
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, build_opener

TIMEOUT_SECONDS = 600

# These hold the version's number or sentences for people, so only their type must stay the same.
FREE_TO_CHANGE = {"version", "agent_port", "conclusion"}


@dataclass(frozen=True)
class Server:
    port: int

    def get(self, path: str) -> Any:
        with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{self.port}{path}", timeout=60) as response:
            return json.load(response)


@dataclass(frozen=True)
class Arena:
    """A version's program, with the store that it uses. Commands run in the store's folder."""

    program: Path
    store: Path

    def start(self, line: str) -> "subprocess.Popen[str]":
        command = [str(self.program), *shlex.split(line), "--db", str(self.store)]
        pipe = subprocess.PIPE
        return subprocess.Popen(command, cwd=self.store.parent, stdout=pipe, stderr=pipe, encoding="utf-8")

    def run(self, line: str, status: int = 0) -> str:
        with self.start(line) as process:
            try:
                output, errors = process.communicate(timeout=TIMEOUT_SECONDS)
            finally:
                process.kill()
        assert process.returncode == status, f"{self.program} {line} exited with {process.returncode}:\n{errors}"
        return output

    def json(self, line: str) -> Any:
        return json.loads(self.run(f"{line} --json"))

    def export(self) -> list[Any]:
        return read_lines(self.run("export"))

    @contextmanager
    def serve(self) -> Iterator[Server]:
        with self.start("serve --port 0 --viewer-port 0 --pace 0 --pause 0") as process:
            try:
                assert process.stdout
                ports = (re.search(r"ws://localhost:(\d+)", line) for line in process.stdout)
                yield Server(next(int(port[1]) for port in ports if port))
            finally:
                process.terminate()
                process.communicate(timeout=TIMEOUT_SECONDS)


def read_lines(text: str) -> list[Any]:
    return [json.loads(line) for line in text.splitlines()]


def differences(old: Any, new: Any, path: str) -> Iterator[str]:
    """What the new version dropped or changed. It may add fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            if key not in new:
                yield f"{path}.{key} is missing"
            elif key not in FREE_TO_CHANGE or type(value) is not type(new[key]):
                yield from differences(value, new[key], f"{path}.{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, (old_item, new_item) in enumerate(zip(old, new, strict=True)):
            yield from differences(old_item, new_item, f"{path}[{index}]")
    elif old != new:
        yield f"{path} was {old!r:.200}, and is {new!r:.200}"


def report(problems: Iterator[str]) -> int:
    """Prints each problem as it is found, and returns the exit status."""
    status = 0
    for problem in problems:
        print(f"BROKEN: {problem}", flush=True)
        status = 1
    return status
