"""Checks what a class says about its kind of game: `seats`, `hidden` and `ranked_by`."""

import inspect
from typing import Any

from .._game import Game
from .._inspection import is_scored
from .._types import ArenaError

ALLOWED: dict[str, tuple[object, ...]] = {"seats": (1, 2), "hidden": (True, False), "ranked_by": ("wins", "score")}


def check_class(kind: type[Game]) -> None:
    for name, allowed in ALLOWED.items():
        value = getattr(kind, name)
        if type(value) is not type(allowed[0]) or value not in allowed:
            raise ArenaError(f"{name} must be {allowed[0]!r} or {allowed[1]!r}, not {value!r}")
    if kind.hidden and kind.view is Game.view:
        raise ArenaError("a hidden game needs a method view(self, seat), which returns what that seat may see")
    if is_scored(kind) and not callable(getattr(kind, "forfeit_score", None)):
        raise ArenaError(
            f"a {'solo game' if kind.seats == 1 else 'game that is ranked by score'} needs a method "
            "forfeit_score(self, seat), which returns at most the worst score that playing on could give"
        )
    if hasattr(kind, "from_view") and not _takes(kind.from_view, 3):
        raise ArenaError("from_view must be a @classmethod with the arguments cls, view, seat and random")
    # Each exception of `read_action` is blamed on an agent, so this one would go unnoticed.
    if inspect.isfunction(read := inspect.getattr_static(kind, "read_action", None)) and not _takes(read, 2):
        raise ArenaError("read_action must have the arguments self and message")


def check_instance(game: Game) -> None:
    """The arena reads only the class. A value of another type, such as a list of hidden cards, is the game's own."""
    for name in ALLOWED:
        own, of_class = getattr(game, name), getattr(type(game), name)
        if type(own) is type(of_class) and own != of_class:
            raise ArenaError(f"{name} is set in __init__, but it must be set in the class: {name} = {own!r}")


def _takes(function: Any, count: int) -> bool:
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        return False
    return True
