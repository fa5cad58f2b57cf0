"""Plays the same random actions on the arena and on SI2's own referee, and compares each `state` that agents get.

    python bench/si2_referees.py target/release/arena wumpus PATH/TO/si2-wumpus

It uses all the maps of that repository, and random maps with teleports, arrows and several wumpuses. It exits with 1 at
the first difference that docs/si2-games.md does not list, and counts those that it does list.
"""

import argparse
import asyncio
import json
import logging
import os
import re
import runpy
import tempfile
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from random import Random
from typing import Any

from harness import argument_parser, at_least
from websockets.asyncio.client import ClientConnection, connect
from websockets.asyncio.server import serve

Message = dict[str, Any]
STEPS = {"N": (0, -1), "S": (0, 1), "E": (1, 0), "W": (-1, 0)}
MAX_MOVES = 200
PATIENCE = 60


@asynccontextmanager
async def arena_at(binary: Path, game: str, *options: str) -> AsyncIterator[str]:
    flags = ["--port=0", "--viewer-port=0", "--pace=0", "--pause=0", "--db=arena.db", f"--game={game}"]
    flags += [f"--option={option}" for option in options]
    with Path("arena.log").open("w") as log:
        process = await asyncio.create_subprocess_exec(binary, "serve", *flags, stdout=log, stderr=log)
    try:
        while not (port := re.search(r"ws://localhost:(\d+)\D", printed := Path("arena.log").read_text())):
            if process.returncode is not None:
                raise SystemExit(f"arena serve failed:\n{printed}")
            await asyncio.sleep(0.02)
        yield f"ws://127.0.0.1:{port[1]}"
    finally:
        if process.returncode is None:
            process.terminate()
        await process.wait()


@asynccontextmanager
async def agents_at(url: str, count: int) -> AsyncIterator[list[ClientConnection]]:
    async with AsyncExitStack() as stack:
        agents = []
        for _ in range(count):
            agents.append(await stack.enter_async_context(connect(url, proxy=None, max_queue=None)))
            await agents[-1].send(json.dumps({"client": "agent"}))
        yield agents


@asynccontextmanager
async def agents_of(referee: Any, count: int) -> AsyncIterator[list[ClientConnection]]:
    """SI2's `start` would listen on every address, so this serves the referee's handler itself."""
    server = await serve(referee.handle_client, "127.0.0.1", 0)
    try:
        async with agents_at(f"ws://127.0.0.1:{next(iter(server.sockets)).getsockname()[1]}", count) as agents:
            yield agents
    finally:
        server.close()  # without waiting, since Battleship's handler sleeps for 3 s after a game


async def receive(agent: ClientConnection, *types: str) -> Message:
    while True:
        message: Message = json.loads(await asyncio.wait_for(agent.recv(), PATIENCE))
        if message["type"] in types:
            return message
        if message["type"] in ("error", "state", "game_over"):
            raise SystemExit(f"expected {' or '.join(types)}, but got {message}")


class Comparison:
    def __init__(self, referee_class: Any, seed: int) -> None:
        self.referee_class, self.random = referee_class, Random(seed)
        self.counts: Counter[str] = Counter()

    def compare(self, ours: Message, theirs: Message, where: object) -> None:
        self.counts["messages compared"] += 1
        for field, value in theirs.items():
            self.counts["fields compared"] += 1
            if json.dumps(ours.get(field, "missing"), sort_keys=True) != json.dumps(value, sort_keys=True):
                raise SystemExit(f"{where}: the arena's {field} is {ours.get(field, 'missing')}, and SI2's is {value}")

    async def battleship(self, agents: list[ClientConnection]) -> None:
        setups = [await receive(agent, "setup") for agent in agents]
        ours = agents if setups[0]["player_id"] == 1 else agents[::-1]
        states = [await receive(agent, "state") for agent in ours]
        fleets = [state["my_ships"] for state in states]

        def place_fleet(board: list[list[object]]) -> Counter[object]:
            board[:] = fleets.pop(0)
            return Counter(ship for row in board for ship in row if ship)

        referee = self.referee_class()
        referee.place_fleet = place_fleet
        async with agents_of(referee, 2) as theirs:
            for setup, agent in zip(sorted(setups, key=lambda setup: setup["player_id"]), theirs, strict=True):
                self.compare(setup, await receive(agent, "setup"), "setup")
            while states[0]["type"] == "state":
                mover = states[0]["current_turn"] - 1
                for seat, agent in enumerate(theirs):
                    off_turn: Message = {} if seat == mover else {"valid_actions": []}
                    self.counts["listed difference: no valid_actions off turn"] += bool(off_turn)
                    self.compare(states[seat], await receive(agent, "state") | off_turn, f"seat {seat + 1}")
                x, y = self.random.choice(states[mover]["valid_actions"])
                for agent in ours[mover], theirs[mover]:
                    await agent.send(json.dumps({"action": "fire", "x": x, "y": y}))
                self.counts["actions"] += 1
                states = [await receive(agent, "state", "game_over") for agent in ours]
            await receive(theirs[0], "game_over")
            self.compare(states[0], {"winner": max(referee.scores, key=referee.scores.get)}, "game_over")

    async def solo(self, game: str, file: Path, ours: ClientConnection) -> None:
        # SI2's Wumpus keeps the arrows of the last game on its map, so each game gets a new referee.
        referee = self.referee_class()
        referee.maps_dir = str(file.parent)
        referee.load_map(file.name)
        referee.running = True
        await receive(ours, "reset")
        actions: list[Message] = []
        async with agents_of(referee, 1) as [theirs]:
            while True:
                state, expected = await receive(ours, "state"), await receive(theirs, "state")
                if self.correct(game, referee, actions):
                    await referee.send_agent_state()
                    expected = await receive(theirs, "state")
                self.compare(state, expected, f"{file.name} after {actions}")
                if state["objective_reached"]:
                    break
                actions.append(self.choose(game, referee))
                for agent in ours, theirs:
                    await agent.send(json.dumps(actions[-1]))
        self.counts[f"ending: {state['termination_reason']}"] += 1
        await receive(ours, "game_over")

    def choose(self, game: str, referee: Any) -> Message:
        """It seldom walks to its death, so that games are long enough to be a test."""
        map, (x, y) = referee.current_map, referee.sim_state["agent_pos"]
        while True:
            direction, (dx, dy) = self.random.choice(list(STEPS.items()))
            is_inside = 0 <= x + dx < map["width"] and 0 <= y + dy < map["height"]
            ahead = map["grid"][(y + dy) % map["height"]][(x + dx) % map["width"]]
            if game == "wumpus" and self.random.random() < 0.15:
                action, kind = "shoot", "shots" if referee.sim_state["arrows"] else "shots with no arrow"
            elif not (is_inside or map.get("teleport")) or ahead == "obstacle":
                action, kind = "move", "moves into a wall"
            elif ahead not in ("pit", "wumpus") or self.random.random() < 0.1:
                action, kind = "move", "plain moves" if is_inside else "teleports"
            else:
                continue
            self.counts.update(["actions", f"actions: {kind}"])
            return {"action": action, "direction": direction}

    def correct(self, game: str, referee: Any, actions: list[Message]) -> bool:
        """Makes the listed differences in SI2's referee. Returns whether there was one."""
        state, grid, made = referee.sim_state, referee.current_map["grid"], []
        if game == "wumpus" and actions:
            if actions[-1]["action"] == "shoot" and state["bumped"]:
                made.append("bump ends with a shot")
                state["bumped"] = False
            if state["scream"] and sum(row.count("wumpus") for row in grid) > 1:
                made.append("an arrow kills only one wumpus")
                x, y = state["last_arrow_path"][-1]
                grid[y][x], state["wumpus_alive"] = "dead", True
            if referee.running and referee.current_map["type"] == "room" and is_swept(referee):
                made.append("a room with dangers can be finished")
                referee._end_game("VICTORY: All Tiles Visited!", 1000)
        if referee.running and len(actions) == MAX_MOVES:
            made.append("the game ends at max_moves")
            referee.running = False
            state |= {"game_over": True, "termination_reason": "GAME OVER: Out of moves!"}
        self.counts.update(f"listed difference: {difference}" for difference in made)
        return bool(made)


def is_swept(referee: Any) -> bool:
    """Whether the agent has visited all the cells that no pit, and none of several wumpuses, cuts off."""
    grid, visits = referee.current_map["grid"], referee.sim_state["visits"]
    has_several = sum(row.count("wumpus") + row.count("dead") for row in grid) > 1
    closed = ["obstacle", "pit", *(["wumpus", "dead"] if has_several else [])]
    found = [tuple(referee.current_map["start"])]
    for x, y in found:
        for i, j in (referee._wrap_coords(x + dx, y + dy) for dx, dy in STEPS.values()):
            if 0 <= j < len(grid) and 0 <= i < len(grid[j]) and grid[j][i] not in closed and (i, j) not in found:
                found.append((i, j))
    return all(f"{x},{y}" in visits for x, y in found)


def write_random_map(game: str, file: Path, random: Random) -> Path:
    width, height = random.randint(3, 6), random.randint(1, 6)
    contents = ["floor"] * 10 + ["obstacle"] * 2 + (["pit", "wumpus", "arrow"] if game == "wumpus" else [])
    grid = [random.choices(contents, k=width) for _ in range(height)]
    y = random.randrange(height)
    grid[y][:2], grid[-1][-1] = ["floor", "floor"], "gold" if game == "wumpus" else "floor"
    kind = random.choice(["maze", "room", game])
    fields = {"type": kind, "width": width, "height": height, "start": [0, y], "target": [width - 1, 0]}
    file.write_text(json.dumps(fields | {"teleport": random.random() < 0.5, "grid": grid}))
    return file


async def run(args: argparse.Namespace) -> Counter[str]:
    module = runpy.run_path(str(args.repository / "backend" / "server.py"))
    logging.disable()
    comparison = Comparison(module.get("BattleshipServer") or module["SimulationServer"], args.seed)
    if args.game == "battleship":
        async with arena_at(args.arena, args.game) as url, agents_at(url, 2) as agents:
            for _ in range(args.games):
                await comparison.battleship(agents)
        return comparison.counts + Counter(games=args.games)
    files = sorted((args.repository / "maps").glob("*.json"))
    files += [write_random_map(args.game, Path(f"{n}.json"), comparison.random) for n in range(args.random_maps)]
    for file in files:
        options = f"map={file}", f"max_moves={MAX_MOVES}"
        async with arena_at(args.arena, args.game, *options) as url, agents_at(url, 1) as [agent]:
            for _ in range(args.games):
                await comparison.solo(args.game, file, agent)
    return comparison.counts + Counter(maps=len(files), games=len(files) * args.games)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("game", choices=["battleship", "maze", "wumpus"])
    parser.add_argument("repository", type=lambda text: Path(text).absolute(), help="SI2's repository of that game")
    parser.add_argument("--games", type=at_least(1), default=10, help="on each map (default: 10)")
    parser.add_argument("--random-maps", type=at_least(0), default=30, help="(default: 30)")
    parser.add_argument("--seed", type=int, default=1, help="of the actions and the random maps (default: 1)")
    args = parser.parse_args()
    if not (args.repository / "backend" / "server.py").is_file():
        parser.error(f"{args.repository} has no backend/server.py")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)  # SI2's referees make a folder `maps` where they run
        counts = asyncio.run(run(args))
    for name, count in sorted(counts.items()):
        print(f"{count:>10,}  {name}")
    print("There is no other difference.")


if __name__ == "__main__":
    main()
