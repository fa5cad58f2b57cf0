"""What Maze and Wumpus share: one agent walks on a map that it cannot see."""

from collections.abc import Container, Mapping
from copy import copy
from typing import Any, TypeVar

from board_arena import Game

from ._maps import DIRECTIONS, PIT, WALL, Cell, Map

E = TypeVar("E", bound="Explorer")

MOST_MOVES = 2000
PRIZE = 1000
UNSEEN, SEEN_WALL = "?", "#"

# SI2's agents may compare `termination_reason` with these texts.
VICTORIES = {"maze": "VICTORY: Target Reached!", "room": "VICTORY: All Tiles Visited!", "wumpus": "VICTORY: Gold!"}
OUT_OF_MOVES = "GAME OVER: Out of moves!"


class Explorer(Game):
    seats = 1
    hidden = True
    sides = ("Explorer",)
    current_turn = 1

    def begin(self, map: Map, max_moves: int) -> None:
        if not 1 <= max_moves <= MOST_MOVES:
            raise ValueError(f"max_moves must be from 1 to {MOST_MOVES}, not {max_moves}")
        self.map, self.max_moves = map, max_moves
        self.position, self.visited = map.start, {map.start}
        self.trail: set[tuple[Cell, str]] = set()
        """The steps that the agent has made, each as a cell and a direction."""
        self.seen: dict[Cell, str] = {}
        """A letter for each cell that the agent knows."""
        self.score: int = 0
        self.steps = 0
        self.ending: str | None = None

    def resume(self, map: Map, view: Mapping[str, Any], visited_letters: str) -> None:
        """Goes to the position of a view, on a map that fits it."""
        self.begin(map, view["max_moves"])
        self.position, self.score, self.steps = cell_of(view["position"]), view["score"], view["steps"]
        self.seen, self.ending = seen_in(view), view["termination_reason"]
        self.visited = {cell for cell, letter in self.seen.items() if letter in visited_letters}

    def walk(self, direction: str) -> bool:
        """Returns whether the way was free."""
        self.score -= 1
        ahead = self.map.neighbours[self.position].get(direction)
        if ahead is None:
            return False
        if self.map.cells[ahead] == WALL:
            self.seen[ahead] = SEEN_WALL
            return False
        self.trail.add((self.position, direction))
        self.position = ahead
        self.visited.add(ahead)
        return True

    def has_arrived(self) -> bool:
        """Whether the goal of a maze or of a room is reached."""
        return self.visited >= self.map.room if self.map.kind == "room" else self.position == self.map.target

    def end(self, reason: str, points: int) -> None:
        self.ending = reason
        self.score += points

    def count_step(self) -> None:
        self.steps += 1
        if self.steps == self.max_moves and not self.ending:
            self.ending = OUT_OF_MOVES

    def payoffs(self) -> tuple[int] | None:
        return (self.score,) if self.ending else None

    def moves_to(self, goals: Container[Cell]) -> int:
        """The distance to the nearest of these cells, or 0 if walls and pits are in the way."""
        distances, queue = {self.position: 0}, [self.position]
        for cell in queue:
            if cell in goals:
                return distances[cell]
            for beside in self.map.neighbours[cell].values():
                if beside not in distances and self.map.cells[beside] not in (WALL, PIT):
                    distances[beside] = distances[cell] + 1
                    queue.append(beside)
        return 0

    def copy(self: E) -> E:
        """The map never changes, so copies can share it."""
        game = copy(self)
        game.visited, game.trail, game.seen = self.visited.copy(), self.trail.copy(), self.seen.copy()
        return game

    def view(self, seat: int | None) -> dict[str, object]:
        """Spectators learn nothing about the map, since other entries of a tournament will play on it too."""
        public: dict[str, object] = {"score": self.score, "steps": self.steps}
        if seat is None:
            return public
        width, height = self.map.width, self.map.height
        return public | {
            "position": list(self.position),
            "start": list(self.map.start),
            "width": width,
            "height": height,
            "objective_reached": self.ending is not None,  # SI2's agents stop at this, however the game has ended
            "termination_reason": self.ending,
            "max_moves": self.max_moves,
            "teleport": self.map.teleport,
            "seen": ["".join([self.seen.get((x, y), UNSEEN) for x in range(width)]) for y in range(height)],
        }


def direction_in(message: Mapping[str, Any], *actions: str) -> str:
    direction = message.get("direction")
    if message.get("action") in actions and isinstance(direction, str) and direction in DIRECTIONS:
        return direction
    forms = " or ".join(f'{{"action":"{action}","direction":D}}' for action in actions)
    raise ValueError(f'send {forms}, where D is "N", "S", "E" or "W"')


def seen_in(view: Mapping[str, Any]) -> dict[Cell, str]:
    return {(x, y): letter for y, row in enumerate(view["seen"]) for x, letter in enumerate(row) if letter != UNSEEN}


def cell_of(pair: list[int]) -> Cell:
    return pair[0], pair[1]
