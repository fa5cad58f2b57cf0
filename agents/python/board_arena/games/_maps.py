"""The maps of Maze and Wumpus, and SI2's files for them."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

LONGEST_SIDE = 50
LARGEST_FILE = 1 << 20
MOST_FILES = 1000

Cell = tuple[int, int]
DIRECTIONS = {"N": (0, -1), "S": (0, 1), "E": (1, 0), "W": (-1, 0)}
FLOOR, WALL, PIT, WUMPUS, GOLD, ARROW = "floor", "obstacle", "pit", "wumpus", "gold", "arrow"


@dataclass(frozen=True)
class Map:
    kind: str
    """The goal: a `maze` has a target, a `room` must be visited, and a `wumpus` map has gold."""

    width: int
    height: int
    cells: Mapping[Cell, str]
    start: Cell
    target: Cell | None = None
    teleport: bool = False
    name: str = "random"

    @cached_property
    def neighbours(self) -> Mapping[Cell, Mapping[str, Cell]]:
        return neighbours_in(self.width, self.height, self.teleport)

    @cached_property
    def room(self) -> frozenset[Cell]:
        """The cells to visit in a room. The one arrow that an agent begins with can clear only one wumpus."""
        has_several = list(self.cells.values()).count(WUMPUS) > 1
        return frozenset(self.reachable((WALL, PIT, WUMPUS) if has_several else (WALL, PIT)))

    def reachable(self, closed: Collection[str]) -> dict[Cell, Cell]:
        """Returns the cells that the start leads to, each with the cell before it on a shortest path."""
        before, queue = {self.start: self.start}, [self.start]
        for cell in queue:
            for beside in self.neighbours[cell].values():
                if beside not in before and self.cells[beside] not in closed:
                    before[beside] = cell
                    queue.append(beside)
        return before


@lru_cache(maxsize=64)
def neighbours_in(width: int, height: int, teleport: bool) -> Mapping[Cell, Mapping[str, Cell]]:
    """Returns each cell's neighbours by their direction. With `teleport`, opposite edges are joined."""
    return {
        (x, y): {
            direction: ((x + dx) % width, (y + dy) % height)
            for direction, (dx, dy) in DIRECTIONS.items()
            if teleport or (0 <= x + dx < width and 0 <= y + dy < height)
        }
        for y in range(height)
        for x in range(width)
    }


@cache
def read_maps(path: Path, kinds: tuple[str, ...], contents: tuple[str, ...]) -> list[Map]:
    """Reads a file, or all the maps of a folder, so that a bad one is found before the first game."""
    file = path
    try:
        maps = []
        for file in _map_files(path) if path.is_dir() else [path]:
            maps.append(_map_from(_read_json(file), file.name, kinds, contents))
        return maps
    except OSError as error:
        raise ValueError(f"cannot read {file}: {error.strerror}") from None
    except ValueError as error:
        raise ValueError(f"{file}: {error}") from None


def _map_files(folder: Path) -> list[Path]:
    files = [file for file in folder.iterdir() if file.suffix.lower() == ".json" and not file.name.startswith(".")]
    if not 1 <= len(files) <= MOST_FILES:
        raise ValueError(f"a folder of maps must have 1 to {MOST_FILES} .json files, but this has {len(files)}")
    return sorted(files, key=lambda file: file.name)


def _read_json(file: Path) -> Any:
    with file.open("rb") as stream:
        data = stream.read(LARGEST_FILE + 1)
    if len(data) > LARGEST_FILE:
        raise ValueError("a map's file can have at most 1 MiB")
    try:
        return json.loads(data)
    except UnicodeDecodeError:
        raise ValueError("the file is not text in UTF-8. Save it as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise ValueError(f"the file is not JSON: {error}") from None


def _map_from(fields: Any, name: str, kinds: tuple[str, ...], contents: tuple[str, ...]) -> Map:
    if not isinstance(fields, dict):
        raise ValueError("a map must be a JSON object, with type, width, height, start and grid")
    kind, teleport = fields.get("type", "wumpus" if "wumpus" in kinds else None), fields.get("teleport", False)
    if kind not in kinds:
        raise _wrong("type", " or ".join(kinds), kind)
    if teleport not in (True, False):
        raise _wrong("teleport", "true or false", teleport)
    width, height = _side(fields, "width"), _side(fields, "height")
    cells = _cells(fields.get("grid"), width, height, contents)
    start = _cell(fields, "start", width, height)
    # SI2's editor writes a target into every map, but only a maze uses it.
    target = _cell(fields, "target", width, height) if kind == "maze" else None
    found = Map(kind, width, height, cells, start, target, bool(teleport), name)
    _check_goal(found)
    return found


def _side(fields: dict[str, Any], name: str) -> int:
    if not _is_whole(fields.get(name), range(1, LONGEST_SIDE + 1)):
        raise _wrong(name, f"a whole number from 1 to {LONGEST_SIDE}", fields.get(name))
    return int(fields[name])


def _cell(fields: dict[str, Any], name: str, width: int, height: int) -> Cell:
    match fields.get(name):
        case [x, y] if _is_whole(x, range(width)) and _is_whole(y, range(height)):
            return int(x), int(y)
    raise _wrong(name, f"[x, y], from [0, 0] to [{width - 1}, {height - 1}]", fields.get(name))


def _cells(grid: Any, width: int, height: int, contents: tuple[str, ...]) -> dict[Cell, str]:
    if not isinstance(grid, list) or len(grid) != height:
        raise ValueError(f"grid must be a list of {height} rows, because height is {height}")
    for y, row in enumerate(grid):
        if not isinstance(row, list) or len(row) != width:
            raise ValueError(f"grid[{y}] must be a list of {width} cells, because width is {width}")
        for x, content in enumerate(row):
            if content not in contents:
                raise _wrong(f"grid[{y}][{x}]", " or ".join(contents), content)
    return {(x, y): content for y, row in enumerate(grid) for x, content in enumerate(row)}


def _check_goal(found: Map) -> None:
    """It accepts a target or gold that cannot be reached, because a teacher may want to see what an agent does then."""
    if found.cells[found.start] not in (FLOOR, ARROW):
        raise _wrong("the cell of the start", FLOOR, found.cells[found.start])
    if found.kind == "wumpus" and GOLD not in found.cells.values():
        raise ValueError("a map of the type wumpus needs a cell with gold")
    if len(found.room if found.kind == "room" else found.reachable([WALL])) == 1:
        raise ValueError("no other cell can be reached from the start")
    if found.target == found.start:
        raise ValueError("the target must differ from the start")


def _is_whole(value: object, allowed: range) -> bool:
    return not isinstance(value, bool) and value in allowed


def _wrong(name: str, expected: str, value: object) -> ValueError:
    found = "missing" if value is None else json.dumps(value, ensure_ascii=False)[:40]
    return ValueError(f"{name} must be {expected}, but it is {found}")
