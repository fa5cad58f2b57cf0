"""Answers the referee's request for a position."""

import re
import reprlib

from .._game import Game
from .._types import RESIGN, Message
from .checks import check
from .rules import Rules
from .scenes import describe, setup_of

NAME = re.compile(r"[^\s\x00-\x1f\x7f-\x9f\ud800-\udfff]{1,64}")
LONGEST_CAUSE = 300


def step(rules: Rules, request: Message) -> Message:
    moves, reply = request["moves"], {}
    if "message" in request or request.get("unlisted"):
        before, _, action = (moves, "", "") if "message" in request else moves.rpartition(" ")
        playing = rules.take(request, before)
        if "message" in request:
            reply = _read(playing.game, request["message"])
            action = reply.get("move", "")
        is_allowed = "bad_message" not in reply and playing.game.allows(action)
        rules.keep(request, playing)
        if not is_allowed:
            return reply if "bad_message" in reply else {"refused": True, **reply}
        moves = f"{before} {action}".lstrip()
    playing = rules.take(request, moves)
    if request.get("check"):
        check(rules, playing, request)
    reply |= describe(playing.game)
    if not moves:
        reply |= setup_of(playing.game)
    if "payoffs" not in reply:
        rules.keep(request, playing)
    return reply


def _read(game: Game, message: Message) -> Message:
    """Returns the `move` that an agent's message names, or why it is a `bad_message`."""
    usual = message.get("move") if message.get("action") == "move" else None
    try:
        name = game.read_action(message)  # type: ignore[attr-defined]
        cause = f"it names no action: the rules read it as {reprlib.repr(name)}"
    except Exception as error:
        name, cause = None, _cause_of(error)
    name = usual if name is None else name
    if isinstance(name, str) and NAME.fullmatch(name) and name != RESIGN:
        return {"move": name}
    return {"bad_message": cause[:LONGEST_CAUSE]}


def _cause_of(error: Exception) -> str:
    if isinstance(error, KeyError):
        return f"{error} is missing or not known"
    return str(error) or type(error).__name__
