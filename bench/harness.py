"""What the benchmarks of the `arena` binary share: their command line, running it, and summing up rounds."""

import argparse
import os
import resource
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

# Yields two figures for each of `--rounds`, given the flags and an empty folder. Its docstring says what they are.
Benchmark = Callable[[argparse.Namespace, Path], Iterator[tuple[float, float]]]


def at_least(least: int) -> Callable[[str], int]:
    def count(text: str) -> int:
        if int(text) < least:
            raise argparse.ArgumentTypeError(f"it must be at least {least}")
        return int(text)

    return count


def existing_file(text: str) -> Path:
    if not Path(text).is_file():
        raise argparse.ArgumentTypeError(f"there is no file {text}")
    return Path(text).absolute()


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("arena", type=existing_file, help="the release build")
    return parser


def run(arena: Path, folder: Path, *arguments: str, stdin: str = "") -> str:
    """What a command prints, with the store in this folder."""
    command = [str(arena), *arguments, "--db=arena.db"]
    done = subprocess.run(command, cwd=folder, input=stdin, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise SystemExit(f"arena {arguments[0]} failed:\n{done.stderr}")
    return done.stdout


def children_cpu() -> float:
    """The CPU seconds that finished child processes have used."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def own_cpu_at_exit(pid: int) -> float:
    """Waits for a child, and gives the CPU seconds that it used without those of its own children. It needs Linux."""
    os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def spread(ratios: list[float], form: str) -> str:
    """The median, and the range in brackets."""
    median, low, high = (format(pick(ratios), form) for pick in (statistics.median, min, max))
    return f"{median} ({low} to {high})"


def compare(parser: argparse.ArgumentParser, benchmarks: list[Benchmark], ratio_format: str, rounds: int = 3) -> None:
    """Reads the command line, and prints the medians of each benchmark."""
    by_name = {benchmark.__name__: benchmark for benchmark in benchmarks}
    parser.add_argument("--only", choices=by_name, help="run this one alone")
    parser.add_argument("--rounds", type=at_least(1), default=rounds, help=f"for each benchmark (default: {rounds})")
    args = parser.parse_args()
    for benchmark in [by_name[args.only]] if args.only else benchmarks:
        with tempfile.TemporaryDirectory() as folder:
            results = list(benchmark(args, Path(folder)))
        first, second = (statistics.median(figures) for figures in zip(*results, strict=True))
        ratio = spread([one / other for one, other in results], ratio_format)
        print(f"{benchmark.__doc__}\n  {first:,.2f} and {second:,.2f}; ratio {ratio}", flush=True)
