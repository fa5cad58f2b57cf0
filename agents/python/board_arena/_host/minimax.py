"""Alpha-beta search with iterative deepening. Values are for the seat at the root, since a seat may move twice."""

import math
from collections.abc import Hashable
from contextlib import suppress
from random import Random
from time import monotonic
from typing import Any

from .._game import Game
from .searching import Finding, Goal, OutOfBudget, Timer, no_actions, play_out

# Above any evaluation. A win is worth this, less the moves that it takes.
WIN = 1e12
SHOWN_WIN = 1000

# Exact values for all actions cost more than the best action alone, so only so many get them.
MOST_VALUED = 30

MOST_HINTS = 200_000


class Minimax:
    """In a game that is ranked by score, a value is the root's score, which the other seat is taken to minimise."""

    def __init__(self, game: Game, goal: Goal, random: Random, timer: Timer) -> None:
        self._goal = goal
        self._game, self._seat, self._random, self._timer = game, game.current_turn, random, timer
        self._evaluate, self._key = (getattr(game, name, None) for name in ("evaluate", "key"))
        self._nodes, self._most_nodes, self._was_cut = 0, math.inf, False
        # The action that was best last time: by position if the game has keys, and otherwise by depth.
        self._hints: dict[Hashable, str] = {}

    def search(self, depth: int, nodes: float) -> Finding:
        """The first level is searched even if it has more than `nodes` positions."""
        actions = list(self._game.valid_actions())
        self._random.shuffle(actions)
        values: dict[str, float] = {}
        reached = 0
        with suppress(OutOfBudget):
            while reached < depth:
                deeper = {} if reached else values  # a part of the first level is better than nothing
                self._was_cut = False
                self._search_root(actions, reached + 1, deeper)
                values, reached, self._most_nodes = deeper, reached + 1, nodes
                actions.sort(key=lambda action: -values.get(action, -math.inf))
                if not self._was_cut or self._outcome(values[actions[0]]):
                    break
        best = max(values, key=values.__getitem__, default=actions[0])
        shown = values if self._goal.is_scored else {action: _shown(value) for action, value in values.items()}
        return Finding(best, shown, self._nodes, reached, self._outcome(values.get(best, 0)))

    def _outcome(self, value: float) -> int:
        return 0 if self._goal.is_scored else round(value / WIN)

    def _search_root(self, actions: list[str], depth: int, values: dict[str, float]) -> None:
        alpha = -math.inf
        for action in actions:
            value = self._value(self._game, action, depth - 1, 1, alpha, math.inf)
            if value > alpha:
                values[action] = value
                if depth > 1 and len(actions) > MOST_VALUED:
                    alpha = value

    def _value(self, before: Game, action: str, depth: int, ply: int, alpha: float, beta: float) -> float:
        """Returns the value of the position after an action."""
        self._nodes += 1
        if self._nodes > self._most_nodes:
            raise OutOfBudget
        if monotonic() > self._timer.next_look:
            self._timer.look()
        game: Any = before.copy()
        game.apply(action)
        if (payoffs := game.payoffs()) is not None:
            return self._goal.results(payoffs)[self._seat - 1] * (1 if self._goal.is_scored else WIN - ply)
        if depth == 0:
            self._was_cut = True
            if callable(self._evaluate):
                return float(game.evaluate(self._seat))
            return self._sample(game) if self._goal.is_scored else 0.0

        if not (actions := game.valid_actions()):
            raise no_actions()
        key = game.key() if callable(self._key) and len(self._hints) < MOST_HINTS else ply
        if (hint := self._hints.get(key)) in actions:
            actions = [hint, *(other for other in actions if other != hint)]
        is_own = game.current_turn == self._seat
        for action in actions:
            value = self._value(game, action, depth - 1, ply + 1, alpha, beta)
            if is_own and value > alpha:
                alpha, self._hints[key] = value, action
            elif not is_own and value < beta:
                beta, self._hints[key] = value, action
            if alpha >= beta:
                break
        return alpha if is_own else beta

    def _sample(self, game: Game) -> float:
        """Guesses the score from one playout. No constant would do, since it may be above or below all real scores."""
        results, moves, _ = play_out(game, self._goal, self._random, self._timer)
        self._nodes += moves
        return results[self._seat - 1]


def _shown(value: float) -> float:
    """Only a forced result shows as `SHOWN_WIN`."""
    limit = SHOWN_WIN if abs(value) > WIN / 2 else SHOWN_WIN - 1
    return max(-limit, min(limit, value))
