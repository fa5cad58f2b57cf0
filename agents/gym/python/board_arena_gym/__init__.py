"""Board Arena's own rules and engines, for searching and training in Python.

Two environments need another package. They are in `board_arena_gym.pettingzoo` and `board_arena_gym.gymnasium`.
"""

from ._batch import BatchEnv, Step
from ._match import Match, play_match
from ._native import GAMES, BuiltIn, Position
from ._solve import Solution, solve
from ._types import PASS, RESIGN

__all__ = [
    "GAMES",
    "PASS",
    "RESIGN",
    "BatchEnv",
    "BuiltIn",
    "Match",
    "Position",
    "Solution",
    "Step",
    "play_match",
    "solve",
]
