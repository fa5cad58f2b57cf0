"""To write a Board Arena agent, write a subclass of `BaseAgent` that has a `deliberate` method."""

from ._agent import BaseAgent, BaseOthelloAgent
from ._arguments import argument_parser
from ._text import diagram, notation
from ._types import PASS, RESIGN, Action, ArenaError, Board, Message

__all__ = [
    "PASS",
    "RESIGN",
    "Action",
    "ArenaError",
    "BaseAgent",
    "BaseOthelloAgent",
    "Board",
    "Message",
    "argument_parser",
    "diagram",
    "notation",
]
