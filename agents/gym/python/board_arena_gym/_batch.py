"""An environment that plays a move in many games with one call."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._native import Batch, Position


class Step(NamedTuple):
    """New arrays with one row per game. If a game is `done`, the first three show the start of the next game."""

    observations: NDArray[np.int8]
    """The board from the point of view of the player to move."""

    action_masks: NDArray[np.bool_]

    current_turn: NDArray[np.int8]
    """The player to move, 1 or 2. It stays the same if the opponent's turn was skipped."""

    rewards: NDArray[np.float32]
    """For the player who just moved: 1 for a win, -1 for a loss, otherwise 0."""

    done: NDArray[np.bool_]


class BatchEnv:
    """Runs `num_envs` games in which you play both sides. When a game ends, a new one starts immediately."""

    def __init__(self, game: str, num_envs: int, *, seed: int | None = None, **options: object) -> None:
        start = Position(game, **options)
        self._batch = Batch(start, num_envs, seed)
        self.num_envs = num_envs
        self.num_actions = len(start.action_mask())
        self.observation_shape: tuple[int, ...] = start.observation().shape

    def reset(self) -> Step:
        """Restarts all games."""
        return Step(*self._batch.reset())

    def step(self, actions: ArrayLike) -> Step:
        """Plays one action index in each game. If any is illegal, raises `ValueError` and plays none of them."""
        indices = np.asarray(actions)
        if indices.ndim != 1 or indices.dtype.kind not in "iu":
            raise ValueError(f"actions must be {self.num_envs} integers, not {indices.dtype} of shape {indices.shape}")
        return Step(*self._batch.step(indices.astype(np.int64)))

    def random_actions(self) -> NDArray[np.int64]:
        """Returns a random legal action index for each game, each with equal chance. `seed` decides them."""
        return self._batch.random_actions()
