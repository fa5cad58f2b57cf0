"""What the arena is told of a position."""

from collections.abc import Mapping
from typing import Any

from .._game import Game
from .._types import ArenaError, Message

DRAWING_ATTRIBUTES = ("board_style", "rows_from_bottom", "pieces", "edges")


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

    reply["view"] = _view(game, None)
    if type(game).view is not Game.view and (views := [_view(game, 1), _view(game, 2)]) != [reply["view"]] * 2:
        reply["seat_views"] = views

    drawing = {name: value for name in DRAWING_ATTRIBUTES if (value := getattr(game, name, None)) is not None}
    if picture := getattr(game, "picture", None):
        drawing["picture"] = picture(None)
        if (pictures := [picture(1), picture(2)]) != [drawing["picture"]] * 2:
            drawing["seat_pictures"] = pictures
    if drawing:
        reply["drawing"] = drawing
    return reply


def _view(game: Game, seat: int | None) -> Message:
    fields = game.view(seat)
    if not isinstance(fields, dict | Mapping):
        raise ArenaError(f"view must return a dict, not {type(fields).__name__}")
    view = {name: _listed(value) for name, value in {"board": getattr(game, "board", None), **fields}.items()}
    if view["board"] is None:
        del view["board"]
    return view


def _listed(value: Any) -> object:
    """NumPy's arrays cannot be compared with `==`."""
    return value.tolist() if hasattr(value, "tolist") else value
