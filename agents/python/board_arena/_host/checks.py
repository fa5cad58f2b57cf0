"""The checks of `arena check-game` that need the Python object. Each raises an `ArenaError` that names the fault."""

import json
import math
import pickle
from contextlib import suppress
from numbers import Real
from random import Random

from .._game import Game
from .._types import ArenaError, Message
from .lines import encode
from .rules import Playing
from .scenes import describe

MOVES_ON_A_COPY = 3


def check(playing: Playing, request: Message, has_chance: bool) -> None:
    """Checks the position that a game has reached. The game's earlier positions must have been checked in order."""
    game, chance_before = playing.game, playing.game.random.getstate()
    seen = _seen(game)
    if _seen(game) != seen or game.random.getstate() != chance_before:
        raise ArenaError(
            "looking at the position twice gives different results. valid_actions, payoffs, view and picture must not "
            "change the game or use chance. Use self.random, and only in __init__ and apply"
        )
    actions = game.valid_actions() if game.payoffs() is None else []
    if not isinstance(actions, list | tuple) or not all(isinstance(action, str) for action in actions):
        return  # the arena says what is wrong with them
    _check_attributes(game)
    _check_copy(game, seen)
    _check_search_methods(game)
    if has_chance:
        _check_from_view(game, request)
    else:
        _check_earlier_copy(playing, seen)
        _check_repetition(playing)


def _seen(game: Game) -> str:
    return encode(describe(game))


def _check_attributes(game: Game) -> None:
    if any(isinstance(value, Random) and value is not game.random for value in vars(game).values()):
        raise ArenaError("the game has a generator of its own, but all chance must come from self.random")
    board = getattr(game, "board", None)
    rows = [id(row) for row in board if isinstance(row, list)] if isinstance(board, list) else []
    if len(set(rows)) < len(rows):
        raise ArenaError("two rows of board are the same list. Write [[0] * width for _ in range(height)]")


def _check_from_view(game: Game, request: Message) -> None:
    if (from_view := getattr(game, "from_view", None)) and game.payoffs() is None:
        scene, seat = json.loads(_seen(game)), game.current_turn
        view = scene["seat_views"][seat - 1] if "seat_views" in scene else scene["view"]
        state = {"options": request["options"], "moves": request["moves"], "valid_actions": scene["valid_actions"]}
        state |= view | {"current_turn": seat}
        if sorted(from_view(state, seat, Game.random).valid_actions()) != sorted(scene["valid_actions"]):
            raise ArenaError("from_view returns a position that has other valid actions")


def _check_copy(game: Game, seen: str) -> None:
    copy = game.copy()
    if not isinstance(copy, type(game)):
        raise ArenaError(f"copy must return a {type(game).__name__}, not {type(copy).__name__}")
    if _seen(copy) != seen:
        raise ArenaError("copy returns a different position. It must copy every attribute")
    choices = Random(seen)
    # If these moves meet another fault, then a real game will meet it too, and can show the moves that lead to it.
    with suppress(Exception, SystemExit):
        for _ in range(MOVES_ON_A_COPY):
            if copy.payoffs() is None:
                copy.apply(choices.choice(copy.valid_actions()))
    if _seen(game) != seen:
        raise ArenaError(
            "a move on a copy changes the original, so the two share state. copy must copy each list inside a list "
            "too, and anything that changes must be made in __init__, not in the class or the module"
        )


def _check_earlier_copy(playing: Playing, seen: str) -> None:
    """Finds an attribute that `copy` leaves out, and that shows only after a move."""
    if earlier := playing.notes.get("copy"):
        earlier.apply(playing.moves.rpartition(" ")[2])
        if _seen(earlier) != seen:
            raise ArenaError(
                "the last move gives a different position when it is played on a copy. copy must copy every "
                "attribute, and all chance must come from self.random"
            )
    playing.notes["copy"] = playing.game.copy()


def _check_search_methods(game: Game) -> None:
    if callable(evaluate := getattr(game, "evaluate", None)) and game.payoffs() is None:
        for value in evaluate(1), evaluate(2):
            if not isinstance(value, Real) or not math.isfinite(value):
                raise ArenaError(f"evaluate must return a finite number, not {value!r}")
    if callable(getattr(game, "key", None)):
        own, copied = game.key(), game.copy().key()  # type: ignore[attr-defined]
        try:
            are_equal = copied in {own}
        except TypeError as error:
            raise ArenaError(f"key must return a hashable value, such as a tuple of tuples: {error}") from None
        if not are_equal:
            raise ArenaError("key differs between a position and its copy")


def _check_repetition(playing: Playing) -> None:
    """Random play ends such a game sooner or later, but two agents may repeat the same moves for ever."""
    try:
        state = pickle.dumps(playing.game)
    except (pickle.PicklingError, AttributeError, TypeError):
        return
    count = len(playing.moves.split())
    first = playing.notes.setdefault("first seen", {}).setdefault(state, count)
    if first != count:
        earlier = f"after move {first}" if first else "at the start"
        raise ArenaError(
            f"the game can go on for ever: after move {count} it is exactly as it was {earlier}. "
            "Count the moves or the repetitions, and end the game at a limit"
        )
