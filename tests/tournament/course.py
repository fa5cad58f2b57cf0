"""A folder in which a test keeps submissions and runs their tournament, as a teacher would."""

import csv
import json
import re
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import scripted
from desk import Desk, until
from processes import BIN


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {toml(inner)}" for key, inner in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False, default=str)


def keys(table):
    return "".join(f"{key} = {toml(value)}\n" for key, value in table.items())


def built_in(name, algorithm="random", **settings):
    return {"name": name, "builtin": algorithm, **settings}


def built_ins(names):
    return [built_in(name) for name in names]


def remote(name, **settings):
    return {"name": name, "remote": True, **settings}


def by_name(result, field="games"):
    return {standing["name"]: standing[field] for standing in result["standings"]}


def left_out(result):
    return {entry["name"]: entry["problem"] for entry in result["left_out"]}


def fetch(port, path):
    with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}{path}") as response:
        return json.load(response)


class Course(Desk):
    """`scratch` is where the arena keeps its copies of the submissions."""

    def __init__(self, folder, scratch):
        super().__init__(folder)
        self.scratch = scratch.resolve()
        self.env["TMPDIR"] = str(self.scratch)

    def team(self, name, source="", wire="stdio", **settings):
        """Writes a scripted submission, and gives its entry. `HERE` is the test's folder, which is not the agent's."""
        self.write(f"teams/{name}/scripted.py", Path(scripted.__file__).read_text(encoding="utf-8"))
        self.agent(f"teams/{name}/agent", source, wire)
        script = self.folder / f"teams/{name}/agent.py"
        header = f"from pathlib import Path\nHERE = Path({str(self.folder)!r})\n"
        script.write_text(header + script.read_text(encoding="utf-8"), encoding="utf-8")
        command = [f"stdio:{sys.executable}", "-S"] if wire == "stdio" else [sys.executable]
        return {"name": name, "command": [*command, "agent.py"], "dir": f"teams/{name}", **settings}

    def enter(self, *agents, defaults=None, **settings):
        """Writes the tournament file."""
        top = keys({"game": "tic-tac-toe", "games": 2, **settings})
        entries = "".join(f"[[agents]]\n{keys(agent)}" for agent in agents)
        self.write("class.toml", f"{top}[defaults]\n{keys(defaults or {})}{entries}")

    def begin(self, *flags):
        return self.start("tournament", "class.toml", *flags)

    def tournament(self, *flags):
        return self.begin("--json", *flags).finish().json()

    def refusal(self, *flags, status=1):
        return self.begin(*flags).finish(status).err

    def limited(self, limits, *flags):
        """Begins the tournament after these commands of a shell."""
        return self.launch("sh", "-c", f'{limits}; exec "$0" "$@"', BIN / "arena", "tournament", "class.toml", *flags)

    def host(self, *flags):
        """Begins a tournament with remote entries. The run gains their `urls`, and its `port`."""
        run = self.begin("--port", 0, *flags)
        until(lambda: "can connect" in run.out or run.popen.poll() is not None)
        run.urls = dict(re.findall(r"^  (\S+)  (ws://\S+)$", run.out.replace("localhost", "127.0.0.1"), re.MULTILINE))
        assert run.urls, run.out + run.err
        run.port = int(re.search(r":(\d+)/", run.out)[1])
        return run

    def output(self, name):
        """All that an agent printed in its games."""
        games = [game for game in self.games() if name in game["players"] and "output" in game]
        return "".join(game["output"][game["players"].index(name)] for game in games)

    def report(self, db="arena.db"):
        """Writes the report afresh, and gives the rows of its grade book by name."""
        shutil.rmtree(self.folder / "report", ignore_errors=True)
        self.run("report", "last", "--db", db)
        return {row["name"]: row for row in csv.DictReader(self.read("report/standings.csv").splitlines())}

    def read(self, name):
        return (self.folder / name).read_text(encoding="utf-8-sig")

    def running(self):
        """Agents work in their copies, or in sandboxes, but each has a variable that names the scratch folder."""
        found = set(super().running())
        for path in Path("/proc").glob("[0-9]*/environ"):
            with suppress(OSError):
                if f"={self.scratch}\0".encode() in path.read_bytes():
                    found.add(int(path.parent.name))
        return found
