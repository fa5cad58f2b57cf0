"""Draws the game of an `Explorer`. A cell is one unit wide, and `(x, y)` is its centre."""

from collections import defaultdict
from collections.abc import Iterable
from math import isqrt

from board_arena.shapes import Shape, circle, polygon, rect, text

from ._explorer import SEEN_WALL, Explorer
from ._maps import DIRECTIONS, WALL, Cell

Point = tuple[float, float]

WIDEST_WINDOW = 21
# The arena stores a picture of every position, and at most 16 MiB for a game. This leaves room for the last picture.
GAME_BYTES = 15 << 20
# The views, the frame and the captions need about this much. A view also has a letter for each cell.
FIXED_BYTES = 3000


class MapPicture:
    """While the game goes on, it shows what the agent knows, in a window around it. At the end it shows everything."""

    def __init__(self, game: Explorer, bytes_per_cell: int) -> None:
        self.game, map = game, game.map
        spare = GAME_BYTES // game.max_moves - FIXED_BYTES - len(map.cells)
        window = max(map.width, map.height) if game.ending else min(WIDEST_WINDOW, isqrt(spare // bytes_per_cell))
        self.columns = _around(game.position[0], window, map.width)
        self.rows = _around(game.position[1], window, map.height)
        self.side = max(len(self.columns), len(self.rows))
        self.left = self.columns.start - (self.side - len(self.columns) + 1) / 2
        self.top = self.rows.start - (self.side - len(self.rows) + 1) / 2

    def shows(self, cell: Cell) -> bool:
        return cell[0] in self.columns and cell[1] in self.rows

    def at(self, x: float, y: float) -> Point:
        """Captions keep their size on every map, so they use hundredths of the side of the window."""
        return round(self.left + self.size(x), 2), round(self.top + self.size(y), 2)

    def size(self, hundredths: float) -> float:
        return round(self.side * hundredths / 100, 3)

    def box(self, x: float, y: float, width: float, height: float, fill: str, action: str | None = None) -> Shape:
        return rect(*self.at(x, y), self.size(width), self.size(height), radius=self.size(2), fill=fill, action=action)

    def caption(self, x: float, y: float, words: str, size: float = 3.4, fill: str | None = None) -> Shape:
        return text(*self.at(x, y), words, self.size(size), fill=fill)

    def ground(self, footer: float) -> list[Shape]:
        """The frame, the cells and the trail. `footer` is the room for captions under the map."""
        game, map = self.game, self.game.map
        if game.ending:
            walls = [cell for cell, content in map.cells.items() if content == WALL]
        else:
            walls = [cell for cell, letter in game.seen.items() if letter == SEEN_WALL]
        x, y, width, height = self.columns.start - 0.5, self.rows.start - 0.5, len(self.columns), len(self.rows)
        status = game.ending or f"Move {game.steps} of {game.max_moves}"
        edge = "#b48cf2" if map.teleport else None
        return [
            self.box(-6, -6, 112, 120 + footer, "#1f2733"),
            self.caption(50, 109 + footer, f"{status}  ·  Score {game.score}", size=4),
            rect(x, y, width, height, fill="#a9a89f" if game.ending else "#465366", stroke=edge, stroke_width=0.12),
            *self._blocks(game.seen, "#fed"),
            *self._blocks(walls, "#954"),
            polygon(self._grid(), stroke="#1f273340", stroke_width=0.03),
            *(polygon(tour, stroke="#6ae", stroke_width=0.14) for tour in _tours(self._trail())),
            *([circle(*map.start, 0.2, fill="#fff", stroke=1, stroke_width=0.08)] if self.shows(map.start) else []),
        ]

    def target(self) -> list[Shape]:
        if not (cell := self.game.map.target) or not self.shows(cell):
            return []
        return [circle(*cell, 0.34, fill="#fff", stroke="#d33", stroke_width=0.12), circle(*cell, 0.15, fill="#d33")]

    def agent(self, radius: float) -> list[Shape]:
        """The agent, and a place to click for each move. A move over the edge has its place on the frame."""
        x, y = self.game.position
        shapes = [circle(x, y, radius, fill=1, stroke="#fff", stroke_width=0.05)]
        for action in [] if self.game.ending else self.game.valid_actions():
            if action in DIRECTIONS:
                dx, dy = DIRECTIONS[action]
                depth = 0.8 if self.shows((x + dx, y + dy)) else min(0.8, self.size(4))
                width, height = (depth, 0.8) if dx else (0.8, depth)
                gap = 0.5 + depth * 5 / 8
                corner = round(x + dx * gap - width / 2, 2), round(y + dy * gap - height / 2, 2)
                shapes.append(rect(*corner, width, height, radius=0.1, fill="#8bf3", action=action))
        return shapes

    def _blocks(self, cells: Iterable[Cell], fill: str) -> list[Shape]:
        """Covers the cells with a few rectangles."""
        left, blocks = set(filter(self.shows, cells)), []
        for x, y in sorted(left):
            if (x, y) in left:
                width = height = 1
                while (x, y + height) in left:
                    height += 1
                while all((x + width, y + down) in left for down in range(height)):
                    width += 1
                left -= {(x + across, y + down) for across in range(width) for down in range(height)}
                blocks.append(rect(x - 0.5, y - 0.5, width, height, fill=fill))
        return blocks

    def _grid(self) -> list[Point]:
        """One line that goes around every other column, and then around every other row."""
        left, right = self.columns.start - 0.5, self.columns.stop - 0.5
        top, bottom = self.rows.start - 0.5, self.rows.stop - 0.5
        points = [(left, top)]
        for x in self.columns[1::2]:
            points += [(x - 0.5, top), (x - 0.5, bottom), (x + 0.5, bottom), (x + 0.5, top)]
        points.append((left, top))
        for y in self.rows[1::2]:
            points += [(left, y - 0.5), (right, y - 0.5), (right, y + 0.5), (left, y + 0.5)]
        return points

    def _trail(self) -> set[tuple[Point, Point]]:
        """The pieces of the trail. One that leaves the window or teleports ends at the edge of its cell."""
        pieces: set[tuple[Point, Point]] = set()
        for start, direction in self.game.trail:
            end, (dx, dy) = self.game.map.neighbours[start][direction], DIRECTIONS[direction]
            if self.shows(start) and self.shows(end) and end == (start[0] + dx, start[1] + dy):
                pieces.add((min(start, end), max(start, end)))
                continue
            for (x, y), half in (start, 0.5), (end, -0.5):
                if self.shows((x, y)):
                    pieces.add(((x, y), (x + dx * half, y + dy * half)))
        return pieces


def _around(centre: int, window: int, length: int) -> range:
    first = max(0, min(centre - window // 2, length - window))
    return range(first, min(first + window, length))


def _tours(pieces: set[tuple[Point, Point]]) -> list[list[Point]]:
    """Joins pieces into outlines that go along each piece and back, which is far shorter than a shape for each."""
    ends: dict[Point, list[Point]] = defaultdict(list)
    for one, other in sorted(pieces):
        ends[one].append(other)
        ends[other].append(one)
    tours = []
    for first in ends:
        tour, stack = [], [first] if ends[first] else []
        while stack:
            tour.append(here := stack[-1])
            if ends[here]:
                stack.append(ends[here].pop())
                ends[stack[-1]].remove(here)
            else:
                stack.pop()
        if tour:
            tours.append(_corners(tour))
    return tours


def _corners(tour: list[Point]) -> list[Point]:
    """Leaves out the points in the middle of a straight line."""
    middles = zip(tour, tour[1:], tour[2:], strict=False)
    turns = [b for a, b, c in middles if (a[0] + c[0], a[1] + c[1]) != (2 * b[0], 2 * b[1])]
    return [tour[0], *turns, tour[-1]]
