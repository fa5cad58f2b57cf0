"""The games that would go wrong if they were played like the others."""

from collections.abc import Sequence
from random import Random
from typing import Any

import pyspiel

from .._types import Message
from ._loading import SEED
from ._position import Position


class UncontestedBidding(Position):
    def _seeded_game(self, seed: int) -> Any:
        """By default the last move solves ten deals, which can take longer than the arena waits for the rules."""
        return pyspiel.load_game(self._loaded.short_name, {"num_redeals": 1} | self._loaded.parameters | {SEED: seed})


class MorpionSolitaire(Position):
    def _action_texts(self, numbers: Sequence[int]) -> list[str]:
        """OpenSpiel's text for a line's first point comes from memory that is already freed."""
        return list(map(_line, numbers))


def _line(number: int) -> str:
    """Returns the row and column of both ends. The numbers come in four blocks, one for each direction."""
    if number < 130:
        row, column = divmod(number, 10)
        return f"({row},{column})-({row},{column + 3})"
    if number < 260:
        row, column = divmod(number - 130, 13)
        return f"({row},{column})-({row + 3},{column})"
    row, column = divmod((number - 260) % 100, 10)
    start, end = (row, row + 3) if number < 360 else (row + 3, row)
    return f"({start},{column})-({end},{column + 3})"


class StonesAndGems(Position):
    """Its states all draw from one generator in their `pyspiel.Game`, which ignores the parameter for the seed.

    So each position, and each copy, gets a `pyspiel.Game` of its own.
    """

    @classmethod
    def from_view(cls, view: Message, seat: int, random: Random) -> "StonesAndGems":
        position = object.__new__(cls)
        position.__setstate__((view["options"], random.getrandbits(30), [], view["_moves"], view["_state"]))
        return position

    def __getstate__(self) -> object:
        return self._options, self._seed, self._history, self._moves, self.state.serialize()

    def __setstate__(self, saved: Any) -> None:
        options, seed, history, moves, text = saved
        self._start(options, seed)
        self._history, self._moves = history, moves
        self.state = self._state_with_new_chance(text)
        self._player = self.state.current_player()

    def _for_from_view(self) -> Message:
        return {"_state": self.state.serialize(), "_moves": self._moves}

    def _copy_of_state(self) -> Any:
        return self._state_with_new_chance(self.state.serialize())

    def _state_with_new_chance(self, text: str) -> Any:
        searchers_random = type(self).random
        return self._seeded_game(searchers_random.getrandbits(30)).deserialize_state(text)

    def _seeded_game(self, seed: int) -> Any:
        """A saved game ends in the state of its generator, which is a Mersenne Twister like Python's."""
        head = self._loaded.game.serialize().rpartition("\n")[0]
        game = pyspiel.Game.__new__(pyspiel.Game)
        game.__setstate__(f"{head}\n{' '.join(map(str, Random(seed).getstate()[1]))}")
        return game
