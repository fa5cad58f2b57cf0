"""The command line that every agent has."""

import json
import sys
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError
from typing import Any

DEFAULT_URL = "ws://localhost:8765"

# Agents may have flags of their own with these names. Ours are stored as `_position` and `_opening`.
YIELDING_FLAGS = {
    "--position": "play no game: print the agent's action and report after these moves",
    "--opening": "start each game after these moves",
}


class _Parser(ArgumentParser):
    def parse_args(self, args: Any = None, namespace: Any = None) -> Any:
        """Adds a yielding flag last, and only if it is used, so that it hides no own flag or abbreviation of one."""
        args = list(sys.argv[1:] if args is None else args)
        used = {word.partition("=")[0] for word in args}
        for flag, meaning in YIELDING_FLAGS.items():
            if used & {flag, "-h", "--help"} and not any(own.startswith(flag) for own in self._option_string_actions):
                self.add_argument(flag, dest=flag.replace("--", "_"), default=SUPPRESS, metavar="MOVES", help=meaning)
        return super().parse_args(args, namespace)


def argument_parser(description: str = "A Board Arena agent") -> ArgumentParser:
    """Returns a parser for the flags of `BaseAgent.main`. You can add your own flags to it."""
    parser = _Parser(description=description)
    add = parser.add_argument_group("where to play").add_argument
    add("--url", help=f"the arena's address (default: the environment variable SERVER_URI, or {DEFAULT_URL})")
    add("--name", help="the name to show and store (default: the name of the agent's class)")
    add("--room", help="join this room, and create it if it does not exist")
    add("--opponent", help="play this built-in agent, such as random, hard or minimax:depth=3")
    add("--games", type=_count, help="leave after this many games (default: keep playing)")
    add("--game", help="the game to play, or a game's Python file (default: the room's game, or else the server's)")
    add("--option", type=_option, action="append", metavar="NAME=VALUE", help="a game option, such as size=13")
    add("--seat", type=int, choices=[1, 2], help="keep this seat in every game (default: swap after each game)")
    return parser


def _count(text: str) -> int:
    if not text.strip().isdecimal() or int(text) == 0:
        raise ArgumentTypeError(f"it must be a whole number, 1 or more, not {text!r}")
    return int(text)


def _option(text: str) -> tuple[str, object]:
    """Reads the value as JSON if possible, and otherwise as a string."""
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError("write it as NAME=VALUE, such as size=13")
    try:
        return name.strip(), json.loads(value, parse_constant=str)
    except ValueError:
        return name.strip(), value.strip()
