"""The command line that every agent has."""

import json
from argparse import ArgumentParser, ArgumentTypeError

DEFAULT_URL = "ws://localhost:8765"


def argument_parser(description: str = "A Board Arena agent") -> ArgumentParser:
    """The flags of `BaseAgent.main`, to which you can add your own."""
    parser = ArgumentParser(description=description)
    add = parser.add_argument_group("where to play").add_argument
    add("--url", help=f"the arena's address (default: SERVER_URI, else {DEFAULT_URL})")
    add("--name", help="the name to show and store (default: the class's)")
    add("--room", help="join this room, creating it if need be")
    add("--opponent", help="play this built-in agent, such as random, hard or minimax:depth=3")
    add("--games", type=_count, help="leave after this many games (default: play on)")
    add("--game", help="the game to play (default: the room's, else the server's)")
    add("--option", type=_option, action="append", metavar="NAME=VALUE", help="a game option, such as size=13")
    add("--seat", type=int, choices=[1, 2], help="keep this seat in every game")
    return parser


def _count(text: str) -> int:
    if not text.strip().isdecimal() or int(text) == 0:
        raise ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def _option(text: str) -> tuple[str, object]:
    """A value that is not JSON is a string."""
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError("write it as NAME=VALUE, such as size=13")
    try:
        return name.strip(), json.loads(value, parse_constant=str)
    except ValueError:
        return name.strip(), value.strip()
