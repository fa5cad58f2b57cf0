"""The checks of `arena check-game` that need the Python object. Each raises an `ArenaError` that names the fault."""

import math
import pickle
from contextlib import suppress
from numbers import Real
from random import Random

from .._game import Game
from .._inspection import seats_of
from .._types import ArenaError, Message
from .check_guesses import check_from_view
from .check_messages import check_read_action, check_setup_fields, check_written_actions
from .futures import future_of
from .rules import Playing, Rules
from .scenes import seen
from .searching import LONGEST_GAME

MOVES_ON_A_COPY = 3


def check(rules: Rules, playing: Playing, request: Message) -> None:
    """Checks the position that a game has reached. The game's earlier positions must have been checked in order."""
    game, chance_before = playing.game, playing.random.getstate()
    scene = seen(game)
    if seen(game) != scene or playing.random.getstate() != chance_before:
        raise ArenaError(
            "looking at the position twice gives different results. valid_actions, payoffs, view, picture, "
            "write_actions and forfeit_score must not change the game or use chance. Use self.random, and only in "
            "__init__ and apply"
        )
    actions = game.valid_actions() if game.payoffs() is None else []
    if not isinstance(actions, list | tuple) or not all(isinstance(action, str) for action in actions):
        return  # the arena says what is wrong with them
    _check_attributes(game)
    _check_copy(game, scene)
    _check_search_methods(game)
    if not rules.about["chance"]:
        _check_earlier_copy(playing, scene)
        _check_repetition(playing)
    if not playing.moves and hasattr(game, "setup_fields"):
        check_setup_fields(rules, playing, request)
    if actions:
        _check_turn(rules, playing, request["options"], scene, list(actions))


def _check_turn(rules: Rules, playing: Playing, options: Message, scene: str, actions: list[str]) -> None:
    game, kind = playing.game, rules.kind
    # Playing to the end from every position would be slow, so it is done after 0, 1, 2, 4, 8, ... moves.
    is_thorough = len(playing.moves.split()).bit_count() <= 1
    if hasattr(game, "write_actions"):
        check_written_actions(scene)
    if rules.about["reads_actions"] and is_thorough:
        check_read_action(game, scene, actions)
    if kind.hidden and kind.copy is not Game.copy and is_thorough:
        _check_copy_of_secrets(game, scene)
    if rules.about["from_view"] and (kind.hidden or rules.about["chance"]):
        check_from_view(game, options, playing.moves, LONGEST_GAME if is_thorough else MOVES_ON_A_COPY)


def _check_attributes(game: Game) -> None:
    if any(isinstance(value, Random) and value is not game.random for value in vars(game).values()):
        raise ArenaError("the game has a generator of its own, but all chance must come from self.random")
    board = getattr(game, "board", None)
    rows = [id(row) for row in board if isinstance(row, list)] if isinstance(board, list) else []
    if len(set(rows)) < len(rows):
        raise ArenaError("two rows of board are the same list. Write [[0] * width for _ in range(height)]")


def _check_copy(game: Game, scene: str) -> None:
    copy = game.copy()
    if not isinstance(copy, type(game)):
        raise ArenaError(f"copy must return a {type(game).__name__}, not {type(copy).__name__}")
    if seen(copy) != scene:
        raise ArenaError("copy returns a different position. It must copy every attribute")
    choices = Random(scene)
    # If these moves meet another fault, then a real game will meet it too, and can show the moves that lead to it.
    with suppress(Exception, SystemExit):
        for _ in range(MOVES_ON_A_COPY):
            if copy.payoffs() is None:
                copy.apply(choices.choice(copy.valid_actions()))
    if seen(game) != scene:
        raise ArenaError(
            "a move on a copy changes the original, so the two share state. copy must copy each list inside a list "
            "too, and anything that changes must be made in __init__, not in the class or the module"
        )


def _check_copy_of_secrets(game: Game, scene: str) -> None:
    """No view may show what the game's own `copy` gets wrong, so this compares it with ours by how the game ends."""
    try:
        before, copied, after = (
            future_of(copy(game), scene, LONGEST_GAME) for copy in (Game.copy, type(game).copy, Game.copy)
        )
    except (Exception, SystemExit):  # ours cannot copy every game, and real games will meet any other fault
        return
    if before != after:
        raise ArenaError(
            "moves on a copy change how the original goes on, so the two share state. copy must copy what is secret "
            "too, and all chance must come from self.random"
        )
    if copied != before:
        raise ArenaError("the same moves end differently on a copy. copy must copy every attribute, also secret ones")


def _check_earlier_copy(playing: Playing, scene: str) -> None:
    """Finds an attribute that `copy` leaves out, and that shows only after a move."""
    if earlier := playing.notes.get("copy"):
        earlier.apply(playing.moves.rpartition(" ")[2])
        if seen(earlier) != scene:
            raise ArenaError(
                "the last move gives a different position when it is played on a copy. copy must copy every "
                "attribute, and all chance must come from self.random"
            )
    playing.notes["copy"] = playing.game.copy()


def _check_search_methods(game: Game) -> None:
    if callable(evaluate := getattr(game, "evaluate", None)) and game.payoffs() is None:
        for value in map(evaluate, seats_of(type(game))):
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
