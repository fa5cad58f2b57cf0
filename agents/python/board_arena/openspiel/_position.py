"""An OpenSpiel state as a `Game`."""

import re
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, ClassVar, TypeVar

import pyspiel

from .._game import Game
from .._types import ArenaError, Message
from ._loading import SEED, Loaded, Traits, load
from ._names import named

P = TypeVar("P", bound="Position")

# The arena aborts a game that is longer, so the game ends here.
MOST_MOVES = 5000

# A text that grows with each move must not take all the views of a game past the arena's 16 MiB.
LONGEST_HISTORY = 8000
LONGEST_RECALL = 4000
RECALL_IN_A_GAME = 5_000_000

# Where both seats move at once, OpenSpiel's text begins with a line that gives away seat 1's move.
WAITING_MOVE = "Partial joint action:"

TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


class Position(Game):
    """The class of each game derives from this one, and sets `_spiel_name` and `_traits`."""

    _spiel_name: ClassVar[str]
    _traits: ClassVar[Traits]

    _players: ClassVar[tuple[int, ...]] = (0, 1)
    """OpenSpiel's number for each seat."""

    # A parameter can make a game use a file, or any amount of memory.
    _visitors_choose = False

    _actions: dict[str, int] | None
    _last_player: int | None

    def __init__(self, **options: object) -> None:
        self._start(options, self.random.getrandbits(30) if self._traits.sampled else None)
        self._draw_chance()

    def valid_actions(self) -> list[str]:
        return list(self.action_numbers())

    def action_numbers(self) -> Mapping[str, int]:
        """Returns OpenSpiel's number for each valid action."""
        if self._actions is None:
            numbers = self.state.legal_actions() if self._moves < MOST_MOVES else []
            self._actions = named(numbers, self._action_texts(numbers))
        return self._actions

    def apply(self, action: str) -> None:
        self._advance(self.action_numbers()[action])
        self._draw_chance()

    def payoffs(self) -> list[float] | None:
        return self._scores() if self._moves >= MOST_MOVES or self.state.is_terminal() else None

    def forfeit_score(self, seat: int) -> float:
        return _plain(self._loaded.game.min_utility())

    def view(self, seat: int | None) -> Message:
        is_over = self.payoffs() is not None
        # Other entries of a solo event will meet the same chance, so its spectators never learn it.
        is_trusted = seat is not None or self.seats == 2
        if self._traits.private and not (is_over and is_trusted):
            if seat is None:
                return {"moves_played": self._moves}
            view = self._private_view(self._players[seat - 1])
        else:
            view = self._open_view()
        if self._loaded.type.reward_model == pyspiel.GameType.RewardModel.REWARDS:
            view["score"] = self._scores() if self.seats == 2 else self._scores()[0]
        if is_trusted and is_over:
            view["_history"] = _joined(self._history)
            if self._seed is not None:
                view["_rng_seed"] = self._seed
        elif is_trusted and (not self.hidden or seat == self.current_turn):
            view |= self._for_from_view()
        return view

    def copy(self: P) -> P:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), state=self._copy_of_state(), _history=self._history.copy())
        return twin

    def __deepcopy__(self: P, memo: object) -> P:
        return self.copy()

    def __getstate__(self) -> object:
        """OpenSpiel's own pickles lose a part of the state in some games, so this keeps the way to the position."""
        return self._options, self._seed, self._history

    def __setstate__(self, saved: Any) -> None:
        options, seed, history = saved
        self._start(options, seed)
        for number in history:
            self._advance(number)

    def _start(self, options: Mapping[str, object], seed: int | None) -> None:
        self._options = {name: value for name, value in options.items() if value is not None}
        self._loaded = self._load(self._options)
        self._seed = seed
        self.state = (self._loaded.game if seed is None else self._seeded_game(seed)).new_initial_state()
        """The `pyspiel.State`."""

        self._history: list[int] = []
        self._moves = 0
        self._actions = None
        self._last_player, self._player = None, self.state.current_player()
        self.current_turn = self._players.index(self._player) + 1 if self._player >= 0 else 1

    @classmethod
    def _load(cls, options: Mapping[str, object]) -> Loaded:
        try:
            loaded = load(cls._spiel_name, *sorted(options.items()))
        except ArenaError as error:
            raise ValueError(error) from None
        if loaded.traits != cls._traits:
            raise ValueError(
                "these options change the number of players, the secrets, the chance or the kind of result. "
                f'Write them in the name of the game: "openspiel:{loaded.full_name}"'
            )
        return loaded

    def _seeded_game(self, seed: int) -> Any:
        return pyspiel.load_game_as_turn_based(self._loaded.short_name, self._loaded.parameters | {SEED: seed})

    def _advance(self, number: int) -> None:
        self.state.apply_action(number)
        self._history.append(number)
        self._moves += self._player >= 0
        self._actions = None
        self._last_player, self._player = self._player, self.state.current_player()
        if self._player >= 0:
            self.current_turn = self._players.index(self._player) + 1

    def _draw_chance(self) -> None:
        while self._player == pyspiel.PlayerId.CHANCE:
            numbers, weights = zip(*self.state.chance_outcomes(), strict=True)
            self._advance(self.random.choices(numbers, weights)[0])

    def _copy_of_state(self) -> Any:
        return self.state.clone()

    def _action_texts(self, numbers: Sequence[int]) -> list[str]:
        text_of, player = self.state.action_to_string, self._player
        return [text_of(player, number) for number in numbers]

    def _scores(self) -> list[float]:
        returns = self.state.returns()
        return [_plain(returns[player]) for player in self._players[: self.seats]]

    def _open_view(self) -> Message:
        text = str(self.state)
        return {"observation": _readable(text.partition("\n")[2] if text.startswith(WAITING_MOVE) else text)}

    def _private_view(self, player: int) -> Message:
        kind, view = self._loaded.type, {}
        if kind.provides_observation_string:
            view["observation"] = _readable(self.state.observation_string(player))
        if kind.provides_information_state_string:
            recall = _readable(self.state.information_state_string(player))
            most = min(LONGEST_RECALL, RECALL_IN_A_GAME // min(max(self._loaded.game.max_game_length(), 1), MOST_MOVES))
            view["seen_so_far"] = recall if len(recall) <= most else f"…{recall[-most:]}"
        return view

    def _for_from_view(self) -> Message:
        return {}


class Replayable(Position):
    """A game whose history is public, chance included, except for a move that waits for the other seat's."""

    @classmethod
    def from_view(cls: type[P], view: Message, seat: int, random: Random) -> P:
        if "_history" not in view:
            raise ArenaError("this view has no `_history`: the game is too long, or this seat is not to move")
        position = object.__new__(cls)
        position.__setstate__((view["options"], None, map(int, view["_history"].split())))
        if position.current_turn != seat:
            position._advance(random.choice(position.state.legal_actions()))
        return position

    def _for_from_view(self) -> Message:
        is_waiting = self.hidden and (self._last_player, self._player) == (0, 1)
        is_waiting = is_waiting and str(self.state).startswith(WAITING_MOVE)
        history = _joined(self._history[:-1] if is_waiting else self._history)
        return {"_history": history} if len(history) <= LONGEST_HISTORY else {}


def _plain(number: float) -> float:
    """Whole numbers are shown without `.0`."""
    return int(number) if number.is_integer() else number


def _joined(numbers: Sequence[int]) -> str:
    return " ".join(map(str, numbers))


def _readable(text: str) -> str:
    return TERMINAL_COLOUR.sub("", text).strip("\n")
