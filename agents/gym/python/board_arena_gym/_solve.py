"""Finds the exact score of a position."""

from typing import Any, NamedTuple

from . import _native


class Solution(NamedTuple):
    """The result of a position if both players play perfectly."""

    score: int
    """The exact score for `current_turn`, as in `arena solve`. It is positive for a win, and 0 for a draw."""

    best: Any
    """An action that gets this score, or `None` if the game is over."""

    nodes: int
    """The number of positions searched."""


def solve(position: _native.Position, *, threads: int = 1, seconds: float | None = None) -> Solution:
    """Searches to the end of the game. Raises `TimeoutError` if that takes longer than `seconds`."""
    return Solution(*_native.solve(position, threads, seconds))
