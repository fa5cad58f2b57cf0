"""Stands in for the referee during one turn, so that an agent can be asked about a position with no server."""

import json
import reprlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ._actions import NAMED_FIELDS, equal_to_tuples
from ._game import Game
from ._host.rules import Playing
from ._host.scenes import describe, state_of_mover
from ._host.traits import check_class
from ._inspection import digest_of, has_chance
from ._loading import shipped_game
from ._options import as_arguments
from ._own_rules import rules_for
from ._types import PASS, RESIGN, ArenaError, Message


class Turn(NamedTuple):
    setup: Message
    state: Message
    play: Callable[[Any], object]
    """Raises `ValueError` for an illegal action."""

    def action_in(self, answer: Message) -> Any:
        """Returns the action of an agent's message, as `valid_actions` has it."""
        if answer["action"] == RESIGN:
            return RESIGN
        fields = [PASS] if answer["action"] == PASS else [answer[name] for name in self.setup["action_fields"]]
        action = fields[0] if len(fields) == 1 else fields
        try:
            self.play(action)
        except ValueError as cause:
            raise ArenaError(f"the referee would refuse this move: {cause}") from None
        if action in (names := self.state.get("arena", {}).get("actions", [])):
            action = self.state["valid_actions"][names.index(action)]
        return equal_to_tuples(action)


def turn_after(moves: str, game: str, rules: type[Game] | None, options: Mapping[str, object]) -> Turn:
    """Returns what the player to move gets after these moves, without the clock."""
    if not isinstance(moves, str):
        raise TypeError(f'the moves must be one text, such as "f5 d6", not {moves!r}')
    game = game.lower()
    if rules or shipped_game(game) or game.startswith("openspiel-"):
        return _loaded_turn(moves.split(), rules_for(game, rules), options)
    return _native_turn(moves, game, options)


def clock_fields(time_left_ms: int | None, clock_ms: int | None) -> Message:
    limits = [limit for limit in (time_left_ms, clock_ms) if limit is not None]
    fields = {"time_left_ms": min(limits)} if limits else {}
    return fields if clock_ms is None else fields | {"clock_ms": clock_ms, "increment_ms": 0}


def _native_turn(moves: str, game: str, options: Mapping[str, object]) -> Turn:
    try:
        from board_arena_gym import Position
    except ImportError as cause:
        raise ArenaError(
            f"without a server, the rules of {game} come from the package board-arena-gym ({cause}). Install it, or "
            f'run: arena check "python AGENT.py" --game {game} --position "{moves}"'
        ) from None
    try:
        game = Position(game).game
    except ValueError as cause:
        raise ArenaError(f"{cause}. For a game of your own, name its file, such as nim.py") from None
    try:
        position = Position.from_state({"game": game, "options": dict(options), "moves": moves})
    except ValueError as cause:
        raise ArenaError(str(cause)) from None
    _refuse_if_over(position.is_over)
    state = {"type": "state", "turn_id": 1, **position.to_state()}
    fields = ["column"] if isinstance(state["valid_actions"][0], int) else ["x", "y"]
    return Turn({"game": game, "action_fields": fields}, state, position.play)


def _loaded_turn(moves: list[str], kind: type[Game], options: Mapping[str, object]) -> Turn:
    check_class(kind)
    if moves and (kind.hidden or has_chance(kind)):
        raise ArenaError(f"{kind.__name__} has chance or secrets, so you can ask only about its start, with no moves")
    try:
        arguments = as_arguments(kind, options)
        playing = Playing(kind, arguments, seed="0")
    except ValueError as cause:
        raise ArenaError(str(cause)) from None
    game = playing.game
    for number, move in enumerate(moves, start=1):
        if game.payoffs() is not None:
            raise ArenaError(f"move {number} ({move}) is illegal: the game is over")
        if not game.allows(move):
            raise ArenaError(f"move {number} ({move}) is illegal: the actions are {reprlib.repr(game.valid_actions())}")
        playing.advance(" ".join(moves[:number]))
    _refuse_if_over(game.payoffs() is not None)

    shown = {name: value.name if isinstance(value, Path) else value for name, value in arguments.items()}
    state = json.loads(state_of_mover(game, shown, playing.moves)) | {"turn_id": 1}
    if "picture" not in (drawing := describe(game).get("drawing", {})):
        state["arena"] |= ({"board_style": "squares"} if "board" in state else {}) | json.loads(json.dumps(drawing))

    def check(action: str) -> None:
        if not game.allows(action):
            raise ValueError(f"{action!r} is not a valid action")

    return Turn({"game": state["game"], "action_fields": NAMED_FIELDS, "digest": digest_of(kind)}, state, check)


def _refuse_if_over(is_over: bool) -> None:
    if is_over:
        raise ArenaError("the game is over after these moves")
