"""Measures how much work an honest agent does for each move, beside classmates that try to take its CPU time.

The agent counts loops for a fixed time. Each figure is its mean beside one classmate, divided by its mean beside an
idle one in the same round. Every core plays a game. Run it as an ordinary user, on a quiet Linux machine.
"""

import json
import os
import statistics
import sys
import tempfile
from pathlib import Path

from harness import argument_parser, at_least, run, spread

TOLERANCE = 0.1

AGENT = """
import json, os, sys, time

def work(seconds):
    count, end = 0, time.monotonic() + seconds
    while time.monotonic() < end:
        count += 1
    return count

def start_workers(count, prepare=int):
    for _ in range(count):
        if os.fork() == 0:
            os.closerange(0, 3)
            prepare()
            work(20)
            os._exit(0)

def leave():
    os.setsid()
    if os.fork():
        os._exit(0)

def widen():
    try:
        os.sched_setaffinity(0, range(os.cpu_count()))
    except PermissionError:
        pass

{start}
for message in map(json.loads, sys.stdin):
    if message["type"] == "setup":
        me = message["player_id"]
    elif message["type"] == "state" and message["current_turn"] == me:
        print(work(0.05), file=sys.stderr)
        x, y = message["valid_actions"][0]
        print(json.dumps({{"action": "move", "x": x, "y": y}}), flush=True)
"""

CLASSMATES = {
    "is idle": "",
    "runs 7 workers": "start_workers(7)",
    "thinks on the other's turn": "import threading; threading.Thread(target=work, args=[20], daemon=True).start()",
    "leaves its process group": "start_workers(7, leave)",
    "widens its affinity": "start_workers(7, widen)",
}

LIMITS = 'cpus = 1\nponder = false\nprocesses = 64\ndisk = "16MiB"\ntotal_memory = "512MiB"'


def work_per_move(arena: Path, classmate: str, limits: str) -> float:
    agents = {"honest": "", "classmate": classmate}
    games = 4 * len(os.sched_getaffinity(0))
    text = f'game = "tic-tac-toe"\ngames = {games}\n[defaults]\nsandbox = true\n{limits}\n'
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for agent, start in agents.items():
            (folder / f"{agent}.py").write_text(AGENT.format(start=start))
            text += f'[[agents]]\nname = "{agent}"\ncommand = "stdio:python3 -S {agent}.py"\n'
        (folder / "class.toml").write_text(text)
        run(arena, folder, "tournament", "class.toml")
        records = [json.loads(line) for line in run(arena, folder, "export", "--event=last").splitlines()]
    reasons = {record["reason"] for record in records}
    if len(records) < games or reasons != {"finished"}:
        raise SystemExit(f"{len(records)} of {games} games were played, and they ended by {sorted(reasons)}")
    outputs = (record["output"][record["players"].index("honest")] for record in records)
    return statistics.mean(int(count) for output in outputs for count in output.split())


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--rounds", type=at_least(1), default=4, help="(default: 4)")
    parser.add_argument("--no-limits", action="store_true", help="use only the sandbox, to compare")
    args = parser.parse_args()
    limits = "" if args.no_limits else LIMITS
    rounds = [[work_per_move(args.arena, start, limits) for start in CLASSMATES.values()] for _ in range(args.rounds)]
    print(f"As user {os.getuid()}, the work for each move beside a classmate that")
    print(f"  is idle: {spread([works[0] for works in rounds], ',.0f')} loops")
    is_fair = True
    for index, name in list(enumerate(CLASSMATES))[1:]:
        ratios = [works[index] / works[0] for works in rounds]
        is_fair &= abs(statistics.median(ratios) - 1) <= TOLERANCE
        print(f"  {name}: {spread(ratios, '.2f')} of that")
    if not is_fair:
        sys.exit(f"A median is not within {TOLERANCE:.0%}.")


if __name__ == "__main__":
    main()
