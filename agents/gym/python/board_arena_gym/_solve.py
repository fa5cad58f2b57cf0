"""Exact values of positions."""

from typing import Any, NamedTuple

from . import _native


class Solution(NamedTuple):
    """A position's value under perfect play."""

    score: int
    """For `current_turn`: above 0 for a win, and 0 for a draw. It is the score that `arena solve` gives."""

    best: Any
    """An action that gets this score; `None` where the game is over."""

    nodes: int
    """How many positions were searched."""


def solve(position: _native.Position, *, threads: int = 1, seconds: float | None = None) -> Solution:
    """Searches to the end of the game. Raises `TimeoutError` if that takes longer than `seconds`."""
    return Solution(*_native.solve(position, threads, seconds))
