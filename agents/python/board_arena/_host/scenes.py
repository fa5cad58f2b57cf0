"""What the arena is told of a position."""

from collections.abc import Mapping
from typing import Any

from .._game import Game
from .._inspection import is_scored, name_of, seats_of
from .._types import ArenaError, Message
from .lines import encode

# They say how a board is drawn.
BOARD_ATTRIBUTES = ("board_style", "rows_from_bottom", "pieces", "edge_colours")


def describe(game: Game) -> Message:
    """The arena checks what the rules return, so this passes it on even if it is wrong."""
    reply = _undrawn(game)
    if picture := getattr(game, "picture", None):
        reply["drawing"] = drawing = {"picture": picture(None)}
        if (pictures := [picture(seat) for seat in seats_of(type(game))]) != [drawing["picture"]] * len(pictures):
            drawing["seat_pictures"] = pictures
    elif "board" in reply["view"] or any("board" in view for view in reply.get("seat_views", ())):
        given = {name: value for name in BOARD_ATTRIBUTES if (value := getattr(game, name, None))}
        if given:
            reply["drawing"] = given
    return reply


def seen(game: Game) -> str:
    """Returns the description as JSON, which later moves cannot change."""
    return encode(describe(game))


def seen_undrawn(game: Game) -> str:
    """A position that `from_view` has made need not know all that a picture shows."""
    return encode(_undrawn(game))


def setup_of(game: Game) -> Message:
    """Returns what the starting position has beside its description."""
    setup_fields = getattr(game, "setup_fields", None)
    return {"setup": _fields("setup_fields", setup_fields())} if setup_fields else {}


def state_of_mover(game: Game, options: Message, moves: str) -> str:
    """Returns the JSON of the `state` that the seat to move gets, without its clock and how to draw it."""
    scene = _undrawn(game)
    view = scene["seat_views"][game.current_turn - 1] if "seat_views" in scene else scene["view"]
    state = {"type": "state", "game": name_of(type(game)), "options": options, "first_player": 1, **view}
    state |= {"current_turn": game.current_turn, "valid_actions": scene.get("written_actions", scene["valid_actions"])}
    state["arena"] = {"plies": len(moves.split())}
    if "written_actions" in scene:
        state["arena"]["actions"] = scene["valid_actions"]
    return encode(state if type(game).hidden else state | {"moves": moves})


def _undrawn(game: Game) -> Message:
    seats = seats_of(type(game))
    reply = _turn(game, seats)
    board = None if type(game).hidden else _listed(getattr(game, "board", None))
    reply["view"] = shared = {} if board is None else {"board": board}
    if type(game).view is not Game.view:
        reply["view"], *views = (_view(shared, game.view(seat)) for seat in (None, *seats))
        if views != [reply["view"]] * len(seats):
            reply["seat_views"] = views
    return reply


def _turn(game: Any, seats: range) -> Message:
    """Returns who is to move and what they can do, or how the game has ended."""
    payoffs = game.payoffs()
    if not hasattr(game, "current_turn"):
        raise ArenaError("the game has no current_turn. Set self.current_turn = 1 in __init__")
    if payoffs is not None:
        if isinstance(payoffs, list | tuple):
            payoffs = [int(one) if isinstance(one, bool) else one for one in payoffs]
        elif len(seats) == 1 and isinstance(payoffs, int | float):
            raise ArenaError(f"payoffs must return a list in a solo game too: [{payoffs}], not {payoffs}")
        # Nobody is to move, so the rules need not name a seat.
        end = {"current_turn": game.current_turn if game.current_turn in seats else 1, "payoffs": payoffs}
        # A solo game has a last `state`, in which agents of another protocol may still read the actions.
        is_written = len(seats) == 1 and hasattr(game, "write_actions")
        return end | _written(game, game.valid_actions()) if is_written else end

    turn = {"current_turn": game.current_turn, "valid_actions": (actions := game.valid_actions())}
    if hasattr(game, "write_actions"):
        turn |= _written(game, actions)
    if is_scored(type(game)):
        turn["forfeit_scores"] = [game.forfeit_score(seat) for seat in seats]
    return turn


def _written(game: Any, actions: object) -> Message:
    if not isinstance(actions, list | tuple):
        return {}
    written = _listed(game.write_actions(list(actions)))
    if not isinstance(written, list | tuple) or len(written) != len(actions):
        raise ArenaError("write_actions must return a list with one item for each action, in the same order")
    return {"written_actions": written}


def _view(shared: Message, fields: object) -> Message:
    view = shared | _fields("view", fields)
    return {name: value for name, value in view.items() if name != "board" or value is not None}


def _fields(method: str, returned: object) -> Message:
    if not isinstance(returned, Mapping):
        raise ArenaError(f"{method} must return a dict, not {type(returned).__name__}")
    return {name: _listed(value) for name, value in returned.items()}


def _listed(value: Any) -> object:
    """NumPy's arrays cannot be compared with `==`."""
    return value.tolist() if hasattr(value, "tolist") else value
