"""Tries a server with agents and spectators that come and go: for a long time, or through many `kill -9`s.

    cargo build --release
    python bench/endurance.py target/release/arena --soak 15
    python bench/endurance.py target/release/arena --kills 100

It needs Linux and `board-arena`. It fails where memory or open files grow, or where an announced result is lost.
"""

import asyncio
import json
import mmap
import random
import shutil
import sqlite3
import statistics
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path
from typing import Any

from harness import argument_parser, at_least
from servers import Server, serving
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

# The server loads these rules from a Python file. They have chance and secrets.
LOADED = "leduc-poker"
GAMES = ["othello", "connect-four", "tic-tac-toe", "ultimate-tic-tac-toe", LOADED]
WISHES: list[dict[str, Any]] = [{}, {}, {"protocol": 1}, {"opponent": "easy"}, {"opponent": "level5", "protocol": 1}]
SAMPLES = 60

# By how much the last quarter of a soak may exceed the second. In the first, caches fill.
MOST_GROWTH = 1.1


class Crowd:
    """Clients that each stay a while, leave properly or just vanish, and are replaced."""

    def __init__(self, server: Server, games: list[str], seed: int) -> None:
        self.server, self.games, self.rng = server, games, random.Random(seed)
        self.visits = 0
        self.announced: dict[str, str] = {}
        """The reason of each game whose result some agent was told."""

    @asynccontextmanager
    async def visit(self, hello: dict[str, Any]) -> AsyncIterator[ClientConnection]:
        async with connect(f"ws://{self.server.address}", proxy=None, close_timeout=1) as socket:
            self.visits += 1
            await socket.send(json.dumps({"game": self.rng.choice(self.games), **hello}))
            yield socket
            if self.rng.random() < 0.5:
                socket.transport.abort()

    async def agent(self) -> None:
        hello = {"client": "agent", "name": f"team-{self.rng.randrange(50)}", **self.rng.choice(WISHES)}
        async with self.visit(hello) as socket:
            key = await self.play(socket)
        if key and self.rng.random() < 0.8:
            async with self.visit({**hello, "resume_key": key}) as socket:
                await self.play(socket)

    async def play(self, socket: ClientConnection) -> str | None:
        """Returns its key for resuming, if it has one."""
        setup: dict[str, Any] = {}
        for _ in range(self.rng.randrange(1, 200)):
            try:
                message = json.loads(await asyncio.wait_for(socket.recv(), 3))
            except asyncio.TimeoutError:
                break
            if message["type"] == "setup":
                setup = message
            elif message["type"] == "game_over":
                self.announced[message["game_id"]] = message["reason"]
            elif message["type"] == "state" and message["current_turn"] == setup["player_id"]:
                action = self.rng.choice(message["valid_actions"])
                fields = zip(setup["action_fields"], action if isinstance(action, list) else [action], strict=True)
                await socket.send(json.dumps({"action": "move", **dict(fields)} if self.rng.random() < 0.99 else []))
        return setup.get("resume_key")

    async def spectator(self) -> None:
        wish = self.rng.choice([{}, {}, {}, {"agents": ["easy", "random"]}])
        async with self.visit({"client": "frontend", **wish}):
            await asyncio.sleep(self.rng.uniform(0, 5))
        await asyncio.to_thread(self.server.get, self.rng.choice(["/api/games", "/api/rooms", "/api/leaderboard"]))

    async def during(self, work: Awaitable[None], agents: int, spectators: int) -> None:
        async def again_and_again(client: Callable[[], Awaitable[None]]) -> None:
            while self.server.process.poll() is None:
                with suppress(WebSocketException, OSError):
                    await client()

        clients = [self.agent] * agents + [self.spectator] * spectators
        tasks = [asyncio.create_task(again_and_again(client)) for client in clients]
        await work
        self.server.process.kill()
        self.server.process.wait()
        await asyncio.gather(*tasks)


def check_store(folder: Path, announced: dict[str, str]) -> int:
    """Counts the loaded game's results. It looks at a copy, so that the next server is the one to recover the store."""
    with tempfile.TemporaryDirectory() as copy:
        for file in folder.glob("arena.db*"):
            shutil.copy(file, copy)
        with closing(sqlite3.connect(Path(copy, "arena.db"))) as store:
            if (damage := store.execute("PRAGMA integrity_check").fetchall()) != [("ok",)]:
                raise SystemExit(f"the store is damaged: {damage}")
            if lost := announced.items() - set(store.execute("SELECT id, reason FROM games")):
                raise SystemExit(f"these results were announced, but are not stored: {lost}")
            loaded = {id_ for (id_,) in store.execute("SELECT id FROM games WHERE game = ?", [LOADED])}
    if "panicked" in (log := (folder / "log").read_text(errors="replace")):
        raise SystemExit(log[log.index("panicked") :][:1000])
    return len(loaded & announced.keys())


def resident(process: Path) -> float:
    """In MiB."""
    return int((process / "statm").read_text().split()[1]) * mmap.PAGESIZE / 2**20


def soak(arena: Path, folder: Path, minutes: int) -> None:
    memory, python_memory, files = [], [], []

    async def watch(process: Path) -> None:
        for _ in range(SAMPLES):
            await asyncio.sleep(60 * minutes / SAMPLES)
            memory.append(resident(process))
            children = (child for path in process.glob("task/*/children") for child in path.read_text().split())
            python_memory.append(sum(resident(Path("/proc", child)) for child in children))
            files.append(float(len(list((process / "fd").iterdir()))))

    with serving(arena, folder, f"--game={LOADED}", "--pace=30ms", "--pause=100ms", "--move-time=2s") as server:
        crowd = Crowd(server, GAMES, seed=0)
        asyncio.run(crowd.during(watch(Path(f"/proc/{server.process.pid}")), agents=30, spectators=10))
    loaded = check_store(folder, crowd.announced)
    print(f"{crowd.visits:,} connections, and {len(crowd.announced):,} results ({loaded:,} in {LOADED})")
    for title, samples in [("MiB of memory", memory), ("MiB of Python's", python_memory), ("open files", files)]:
        quarters = [statistics.median(samples[nth * SAMPLES // 4 :][: SAMPLES // 4]) for nth in range(4)]
        print(f"{title} in each quarter:", ", ".join(f"{median:.1f}" for median in quarters))
        if quarters[3] > MOST_GROWTH * quarters[1]:
            raise SystemExit("that is not flat")


def kill(arena: Path, folder: Path, times: int) -> None:
    announced: dict[str, str] = {}
    for seed in range(times):
        with serving(arena, folder, f"--game={LOADED}", "--pace=0", "--pause=0") as server:
            crowd = Crowd(server, ["tic-tac-toe", LOADED], seed)
            asyncio.run(crowd.during(asyncio.sleep(crowd.rng.uniform(0.1, 0.5)), agents=20, spectators=0))
        announced |= crowd.announced
        loaded = check_store(folder, announced)
    if not loaded:
        raise SystemExit(f"no game of {LOADED} was finished")
    print(f"After each of {times} kills the store was sound, and held every announced result: {len(announced):,}")
    print(f"{loaded:,} of them were in {LOADED}")


def main() -> None:
    parser = argument_parser(__doc__)
    trial = parser.add_mutually_exclusive_group(required=True)
    trial.add_argument("--soak", type=at_least(1), metavar="MINUTES")
    trial.add_argument("--kills", type=at_least(1), metavar="TIMES")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        (soak if args.soak else kill)(args.arena, Path(folder), args.soak or args.kills)


if __name__ == "__main__":
    main()
