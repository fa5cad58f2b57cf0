from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any, Literal

from board_arena.games._explorer import PRIZE, SEEN_WALL, VICTORIES, Explorer, cell_of, direction_in, seen_in
from board_arena.games._map_picture import MapPicture
from board_arena.games._maps import DIRECTIONS, FLOOR, WALL, Map, read_maps
from board_arena.shapes import Shape

SEEN_FLOOR, VISITED = ".", "o"
WALL_SHARE = 0.2


class Maze(Explorer):
    """Find the way to the target, in as few moves as you can. In a room there is no target: visit every cell.

    Move north, south, east or west. You see only the four cells next to you. On a map with teleports, a move over an
    edge leads to the opposite edge.

    Each move costs 1 point, also a move into a wall. Finishing gives 1,000 points. If you run out of moves, the game
    ends with the score that you have.
    """

    def __init__(
        self,
        kind: Literal["maze", "room"] = "maze",
        size: Literal[7, 11, 15] = 11,
        map: Path | None = None,
        max_moves: int = 500,
    ) -> None:
        if map:
            self.begin(self.random.choice(read_maps(Path(map), ("maze", "room"), (FLOOR, WALL))), max_moves)
        else:
            self.begin((draw_maze if kind == "maze" else draw_room)(size, self.random), max_moves)
        self.look()

    def valid_actions(self) -> list[str]:
        cells = self.map.cells
        return [direction for direction, cell in self.map.neighbours[self.position].items() if cells[cell] != WALL]

    def allows(self, action: str) -> bool:
        return action in DIRECTIONS

    def apply(self, action: str) -> None:
        self.walk(action)
        if self.seen[self.position] != VISITED:
            self.look()
            if self.has_arrived():
                self.end(VICTORIES[self.map.kind], PRIZE)
        self.count_step()

    def look(self) -> None:
        for cell in self.map.neighbours[self.position].values():
            self.seen.setdefault(cell, SEEN_WALL if self.map.cells[cell] == WALL else SEEN_FLOOR)
        self.seen[self.position] = VISITED

    def evaluate(self, seat: int) -> float:
        """In a room, a new cell counts for more than the walk to the next one."""
        goals = {self.map.target} if self.map.target else self.map.room - self.visited
        return self.score + PRIZE - 2 * self.moves_to(goals) - 50 * (len(goals) - 1)

    def forfeit_score(self, seat: int) -> int:
        return -self.max_moves

    def view(self, seat: int | None) -> dict[str, object]:
        target = self.map.target
        return super().view(seat) | ({"target": list(target) if target else None} if seat else {})

    @classmethod
    def from_view(cls, view: Mapping[str, Any], seat: int, random: Random) -> "Maze":
        width, height, seen = view["width"], view["height"], seen_in(view)
        kind, target = ("maze", cell_of(view["target"])) if view["target"] else ("room", None)
        cells = {(x, y): WALL if seen.get((x, y)) == SEEN_WALL else FLOOR for y in range(height) for x in range(width)}
        known = Map(kind, width, height, cells, cell_of(view["start"]), target, view["teleport"])
        guessed = {cell: WALL for cell in cells if cell not in seen and random.random() < WALL_SHARE}
        before = known.reachable([WALL]) if target else {}
        while target in before and target != known.start:  # one path to the target stays free
            guessed.pop(target, None)
            target = before[target]
        game = cls.__new__(cls)
        game.resume(replace(known, cells=cells | guessed), view, VISITED)
        return game

    def write_actions(self, actions: list[str]) -> list[str]:
        """With this method, the last state has actions too. SI2's agents deliberate once more there."""
        return actions

    def read_action(self, message: Mapping[str, Any]) -> str:
        return direction_in(message, "move")

    def picture(self, seat: int | None) -> list[Shape]:
        picture = MapPicture(self, bytes_per_cell=50)
        return [*picture.ground(footer=0), *picture.target(), *picture.agent(0.3)]


def draw_maze(size: int, random: Random) -> Map:
    """Digs corridors between the cells whose x and y are even, until they are all connected."""
    cells = {(x, y): WALL for y in range(size) for x in range(size)}
    start = (random.choice([0, size - 1]), random.choice([0, size - 1]))
    cells[start], path = FLOOR, [start]
    while path:
        x, y = path[-1]
        if ways := [(dx, dy) for dx, dy in DIRECTIONS.values() if cells.get((x + 2 * dx, y + 2 * dy)) == WALL]:
            dx, dy = random.choice(ways)
            path.append((x + 2 * dx, y + 2 * dy))
            cells[x + dx, y + dy] = cells[path[-1]] = FLOOR
        else:
            path.pop()
    # A few more openings make loops, so that there is a choice of ways.
    for cell in random.sample(
        [(x, y) for (x, y), content in cells.items() if content == WALL and (x + y) % 2], size // 3
    ):
        cells[cell] = FLOOR
    maze = Map("maze", size, size, cells, start)
    nearest_first = list(maze.reachable([WALL]))
    return replace(maze, target=random.choice(nearest_first[len(nearest_first) * 3 // 4 :]))


def draw_room(size: int, random: Random) -> Map:
    """Scatters walls, and fills in the floor that they cut off."""
    while True:
        cells = {(x, y): WALL if random.random() < WALL_SHARE else FLOOR for y in range(size) for x in range(size)}
        start = (random.randrange(size), random.randrange(size))
        drawn = Map("room", size, size, cells | {start: FLOOR}, start)
        if len(drawn.room) > len(cells) / 2:
            return replace(drawn, cells={cell: FLOOR if cell in drawn.room else WALL for cell in cells})
