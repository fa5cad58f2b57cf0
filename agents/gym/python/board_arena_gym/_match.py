"""A match between a function and another function or a built-in agent, in this process."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral

from ._native import BuiltIn, Openings, Position
from ._types import RESIGN, Action

Agent = Callable[[Position], Action]


@dataclass(frozen=True, repr=False)
class Match:
    """The results of a match, from your agent's point of view."""

    results: tuple[int, ...]
    """For each game: 1 for a win, 0 for a draw, and -1 for a loss."""

    positions: tuple[Position, ...]
    """The last position of each game. Your agent is player 1 in the first game of a pair, and player 2 in the other."""

    @property
    def wins(self) -> int:
        return self.results.count(1)

    @property
    def draws(self) -> int:
        return self.results.count(0)

    @property
    def losses(self) -> int:
        return self.results.count(-1)

    @property
    def score(self) -> float:
        """The points divided by the games, from 0 to 1. A win gives 1 point, and a draw gives half a point."""
        return (self.wins + self.draws / 2) / len(self.results)

    def __repr__(self) -> str:
        return f"<Match: won {self.wins}, drew {self.draws}, lost {self.losses} ({self.score:.1%})>"


def play_match(
    agent: Agent,
    opponent: Agent | str,
    game: str = "othello",
    *,
    games: int = 100,
    seed: int | None = None,
    openings: bool = True,
    **options: object,
) -> Match:
    """Plays `agent` against `opponent`, which is another function or the name of a built-in agent.

    `agent` is a function that takes a position and returns an action. It plays each opening from both seats, so
    `games` is rounded up to an even number. With `openings=False`, every game starts from the starting position.
    """
    if not callable(agent):
        raise TypeError(f"agent must be a function that takes a position and returns an action, not {agent!r}")
    if not callable(opponent) and not isinstance(opponent, str):
        raise TypeError(f"opponent must be a function or the name of a built-in agent, not {opponent!r}")
    if not isinstance(games, Integral) or games < 1:
        raise ValueError(f"games must be a whole number, 1 or more, not {games!r}")
    start = Position(game, **options)
    other = BuiltIn(game, opponent, seed=seed).choose if isinstance(opponent, str) else opponent
    drawn = Openings(start, seed) if openings else None
    played = []
    for _ in range(0, games, 2):
        opening = next(drawn) if drawn else start
        played += [_play(opening, player, agent, other) for player in (1, 2)]
    results, positions = zip(*played, strict=True)
    return Match(results, positions)


def reward(position: Position, player: int) -> int:
    """Returns 1 if `player` has won, -1 if the opponent has won, and otherwise 0."""
    return 0 if position.winner is None else 1 if position.winner == player else -1


def _play(position: Position, player: int, agent: Agent, opponent: Agent) -> tuple[int, Position]:
    while not position.is_over:
        is_agents_turn = position.current_turn == player
        action = (agent if is_agents_turn else opponent)(position)
        if isinstance(action, str) and action == RESIGN:
            return -1 if is_agents_turn else 1, position
        try:
            if isinstance(action, str):  # `play` would also accept a text with no move, or with several
                action = position.action_at(position.index_of(action))
            position = position.play(action)
        except ValueError as cause:
            who = "the agent" if is_agents_turn else "the opponent"
            raise ValueError(f"{who}'s move {cause}, in {position!r}\n{position}") from None
    return reward(position, player), position
