"""Records what this version stores and says, in a new folder: python tests/released/record.py tests/released/VERSION"""

import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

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


def converse(url):
    """Each message with its client, as `sent` or `received`."""
    clients = {}
    with ExitStack() as stack:
        for speaker, message in SCRIPT:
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


def main(out):
    out.mkdir()
    env = {**os.environ, "PATH": f"{ARENA.parent}{os.pathsep}{os.environ['PATH']}"}
    with tempfile.TemporaryDirectory() as folder:

        def arena(line):
            return subprocess.check_output([ARENA, *line.split(), "--db=arena.db"], cwd=folder, env=env)

        serve = [ARENA, "serve", "--port=0", "--viewer-port=0", "--pace=0", "--pause=0", "--db=arena.db"]
        with subprocess.Popen(serve, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
            url = next(found[0] for line in server.stdout if (found := re.search(r"ws://\S+", line)))
            lines = "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in converse(url))
            server.terminate()
        (out / "conversation.jsonl").write_text(lines, encoding="utf-8")

        for place in (folder, out):
            Path(place, "class.toml").write_text(CLASS.lstrip())
        arena("tournament class.toml")
        arena("rate greedy --game ttt -n 2 --seed 1 --dir /")
        arena("match random greedy --game ttt -n 2 --seed 1 --dir-a / --dir-b /")
        arena("analyze --event last")
        (out / "export.jsonl").write_bytes(arena("export"))
        with closing(sqlite3.connect(Path(folder, "arena.db"), isolation_level=None)) as store:
            store.execute("UPDATE events SET plan = replace(plan, ?, '/')", [str(Path(folder).resolve())])
            store.execute("VACUUM")
        shutil.copy(Path(folder, "arena.db"), out / "store.sqlite")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
