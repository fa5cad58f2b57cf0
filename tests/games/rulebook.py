"""Small games for the tests, and ways to spoil them."""

import textwrap

NIM = '''
import os, random, sys, time
from pathlib import Path
from typing import Literal

from board_arena import Game
from board_arena.shapes import *


class Base(Game):
    """Take one to three stones. Whoever takes the last one wins."""

    def __init__(self, stones: int = 15, most: Literal[2, 3] = 3, misere: bool = False):
        if stones < 1 or (misere and most == 2):
            raise ValueError("that is no game")
        self.stones, self.most, self.misere = stones, most, misere
        self.taken = []
        self.current_turn = 1

    def valid_actions(self):
        return [str(count) for count in range(1, self.most + 1) if count <= self.stones]

    def apply(self, action):
        self.stones -= int(action)
        self.taken.append(action)
        self.current_turn = 3 - self.current_turn

    def payoffs(self):
        if self.stones <= 0:
            return (0, 1) if (self.current_turn == 1) != self.misere else (1, 0)

    def view(self, seat):
        return {"stones": self.stones}


class Nim(Base):
'''

PIG = """
from board_arena import Game


class Pig(Game):
    def __init__(self):
        self.totals, self.turn_total, self.rolls = [0, self.random.randint(0, 9)], 0, []
        self.current_turn = 1

    def valid_actions(self):
        return ["roll", "hold"] if self.turn_total else ["roll"]

    def apply(self, action):
        if action == "roll":
            self.rolls.append(self.random.randint(1, 6))
            self.turn_total = 0 if self.rolls[-1] == 1 else self.turn_total + self.rolls[-1]
        else:
            self.totals[self.current_turn - 1] += self.turn_total
            self.turn_total = 0
        if self.turn_total == 0:
            self.current_turn = 3 - self.current_turn

    def payoffs(self):
        return self.totals if max(self.totals) >= 30 else None

    def view(self, seat):
        return {"score": self.totals, "turn_total": self.turn_total, "rolls": self.rolls}
"""

COIN = '''
import random as module
from copy import copy

from board_arena import Game


class Base(Game):
    """Call a hidden coin, for 100 points or -100. A peek costs `price`, and leaving gives 30."""

    seats, hidden = 1, True

    def __init__(self, price: int = 10):
        self.price, self.current_turn, self.done = price, 1, []
        self.secret = {"side": self.random.choice(["heads", "tails"])}

    def valid_actions(self):
        return ["heads", "tails"] if self.done else ["peek", "wait", "leave"]

    def apply(self, action):
        self.done = [*self.done, action]

    def payoffs(self):
        if self.done == ["leave"]:
            return [30]
        if len(self.done) == 2:
            return [(100 if self.done[1] == self.secret["side"] else -100) - self.price * ("peek" in self.done)]

    def forfeit_score(self, seat):
        return -100 - self.price

    def view(self, seat):
        return {"done": self.done, "side": self.secret["side"] if "peek" in self.done else None} if seat else {}

    @classmethod
    def from_view(cls, view, seat, random):
        game = cls.__new__(cls)
        game.price, game.current_turn, game.done = view["options"]["price"], seat, view["done"]
        game.secret = {"side": view["side"] or random.choice(["heads", "tails"])}
        return game


class Coin(Base):
'''

OWN_PROTOCOL = """
    def read_action(self, message):
        if message["action"] != "say":
            raise ValueError("say something")
        return message["word"]
    def write_actions(self, actions):
        return [[action.upper()] for action in actions]
    def setup_fields(self):
        return {"price": self.price}
"""


def nim(desk, changes="pass", name="nim.py"):
    """Writes Nim with these lines added to its class."""
    return desk.write(name, NIM + textwrap.indent(textwrap.dedent(changes), "    ") + "\n")


def on_move(condition, statement):
    """The changes that run a statement after a move."""
    return f"def apply(self, action):\n    super().apply(action)\n    if {condition}:\n        {statement}"


def returning(method, value, condition="len(self.taken) == 2"):
    """The changes that make a method return a value."""
    return f"def {method}(self, *given):\n    return ({value}) if {condition} else super().{method}(*given)"


def coin(changes="pass"):
    """Returns the source of Coin with these lines added to its class."""
    return COIN + textwrap.indent(textwrap.dedent(changes), "    ") + "\n"
