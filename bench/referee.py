"""Compares the referee's CPU time for a move with the transport's floor and with an SI2 referee.

Each round runs every server once under the load generator, so that other work on the machine affects all equally.
Linux only, since the load generator reads /proc.
"""

import argparse
import json
import shlex
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from harness import at_least, spread


def is_listening(port: int) -> bool:
    """Looks in /proc, since the floor would take a trial connection for a player."""
    return f":{port:04X} 00000000:0000 0A" in Path("/proc/net/tcp").read_text()


def cpu_per_move(command: list[str], agents: int, args: argparse.Namespace) -> float:
    """Microseconds of the server's CPU time, in a fresh folder and with its log going to a file."""
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("w") as log:
        server = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
        try:
            while not is_listening(args.port):
                if server.poll() is not None:
                    raise SystemExit(f"{command[0]} exited with {server.returncode}")
                time.sleep(0.05)
            load = (
                f"--url=ws://127.0.0.1:{args.port} --agents={agents} --seconds={args.seconds} --server-pid={server.pid}"
            )
            report = json.loads(subprocess.check_output([args.bin / "loadgen", *load.split()]))
        finally:
            server.kill()
            server.wait()
    if report["errors"]:
        raise SystemExit(f"{command[0]}: {report['first_error']}")
    return float(report["server_cpu_us_per_move"])


def compare(arena: list[str], name: str, peer: list[str], agents: int, args: argparse.Namespace) -> None:
    rounds = [[cpu_per_move(command, agents, args) for command in (arena, peer)] for _ in range(args.rounds)]
    ours, theirs = (statistics.median(times) for times in zip(*rounds, strict=True))
    ratios = [own / other for own, other in rounds]
    print(f"{agents:>3} agents: arena {ours:.1f} µs a move, {name} {theirs:.1f} µs; ratio {spread(ratios, '.3f')}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=Path("target/release"), help="where arena, floor and loadgen are")
    parser.add_argument("--si2", metavar="COMMAND", help="starts an SI2 Othello referee, given by absolute paths")
    parser.add_argument("--port", type=int, default=8765, help="the one on which the SI2 referee listens")
    parser.add_argument("--rounds", type=at_least(1), default=7)
    parser.add_argument("--seconds", type=at_least(1), default=3)
    args = parser.parse_args()
    args.bin = args.bin.resolve()
    if is_listening(args.port):
        raise SystemExit(f"port {args.port} is in use")

    arena = [str(args.bin / "arena"), "serve", "--pace=0", "--pause=0", "--viewer-port=0", f"--port={args.port}"]
    floor = [str(args.bin / "floor"), f"--listen=127.0.0.1:{args.port}"]
    compare(arena, "floor", floor, 200, args)
    compare(arena, "floor", floor, 2, args)
    if args.si2:
        compare(arena, "SI2", shlex.split(args.si2), 2, args)


if __name__ == "__main__":
    main()
