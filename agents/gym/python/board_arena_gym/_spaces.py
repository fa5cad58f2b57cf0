"""Code that both the PettingZoo and the Gymnasium environment use."""

from typing import Any, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ._native import Position

Observation: TypeAlias = dict[str, NDArray[np.int8]]

RENDER_MODES = ["ansi", "human"]


def start_of(game: str, options: dict[str, Any]) -> Position:
    start = Position(game, **options)
    if start.is_over:
        raise ValueError("the game is already over in its starting position")
    return start


def observe(position: Position, player: int) -> Observation:
    """The mask is all 0 unless it is this player's turn."""
    mask = position.action_mask() & (position.current_turn == player)
    return {"observation": position.observation(player), "action_mask": mask.astype(np.int8)}


def observation_space(position: Position) -> spaces.Dict:
    return spaces.Dict({name: spaces.Box(0, 1, part.shape, np.int8) for name, part in observe(position, 1).items()})


def action_space(position: Position) -> spaces.Space[Any]:
    return spaces.Discrete(len(position.action_mask()))


def checked_render_mode(mode: str | None) -> str | None:
    if mode not in [None, *RENDER_MODES]:
        raise ValueError(f"render_mode must be None, {' or '.join(map(repr, RENDER_MODES))}, not {mode!r}")
    return mode


def render(position: Position, mode: str | None) -> str | None:
    if mode == "human":
        print(position, end="\n\n")
    return str(position) if mode == "ansi" else None
