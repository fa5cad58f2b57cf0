"""Monte Carlo search for a `board_arena.Game`: it tries each action many times, and compares the mean results.

It needs no tree, so it also works with chance, with secrets, and with only one player.
"""

import math
import random
import time
from collections.abc import Callable
from statistics import fmean
from typing import Any

from board_arena import Message

MOST_REPORTED = 20


def thinking_time(state: Message, wanted: float) -> float:
    """Returns the seconds to use for this move: at most half of the time limit, and 1/25 of the game clock."""
    limit, clock = (state.get(key, math.inf) / 1000 for key in ("time_left_ms", "clock_ms"))
    return float(min(wanted, limit / 2, clock / 25))


class Search:
    """Finds an action for the player to move.

    `guess()` returns a position that fits what that player sees. `evaluate(position, seat)` says how good one is.
    """

    def __init__(self, guess: Callable[[], Any], evaluate: Callable[[Any, int], float], seconds: float) -> None:
        self.guess, self.evaluate = guess, evaluate
        self.deadline = time.monotonic() + seconds

    def run(self, actions: list[str], samples: int, depth: int) -> tuple[str, dict[str, Any]]:
        """Tries the actions in up to `samples` guesses. Returns the best action, and a report."""
        results: dict[str, list[float]] = {action: [] for action in actions}
        for _ in range(samples):
            position = self.guess()
            try:
                sample = [self.value(position, action, depth) for action in actions]
            except TimeoutError:
                break  # use the guesses in which every action was tried
            for action, value in zip(actions, sample, strict=True):
                results[action].append(value)
        ranked = random.sample(actions, len(actions))  # so that it chooses at random among equally good actions
        if not results[actions[0]]:
            return ranked[0], {"note": "no time to search"}
        means = {action: fmean(values) for action, values in results.items()}
        ranked.sort(key=means.__getitem__, reverse=True)
        shown = {action: means[action] for action in ranked[:MOST_REPORTED]}
        return ranked[0], {"eval": means[ranked[0]], "samples": len(results[ranked[0]]), "values": shown}

    def value(self, position: Any, action: str, depth: int) -> float:
        """Plays the action and then random ones, `depth` in all. Returns the value of where that leads."""
        seat, position = position.current_turn, position.play(action)
        moves = 1
        while time.monotonic() < self.deadline:
            if moves >= depth or position.payoffs() is not None:
                return self.evaluate(position, seat)
            position.apply(random.choice(position.valid_actions()))
            moves += 1
        raise TimeoutError
