"""Monte Carlo tree search for a hidden game. It has a seat's `state`, and never the true position.

Each playout starts from a new guess. Each seat has a tree of its own, which branches on that seat's actions and on what
it sees. So no seat can choose by what only the guess knows, neither now nor later in the playout.
"""

import json
import math
from collections.abc import Sequence
from random import Random
from time import monotonic
from typing import Any

from .._game import Game
from .lines import encode
from .mcts import Edge, Node, Tree
from .searching import LONGEST_GAME, Goal, Timer, no_actions


class HiddenMcts(Tree):
    def __init__(self, kind: Any, state: str, random: Random, timer: Timer) -> None:
        """`state` is JSON, so that each guess gets its own copy."""
        fields = json.loads(state)
        root = Node(fields["current_turn"], fields["arena"].get("actions", fields["valid_actions"]))
        super().__init__(root, Goal(kind), random, timer)
        self._kind, self._state = kind, state
        self._other_root = Edge("")
        # Long random playouts drown the little that one action decides, so `evaluate` replaces them.
        self._evaluates = callable(getattr(kind, "evaluate", None))
        self._measures |= self._evaluates

    def _play_once(self) -> None:
        game = self._kind.from_view(json.loads(self._state), self.root.seat, self._random)
        path = self._descend(game)
        self._learn(path, self._estimate(game) if self._evaluates else self._play_out(game))

    def _descend(self, game: Game) -> list[tuple[Node, Edge]]:
        """Plays until each seat has seen something new, and so left its tree. From there on, it plays at random."""
        last = dict.fromkeys(self._goal.seats, self._other_root)
        path: list[tuple[Node, Edge]] = []
        for _ in range(LONGEST_GAME):
            if monotonic() > self._timer.next_look:
                self._timer.look()
            if not last or game.payoffs() is not None:
                break
            if (seat := game.current_turn) not in last:
                game.apply(self._random.choice(_actions_of(game)))
            elif node := (_follow(last[seat], game) if path else self.root):
                last[seat] = edge = node.choose(self._random, self._widths[seat - 1])
                path.append((node, edge))
                game.apply(edge.action)
            elif self._evaluates:
                break
            else:
                del last[seat]
        return path

    def _estimate(self, game: Any) -> Sequence[float]:
        if (payoffs := game.payoffs()) is not None:
            return self._goal.results(payoffs)
        guesses = [float(game.evaluate(seat)) for seat in self._goal.seats]
        # A lead can have any size. The formula keeps its order, and stays between a loss and a win.
        return guesses if self._goal.is_scored else [math.tanh(math.asinh(lead) / 10) for lead in guesses]


def _follow(last: Edge, game: Game) -> Node | None:
    """Returns the node for what the mover sees after its last action. Most things are seen only once, and get none."""
    seat, actions = game.current_turn, _actions_of(game)
    sight = hash((encode({"view": dict(game.view(seat))}), *actions))
    if sight not in last.next:
        last.next[sight] = None
    elif last.next[sight] is None:
        last.next[sight] = Node(seat, actions)
    return last.next[sight]


def _actions_of(game: Game) -> list[str]:
    if actions := game.valid_actions():
        return actions
    raise no_actions()
