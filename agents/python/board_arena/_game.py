"""The base class for games."""

import pickle
import re
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from random import Random
from typing import Any, Generic, TypeVar

from ._types import ArenaError, Message

G = TypeVar("G", bound="Game")
T = TypeVar("T")

CELL = re.compile(r"([a-z])([1-9][0-9]?)")


class _Derived(Generic[T]):
    """Like `property`, except that a game can assign its own attribute of the same name."""

    def __init__(self, method: Callable[[Any], T]) -> None:
        self._method, self.__doc__ = method, method.__doc__

    def __get__(self, game: object, kind: type | None = None) -> T:
        return self if game is None else self._method(game)  # type: ignore[return-value]


class UncopiedRandom(Random):
    """A game may keep its `random` in an attribute. A copy of that game then gets the generator of the searches."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _generator_of_searches, ()


def _generator_of_searches() -> Random:
    return CHANCE.for_searches


class Chance:
    """Gives a game its `random`. It is not stored in the game, so no kind of copy can take the referee's along."""

    def __init__(self) -> None:
        self.for_searches: Random = UncopiedRandom()
        self.refereed: object = object()
        self.for_refereed = self.for_searches

    def __get__(self, game: object, kind: type | None = None) -> Random:
        return self.for_refereed if game is self.refereed else self.for_searches


CHANCE = Chance()


class Game:
    """A position of a game, which knows the rules. docs/game-reference.md has the optional attributes and methods."""

    current_turn: int
    """The seat to move, 1 or 2."""

    seats: int = 2
    """Set this to 1 in the class of a solo game."""

    hidden: bool = False
    """Set this to True in the class if the seats do not see everything. They then get only their `view`."""

    ranked_by: str = "wins"
    """Set this to "score" in the class if the size of a payoff matters. In a solo game it always does."""

    random = CHANCE
    """A seeded `random.Random`. All chance must come from it."""

    can_pass: bool = False
    score: Any = None

    def valid_actions(self) -> list[str]:
        """Override this to return the names of the actions that the player to move can choose from."""
        raise NotImplementedError

    def apply(self, action: str) -> None:
        """Override this to play a valid action. It changes this object."""
        raise NotImplementedError

    def payoffs(self) -> Sequence[float] | None:
        """Override this to return None while the game goes on, and then a number for each seat. The higher wins."""
        raise NotImplementedError

    def view(self, seat: int | None) -> Mapping[str, object]:
        """Returns more fields for this seat's `state`, beside `board`. For spectators, `seat` is None."""
        return {}

    def allows(self, action: str) -> bool:
        """Override this to accept actions that `valid_actions` does not list."""
        return action in self.valid_actions()

    def copy(self: G) -> G:
        """Returns an equal position that shares nothing with this one. Override it to make searches faster."""
        try:
            copied: G = pickle.loads(pickle.dumps(self, pickle.HIGHEST_PROTOCOL))
        except (pickle.PicklingError, AttributeError, TypeError):  # it holds a lambda, for example
            copied = deepcopy(self)
        return copied

    def play(self: G, action: str) -> G:
        """Returns the position after an action, and leaves this one unchanged."""
        if self.payoffs() is not None or not self.allows(action):
            raise ValueError(f"{action!r} is not a valid action in this position")
        after = self.copy()
        after.apply(action)
        return after

    @_Derived
    def is_over(self) -> bool:
        return self.payoffs() is not None

    @_Derived
    def winner(self) -> int | None:
        """The seat that has won. It is None after a draw, while the game goes on, and in a solo game."""
        payoffs = self.payoffs()
        if payoffs is None or len(payoffs) == 1 or payoffs[0] == payoffs[1]:
            return None
        return 1 if payoffs[0] > payoffs[1] else 2

    @classmethod
    def from_state(cls: type[G], message: Message) -> G:
        """Returns the position that a `state` message describes. In a hidden game, each call makes a new guess."""
        from ._inspection import has_chance
        from ._options import as_arguments

        if cls.hidden or has_chance(cls):
            if from_view := getattr(cls, "from_view", None):
                # The position may keep parts of the message, and `apply` would then change them.
                guessed: G = from_view(deepcopy(message), message["current_turn"], cls.random)
                return guessed
            cause = "is hidden" if cls.hidden else "has chance"
            raise ArenaError(f"{cls.__name__} {cause}, so its moves do not give the position; it needs `from_view`")
        game = cls(**as_arguments(cls, message["options"]))
        for action in message["moves"].split():
            game.apply(action)
        return game

    def cell_name(self, x: int, y: int) -> str:
        """Returns the name of `board[y][x]`, such as `c3`."""
        return f"{chr(ord('a') + x)}{_row_number(self, y)}"

    def cells_of(self, action: str) -> list[tuple[int, int]]:
        """Returns the `(x, y)` of each cell that an action names: two for `a2-a3`."""
        return [(ord(column) - ord("a"), _row_number(self, int(row) - 1) - 1) for column, row in CELL.findall(action)]


def _row_number(game: Any, y: int) -> int:
    return len(game.board) - y if getattr(game, "rows_from_bottom", False) else y + 1
