"""Shows what `arena tune` finds: the known best values of a scripted agent, and better weights for the starter kit.

    cargo build --release
    python bench/tuning.py target/release/arena

The kit's agent needs board-arena and board-arena-gym in the `python` of the PATH. Neither agent uses the clock, and
the figures do not depend on the machine.
"""

import json
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import argument_parser, at_least, run

SCRIPTED = Path(__file__).parents[1] / "tests/runner/tunable.py"

# Each is a title and the arguments of `tune`.
CASES = {
    "scripted, best at a=5 b=80": [
        f"stdio:{shlex.join([sys.executable, '-S', str(SCRIPTED)])} {{a}} {{b}}",
        *("--param=a=0..20", "--param=b=0..100"),
    ],
    "the kit, one move deep": [
        "kit --depth 1 --seconds 60 --mobility {mobility} --corner {corner}",
        *("--param=mobility=0..20", "--start=mobility=0", "--param=corner=0..100", "--start=corner=0"),
    ],
}


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--games", type=at_least(2), default=600, help="for each tuning (default: 600)")
    parser.add_argument("--seeds", type=at_least(1), default=3, help="tunings of each agent (default: 3)")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        subprocess.run([args.arena, "new", "agent", "kit"], cwd=folder, capture_output=True, check=True)
        for title, arguments in CASES.items():
            for seed in range(1, args.seeds + 1):
                flags = [f"--games={args.games}", f"--seed={seed}", "--json"]
                found = json.loads(run(args.arena, folder, "tune", *arguments, *flags))
                test = "+{wins} ={draws} -{losses}".format_map(found["test"]) if found["test"] else "no test"
                print(f"{title}: from {found['start']} to {found['tuned']}, {test}, {found['verdict']}", flush=True)


if __name__ == "__main__":
    main()
