"""The words that the rest of the package shares."""

from collections.abc import Iterable
from typing import Any, Final, Literal, SupportsIndex, TypeAlias

PASS: Final = "pass"
RESIGN: Final = "resign"

Board: TypeAlias = list[list[int]]
"""`board[y][x]`, with row 0 on top: 0 for empty, else the player."""

Action: TypeAlias = SupportsIndex | Iterable[SupportsIndex] | Literal["pass", "resign"]
"""A column, an `(x, y)`, `PASS` or `RESIGN`."""

Message: TypeAlias = dict[str, Any]
"""A message of the protocol, as JSON gives it."""


class ArenaError(Exception):
    """The arena refused the agent, or the agent's answer was no action."""
