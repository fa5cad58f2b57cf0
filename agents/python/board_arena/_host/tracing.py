"""Finds the moves after which the rules failed in a search. A search that recorded them as it went would be slower."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from .._game import Game


class Traced:
    """Stands for a game, and notes in `last` which of its copies was used last."""

    def __init__(self, game: Game, moves: list[str], last: list[list[str]]) -> None:
        self._game, self._moves, self._last = game, moves, last

    def __getattr__(self, name: str) -> Any:
        self._last[0] = self._moves
        return getattr(self._game, name)

    def copy(self) -> "Traced":
        self._last[0] = self._moves
        return Traced(self._game.copy(), self._moves, self._last)

    def apply(self, action: str) -> None:
        self._last[0] = self._moves = [*self._moves, action]
        self._game.apply(action)


def moves_to_failure(game: Game, search: Callable[[Any], object]) -> list[str] | None:
    """Runs a seeded search again. Returns None if it does not fail this time."""
    last: list[list[str]] = [[]]
    with suppress(Exception, SystemExit):
        search(Traced(game, [], last))
        return None
    return last[0]
