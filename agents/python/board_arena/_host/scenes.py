"""What the arena is told of a position."""

from collections.abc import Mapping
from typing import Any

from .._game import Game
from .._types import ArenaError, Message

# The attributes that say how a board is drawn, by the names that the arena has for them.
BOARD_ATTRIBUTES = {
    "board_style": "board_style",
    "rows_from_bottom": "rows_from_bottom",
    "pieces": "pieces",
    "edges": "edge_colours",
}


def describe(game: Game) -> Message:
    """The arena checks what the rules return, so this passes it on even if it is wrong."""
    payoffs = game.payoffs()
    if not hasattr(game, "current_turn"):
        raise ArenaError("the game has no current_turn. Set self.current_turn = 1 in __init__")
    reply: Message = {"current_turn": game.current_turn}
    if payoffs is None:
        reply["valid_actions"] = game.valid_actions()
    else:
        is_list = isinstance(payoffs, list | tuple)
        reply["payoffs"] = [int(one) if isinstance(one, bool) else one for one in payoffs] if is_list else payoffs
        if game.current_turn not in (1, 2):  # nobody is to move, so the rules need not name a seat
            reply["current_turn"] = 1

    board = _listed(getattr(game, "board", None))
    reply["view"] = shared = {} if board is None else {"board": board}
    if type(game).view is not Game.view:
        reply["view"], *views = (_view(shared, game.view(seat)) for seat in (None, 1, 2))
        if views != [reply["view"]] * 2:
            reply["seat_views"] = views

    if picture := getattr(game, "picture", None):
        reply["drawing"] = drawing = {"picture": picture(None)}
        if (pictures := [picture(1), picture(2)]) != [drawing["picture"]] * 2:
            drawing["seat_pictures"] = pictures
    elif "board" in reply["view"]:
        given = {key: value for key, name in BOARD_ATTRIBUTES.items() if (value := getattr(game, name, None))}
        if given:
            reply["drawing"] = given
    return reply


def _view(shared: Message, fields: object) -> Message:
    if not isinstance(fields, Mapping):
        raise ArenaError(f"view must return a dict, not {type(fields).__name__}")
    view = shared | {name: _listed(value) for name, value in fields.items()}
    return {name: value for name, value in view.items() if name != "board" or value is not None}


def _listed(value: Any) -> object:
    """NumPy's arrays cannot be compared with `==`."""
    return value.tolist() if hasattr(value, "tolist") else value
