"""The types and constants that the whole package uses."""

from collections.abc import Iterable
from typing import Any, Final, NamedTuple, SupportsIndex, TypeAlias

PASS: Final = "pass"
RESIGN: Final = "resign"

Board: TypeAlias = list[list[int]]
"""`board[y][x]`, where row 0 is the top row. A cell is 0 if it is empty, and otherwise a player's id."""

Action: TypeAlias = SupportsIndex | Iterable[SupportsIndex] | str
"""A column, an `(x, y)`, the name of an action in a `Game`, `PASS` or `RESIGN`."""

Message: TypeAlias = dict[str, Any]
"""A message of the protocol, parsed from JSON."""


class Answer(NamedTuple):
    """What `BaseAgent.ask` returns."""

    action: Any
    """One of `valid_actions`, `PASS` or `RESIGN`."""

    report: dict[str, Any]
    """What the agent has reported, as the arena would store it."""


class ArenaError(Exception):
    """The arena refused the agent, or `deliberate` did not return an action."""
