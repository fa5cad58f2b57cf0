"""Answers the referee's request for a position."""

from .._types import Message
from .checks import check
from .rules import Rules
from .scenes import describe


def step(rules: Rules, request: Message) -> Message:
    moves = request["moves"]
    if request.get("unlisted"):
        before, _, action = moves.rpartition(" ")
        playing = rules.take(request, before)
        is_allowed = playing.game.allows(action)
        rules.keep(request, playing)
        if not is_allowed:
            return {"refused": True}
    playing = rules.take(request, moves)
    if request.get("check"):
        check(playing, request, has_chance=rules.about["chance"])
    reply = describe(playing.game)
    if "payoffs" not in reply:
        rules.keep(request, playing)
    return reply
