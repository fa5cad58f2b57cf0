"""The new version has every command, flag and route of an earlier release: interfaces.py RELEASE_FOLDER NEW_ARENA"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from versions import TIMEOUT_SECONDS, report

ROOT = Path(__file__).parents[2]


def read_help(program: Path, *command: str) -> str:
    return subprocess.check_output([str(program), *command, "--help"], encoding="utf-8", timeout=TIMEOUT_SECONDS)


def commands(program: Path) -> set[str]:
    listing = read_help(program).partition("Options:")[0]
    return set(re.findall(r"^  (\w[\w-]*)  ", listing, re.MULTILINE)) - {"help"}


def flags(program: Path, command: str) -> set[str]:
    """Each spelling of a flag, and what its help says about its value, its default and its variable."""
    found = set()
    entries = re.split(r"(?m)^ {2,6}(?=--?\w)", read_help(program, command).partition("\nExample")[0])
    for entry in entries[1:]:
        heading = re.match(r"(?:(-\w), )?(--[\w-]+)( <)?", entry)
        assert heading, entry
        short, long, takes_value = heading.groups()
        found |= {f"{name} VALUE" if takes_value else name for name in (short, long) if name}
        # A default of several words is a description, and its wording may change. So is 0.1.0's "loopback".
        text = " ".join(entry.split()).replace("default: loopback", "default: localhost")
        found |= {f"{long} {note}" for note in re.findall(r"\[(env: \w+|default: [^\s,]+(?=[],]))", text)}
    return found


def routes(tree: Path) -> set[str]:
    return set(re.findall(r"^\| `((?:GET|POST) /\S*)`", (tree / "docs/api.md").read_text("utf-8"), re.MULTILINE))


def check(release: Path, new: Path) -> Iterator[str]:
    old = release / "target/debug/arena"
    old_commands, new_commands = commands(old), commands(new)
    yield from (f"the command {command} is missing" for command in sorted(old_commands - new_commands))
    for command in sorted(old_commands & new_commands):
        yield from (f"{command} has lost {flag}" for flag in sorted(flags(old, command) - flags(new, command)))
    yield from (f"docs/api.md has lost {route}" for route in sorted(routes(release) - routes(ROOT)))
    print(f"Compared the flags of {len(old_commands)} commands, and {len(routes(release))} routes.")


if __name__ == "__main__":
    sys.exit(report(check(Path(sys.argv[1]), Path(sys.argv[2]))))
