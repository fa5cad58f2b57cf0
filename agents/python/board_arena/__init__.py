"""To write a Board Arena agent, write a subclass of `BaseAgent`. To write a game, write a subclass of `Game`."""

from importlib import import_module
from typing import TYPE_CHECKING

from ._arguments import argument_parser
from ._game import Game
from ._text import diagram, notation
from ._types import PASS, RESIGN, Action, Answer, ArenaError, Board, Message

__all__ = [
    "PASS",
    "RESIGN",
    "Action",
    "Answer",
    "ArenaError",
    "BaseAgent",
    "BaseOthelloAgent",
    "Board",
    "Game",
    "Message",
    "argument_parser",
    "diagram",
    "notation",
]

if TYPE_CHECKING:
    from ._agent import BaseAgent, BaseOthelloAgent
else:

    def __getattr__(name: str) -> object:
        """Imports the agents on first use, so that a game's rules start quickly, and run without `websockets`."""
        if name in __all__:
            return getattr(import_module("._agent", __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
