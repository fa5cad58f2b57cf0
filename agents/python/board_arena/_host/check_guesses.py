"""Checks `from_view`, whose positions are all that agents and `mcts` have of a game with chance or secrets."""

import json
import random
from typing import Any

from .._game import CHANCE, Game
from .._types import ArenaError, Message
from .failures import describe_failure
from .futures import future_of
from .scenes import seen_undrawn, state_of_mover


def check_from_view(game: Game, options: Message, moves: str, length: int) -> None:
    """Makes the same guess twice, and plays `length` moves on it."""
    state, of_module = state_of_mover(game, options, moves), random.getstate()
    before = seen_undrawn(game), game.random.getstate()
    guess = _guess(type(game), state)
    _compare(game, guess, json.loads(state), options, moves)
    try:
        futures = [(seen_undrawn(one), future_of(one, state, length)) for one in (guess, _guess(type(game), state))]
    except Exception as error:
        cause = describe_failure(error)["error"]
        raise ArenaError(f"the rules fail when moves are played on a position from from_view: {cause}") from error
    if (seen_undrawn(game), game.random.getstate()) != before:
        raise ArenaError(
            "from_view, or a move on its position, changes the real game. Anything that changes must be made for "
            "each position, not in the class or the module"
        )
    if futures[0] != futures[1] or random.getstate() != of_module:
        raise ArenaError(
            "the same view and the same generator give different games. from_view must draw only from its argument "
            "random, and apply only from self.random"
        )


def _guess(kind: Any, state: str) -> Any:
    CHANCE.for_searches.seed(state)
    fields = json.loads(state)
    guess = kind.from_view(fields, fields["current_turn"], CHANCE.for_searches)
    if not isinstance(guess, kind):
        raise ArenaError(f"from_view must return a {kind.__name__}, not {type(guess).__name__}")
    return guess


def _compare(game: Game, guess: Game, state: Message, options: Message, moves: str) -> None:
    if guess is game:
        raise ArenaError("from_view returns the real game, but it must make a new position from the view")
    if guess.payoffs() is not None:
        raise ArenaError("from_view returns a position in which the game is over")
    if getattr(guess, "current_turn", None) != game.current_turn:
        raise ArenaError(
            f"from_view returns a position whose current_turn is not its argument seat, {game.current_turn}"
        )
    if sorted(guess.valid_actions()) != sorted(game.valid_actions()):
        raise ArenaError("from_view returns a position that has other valid actions")
    guessed = json.loads(state_of_mover(guess, options, moves))
    for name in sorted({*state, *guessed} - {"valid_actions", "arena"}):  # the actions may be in another order
        if state.get(name) != guessed.get(name):
            raise ArenaError(
                f"from_view returns a position in which seat {game.current_turn} sees something else: {name} is "
                f"{guessed.get(name)!r:.100}, not {state.get(name)!r:.100}"
            )
