"""The files of small uploads."""

from pathlib import Path
from textwrap import dedent

import scripted
from course import keys

SCRIPTED = Path(scripted.__file__).read_text(encoding="utf-8")
COMMAND = "stdio:python3 -S agent.py"


def agent(source="", **settings):
    """A scripted agent that plays the first valid action, unless `source` gives it another `choose`."""
    return {
        "agent.py": f"from scripted import *\n{dedent(source)}\nover_stdio(globals())\n",
        "scripted.py": SCRIPTED,
        "arena.toml": keys({"command": COMMAND, **settings}),
    }


def shell(line):
    return ["sh", "-c", line]


def held(gate, then="true"):
    """A setup that says "waiting", and then waits until the test has made this file in an exposed folder."""
    return shell(f"echo waiting; until [ -e {gate} ]; do sleep 0.02; done; {then}")
