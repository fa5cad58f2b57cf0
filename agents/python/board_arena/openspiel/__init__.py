"""OpenSpiel's games for one or two players, as `Game` classes. docs/openspiel.md describes them."""

from importlib.util import find_spec

from .._game import Game
from .._types import ArenaError

__all__ = ["game"]


def game(name: str) -> type[Game]:
    """Returns the class of an OpenSpiel game, such as `chess` or `chess(chess960=true)`.

    It raises `ArenaError` with the reason if the arena cannot play that game.
    """
    if not find_spec("pyspiel"):
        raise ArenaError(
            "OpenSpiel is not installed. It is the extra `openspiel` of this library. Run: pip install open-spiel"
        )
    from ._classes import class_for

    return class_for(name.strip())
