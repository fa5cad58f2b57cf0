"""Helps the writer of an agent who uses `pdb`."""

import json
import os
import shlex
import sys
import traceback
from bdb import BdbQuit
from pathlib import Path
from typing import NoReturn

from ._types import Message

NO_TERMINAL = "breakpoint() needs a terminal, and an agent that the arena starts has none. Use print(), or"


def explain_breakpoints() -> None:
    """Without input, `pdb` quits and does not say why. A debugger that the user has chosen may need no input."""
    is_usual = sys.breakpointhook is sys.__breakpointhook__ and not os.environ.get("PYTHONBREAKPOINT")
    if is_usual and "ARENA_GAME_OVER_MARK" in os.environ:
        sys.breakpointhook = _refuse


def _refuse(*_: object, **__: object) -> NoReturn:
    raise BdbQuit(f"{NO_TERMINAL} start the agent yourself")


def has_terminal() -> bool:
    return "ARENA_GAME_OVER_MARK" not in os.environ and os.isatty(0)


def is_run_by_debugger() -> bool:
    """Whether the program was started as in `python -m pdb agent.py`."""
    return any(frame.f_globals.get("__name__") == "bdb" for frame, _ in traceback.walk_stack(None))


def breakpoint_advice(state: Message) -> str:
    """It has several lines, because the arena cuts a long line of output."""
    game = Path(os.environ.get("ARENA_RULES") or state["game"]).name
    options = (f"{name}={json.dumps(value, separators=(',', ':'))}" for name, value in state["options"].items())
    flags = " ".join([f"--game {game}", *(f"--option {shlex.quote(option)}" for option in options)])
    if "moves" in state:
        return f'{NO_TERMINAL} start the agent yourself with:\n  {flags}\n  --position "{state["moves"]}"'
    return f"{NO_TERMINAL} run `arena serve` and start the agent yourself with:\n  {flags}"
