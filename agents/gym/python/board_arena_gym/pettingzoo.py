"""Any game as a PettingZoo environment, in which you play both sides."""

from typing import Any, SupportsIndex

try:
    from pettingzoo import AECEnv
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(f"{__name__} needs PettingZoo: pip install pettingzoo", name=error.name) from error
from gymnasium.spaces import Space

from . import _spaces
from ._match import reward
from ._native import Position

__all__ = ["SelfPlayEnv"]

_PLAYERS = {"player_1": 1, "player_2": 2}


class SelfPlayEnv(AECEnv):  # type: ignore[misc]  # PettingZoo ships no types
    """The agents `player_1` and `player_2` have seats 1 and 2. An illegal action raises `ValueError`."""

    position: Position
    agents: list[str]

    def __init__(self, game: str, *, render_mode: str | None = None, **options: object) -> None:
        super().__init__()
        self._start = _spaces.start_of(game, options)
        self.metadata = {"name": self._start.game, "render_modes": _spaces.RENDER_MODES, "is_parallelizable": False}
        self.render_mode = _spaces.checked_render_mode(render_mode)
        self.possible_agents = list(_PLAYERS)
        self.observation_spaces = {agent: _spaces.observation_space(self._start) for agent in _PLAYERS}
        self.action_spaces = {agent: _spaces.action_space(self._start) for agent in _PLAYERS}
        self._begin()

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Starts a new game. The games have no randomness, so the seed has no effect."""
        self._begin()
        self.render()

    def observe(self, agent: str) -> _spaces.Observation:
        return _spaces.observe(self.position, _PLAYERS[agent])

    def step(self, action: SupportsIndex | None) -> None:
        if not self.agents:
            raise ValueError("the game is over: call reset()")
        if self.position.is_over:
            self._was_dead_step(action)
            return
        self.position = self.position.play(self.position.action_at(action))  # type: ignore[arg-type]
        self.rewards = {agent: reward(self.position, player) for agent, player in _PLAYERS.items()}
        self.terminations = dict.fromkeys(_PLAYERS, self.position.is_over)
        self._accumulate_rewards()
        self._select_mover()
        self.render()

    def render(self) -> str | None:
        return _spaces.render(self.position, self.render_mode)

    def close(self) -> None:
        """Does nothing. PettingZoo requires this method in an environment that has `render`."""

    def _begin(self) -> None:
        self.position = self._start
        self.agents = list(_PLAYERS)
        self.rewards = dict.fromkeys(_PLAYERS, 0)
        self._cumulative_rewards = dict.fromkeys(_PLAYERS, 0)
        self.terminations = dict.fromkeys(_PLAYERS, False)
        self.truncations = dict.fromkeys(_PLAYERS, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in _PLAYERS}
        self._select_mover()

    def _select_mover(self) -> None:
        self.agent_selection = self.possible_agents[self.position.current_turn - 1]
