"""Compares the CPU time of a first build of this checkout with that of another, such as the last release.

    python bench/build_time.py ../other-checkout

Each build starts from an empty folder. The crates are downloaded first, and that is not timed. One round has four
builds, and takes a long time: docs/performance.md has the figures.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from harness import children_cpu, compare, existing_file

ROOT = Path(__file__).resolve().parents[1]


def cpu_minutes(checkout: Path, flag: str, keep: Path | None) -> float:
    """Builds in the checkout's own folder, so that Cargo reads its settings. Copies the binaries to `keep`."""
    subprocess.run(["cargo", "fetch", "--quiet", "--locked"], cwd=checkout, check=True)
    with tempfile.TemporaryDirectory() as target:
        command = ["cargo", "build", "--quiet", "--frozen", "--release", flag, f"--target-dir={target}"]
        cpu_before, began = children_cpu(), time.perf_counter()
        subprocess.run(command, cwd=checkout, check=True)
        cpu, clock = (children_cpu() - cpu_before) / 60, (time.perf_counter() - began) / 60
        print(f"{checkout} {flag}: {cpu:.2f} minutes of CPU time, {clock:.2f} on the clock", file=sys.stderr)
        if keep:
            keep.mkdir(parents=True, exist_ok=True)
            for binary in Path(target, "release").iterdir():
                if binary.name in ("arena", "loadgen"):
                    shutil.copy(binary, keep)
    return cpu


def both(args: argparse.Namespace, flag: str) -> Iterator[tuple[float, float]]:
    for _ in range(args.rounds):
        yield (
            cpu_minutes(ROOT, flag, args.keep and args.keep / "this"),
            cpu_minutes(args.other, flag, args.keep and args.keep / "other"),
        )


def workspace(args: argparse.Namespace, _: Path) -> Iterator[tuple[float, float]]:
    """CPU minutes for `cargo build --release --workspace`: this checkout, and the other"""
    return both(args, "--workspace")


def arena(args: argparse.Namespace, _: Path) -> Iterator[tuple[float, float]]:
    """CPU minutes for what `cargo run --release` builds: this checkout, and the other"""
    return both(args, "--bin=arena")


def checkout_folder(text: str) -> Path:
    return existing_file(str(Path(text, "Cargo.toml"))).parent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("other", type=checkout_folder, help="the folder of the other checkout")
    parser.add_argument("--keep", type=Path, help="copy the binaries to KEEP/this and KEEP/other, for two_builds.py")
    compare(parser, [workspace, arena], ".2f", rounds=1)


if __name__ == "__main__":
    main()
