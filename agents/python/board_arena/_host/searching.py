"""What the searches share."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from random import Random
from time import monotonic
from typing import Any

from .._game import Game
from .._inspection import is_scored, seats_of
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


class Goal:
    """What the seats play for. A seat's result is its score if `is_scored`, and otherwise 1, 0 or -1."""

    def __init__(self, kind: type[Game]) -> None:
        self.seats, self.is_scored = seats_of(kind), is_scored(kind)

    def results(self, payoffs: Sequence[float]) -> Sequence[float]:
        if self.is_scored:
            return [float(payoffs[seat - 1]) for seat in self.seats]
        return (1, -1) if payoffs[0] > payoffs[1] else (-1, 1) if payoffs[0] < payoffs[1] else (0, 0)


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


def play_out(game: Any, goal: Goal, random: Random, timer: Timer) -> tuple[Sequence[float], int, int]:
    """Plays random moves to the end. Returns the results, the number of moves, and that of the actions on offer."""
    draw, work = random.random, 1
    for moves in range(LONGEST_GAME):
        if monotonic() > timer.next_look:
            timer.look()
        if (payoffs := game.payoffs()) is not None:
            return goal.results(payoffs), moves, work
        if not (actions := game.valid_actions()):
            raise no_actions()
        work += (count := len(actions))
        game.apply(actions[int(draw() * count)])
    return [float(game.forfeit_score(seat)) if goal.is_scored else 0 for seat in goal.seats], LONGEST_GAME, work
