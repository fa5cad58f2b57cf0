"""Monte Carlo tree search. Each playout copies the game once, and plays on that copy from the root."""

import math
from collections.abc import Hashable, Sequence
from contextlib import suppress
from random import Random

from .._game import Game
from .searching import Finding, Goal, OutOfBudget, Timer, no_actions, play_out

EXPLORATION = 1.0

# While all results are equal, this still spreads the playouts over the actions.
LEAST_WIDTH = 1e-6


class Edge:
    """An action in a position."""

    __slots__ = ("action", "mean", "next", "spread", "visits")

    def __init__(self, action: str) -> None:
        self.action, self.visits, self.mean, self.spread = action, 0, 0.0, 0.0
        # With chance or secrets, an action can lead to different choices.
        self.next: dict[Hashable, Node | None] = {}


class Node:
    """A position in which a seat chooses."""

    __slots__ = ("edges", "seat", "untried", "visits")

    def __init__(self, seat: int, actions: Sequence[str]) -> None:
        if not actions:
            raise no_actions()
        self.seat, self.untried, self.visits = seat, list(actions), 0
        self.edges: list[Edge] = []

    def choose(self, random: Random, width: float) -> Edge:
        """`width` is how far the results of playouts lie apart."""
        if self.untried:
            self.edges.append(Edge(self.untried.pop(int(random.random() * len(self.untried)))))
            return self.edges[-1]
        weight, best, highest = EXPLORATION * width * math.sqrt(math.log(self.visits)), self.edges[0], -math.inf
        for edge in self.edges:
            if (promise := edge.mean + weight * edge.spread) > highest:
                best, highest = edge, promise
        return best


class Tree:
    """What the searches of open and of hidden games share. Each seat seeks the highest result for itself."""

    def __init__(self, root: Node, goal: Goal, random: Random, timer: Timer) -> None:
        self.root = root
        self._goal, self._random, self._timer = goal, random, timer
        # Scores can have any size, so the search measures each seat's as it goes.
        self._ranges = [(math.inf, -math.inf) for _ in goal.seats]
        self._widths = [2.0 for _ in goal.seats]
        self._measures = goal.is_scored
        self.work = 0
        """The number of actions that the playouts have chosen from. It measures time alike on every machine."""

    def search(self, playouts: int, most_work: float = math.inf) -> Finding:
        with suppress(OutOfBudget):
            while self.root.visits < playouts and self.work < most_work:
                self._play_once()
        tried = [edge for edge in self.root.edges if edge.visits]
        best = max(tried, key=lambda edge: (edge.visits, edge.mean)) if tried else self.root.choose(self._random, 0)
        return Finding(best.action, {edge.action: edge.mean for edge in tried}, self.root.visits)

    def _play_once(self) -> None:
        raise NotImplementedError

    def _play_out(self, game: Game) -> Sequence[float]:
        results, _, work = play_out(game, self._goal, self._random, self._timer)
        self.work += work
        return results

    def _learn(self, path: list[tuple[Node, Edge]], results: Sequence[float]) -> None:
        for node, edge in path:
            node.visits += 1
            edge.visits += 1
            edge.mean += (results[node.seat - 1] - edge.mean) / edge.visits
            edge.spread = edge.visits**-0.5
        if self._measures:
            pairs = zip(self._ranges, results, strict=True)
            self._ranges = [(min(low, result), max(high, result)) for (low, high), result in pairs]
            self._widths = [high - low or LEAST_WIDTH for low, high in self._ranges]


class Mcts(Tree):
    def __init__(self, game: Game, has_chance: bool, goal: Goal, random: Random, timer: Timer) -> None:
        super().__init__(Node(game.current_turn, game.valid_actions()), goal, random, timer)
        self._game, self._has_chance = game, has_chance

    def _play_once(self) -> None:
        game, path, widths = self._game.copy(), [], self._widths
        node: Node | None = self.root
        while node:
            edge = node.choose(self._random, widths[node.seat - 1])
            game.apply(edge.action)
            path.append((node, edge))
            node = self._follow(edge, game) if edge.visits else None
        self._learn(path, self._play_out(game))

    def _follow(self, edge: Edge, game: Game) -> Node | None:
        """Returns the node of the game, which has just played this edge, or None if it is over."""
        if not self._has_chance and edge.next:
            return edge.next[None]
        if game.payoffs() is not None:
            return None
        key = (game.current_turn, *game.valid_actions()) if self._has_chance else None
        if key not in edge.next:
            edge.next[key] = Node(game.current_turn, game.valid_actions())
        return edge.next[key]
