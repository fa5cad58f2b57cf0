"""What the searches share."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from time import monotonic

from .._types import ArenaError

# The arena aborts a game that is longer.
LONGEST_GAME = 5000

LOOK_SECONDS = 0.25


class OutOfBudget(Exception):
    """A search has used all its time or its nodes."""


class Timer:
    """A search calls `look` whenever `monotonic()` is past `next_look`, which costs less than a call for each move."""

    def __init__(self, seconds: float | None, show_life: Callable[[], None]) -> None:
        self._deadline = monotonic() + (math.inf if seconds is None else seconds)
        self._show_life = show_life
        self.next_look = min(self._deadline, monotonic() + LOOK_SECONDS)

    def look(self) -> None:
        if monotonic() > self._deadline:
            raise OutOfBudget
        self._show_life()
        self.next_look = min(self._deadline, monotonic() + LOOK_SECONDS)


@dataclass
class Finding:
    best: str
    values: dict[str, float] = field(default_factory=dict)
    """For the player to move. It has the best action, unless the search had no time at all."""

    nodes: int = 0
    depth: int | None = None
    outcome: int = 0
    """1 if the search sees a forced win, and -1 if it sees a forced loss."""


def no_actions() -> ArenaError:
    return ArenaError("valid_actions is empty, but payoffs says that the game goes on")


def points_of_seat_1(payoffs: Sequence[float]) -> float:
    return 1.0 if payoffs[0] > payoffs[1] else 0.0 if payoffs[0] < payoffs[1] else 0.5
