"""The command line that every agent has."""

import json
from argparse import ArgumentParser, ArgumentTypeError

DEFAULT_URL = "ws://localhost:8765"


def argument_parser(description: str = "A Board Arena agent") -> ArgumentParser:
    """Returns a parser for the flags of `BaseAgent.main`. You can add your own flags to it."""
    parser = ArgumentParser(description=description)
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
