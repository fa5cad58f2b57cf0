"""A league that a test runs as a teacher would, and the people who visit it."""

import csv
import json
import re
import signal
import subprocess
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple

from course import Course, built_in, keys
from desk import until
from downloads import zipped
from processes import BIN, PATIENCE

import board_arena

LIMITS = {"sandbox": True, "cpus": 1, "ponder": False, "processes": 16, "disk": "8MiB", "total_memory": "256MiB"}
STAFF = [built_in("staff-random", panel=True)]
PAST, FUTURE = "2020-01-01T00:00:00Z", "2999-01-01T00:00:00Z"

# A developer's copy of the library is installed with `pip install -e`.
LIBRARY = Path(board_arena.__file__).parent.parent


def eventually(read):
    """The first true value that it gives."""
    values = []
    until(lambda: values.append(read()) or values[-1])
    return values[-1]


class Answer(NamedTuple):
    status: int
    body: bytes
    headers: dict

    def json(self, status=200):
        assert self.status == status, self.body
        return json.loads(self.body)


class Visitor:
    """Somebody with this link, or with none. The paths follow `/api/`."""

    def __init__(self, league, link=""):
        self.league, self.link, self.secret = league, link, link.partition("#")[2]
        self.headers = {"Authorization": f"Bearer {self.secret}"} if link else {}

    def connect(self):
        return HTTPConnection("127.0.0.1", self.league.port, timeout=PATIENCE)

    def ask(self, method, path, body=None, **headers):
        if isinstance(body, dict):
            body, headers = json.dumps(body), headers | {"Content-Type": "application/json"}
        connection = self.connect()
        try:
            connection.request(method, f"/api/{path}", body, self.headers | headers)
            response = connection.getresponse()
            return Answer(response.status, response.read(), dict(response.getheaders()))
        finally:
            connection.close()

    def get(self, path, status=200):
        return self.ask("GET", path).json(status)

    def post(self, path, status=200, **body):
        return self.ask("POST", path, body).json(status)

    def page(self):
        return self.get("league/team")

    def send(self, files, status=202):
        """Uploads an archive, or a zip of these files."""
        return self.ask("POST", "league/uploads", zipped(files) if isinstance(files, dict) else files).json(status)

    def begin_sending(self, archive):
        """Sends all but the last byte, and gives the connection once the league has begun to store it."""
        before, connection = self.league.stored("incoming"), self.connect()
        connection.request("POST", "/api/league/uploads", archive[:-1], self.headers | {"Content-Length": len(archive)})
        until(lambda: self.league.stored("incoming") - before - {"trial"})
        return connection

    def follow(self, upload):
        return self.get(f"league/uploads/{upload['id']}")

    def wait_for_log(self, upload, text):
        return eventually(lambda: text in (now := self.follow(upload))["log"] and now)

    def verdict(self, upload):
        return eventually(lambda: (now := self.follow(upload))["state"] in ("accepted", "rejected") and now)

    def submit(self, files, state="accepted"):
        upload = self.verdict(self.send(files))
        assert upload["state"] == state, upload
        return upload


class League(Course):
    """Its `gates` are a folder that agents can read, through which a test tells them what to do."""

    def __init__(self, folder, scratch):
        super().__init__(folder, scratch)
        self.gates, self.public, self.port, self.server = self.folder / "gates", Visitor(self), 0, None
        self.gates.mkdir()
        self.env.pop("ARENA_LINK", None)
        self.env.pop("ARENA_PUBLIC_URL", None)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.clear()

    def configure(self, league=None, defaults=None, staff=STAFF, **settings):
        top = {"game": "tic-tac-toe", "format": "panel", "games": 2, "roster": "teams.csv", **settings}
        tables = [
            f"[defaults]\n{keys(LIMITS | {'move_time': '60s', 'expose': [self.gates]} | (defaults or {}))}",
            f"[league]\n{keys({'max_games': 2, 'uploads_per_day': 100} | (league or {}))}",
            *(f"[[agents]]\n{keys(entry)}" for entry in staff),
        ]
        # A running league must not read half a file.
        self.write("class.new", keys(top) + "".join(tables)).replace(self.folder / "class.toml")

    def open(self, *teams, flags=(), **settings):
        """Starts a league of these teams, and gives a visitor for each."""
        self.write("teams.csv", "\n".join(["name", *teams, ""]))
        self.configure(**settings)
        self.serve(*flags)
        return self.sign_in(*teams)

    def serve(self, *flags):
        """Starts it, on the port that it had before."""
        return self.attach(self.start("league", "class.toml", "--port", self.port, *flags))

    def attach(self, run):
        until(lambda: "Ctrl-C" in run.err or run.popen.poll() is not None)
        assert run.popen.poll() is None, run.err
        self.server, self.port = run, self.port or int(re.search(r"is at http://\S+:(\d+)", run.err)[1])

    def links(self):
        rows = csv.DictReader(self.run("league", "class.toml", "--links").out.splitlines())
        return {row["name"]: row["link"] for row in rows}

    def sign_in(self, *teams):
        links = self.links()
        self.staff = Visitor(self, links["staff"])
        return [Visitor(self, links[team]) for team in teams]

    def kill(self):
        self.server.end_with(signal.SIGKILL)
        until(lambda: self.running() <= {run.popen.pid for run in self.runs})

    def stop(self):
        self.server.popen.terminate()
        self.server.finish()

    def write_folder(self, folder, files):
        for name, text in files.items():
            self.write(f"{folder}/{name}", text)

    def open_gate(self, name):
        (self.gates / name).touch()

    def pause(self, paused=True):
        return self.staff.post("league/staff/pause", paused=paused)

    def rest(self):
        """Waits until it has nothing left to do, and gives the standings by name."""
        page = eventually(lambda: (now := self.public.get("league"))["state"] == "resting" and not now["queue"] and now)
        return {row["name"]: row for row in page["standings"]}

    def played(self, query=""):
        """Its games, the oldest first."""
        return self.public.get(f"games?limit=200&{query}")["games"][::-1]

    def private_folder(self):
        (folder,) = self.folder.glob("arena.db-league/*")
        return folder

    def stored(self, kind):
        """The ids of the uploads in `incoming` or in `versions`."""
        return {path.name for path in (self.private_folder() / kind).iterdir()}


class OrdinaryLeague(League):
    """Root runs it as another user, with the copy of the arena that is in `top`."""

    USER = 54321

    def __init__(self, top):
        super().__init__(top / "home/league", top / "t")
        self.top = top
        self.env |= {"HOME": str(top / "home"), "PATH": f"{top}:/usr/bin:/bin"}
        subprocess.run(["chown", "-R", f"{self.USER}:{self.USER}", top / "home", top / "t"], check=True)

    def launch(self, *command):
        command = [self.top / "arena" if word == BIN / "arena" else word for word in command]
        return super().launch("setpriv", f"--reuid={self.USER}", f"--regid={self.USER}", "--clear-groups", *command)
