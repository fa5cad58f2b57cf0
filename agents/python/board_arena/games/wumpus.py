from collections.abc import Mapping
from pathlib import Path
from random import Random
from typing import Any, Literal

from board_arena.games._explorer import PRIZE, SEEN_WALL, VICTORIES, Explorer, cell_of, direction_in, seen_in
from board_arena.games._map_picture import MapPicture
from board_arena.games._maps import (
    ARROW,
    DIRECTIONS,
    FLOOR,
    GOLD,
    PIT,
    WALL,
    WUMPUS,
    Cell,
    Map,
    neighbours_in,
    read_maps,
)
from board_arena.shapes import Shape, circle, line, polygon, text

SHOT_COST = 10
SHOTS = {f"shoot-{direction}": direction for direction in DIRECTIONS}
DEAD_WUMPUS = "dead wumpus"
DEATHS = {PIT: "GAME OVER: Pit!", WUMPUS: "GAME OVER: Wumpus!"}
PIT_SHARE = 0.12
MOST_GUESSES = 1000

# In `seen`, a visited cell has a letter for what the agent last sensed there: nothing, a breeze, a stench or both.
VISITED, BREEZY, SMELLY = ".bsx", "bx", "sx"
PERCEPT_COLOURS = {"breeze": "#17b", "stench": "#692", "glitter": "#fc3", "bump": "#954", "scream": "#c33"}


class Wumpus(Explorer):
    """Find the gold in a dark cave. Do not fall into a pit, and do not walk into the wumpus.

    Move north, south, east or west. You feel a breeze next to a pit, and you smell a stench next to a living wumpus.
    You notice a wall only when you bump into it.

    You begin with one arrow. It flies in a straight line, and you hear a scream if it kills a wumpus. If it misses and
    lands on an empty floor, you can walk there and pick it up.

    A move costs 1 point and a shot costs 10. The gold gives 1,000 points, and dying costs 1,000. If you run out of
    moves, the game ends with the score that you have.
    """

    def __init__(self, size: Literal[4, 6, 8, 10] = 6, map: Path | None = None, max_moves: int = 300) -> None:
        if map:
            maps = read_maps(Path(map), ("wumpus", "maze", "room"), (FLOOR, WALL, PIT, WUMPUS, GOLD, ARROW))
            self.begin(self.random.choice(maps), max_moves)
        else:
            self.begin(draw_cave(size, self.random), max_moves)
        self.sense()

    def begin(self, map: Map, max_moves: int) -> None:
        super().begin(map, max_moves)
        self.cells = dict(map.cells)
        """What is in the cave now: arrows come and go, and wumpuses die."""
        self.arrows, self.kills = 1, 0
        self.bump = self.scream = False

    def valid_actions(self) -> list[str]:
        return [*DIRECTIONS, *SHOTS] if self.arrows else [*DIRECTIONS]

    def allows(self, action: str) -> bool:
        return action in DIRECTIONS or action in SHOTS

    def apply(self, action: str) -> None:
        self.bump = self.scream = False
        if action in DIRECTIONS:
            self.move(action)
        elif self.arrows:
            self.shoot(SHOTS[action])
        self.sense()
        self.count_step()

    def move(self, direction: str) -> None:
        if not self.walk(direction):
            self.bump = True
            return
        found = self.cells[self.position]
        if found == ARROW:
            self.arrows += 1
            self.cells[self.position] = FLOOR
        if found in DEATHS:
            self.end(DEATHS[found], -PRIZE)
        elif found == GOLD if self.map.kind == "wumpus" else self.has_arrived():
            self.end(VICTORIES[self.map.kind], PRIZE)

    def shoot(self, direction: str) -> None:
        self.arrows -= 1
        self.score -= SHOT_COST
        last = None
        while (ahead := self.map.neighbours[last or self.position].get(direction)) and self.cells[ahead] != WALL:
            last = ahead
            if self.cells[last] == WUMPUS:
                self.cells[last], self.scream = DEAD_WUMPUS, True
                self.kills += 1
                return
            if last == self.position:  # it has teleported, and come all the way round
                break
        if last and self.cells[last] == FLOOR:
            self.cells[last] = ARROW

    def sense(self) -> None:
        near = [self.cells[cell] for cell in self.map.neighbours[self.position].values()]
        self.seen[self.position] = VISITED[(PIT in near) + 2 * (WUMPUS in near)]

    def percepts(self) -> dict[str, bool]:
        letter, glitter = self.seen[self.position], self.cells[self.position] == GOLD
        felt = {"stench": letter in SMELLY, "breeze": letter in BREEZY, "glitter": glitter}
        return felt | {"bump": self.bump, "scream": self.scream}

    def evaluate(self, seat: int) -> float:
        return self.score + 50 * len(self.visited) - 10 * self.moves_to(self.cells.keys() - self.seen.keys())

    def forfeit_score(self, seat: int) -> int:
        """The worst game shoots as often as it can, which takes a move to fetch each new arrow, and then dies."""
        left = self.max_moves - self.steps
        shots = min(left, (left + self.arrows) // 2)
        return self.score - SHOT_COST * shots - (left - shots) - PRIZE

    def copy(self) -> "Wumpus":
        game = super().copy()
        game.cells = self.cells.copy()
        return game

    def view(self, seat: int | None) -> dict[str, object]:
        if seat is None:
            return super().view(seat)
        return super().view(seat) | {
            "percepts": self.percepts(),
            "arrows": self.arrows,
            "running": not self.ending,
            "map_name": self.map.name,
            "map_type": self.map.kind,
            "kills": self.kills,
        }

    @classmethod
    def from_view(cls, view: Mapping[str, Any], seat: int, random: Random) -> "Wumpus":
        game = cls.__new__(cls)
        game.resume(guess_cave(view, random), view, VISITED)
        game.arrows, game.kills = view["arrows"], view["kills"]
        game.bump, game.scream = view["percepts"]["bump"], view["percepts"]["scream"]
        return game

    def read_action(self, message: Mapping[str, Any]) -> str:
        direction = direction_in(message, "move", "shoot")
        return direction if message["action"] == "move" else f"shoot-{direction}"

    def picture(self, seat: int | None) -> list[Shape]:
        picture = MapPicture(self, bytes_per_cell=140)
        shapes = picture.ground(footer=19)
        has_details = picture.side <= 21  # on a larger map they would be too small to see, and too many to send
        for (x, y), letter in sorted(self.seen.items()):
            if has_details and picture.shows((x, y)):
                if letter in BREEZY:
                    shapes.append(text(round(x - 0.3, 1), round(y - 0.3, 1), "≈", 0.4, fill=PERCEPT_COLOURS["breeze"]))
                if letter in SMELLY:
                    shapes.append(circle(round(x + 0.3, 1), round(y - 0.3, 1), 0.1, fill=PERCEPT_COLOURS["stench"]))
        if self.ending:
            for cell, content in self.cells.items():
                shapes += draw_content(content, *cell)[: None if has_details else 1]
            shapes += picture.target()
        shapes += picture.agent(0.13 if self.ending else 0.24)
        for place, (name, is_felt) in enumerate(sorted(self.percepts().items())):
            label = {"breeze": "≈ breeze", "stench": "● stench"}.get(name, name)
            shapes.append(picture.box(20.4 * place - 0.3, 106, 19, 7, PERCEPT_COLOURS[name] if is_felt else "#2b3545"))
            shapes.append(picture.caption(20.4 * place + 9.2, 109.5, label, fill=None if is_felt else "#8793a5"))
        shapes.append(picture.caption(8, 119, f"Arrows: {self.arrows}"))
        for place, (action, direction) in enumerate(SHOTS.items() if self.arrows and not self.ending else (), 1):
            shapes.append(picture.box(20.4 * place - 0.3, 115.5, 19, 7, "#f4e9c9", action))
            shapes.append(picture.caption(20.4 * place + 9.2, 119, f"shoot {'↑↓→←'['NSEW'.index(direction)]}"))
        return shapes


def draw_content(content: str, x: int, y: int) -> list[Shape]:
    """The first shape alone is enough on a large map."""

    def moved(*points: tuple[float, float]) -> list[tuple[float, float]]:
        return [(round(x + dx, 2), round(y + dy, 2)) for dx, dy in points]

    if content == PIT:
        return [circle(x, y, 0.36, fill="#111"), circle(x, y, 0.36, stroke="#654", stroke_width=0.06)]
    if content == GOLD:
        bar = moved((-0.38, 0.2), (-0.24, -0.2), (0.24, -0.2), (0.38, 0.2))
        return [circle(x, y, 0.2, fill="#fc3"), polygon(bar, fill="#fc3", stroke="#a70", stroke_width=0.04)]
    if content == ARROW:
        tip = moved((0.32, -0.32), (0.08, -0.24), (0.24, -0.08))
        return [line(x - 0.25, y + 0.25, x + 0.25, y - 0.25, stroke_width=0.06), polygon(tip, fill="#222")]
    if content in (WUMPUS, DEAD_WUMPUS):
        skin, eyes = ("#472", "● ●") if content == WUMPUS else ("#666", "x x")
        horns = moved((-0.33, 0), (-0.36, -0.42), (0, -0.15), (0.36, -0.42), (0.33, 0))
        teeth = moved((-0.2, 0.1), (-0.1, 0.26), (0, 0.1), (0.1, 0.26), (0.2, 0.1))
        face = [polygon(horns, fill=skin), polygon(teeth, fill="#fff"), text(x, y - 0.125, eyes, 0.2, fill="#fe6")]
        return [circle(x, y, 0.34, fill=skin), *face]
    return []


def draw_cave(size: int, random: Random) -> Map:
    """Returns a cave in which the first move is safe, and a path without pits or the wumpus leads to the gold."""
    start, neighbours = (0, size - 1), neighbours_in(size, size, False)
    far = [cell for cell in neighbours if cell != start and cell not in neighbours[start].values()]
    while True:
        gold, wumpus, *pits = random.sample(far, 2 + round(PIT_SHARE * size * size))
        cells = dict.fromkeys(neighbours, FLOOR) | dict.fromkeys(pits, PIT) | {gold: GOLD, wumpus: WUMPUS}
        cave = Map("wumpus", size, size, cells, start)
        if gold in cave.reachable((PIT, WUMPUS)):
            return cave


def guess_cave(view: Mapping[str, Any], random: Random) -> Map:
    """Returns a cave that explains every breeze and stench of the view."""
    width, height, kind, seen = view["width"], view["height"], view["map_type"], seen_in(view)
    neighbours, position = neighbours_in(width, height, view["teleport"]), cell_of(view["position"])
    unseen = [cell for cell in neighbours if cell not in seen]

    def possible(signs: str) -> dict[Cell, int]:
        """The unseen cells whose visited neighbours all have one of these signs, with the number of those."""
        counts = dict.fromkeys(unseen, 0)
        for cell, letter in seen.items():
            for beside in neighbours[cell].values() if letter != SEEN_WALL else ():
                if letter not in signs:
                    counts.pop(beside, None)
                elif beside in counts:
                    counts[beside] += 1
        return counts

    pits, lairs = possible(BREEZY), possible(SMELLY)
    # A need is a content, and the cells of which one must have it. A dead wumpus can explain a stench of the past.
    needs = [(GOLD, unseen)] if kind == "wumpus" else []
    for cell, letter in seen.items():
        if letter in BREEZY:
            needs.append((PIT, [beside for beside in neighbours[cell].values() if beside in pits]))
        if letter in SMELLY and (cell == position or not view["kills"]):
            needs.append((WUMPUS, [beside for beside in neighbours[cell].values() if beside in lairs]))
    placed = meet_needs(needs, lairs, random)
    if not view["kills"] and WUMPUS not in placed.values() and (free := [one for one in lairs if one not in placed]):
        placed[random.choice(free)] = WUMPUS
    target = random.choice([cell for cell in unseen if placed.get(cell) != PIT] or unseen) if kind == "maze" else None
    cells = {cell: WALL if seen.get(cell) == SEEN_WALL else FLOOR for cell in neighbours}
    cells |= {cell: PIT for cell in pits if cell != target and random.random() < PIT_SHARE} | placed
    if view["percepts"]["glitter"]:
        cells[position] = GOLD
    return Map(kind, width, height, cells, cell_of(view["start"]), target, view["teleport"], view["map_name"])


def meet_needs(needs: list[tuple[str, list[Cell]]], stenches: dict[Cell, int], random: Random) -> dict[Cell, str]:
    """Most caves have one wumpus, so it prefers a cell that explains many `stenches` at once."""
    needs = sorted(needs, key=lambda need: len(need[1]))
    for _ in range(MOST_GUESSES):
        placed: dict[Cell, str] = {}
        for content, cells in needs:
            if all(placed.get(cell) != content for cell in cells):
                if not (free := [cell for cell in cells if cell not in placed]):
                    break
                weights = [100 ** stenches[cell] for cell in free] if content == WUMPUS else None
                placed[random.choices(free, weights)[0]] = content
        else:
            return placed
    raise ValueError("no cave fits this view")
