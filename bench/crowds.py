"""Measures the server under crowds: of idle agents, of spectators, and of people who play the computer.

    cargo build --release --workspace
    python bench/crowds.py target/release/arena --rounds 7

It needs Linux, and the load generator beside the arena. Everything is on loopback.
"""

import argparse
import json
import resource
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harness import argument_parser, compare
from servers import Server, serving

# The server's usual pace, so that no move is held back.
THINK_MS = 300
SECONDS = 3


def load(args: argparse.Namespace, server: Server, hello: dict[str, Any], **flags: int) -> "subprocess.Popen[bytes]":
    words = [f"--{name.replace('_', '-')}={value}" for name, value in flags.items()]
    target = [f"--url=ws://{server.address}", f"--server-pid={server.process.pid}", f"--hello={json.dumps(hello)}"]
    return subprocess.Popen([args.arena.with_name("loadgen"), *target, *words], stdout=subprocess.PIPE)


def report(generator: "subprocess.Popen[bytes]") -> Any:
    figures = json.loads(generator.communicate()[0])
    if figures["errors"]:
        raise SystemExit(f"the load generator had {figures['errors']} errors: {figures['first_error']}")
    return figures


def connections(args: argparse.Namespace, folder: Path) -> Iterator[tuple[float, float]]:
    """KiB for each of 10,000 agents that move once a second, and the 8 that are allowed"""
    for _ in range(args.rounds):
        with serving(args.arena, folder) as server:
            crowd = load(args, server, {"client": "agent"}, agents=10_000, seconds=SECONDS, think_ms=1000)
            yield report(crowd)["server_rss_kib_per_agent"], 8


def beside(args: argparse.Namespace, folder: Path, hello: dict[str, Any], count: int) -> Iterator[tuple[float, float]]:
    def latency(server: Server) -> float:
        agents = load(args, server, {"client": "agent"}, agents=40, seconds=SECONDS, think_ms=THINK_MS)
        return float(report(agents)["latency_p50_us"])

    for _ in range(args.rounds):
        with serving(args.arena, folder, "--demo") as server:
            alone = latency(server)
            crowd = load(args, server, hello, agents=count, seconds=SECONDS + 2, think_ms=THINK_MS)
            time.sleep(1)
            yield latency(server), alone
            report(crowd)


def spectators(args: argparse.Namespace, folder: Path) -> Iterator[tuple[float, float]]:
    """The median µs for a move in 20 games: while 1,000 spectators watch another room, and with none"""
    return beside(args, folder, {"client": "frontend", "room": "demo"}, 1000)


def people(args: argparse.Namespace, folder: Path) -> Iterator[tuple[float, float]]:
    """The median µs for a move in 20 games: while 50 people play `hard`, and with none"""
    return beside(args, folder, {"client": "agent", "human": True, "opponent": "hard"}, 50)


def allow_many_files() -> None:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))


def main() -> None:
    allow_many_files()
    compare(argument_parser(__doc__), [connections, spectators, people], ".2f")


if __name__ == "__main__":
    main()
