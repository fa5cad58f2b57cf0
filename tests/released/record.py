"""Records what this version stores and says, in a new folder: python tests/released/record.py tests/released/VERSION"""

import io
import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

ARENA = Path(__file__).parents[2] / "target/debug/arena"

CLASS = """
game = "connect-four"
games = 2
agents = [
    { name = "one", builtin = "greedy" },
    { name = "two", command = "random-agent", clock = "1m+1s", env = { DEPTH = "1" }, memory = "1GiB" },
]
"""

# Who speaks, and what they say.
SCRIPT = [
    ("ada", {"client": "agent", "name": "ada", "game": "ttt", "room": "lab", "protocol": 1, "games": 2}),
    ("bo", {"client": "agent", "agent_name": "bo 碁", "room": "lab"}),
    ("bo", {"action": "move", "x": 0, "y": 0}),
    ("ada", {"action": "move", "x": 0, "y": 0, "info": {"eval": 0.5, "note": "a corner"}}),
    ("bo", {"action": "move", "x": 0, "y": 0}),
    ("bo", {"action": "move", "x": True}),
    ("bo", {"action": "move", "x": 0, "y": 1}),
    ("ada", {"action": "chat", "text": "hello"}),
    ("ada", {"action": "move", "x": 1, "y": 0}),
    ("bo", {"action": "move", "x": 1, "y": 1}),
    ("ada", {"action": "move", "x": 2, "y": 0}),
    ("bo", {"action": "move", "x": 1, "y": 1}),
    ("bo", {"action": "resign"}),
    ("cy", {"client": "agent", "name": "cy"}),
    ("di", {"client": "agent", "name": "di"}),
    ("cy", {"action": "move", "x": 5, "y": 4}),
    ("di", {"action": "resign"}),
    ("ed", {"client": "agent", "name": "ed", "game": "go", "options": {"size": 5}, "human": True, "games": 1}),
    ("flo", {"client": "agent", "name": "flo", "game": "go", "options": {"size": 5}, "games": 1}),
    ("ed", {"action": "move", "x": 2, "y": 2}),
    ("flo", {"action": "pass"}),
    ("ed", {"action": "pass"}),
    ("gus", {"client": "agent", "name": "gus", "game": "c4", "room": "four", "opening": "44"}),
    ("hal", {"client": "agent", "name": "hal", "room": "four"}),
    ("gus", {"action": "move", "column": 2}),
    ("ida", {"client": "agent", "name": "ida", "game": "uttt"}),
    ("jo", {"client": "agent", "name": "jo", "game": "uttt"}),
    ("ida", {"action": "move", "x": 4, "y": 4}),
    ("watcher", {"client": "frontend", "room": "four"}),
    ("stray", {"client": "agent", "game": "chess"}),
]


GAME = """
from board_arena import Game
from board_arena.shapes import circle, text


class Guess(Game):
    "One player hides a coin, and the other guesses where it is."

    hidden = True
    sides = ("Hider", "Seeker")

    def __init__(self, cups=2):
        self.cups, self.coin, self.guess, self.current_turn = cups, None, None, 1

    def valid_actions(self):
        return [str(cup) for cup in range(self.cups)]

    def apply(self, action):
        self.coin, self.guess = (action, None) if self.current_turn == 1 else (self.coin, action)
        self.current_turn = 2

    def payoffs(self):
        return self.guess and ((0, 1) if self.guess == self.coin else (1, 0))

    def view(self, seat):
        return {"coin": self.coin if seat == 1 or self.guess else None}

    def picture(self, seat):
        cups = [circle(int(cup), 0, 0.4, fill=1, action=cup) for cup in self.valid_actions()]
        return [*cups, text(0, 1, self.view(seat)["coin"] or "?")]
"""

GAME_SCRIPT = [
    ("ada", {"client": "agent", "name": "ada", "room": "lab", "protocol": 1, "games": 1}),
    ("bo", {"client": "agent", "name": "bo", "room": "lab", "human": True, "games": 1}),
    ("ada", {"action": "move", "move": "7"}),
    ("ada", {"action": "move", "move": "1", "info": {"note": "the second"}}),
    ("bo", {"action": "move", "move": "1"}),
]

LEAGUE = """
game = "tic-tac-toe"
format = "panel"
games = 2
roster = "teams.csv"
agents = [{ name = "staff-random", builtin = "random", panel = true }]
defaults = { sandbox = true, cpus = 1, processes = 16, disk = "8MiB", total_memory = "256MiB", move_time = "1m" }
league = { max_games = 4, pseudonyms = true }
"""

UPLOAD = """
import json
import sys

for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "setup":
        seat = message["player_id"]
    elif message["type"] == "state" and message["current_turn"] == seat:
        x, y = message["valid_actions"][0]
        print(json.dumps({"action": "move", "x": x, "y": y}), flush=True)
"""


def converse(url, script):
    """Each message with its client, as `sent` or `received`."""
    clients = {}
    with ExitStack() as stack:
        for speaker, message in script:
            if speaker not in clients:
                clients[speaker] = stack.enter_context(connect(url, proxy=None))
            clients[speaker].send(json.dumps(message))
            yield {"client": speaker, "sent": message}
            for name in sorted(clients, key=lambda name: name != speaker):
                for text in until_quiet(clients[name], 0.3 if name == speaker else 0):
                    yield {"client": name, "received": json.loads(text)}


def until_quiet(client, seconds):
    while True:
        try:
            yield client.recv(seconds)
        except (TimeoutError, ConnectionClosed):
            return


def arena(folder, line):
    env = {**os.environ, "PATH": f"{ARENA.parent}{os.pathsep}{os.environ['PATH']}"}
    return subprocess.check_output([ARENA, *line.split(), "--db=arena.db"], cwd=folder, env=env, encoding="utf-8")


@contextmanager
def serving(folder, line, pattern):
    """Gives the address that it prints."""
    command = [ARENA, *line.split(), "--port=0", "--db=arena.db"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server:
        try:
            yield next(found[0] for line in server.stdout if (found := re.search(pattern, line)))
        finally:
            server.terminate()
            server.communicate()


def write(folders, files):
    for folder in folders:
        for name, text in files.items():
            (folder / name).write_text(text.lstrip(), encoding="utf-8")


def keep_store(folder, out):
    """It must not name a folder of this machine."""
    with closing(sqlite3.connect(folder / "arena.db", isolation_level=None)) as store:
        store.execute("UPDATE events SET plan = replace(plan, ?, '/')", [str(folder.resolve())])
        store.execute("VACUUM")
    shutil.copy(folder / "arena.db", out / "store.sqlite")


def record_games(folder, out):
    write([folder, out], {"class.toml": CLASS, "guess.py": GAME})
    for name, game, script in [("conversation", "othello", SCRIPT), ("guess", "guess.py", GAME_SCRIPT)]:
        with serving(folder, f"serve --game={game} --viewer-port=0 --pace=0 --pause=0", r"ws://\S+") as url:
            lines = "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in converse(url, script))
        write([out], {f"{name}.jsonl": lines})
    arena(folder, "rate random --game wumpus -n 2 --seed 1 --dir /")
    arena(folder, "match random mcts:playouts=5 --game leduc-poker -n 2 --seed 1 --dir-a / --dir-b /")
    arena(folder, "tournament class.toml")
    arena(folder, "rate greedy --game ttt -n 2 --seed 1 --dir /")
    arena(folder, "match random greedy --game ttt -n 2 --seed 1 --dir-a / --dir-b /")
    arena(folder, "analyze --event last")
    write([out], {"export.jsonl": arena(folder, "export")})
    keep_store(folder, out)


def upload(source):
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as files:
        files.writestr("arena.toml", 'command = "stdio:python3 -S agent.py"\n')
        files.writestr("agent.py", source.lstrip())
    return archive.getvalue()


def record_league(folder, out):
    """`ada` has two versions and has gone back to the first. `bo` has a rejected upload, and a deadline of its own."""
    write([folder, out], {"class.toml": LEAGUE, "teams.csv": "name,number\nada,1\nbo,2\n"})
    with serving(folder, "league class.toml", r"http://localhost:\d+") as url:
        secrets = dict(re.findall(r"(\w+),\S+#(\S+)", arena(folder, "league class.toml --links")))

        def ask(who, path, body=None):
            headers = {"Authorization": f"Bearer {secrets[who]}", "Content-Type": "application/json"}
            with build_opener(ProxyHandler({})).open(Request(f"{url}/api/{path}", body, headers)) as response:
                return json.load(response)

        for team, path, body in [
            ("ada", "uploads", upload(UPLOAD)),
            ("ada", "uploads", upload(UPLOAD.replace("[0]", "[-1]"))),
            ("ada", "versions/1/activate", b""),
            ("bo", "uploads", upload("raise SystemExit('not ready')\n")),
            ("staff", "staff/deadline", b'{"team": "bo", "deadline": "2999-01-01T00:00:00Z"}'),
        ]:
            ask(team, f"league/{path}", body)
            while (page := ask(team, "league"))["queue"] or page["state"] != "resting":
                time.sleep(0.1)
        asked = [("ada", "league"), ("ada", "games"), ("ada", "league/team"), ("bo", "league/team")]
        answers = [{"secret": secrets[who], "path": path, "answer": ask(who, path)} for who, path in asked]
    write([out], {"answers.json": json.dumps(answers, indent=1) + "\n"})
    keep_store(folder, out)
    shutil.copytree(folder / "arena.db-league", out / "store.sqlite-league")


def main(out):
    for record, place in [(record_games, out), (record_league, out / "league")]:
        place.mkdir()
        with tempfile.TemporaryDirectory() as folder:
            record(Path(folder), place)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
