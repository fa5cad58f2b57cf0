from collections.abc import Mapping
from copy import copy
from itertools import groupby
from random import Random
from typing import Any

from board_arena import Game
from board_arena.shapes import Shape, circle, polygon, rect, text

SIZE = 10
FLEET = {"Carrier": 5, "Battleship": 4, "Cruiser": 3, "Submarine": 3, "Destroyer": 2}
SHIP_CELLS = sum(FLEET.values())
UNKNOWN, MISS, HIT = 0, 1, 2

# The cells are numbered row by row. A set of cells is an int with one bit for each, which makes `from_view` fast.
NAMES = [f"{column}{row + 1}" for row in range(SIZE) for column in "abcdefghij"]
NUMBERS = {name: cell for cell, name in enumerate(NAMES)}
ROWS = [range(first, first + SIZE) for first in range(0, SIZE * SIZE, SIZE)]
COLUMNS = [range(first, SIZE * SIZE, SIZE) for first in range(SIZE)]
PLACES = {
    length: [
        sum(1 << cell for cell in line[at : at + length]) for line in ROWS + COLUMNS for at in range(SIZE - length + 1)
    ]
    for length in FLEET.values()
}
PLACES_OVER = [
    {length: [place for place in places if place >> cell & 1] for length, places in PLACES.items()}
    for cell in NUMBERS.values()
]

NIGHT, SEA, DEEP = "#16283c", "#37a", "#246"
TOP = 21  # of the grids in a picture
SMALL_CELL = 3

Fleet = dict[str, int]
"""The cells of each ship."""


class Battleship(Game):
    """Sink your opponent's five ships before yours are sunk.

    Each player has a secret fleet on a grid of 10 by 10 cells. The ships are 5, 4, 3, 3 and 2 cells long. They are
    placed at random, along a row or a column, and they can touch.

    Fire at a cell of your opponent's grid. If you hit a ship, you fire again. You are not told which ship you have hit,
    or whether it has sunk. The first player to hit all 17 cells wins.
    """

    hidden = True

    def __init__(self) -> None:
        self.set_up([draw_fleet(self.random), draw_fleet(self.random)], [[UNKNOWN] * len(NAMES) for _ in range(2)], 1)

    def set_up(self, fleets: list[Fleet], shots: list[list[int]], current_turn: int) -> None:
        """Each list has an item for each seat: its own fleet, and the shots that it has fired."""
        self.fleets, self.shots, self.current_turn = fleets, shots, current_turn
        self.occupied = [sum(fleet.values()) for fleet in fleets]
        self.hits = [own.count(HIT) for own in shots]
        self.untried = [[name for name, shot in zip(NAMES, own, strict=True) if shot == UNKNOWN] for own in shots]

    def valid_actions(self) -> list[str]:
        return self.untried[self.current_turn - 1][:]

    def apply(self, action: str) -> None:
        me, cell = self.current_turn - 1, NUMBERS[action]
        self.untried[me].remove(action)
        if self.occupied[1 - me] >> cell & 1:
            self.shots[me][cell] = HIT
            self.hits[me] += 1
        else:
            self.shots[me][cell] = MISS
            self.current_turn = 3 - self.current_turn

    def payoffs(self) -> tuple[int, int] | None:
        if SHIP_CELLS not in self.hits:
            return None
        return (1, 0) if self.hits[0] == SHIP_CELLS else (0, 1)

    def evaluate(self, seat: int) -> float:
        return self.hits[seat - 1] - self.hits[2 - seat]

    def copy(self) -> "Battleship":
        """The fleets never change, so copies can share them."""
        game = copy(self)
        game.hits = self.hits[:]
        game.shots, game.untried = [own[:] for own in self.shots], [own[:] for own in self.untried]
        return game

    def view(self, seat: int | None) -> dict[str, object]:
        shots = [[own[row.start : row.stop] for row in ROWS] for own in self.shots]
        if seat is None:
            return {"score": self.hits, "shots": shots}
        ships = {cell: ship for ship, place in self.fleets[seat - 1].items() for cell in cells_in(place)}
        return {
            "score": self.hits,
            "my_ships": [[ships.get(cell, 0) for cell in row] for row in ROWS],
            "my_shots": shots[seat - 1],
            "opponent_shots": shots[2 - seat],
        }

    @classmethod
    def from_view(cls, view: Mapping[str, Any], seat: int, random: Random) -> "Battleship":
        ships, mine, theirs = (
            [cell for row in view[field] for cell in row] for field in ("my_ships", "my_shots", "opponent_shots")
        )
        fleets = [
            {ship: cells_with(ship, ships) for ship in FLEET},
            draw_fleet(random, cells_with(HIT, mine), cells_with(MISS, mine)),
        ]
        game, order = cls.__new__(cls), 1 if seat == 1 else -1
        game.set_up(fleets[::order], [mine, theirs][::order], view["current_turn"])
        return game

    def setup_fields(self) -> dict[str, object]:
        return {"size": SIZE}

    def write_actions(self, actions: list[str]) -> list[list[int]]:
        return [[NUMBERS[action] % SIZE, NUMBERS[action] // SIZE] for action in actions]

    def read_action(self, message: Mapping[str, Any]) -> str:
        x, y = message.get("x"), message.get("y")
        if message.get("action") == "fire" and type(x) is type(y) is int and 0 <= x < SIZE and 0 <= y < SIZE:
            return NAMES[y * SIZE + x]
        raise ValueError('a shot is {"action":"fire","x":X,"y":Y}, where X and Y are whole numbers from 0 to 9')

    def picture(self, seat: int | None) -> list[Shape]:
        """A player sees a large grid to fire at, and a small one with their own fleet."""
        if seat is None:
            shapes = [rect(0, 0, 218, 125, radius=4, fill=NIGHT), *draw_letters(4), *draw_letters(114)]
            shapes += self.draw_sea(1, None, 4, 10, "Player 1") + self.draw_sea(2, None, 114, 10, "Player 2")
            return shapes + draw_numbers(109)
        shapes = [rect(0, 0, 147, 125, radius=4, fill=NIGHT), *draw_letters(10), *draw_numbers(5)]
        shapes += self.draw_sea(3 - seat, seat, 10, 10, "Opponent") + self.draw_sea(seat, seat, 114, SMALL_CELL, "You")
        legend = [draw_hit(120, 104, 10), text(134, 104, "hit", 5)]
        return [
            *shapes,
            *legend,
            rect(117, 113, 6, 6, fill=DEEP, stroke=SEA, stroke_width=0.5),
            text(134, 116, "miss", 5),
        ]

    def draw_sea(self, owner: int, seat: int | None, left: int, unit: int, title: str) -> list[Shape]:
        """Draws the grid of one fleet as `seat` sees it. `unit` is the width of a cell."""
        side, shots, is_over = SIZE * unit, self.shots[2 - owner], self.payoffs() is not None

        def at(cell: int, inset: float) -> tuple[float, float]:
            return left + unit * (cell % SIZE) + inset, TOP + unit * (cell // SIZE) + inset

        afloat = SHIP_CELLS - self.hits[2 - owner]
        shapes = [
            rect(left, 3, side, 9, radius=4.5, fill=owner),
            text(left + side / 2, 7.5, title if owner == seat else f"{title}: {afloat} of {SHIP_CELLS} afloat", 5.5),
            rect(left, TOP, side, side, fill=SEA),
        ]
        # A record keeps three pictures of each position, so misses that are side by side share one shape.
        for row in ROWS:
            for shot, (first, *others) in groupby(row, shots.__getitem__):
                if shot == MISS:
                    shapes.append(rect(*at(first, 0), unit * (1 + len(others)), unit, fill=DEEP))
        if unit > SMALL_CELL:
            shapes.append(draw_grid(left, unit))
        if owner == seat or is_over:
            for cells in map(cells_in, self.fleets[owner - 1].values()):
                (x, y), (right, bottom) = at(cells[0], unit / 8), at(cells[-1], unit - unit / 8)
                shapes.append(rect(x, y, right - x, bottom - y, radius=unit / 2.5, fill="#abc"))
        can_fire = seat == self.current_turn != owner and not is_over
        for cell, shot in enumerate(shots):
            if shot == HIT:
                shapes.append(draw_hit(*at(cell, unit / 2), unit))
            elif shot == UNKNOWN and can_fire:
                shapes.append(rect(*at(cell, 1), unit - 2, unit - 2, fill=SEA, action=NAMES[cell]))
        return shapes


def draw_hit(x: float, y: float, unit: int) -> Shape:
    return circle(x, y, unit / 3.125, fill="#e33")


def draw_grid(left: int, unit: int) -> Shape:
    """One line that winds along all the columns, and then along all the rows."""
    winding = [(at, end) for at in range(SIZE + 1) for end in ((SIZE, 0) if at % 2 else (0, SIZE))]
    corners = [*winding, (SIZE, 0), *((y, x) for x, y in winding), (SIZE, 0)]
    return polygon(((left + unit * x, TOP + unit * y) for x, y in corners), stroke=NIGHT, stroke_width=0.3)


def draw_letters(left: int) -> list[Shape]:
    return [text(left + 10 * x + 5, TOP - 4, NAMES[x][0], 5) for x in range(SIZE)]


def draw_numbers(x: int) -> list[Shape]:
    return [text(x, TOP + 10 * y + 5, y + 1, 5) for y in range(SIZE)]


def cells_in(place: int) -> list[int]:
    return [cell for cell in range(place.bit_length()) if place >> cell & 1]


def cells_with(value: object, grid: list[Any]) -> int:
    return sum(1 << cell for cell, found in enumerate(grid) if found == value)


def draw_fleet(random: Random, hits: int = 0, misses: int = 0) -> Fleet:
    """Returns a random fleet that lies on all the hits, and on none of the misses."""
    fleet = place_ships(FLEET, hits, misses, random)
    if fleet is None:
        raise ValueError("no fleet fits these shots")
    return fleet


def place_ships(ships: dict[str, int], hits: int, taken: int, random: Random) -> Fleet | None:
    """Puts one ship on the first of the hits, and then places the others. It goes back if they do not fit."""
    if hits.bit_count() > sum(ships.values()):
        return None
    if not ships:
        return {}
    if hits:
        over = PLACES_OVER[(hits & -hits).bit_length() - 1]
        choices = [(ship, place) for ship, length in ships.items() for place in over[length] if not place & taken]
        # Hits in a line are more often one ship than several, so such places tend to be tried first.
        choices.sort(key=lambda choice: random.expovariate(6 ** (choice[1] & hits).bit_count()))
    else:
        ship = next(iter(ships))
        choices = [(ship, place) for place in PLACES[ships[ship]] if not place & taken]
    while choices:
        ship, place = choices.pop(0 if hits else random.randrange(len(choices)))
        others = {other: length for other, length in ships.items() if other != ship}
        if (fleet := place_ships(others, hits & ~place, taken | place, random)) is not None:
            return {ship: place} | fleet
    return None
