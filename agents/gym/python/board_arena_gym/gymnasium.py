"""Any game as a Gymnasium environment, in which a built-in agent plays the other side."""

from typing import Any, SupportsIndex

try:
    import gymnasium
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(f"{__name__} needs Gymnasium: pip install gymnasium", name=error.name) from error
import numpy as np
from numpy.typing import NDArray

from . import _spaces
from ._match import reward
from ._native import BuiltIn

__all__ = ["OpponentEnv"]


class OpponentEnv(gymnasium.Env[_spaces.Observation, SupportsIndex]):
    """You play in `seat`, or else in a random seat in each game. An illegal action loses the game, as in a match."""

    metadata = {"render_modes": _spaces.RENDER_MODES, "render_fps": 2}  # noqa: RUF012, as Gymnasium declares it

    def __init__(
        self,
        game: str,
        opponent: str = "random",
        *,
        seat: int | None = None,
        render_mode: str | None = None,
        **options: object,
    ) -> None:
        if seat not in (None, 1, 2):
            raise ValueError(f"seat must be 1, 2 or None, not {seat!r}")
        self._start, self._seat = _spaces.start_of(game, options), seat
        self._opponent_name, self._opponent = opponent, BuiltIn(game, opponent)
        self._is_playing = False
        self.position, self.player = self._start, seat or 1
        self.render_mode = _spaces.checked_render_mode(render_mode)
        self.observation_space: gymnasium.Space[Any] = _spaces.observation_space(self._start)
        self.action_space = _spaces.action_space(self._start)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[_spaces.Observation, dict[str, Any]]:
        super().reset(seed=seed)
        # Keep the opponent unless there is a new seed, because some opponents have large tables.
        if seed is not None:
            self._opponent = BuiltIn(self._start.game, self._opponent_name, seed=self.np_random.integers(2**63))
        self.player = self._seat or int(self.np_random.integers(1, 3))
        self.position, self._is_playing = self._start, True
        self._let_opponent_move()
        return _spaces.observe(self.position, self.player), {}

    def step(self, action: SupportsIndex) -> tuple[_spaces.Observation, float, bool, bool, dict[str, Any]]:
        if not self._is_playing:
            raise gymnasium.error.ResetNeeded("no game is being played: call reset()")
        move = self.position.action_at(action)
        try:
            self.position = self.position.play(move)
        except ValueError as cause:
            self._is_playing = False
            return _spaces.observe(self.position, self.player), -1.0, True, False, {"illegal_move": str(cause)}
        self._let_opponent_move()
        self._is_playing = not self.position.is_over
        earned = float(reward(self.position, self.player))
        return _spaces.observe(self.position, self.player), earned, self.position.is_over, False, {}

    def action_masks(self) -> NDArray[np.bool_]:
        """Returns the action mask. Some training libraries expect a method with this name."""
        return self.position.action_mask()

    def render(self) -> Any:
        return _spaces.render(self.position, self.render_mode)

    def _let_opponent_move(self) -> None:
        while not self.position.is_over and self.position.current_turn != self.player:
            self.position = self.position.play(self._opponent.choose(self.position))
        if self.render_mode == "human":
            self.render()


gymnasium.register("BoardArena-v0", entry_point=f"{__name__}:OpponentEnv")
