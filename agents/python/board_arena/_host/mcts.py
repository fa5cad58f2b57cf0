"""Monte Carlo tree search. Each playout copies the game once, and plays on that copy from the root."""

import math
from collections.abc import Hashable
from contextlib import suppress
from random import Random
from time import monotonic

from .._game import Game
from .searching import LONGEST_GAME, Finding, OutOfBudget, Timer, no_actions, points_of_seat_1

EXPLORATION = 1.0


class Edge:
    """An action in a position."""

    __slots__ = ("action", "mean", "next", "spread", "visits")

    def __init__(self, action: str) -> None:
        self.action, self.visits, self.mean, self.spread = action, 0, 0.0, 0.0
        # With chance, an action can lead to different choices.
        self.next: dict[Hashable, Node] = {}


class Node:
    """A position in which a seat chooses."""

    __slots__ = ("edges", "seat", "untried", "visits")

    def __init__(self, game: Game) -> None:
        self.seat, self.untried, self.visits = game.current_turn, list(game.valid_actions()), 0
        self.edges: list[Edge] = []
        if not self.untried:
            raise no_actions()

    def choose(self, random: Random) -> Edge:
        if self.untried:
            self.edges.append(Edge(self.untried.pop(int(random.random() * len(self.untried)))))
            return self.edges[-1]
        weight, best, highest = EXPLORATION * math.sqrt(math.log(self.visits)), self.edges[0], -1.0
        for edge in self.edges:
            if (promise := edge.mean + weight * edge.spread) > highest:
                best, highest = edge, promise
        return best


class Mcts:
    def __init__(self, game: Game, has_chance: bool, random: Random, timer: Timer) -> None:
        self.root = Node(game)
        self._game, self._has_chance, self._random, self._timer = game, has_chance, random, timer
        self.work = 0
        """The number of actions that the playouts have chosen from. It measures time alike on every machine."""

    def search(self, playouts: int, most_work: float = math.inf) -> Finding:
        with suppress(OutOfBudget):
            while self.root.visits < playouts and self.work < most_work:
                self._play_once()
        tried = [edge for edge in self.root.edges if edge.visits]
        best = max(tried, key=lambda edge: (edge.visits, edge.mean)) if tried else self.root.choose(self._random)
        return Finding(best.action, {edge.action: 2 * edge.mean - 1 for edge in tried}, self.root.visits)

    def _play_once(self) -> None:
        game, path = self._game.copy(), []
        node: Node | None = self.root
        while node:
            edge = node.choose(self._random)
            game.apply(edge.action)
            path.append((node, edge))
            node = self._follow(edge, game) if edge.visits else None
        points = self._play_out(game)
        for node, edge in path:
            node.visits += 1
            edge.visits += 1
            edge.mean += ((points if node.seat == 1 else 1 - points) - edge.mean) / edge.visits
            edge.spread = edge.visits**-0.5

    def _follow(self, edge: Edge, game: Game) -> Node | None:
        """Returns the node of the game, which has just played this edge, or None if it is over."""
        if not self._has_chance and edge.next:
            return edge.next[None]
        if game.payoffs() is not None:
            return None
        key = (game.current_turn, *game.valid_actions()) if self._has_chance else None
        if key not in edge.next:
            edge.next[key] = Node(game)
        return edge.next[key]

    def _play_out(self, game: Game) -> float:
        draw, timer, work = self._random.random, self._timer, 1
        for _ in range(LONGEST_GAME):
            if monotonic() > timer.next_look:
                timer.look()
            if (payoffs := game.payoffs()) is not None:
                break
            if not (actions := game.valid_actions()):
                raise no_actions()
            work += (count := len(actions))
            game.apply(actions[int(draw() * count)])
        self.work += work
        return 0.5 if payoffs is None else points_of_seat_1(payoffs)
