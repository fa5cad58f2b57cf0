"""Many games, stepped in one call."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._native import Batch, Position


class Step(NamedTuple):
    """New arrays with a row for each game. Where `done`, the first three show the start of the next game."""

    observations: NDArray[np.int8]
    """As the player to move sees the board."""

    action_masks: NDArray[np.bool_]

    current_turn: NDArray[np.int8]
    """1 or 2. After a forced pass it is the same as before."""

    rewards: NDArray[np.float32]
    """For the player who just moved: 1 for a win, -1 for a loss, else 0."""

    done: NDArray[np.bool_]


class BatchEnv:
    """`num_envs` games in which the caller plays both sides. A game that ends begins again at once."""

    def __init__(self, game: str, num_envs: int, *, seed: int | None = None, **options: object) -> None:
        start = Position(game, **options)
        self._batch = Batch(start, num_envs, seed)
        self.num_envs = num_envs
        self.num_actions = len(start.action_mask())
        self.observation_shape: tuple[int, ...] = start.observation().shape

    def reset(self) -> Step:
        """Begins every game again."""
        return Step(*self._batch.reset())

    def step(self, actions: ArrayLike) -> Step:
        """Plays one action index in each game. If any is illegal, it raises `ValueError` and plays none."""
        indices = np.asarray(actions)
        if indices.ndim != 1 or indices.dtype.kind not in "iu":
            raise ValueError(f"actions must be {self.num_envs} integers, not {indices.dtype} of shape {indices.shape}")
        return Step(*self._batch.step(indices.astype(np.int64)))

    def random_actions(self) -> NDArray[np.int64]:
        """A legal action index for each game, drawn evenly. They follow from `seed`."""
        return self._batch.random_actions()
